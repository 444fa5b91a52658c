package capacity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// fewestToJudge is the number of levels that leaves some both to fit and to predict.
const fewestToJudge = 4

// lowerPart is how many levels a model sees when it is judged: half, and three
// where possible, since a curve through two points cannot be told from a line.
func lowerPart(levels int) int { return max(levels/2, min(3, levels-1)) }

// holdoutReach is how far the judging extrapolates, as a multiple of the load.
func holdoutReach(levels []Level) float64 {
	return highestLoad(levels) / highestLoad(levels[:lowerPart(len(levels))])
}

// holdoutError fits the lower levels, predicts the load of each higher one from
// its use, and returns the root mean square of log(predicted / true). It is NaN
// with too few levels, and +Inf if a prediction is no load at all.
func holdoutError(m Model, levels []Level, seed uint64) float64 {
	if len(levels) < fewestToJudge {
		return math.NaN()
	}
	seen := lowerPart(len(levels))
	curve := m.fit(levels[:seen], seed)
	var sum, weight float64
	for _, l := range levels[seen:] {
		predicted := curve(l.Use)
		if !(predicted > 0) {
			return math.Inf(1)
		}
		miss := math.Log(predicted / l.Load)
		sum, weight = sum+float64(l.Samples)*miss*miss, weight+float64(l.Samples)
	}
	return math.Sqrt(sum / weight)
}

// A rival replaces the simplest model only if its holdout error is under this share
// of that model's. A few noisy levels often favour the wrong model a little, and
// a wrong bend costs much at a distance.
const clearlyBetter = 0.5

// shortBursts is how much more the lower levels may cost than the higher ones
// merely because their bursts run out of work. That bend does not go on.
const shortBursts = 0.25

// choose returns the index of the default among predictions in the order of
// [Models]. A model that levels off is trusted only as far as it was tested.
func choose(predictions []Prediction, testedReach float64) int {
	const negligible = 1e-3
	simplest := predictions[0]
	chosen, least := 0, clearlyBetter*simplest.HoldoutError-negligible
	for i, p := range predictions {
		untested := p.Model.levelsOff() && simplest.Reach > testedReach
		hopeful := simplest.Model == Proportional && p.PerHost > simplest.PerHost && simplest.HoldoutError < shortBursts
		if p.HoldoutError < least && p.Hosts > 0 && !untested && !hopeful {
			chosen, least = i, p.HoldoutError
		}
	}
	return chosen
}

// burstError is how far the cost in bursts lies from that on a busy host, as a
// standard deviation of its log.
const burstError = 0.07

// margin returns the half-width of a 95 % interval for the log of the load per
// host. It joins these errors as independent:
//
//   - noise: the jackknife's standard error over the levels, times Student's t;
//   - a wrong shape: the holdout error, which arose over about the root of the
//     tested reach, scaled to the real reach in logs and taken as one standard
//     deviation. Bursts already show the cost at that reach, so the proportional
//     model's is not scaled;
//   - [burstError], if the levels come from bursts.
//
// It is NaN with fewer than three levels.
func margin(m Model, e Evidence, load float64, seed uint64) float64 {
	levels, n := e.Levels, len(e.Levels)
	if n < 3 {
		return math.NaN()
	}
	logs := make([]float64, n)
	for i := range levels {
		logs[i] = math.Log(m.fit(slices.Delete(slices.Clone(levels), i, i+1), seed)(e.Usable))
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 2)}.Quantile(0.975)
	noise := t * math.Sqrt(float64(n-1)*stat.PopVariance(logs, nil))
	shape := 0.0
	if reach := load / highestLoad(levels); reach > 1 && n >= fewestToJudge {
		if shape = 1.96 * holdoutError(m, levels, seed); m != Proportional {
			shape *= math.Log(reach) / math.Log(math.Sqrt(holdoutReach(levels)))
		}
	}
	if e.InBursts() {
		shape = math.Hypot(shape, 1.96*burstError)
	}
	if width := math.Hypot(noise, shape); !math.IsNaN(width) {
		return width
	}
	return math.Inf(1)
}
