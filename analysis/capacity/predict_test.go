package capacity

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// measured samples a use at the loads 100, 200, and so on.
func measured(levels int, use func(load float64) float64) (samples []Sample) {
	for level := 1; level <= levels; level++ {
		load := 100 * float64(level)
		samples = append(samples, Sample{load, use(load)})
	}
	return samples
}

func cpuOnly(samples []Sample) Prerun { return Prerun{Use: map[Resource][]Sample{CPU: samples}} }

func steadyCost(load float64) float64 { return 0.1 + load/2000 }

func TestAnswers(t *testing.T) {
	both := Prerun{Use: map[Resource][]Sample{
		CPU:    measured(6, steadyCost),
		Memory: measured(6, func(load float64) float64 { return 200 + load }),
	}}
	for name, c := range map[string]struct {
		prerun       Prerun
		host, usable Amounts
		model        Model
		perHost      float64
		hosts        int
		limit        Resource
		note         string
	}{
		"cpu":          {both, Amounts{CPU: 2, Memory: 8000}, nil, Linear, 3000, 4, CPU, ""},
		"memory":       {both, Amounts{CPU: 2, Memory: 1500}, nil, Linear, 1000, 10, Memory, ""},
		"usable share": {both, Amounts{CPU: 2, Memory: 8000}, Amounts{CPU: 0.55}, Linear, 2000, 5, CPU, ""},
		"not measured": {both, Amounts{CPU: 2, Network: 1}, nil, Linear, 3000, 4, CPU, "does not measure network"},
		"far":          {both, Amounts{CPU: 12}, nil, Linear, 19000, 1, CPU, "times beyond"},
		"power law": {cpuOnly(measured(6, func(load float64) float64 { return math.Sqrt(load) / 100 })),
			Amounts{CPU: 0.5}, nil, Power, 1600, 7, CPU, ""},
		"host was full": {cpuOnly(measured(8, func(load float64) float64 { return min(load/500, 1) })),
			Amounts{CPU: 1}, nil, Linear, 400, 25, CPU, "saturated from a load of 500"},
		"one core of four": {cpuOnly(measured(8, func(load float64) float64 { return min(load/500, 1) })),
			Amounts{CPU: 4}, nil, Linear, 1600, 7, CPU, "stopped rising at 1 cores"},
		"target was full": {Prerun{Use: both.Use, Throughput: measured(6, func(load float64) float64 { return min(load, 350) })},
			Amounts{CPU: 2}, nil, Linear, 3000, 4, CPU, "no more requests"},
		"one core throughout": {Prerun{Use: map[Resource][]Sample{CPU: measured(6, func(float64) float64 { return 1 }), Memory: both.Use[Memory]}},
			Amounts{CPU: 4, Memory: 1500}, nil, Linear, 1000, 10, Memory, "saturated throughout"},
		"few levels":   {cpuOnly(measured(2, steadyCost)), Amounts{CPU: 1}, nil, Linear, 1400, 8, CPU, "too narrow"},
		"close levels": {cpuOnly(measured(13, steadyCost)[9:]), Amounts{CPU: 2}, nil, Linear, 3000, 4, CPU, "too narrow"},
	} {
		a, err := Predict(c.prerun, Question{Load: 10_000, Host: c.host, Usable: c.usable})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		p, notes := a.Predictions[0], strings.Join(a.Notes, "\n")
		if p.Model != c.model || math.Abs(p.PerHost/c.perHost-1) > 1e-9 || p.Hosts != c.hosts || p.Limit != c.limit {
			t.Errorf("%s: %+v", name, p)
		}
		if !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: notes %q, want %q", name, notes, c.note)
		}
	}
}

func TestPrerunsThatCannotTell(t *testing.T) {
	for want, samples := range map[string][]Sample{
		"holds no load":            {{0, 0.1}, {math.NaN(), 0.2}},
		"at a load of 100 only":    {{100, 0.1}, {100, 0.2}},
		"no resource's use rises":  measured(6, func(float64) float64 { return 0.3 }),
		"itself saturated":         measured(6, func(float64) float64 { return 0.99 }),
		"before it makes any load": measured(6, func(load float64) float64 { return 0.81 + load/1e5 }),
	} {
		if _, err := Predict(cpuOnly(samples), Question{Load: 1, Host: Amounts{CPU: 1}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASpikeAtALowLevelIsNoSaturation(t *testing.T) {
	if got := firstFull([]Level{{1, 0.95, 1}, {2, 0.4, 1}, {3, 0.8, 1}, {4, 0.97, 1}, {5, 0.88, 1}}, 1); got != 3 {
		t.Errorf("got level %d, want 3", got)
	}
}

func TestCostIsNeverNegative(t *testing.T) {
	// Unconstrained, this is −2 + 2·load. Through the origin the slope is Σxy / Σx² = 16/14.
	if got := fitCost([]Level{{1, 0, 1}, {2, 2, 1}, {3, 4, 1}}); got.base != 0 || math.Abs(got.slope-16.0/14) > 1e-12 {
		t.Errorf("got %+v", got)
	}
	if got := fitCost([]Level{{1, 3, 1}, {2, 1, 3}}); got != (line{1.5, 0}) {
		t.Errorf("got %+v", got)
	}
}

func TestNoiseIsSeldomTakenForSaturation(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		for _, shape := range shapes {
			if plateau(levelsOf(simulate(shape.use, 0.06, random).Use[CPU])) >= 0 {
				alarms++
			}
		}
	}
	if alarms > 12 {
		t.Errorf("%d false alarms in 1200", alarms)
	}
}

func TestWarmupEndsWhereTheExcessDoes(t *testing.T) {
	for _, want := range []int{0, 1, 17} {
		random := rand.New(rand.NewPCG(1, 1))
		samples := measured(90, func(load float64) float64 { return steadyCost(load) + 0.01*random.NormFloat64() })
		for i := range want {
			samples[i].Use++
		}
		if got := Warmup(samples); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
