package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Predict answers a question from a pre-run. It fails if the pre-run cannot tell.
func Predict(prerun Prerun, q Question) (*Answer, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	a := &Answer{Load: q.Load}
	if err := a.gather(prerun, q); err != nil {
		return nil, err
	}
	tightest := slices.MinFunc(a.Evidence, func(x, y Evidence) int { return cmp.Compare(x.LinearLimit, y.LinearLimit) })
	switch {
	case math.IsInf(tightest.LinearLimit, 1):
		return nil, errors.New("no resource's use rises with the load: the pre-run is too narrow to tell, or was saturated throughout")
	case !(tightest.LinearLimit > 0):
		return nil, fmt.Errorf("the generator needs more %s than is usable on this host before it makes any load", tightest.Resource)
	}
	models := Models
	if !slices.ContainsFunc(a.Evidence, Evidence.InBursts) {
		models = Models[1:]
	}
	for _, m := range models {
		a.Predictions = append(a.Predictions, a.predict(m, tightest, q))
	}
	chosen := choose(a.Predictions, holdoutReach(tightest.Levels))
	if q.Model != "" {
		if chosen = slices.Index(models, q.Model); chosen < 0 {
			return nil, fmt.Errorf("the %s model needs bursts, and none are used from this pre-run", q.Model)
		}
	}
	first := a.Predictions[chosen]
	if first.Hosts == 0 {
		return nil, fmt.Errorf("the %s model finds no usable number of hosts for this load", first.Model)
	}
	a.Predictions = slices.Insert(slices.Delete(a.Predictions, chosen, chosen+1), 0, first)
	a.noteDoubts()
	return a, nil
}

// gather finds the levels to fit for each resource of the host.
func (a *Answer) gather(prerun Prerun, q Question) error {
	levels := map[Resource][]Level{}
	for _, r := range Resources {
		levels[r] = levelsOf(prerun.Use[r])
	}
	measured := maps.Clone(q.Host)
	maps.Copy(measured, q.Measured)
	saturatedFrom, sign := saturation(levels, levelsOf(prerun.Throughput), measured)
	if sign != "" {
		a.notef("the pre-run was saturated from a load of %.6g on (%s), so only lower levels are fitted", saturatedFrom, sign)
	}
	for _, r := range Resources {
		all := levels[r]
		if q.Host[r] == 0 {
			continue
		}
		if len(all) == 0 {
			a.notef("the pre-run does not measure %s, so it sets no limit", r)
			continue
		}
		kept, _ := slices.BinarySearchFunc(all, saturatedFrom, func(l Level, load float64) int { return cmp.Compare(l.Load, load) })
		if kept < 2 && sign != "" {
			return fmt.Errorf("the pre-run was itself saturated from a load of %.6g on (%s); repeat it at lower levels", saturatedFrom, sign)
		} else if kept < 2 {
			return fmt.Errorf("the pre-run is too narrow to tell: %s was measured at a load of %.6g only; use five levels or more", r, all[0].Load)
		}
		e := Evidence{Resource: r, Samples: prerun.Use[r], Levels: all[:kept], Saturated: all[kept:]}
		share := cmp.Or(q.Usable[r], DefaultUsable)
		if e.Usable = q.Host[r] * share; r == CPU {
			a.useBursts(&e, prerun.Bursts, measured[r], share)
		}
		e.LinearLimit = fitCost(e.Levels).inverse(e.Usable)
		if exceeds(all, measured[r]) {
			a.notef("the pre-run used more %s than this host has; check the units (cores, bytes, bytes a second)", r)
		}
		a.Evidence = append(a.Evidence, e)
	}
	if len(a.Evidence) == 0 {
		return errors.New("the pre-run holds no load together with a resource that the host names")
	}
	return nil
}

// contention is how much later than the tightest resource another may run out,
// by the linear model, and still be fitted by the others. Beyond that it hardly
// rises, and load cannot be learnt from it.
const contention = 2

func (a *Answer) predict(m Model, tightest Evidence, q Question) Prediction {
	p := Prediction{Model: m, PerHost: math.Inf(1), Curves: map[Resource]Curve{}}
	limit, limitModel := tightest, m
	for _, e := range a.Evidence {
		load, model := e.LinearLimit, Linear
		if own := m.on(e); own == Linear || own == Proportional || e.LinearLimit <= contention*tightest.LinearLimit {
			p.FitTime += timed(q.Now, func() { p.Curves[e.Resource] = own.fit(e.Levels, q.Seed) })
			load, model = p.Curves[e.Resource](e.Usable), own
		}
		if load < p.PerHost || math.IsNaN(load) {
			p.PerHost, limit, limitModel = load, e, model
		}
	}
	// All models are judged on one resource, so that their errors compare.
	p.HoldoutError = holdoutError(m.on(tightest), tightest.Levels, q.Seed)
	if p.Hosts = hostsFor(q.Load, p.PerHost); p.Hosts == 0 {
		nan := math.NaN()
		p.PerHost, p.PerHostLow, p.PerHostHigh, p.Reach = nan, nan, nan, nan
		return p
	}
	p.Limit, p.Reach = limit.Resource, p.PerHost/highestLoad(limit.Levels)
	spread := math.Exp(margin(limitModel, limit, p.PerHost, q.Seed))
	if spread > widestSpread {
		spread = math.NaN()
	}
	p.PerHostLow, p.PerHostHigh = p.PerHost/spread, p.PerHost*spread
	if shown := a.sustained(); shown <= p.PerHost {
		p.PerHostLow = max(p.PerHostLow, shown)
	}
	p.HostsLow, p.HostsHigh = hostsFor(q.Load, p.PerHostHigh), hostsFor(q.Load, p.PerHostLow)
	return p
}

// sustained returns the load up to which the pre-run itself kept every resource
// within its usable amount, which no interval need doubt.
func (a *Answer) sustained() float64 {
	least := math.Inf(1)
	for _, e := range a.Evidence {
		load := 0.0
		for _, l := range e.asMeasured() {
			if l.Use > e.Usable {
				break
			}
			load = l.Load
		}
		least = min(least, load)
	}
	return least
}

// widestSpread is the factor either way beyond which an interval says nothing.
const widestSpread = 100

func timed(now func() time.Time, work func()) time.Duration {
	if now == nil {
		now = func() time.Time { return time.Time{} }
	}
	began := now()
	work()
	return now().Sub(began)
}

// hostsFor returns ceil(load / perHost), or 0 if that is no count. A rounding
// error in the fit does not cost a host.
func hostsFor(load, perHost float64) int {
	if hosts := math.Ceil(load / perHost * (1 - 1e-9)); hosts > 0 && hosts <= math.MaxInt32 {
		return int(hosts)
	}
	return 0
}
