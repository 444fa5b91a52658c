package capacity

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// bursting returns a pre-run whose six steady levels lie on a line up to 0.3 cores,
// and whose bursts do seven tenths of the work at the given use.
func bursting(busy func(load float64) float64, background float64) Prerun {
	prerun := cpuOnly(measured(6, func(load float64) float64 { return 0.06 + load/2500 }))
	for _, s := range measured(6, busy) {
		prerun.Bursts = append(prerun.Bursts, Burst{
			Load: s.Load, CPU: 0.7 * s.Use, Traffic: background + 0.7*30*s.Load, SteadyTraffic: background + 30*s.Load,
		})
	}
	return prerun
}

func halfTheCost(load float64) float64 { return load / 4000 }

func TestBursts(t *testing.T) {
	changed := func(change func(i int, b *Burst)) Prerun {
		prerun := bursting(halfTheCost, 0)
		for i := range prerun.Bursts {
			change(i, &prerun.Bursts[i])
		}
		return prerun
	}
	withMemory := bursting(halfTheCost, 0)
	withMemory.Use[Memory] = measured(6, func(load float64) float64 { return 200 + load })
	const unused = "bursts are left out"
	for name, c := range map[string]struct {
		prerun   Prerun
		question Question
		model    Model
		perHost  float64
		note     string
	}{
		"their cost counts": {bursting(halfTheCost, 0), Question{}, Proportional, 3200, ""},
		"other traffic":     {bursting(halfTheCost, 4000), Question{}, Proportional, 3200, ""},
		"more cores":        {bursting(halfTheCost, 0), Question{Host: Amounts{CPU: 1.5}, Measured: Amounts{CPU: 1}}, Proportional, 4800, ""},
		// 55 % is halfway from the top level's 30 % to 80 %, so the cost is halfway too.
		"a lower share":    {bursting(halfTheCost, 0), Question{Usable: Amounts{CPU: 0.55}}, Proportional, 0.55 / 0.000375, ""},
		"limit was probed": {bursting(halfTheCost, 0), Question{Usable: Amounts{CPU: 0.35}}, Linear, 725, ""},
		"memory is a line": {withMemory, Question{Host: Amounts{CPU: 1, Memory: 1500}}, Proportional, 1000, ""},
		// Through the origin, the slope is 1/4000 + 0.01·Σx/Σx² = 1/4000 + 0.01·2100/910000.
		"short bursts":     {bursting(func(l float64) float64 { return 0.01 + l/4000 }, 0), Question{}, Proportional, 0.8 / (1.0/4000 + 21.0/910000), ""},
		"large fixed cost": {bursting(func(l float64) float64 { return 0.1 + l/4000 }, 0), Question{}, Linear, 2800, ""},
		"dearer at scale":  {bursting(func(l float64) float64 { return 0.8 * math.Pow(l/2000, 1.2) }, 0), Question{}, Power, 2000, ""},
		"a level is lost":  {changed(func(i int, b *Burst) { b.CPU += []float64{0, math.NaN()}[i/5] }), Question{}, Proportional, 3200, ""},
		"no traffic":       {changed(func(_ int, b *Burst) { b.Traffic, b.SteadyTraffic = 0, 0 }), Question{}, Linear, 1850, unused},
		"busy network":     {bursting(halfTheCost, 1e6), Question{}, Linear, 1850, unused},
		"a download":       {changed(func(i int, b *Burst) { b.SteadyTraffic += 2e4 * float64(i%2) }), Question{}, Linear, 1850, unused},
		"only low levels":  {changed(func(i int, b *Burst) { b.CPU += []float64{0, math.NaN()}[i/3] }), Question{}, Linear, 1850, unused},
		"too cheap":        {bursting(func(l float64) float64 { return l / 6000 }, 0), Question{}, Linear, 1850, unused},
		"a short download": {changed(func(i int, b *Burst) { b.Traffic += 4e3 * float64(i/5) }), Question{}, Proportional, 3200, ""},
	} {
		if c.question.Load = 10_000; c.question.Host == nil {
			c.question.Host = Amounts{CPU: 1}
		}
		a, err := Predict(c.prerun, c.question)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		p, notes := a.Predictions[0], strings.Join(a.Notes, "\n")
		if p.Model != c.model || math.Abs(p.PerHost/c.perHost-1) > 1e-9 {
			t.Errorf("%s: %s gives %v, want %v by %s", name, p.Model, p.PerHost, c.perHost, c.model)
		}
		if strings.Contains(notes, unused) != (c.note != "") {
			t.Errorf("%s: notes %q", name, notes)
		}
	}
}

func TestTheProportionalModelNeedsBursts(t *testing.T) {
	_, err := Predict(cpuOnly(measured(6, steadyCost)), Question{Load: 1, Host: Amounts{CPU: 2}, Model: Proportional})
	if err == nil || !strings.Contains(err.Error(), "needs bursts") {
		t.Errorf("got %v", err)
	}
}

func TestNoisyBurstsSeldomMislead(t *testing.T) {
	const runs = 40
	random, near, covered := rand.New(rand.NewPCG(5, 6)), 0, 0
	for range runs {
		prerun := bursting(halfTheCost, 500)
		for i := range prerun.Bursts {
			b := &prerun.Bursts[i]
			b.CPU *= 1 + 0.04*random.NormFloat64()
			b.Traffic *= 1 + 0.02*random.NormFloat64()
			b.SteadyTraffic *= 1 + 0.02*random.NormFloat64()
		}
		a, err := Predict(prerun, Question{Load: 10_000, Host: Amounts{CPU: 1}})
		if err != nil {
			t.Fatal(err)
		}
		p := a.Predictions[0]
		if math.Abs(p.PerHost/3200-1) < 0.1 {
			near++
		}
		if p.PerHostLow < 3200 && p.PerHostHigh > 3200 {
			covered++
		}
	}
	if near < 0.9*runs || covered < 0.95*runs {
		t.Errorf("of %d, %d are within a tenth and %d in their interval", runs, near, covered)
	}
}
