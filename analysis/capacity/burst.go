package capacity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Burst tells what a level costs on a busy host. A request takes up to twice
// the CPU time on a core that has been idle, so low levels overstate the cost
// near the limit. A generator that is paused and let run by turns works off its
// backlog as a busy one does. It also gets less done, which its traffic tells.
type Burst struct {
	Load float64
	// CPU is the mean use in cores, pauses included.
	CPU float64
	// Traffic is the host's during the bursts, and SteadyTraffic at the same
	// load without pauses, in any one unit.
	Traffic, SteadyTraffic float64
}

// busyShare is the share of the cores from which on a request costs what it does in a burst.
const busyShare = 0.8

// useBursts replaces the steady levels of CPU use with what they would use at
// the cost that holds at the usable share, if the bursts tell that better.
func (a *Answer) useBursts(e *Evidence, bursts []Burst, measuredCores, usableShare float64) {
	const nearLimit = 0.75
	top := e.Levels[len(e.Levels)-1]
	topShare := top.Use / measuredCores
	bursts = slices.DeleteFunc(slices.Clone(bursts), func(b Burst) bool {
		return b.Load > top.Load || math.IsNaN(b.Load+b.CPU+b.Traffic+b.SteadyTraffic)
	})
	if len(bursts) == 0 || topShare >= nearLimit*min(usableShare, busyShare) {
		return
	}
	busy := busyLevels(bursts)
	if doubt := doubtBursts(bursts, busy, e.Levels); doubt != "" {
		a.notef("the bursts are left out, since %s; the answer may ask for too many hosts", doubt)
		return
	}
	// Below the busy share, the cost lies between the top level's and the bursts'.
	idleness := max(0, (busyShare-usableShare)/(busyShare-topShare))
	factor := 1 + idleness*(saving(top, busy)-1)
	for i := range busy {
		busy[i].Use *= factor
	}
	e.Steady, e.Levels = e.Levels, busy
}

// saving is how many times as much a steady level uses as it would at the cost in bursts.
func saving(steady Level, busy []Level) float64 {
	return steady.Use / fitProportion(busy).at(steady.Load)
}

// doubtBursts returns why the busy levels should not stand for the steady ones, or "".
//
// Traffic misjudges the work of a script whose parts lose different shares of it
// to the pauses. A gross case shows as a saving beyond what a busy core brings.
func doubtBursts(bursts []Burst, busy, steady []Level) string {
	const leastSpan, mostSaving = 0.75, 2.5
	top := steady[len(steady)-1]
	switch {
	case len(bursts) < 2 || !slices.ContainsFunc(bursts, func(b Burst) bool { return b.Load >= leastSpan*top.Load }):
		return "only the lower levels have them"
	case len(busy) < 2 || highestLoad(busy) < leastSpan*top.Load:
		return "the host's network traffic did not follow the load"
	case saving(top, busy) > mostSaving:
		return "they cost too little to be believed, as when pauses change the script's mix of work"
	}
	return ""
}

// busyLevels scales each burst's CPU use up to the level's whole work:
//
//	use = CPU × (steady traffic − background) / (burst traffic − background)
//
// Other traffic during a burst would make it look cheap, so one that seems to get
// much more of its work done than the rest, or than all of it, is passed over.
func busyLevels(bursts []Burst) []Level {
	const mostGain = 1.2
	background, followsLoad := backgroundTraffic(bursts)
	if !followsLoad {
		return nil
	}
	done := make([]float64, len(bursts))
	for i, b := range bursts {
		done[i] = max(0, b.Traffic-background) / (b.SteadyTraffic - background)
	}
	usual := min(1, stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(done)), nil))
	var busy []Sample
	for i, b := range bursts {
		if done[i] > 0 && done[i] < mostGain*usual {
			busy = append(busy, Sample{b.Load, b.CPU / done[i]})
		}
	}
	return levelsOf(busy)
}

// backgroundTraffic returns the base of a line through steady traffic against load.
// Traffic is no measure of work if that line fits badly or hardly rises.
func backgroundTraffic(bursts []Burst) (background float64, followsLoad bool) {
	const mostScatter, mostBackground = 0.15, 0.25
	var steady []Sample
	for _, b := range bursts {
		steady = append(steady, Sample{b.Load, b.SteadyTraffic})
	}
	levels := levelsOf(steady)
	if len(levels) < 2 {
		return 0, false
	}
	traffic := fitCost(levels)
	lowest, highest := traffic.at(levels[0].Load), traffic.at(highestLoad(levels))
	scatter := math.Sqrt(squaredError(levels, traffic.at) / float64(len(bursts)))
	return traffic.base, traffic.base < mostBackground*highest && scatter < mostScatter*(lowest+highest)/2
}

// InBursts reports whether the levels were taken from bursts.
func (e Evidence) InBursts() bool { return e.Steady != nil }

// asMeasured returns the levels at a steady pace.
func (e Evidence) asMeasured() []Level {
	if e.InBursts() {
		return e.Steady
	}
	return e.Levels
}
