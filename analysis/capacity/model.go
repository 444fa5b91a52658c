package capacity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Model is a way to relate load to the use of a resource.
type Model string

// The models.
const (
	Proportional Model = "proportional"
	Linear       Model = "linear"
	Power        Model = "power"
	SVR          Model = "svr"
	MLP          Model = "mlp"
)

// Models lists the models, simplest first.
var Models = []Model{Proportional, Linear, Power, SVR, MLP}

// A Curve gives the load at which a resource has a given use. It is +Inf where
// no load leads to that use.
type Curve func(use float64) (load float64)

// fit needs two levels or more.
func (m Model) fit(levels []Level, seed uint64) Curve {
	switch m {
	case Proportional:
		return fitProportion(levels).inverse
	case Power:
		return fitPower(levels).inverse
	case SVR:
		return fitStandardised(levels, func(x, y []float64) Curve { return fitSVR(x, y).predict })
	case MLP:
		return fitStandardised(levels, func(x, y []float64) Curve { return fitMLP(x, y, newNetwork(seed)).predict })
	default:
		return fitCost(levels).inverse
	}
}

// on returns the model that stands for m on a resource. Only the cost in bursts
// is proportional: steady use has a fixed part, and memory a large one.
func (m Model) on(e Evidence) Model {
	if m == Proportional && !e.InBursts() {
		return Linear
	}
	return m
}

// levelsOff reports whether the model's load stops rising away from the data,
// as an RBF kernel's and a tanh network's do.
func (m Model) levelsOff() bool { return m == SVR || m == MLP }

// A line is y = base + slope·x.
type line struct{ base, slope float64 }

func (l line) at(x float64) float64 { return l.base + l.slope*x }

func (l line) inverse(y float64) float64 {
	if l.slope <= 0 && y >= l.base {
		return math.Inf(1)
	}
	return (y - l.base) / l.slope
}

// fitCost fits use = base + slope·load by least squares, with neither term
// negative. Loads and uses are positive, so at most one term can come out
// negative, and the best fit then lies where that term is 0.
func fitCost(levels []Level) line {
	loads, uses, weights := columnsOf(levels)
	var l line
	l.base, l.slope = stat.LinearRegression(loads, uses, weights, false)
	switch {
	case !(l.slope > 0) || slices.Min(uses) == slices.Max(uses):
		l = line{base: stat.Mean(uses, weights)}
	case l.base < 0:
		l = fitProportion(levels)
	}
	return l
}

// fitProportion fits use = slope·load by least squares, in which the high levels count most.
func fitProportion(levels []Level) line {
	loads, uses, weights := columnsOf(levels)
	_, slope := stat.LinearRegression(loads, uses, weights, true)
	return line{slope: slope}
}

// A powerLaw is a line through log use against log load.
type powerLaw line

// fitPower regresses use on load, since it is the use that is noisy.
func fitPower(levels []Level) powerLaw {
	loads, uses, weights := columnsOf(slices.DeleteFunc(slices.Clone(levels), func(l Level) bool { return l.Use == 0 }))
	if len(loads) < 2 {
		return powerLaw{math.NaN(), math.NaN()}
	}
	for i := range loads {
		loads[i], uses[i] = math.Log(loads[i]), math.Log(uses[i])
	}
	base, slope := stat.LinearRegression(loads, uses, weights, false)
	return powerLaw{base, slope}
}

func (p powerLaw) at(load float64) float64 { return math.Exp(line(p).at(math.Log(load))) }

func (p powerLaw) inverse(use float64) float64 { return math.Exp(line(p).inverse(math.Log(use))) }

// fitStandardised learns load from use, with both scaled to mean 0 and variance 1.
func fitStandardised(levels []Level, learn func(x, y []float64) Curve) Curve {
	loads, uses, _ := columnsOf(levels)
	loadMean, loadSpread := stat.PopMeanStdDev(loads, nil)
	useMean, useSpread := stat.PopMeanStdDev(uses, nil)
	if useSpread == 0 {
		return func(float64) float64 { return math.Inf(1) }
	}
	for i := range loads {
		loads[i], uses[i] = (loads[i]-loadMean)/loadSpread, (uses[i]-useMean)/useSpread
	}
	learnt := learn(uses, loads)
	return func(use float64) float64 { return loadMean + loadSpread*learnt((use-useMean)/useSpread) }
}
