package rank

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultline-dev/faultline/analysis/anomaly"
	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/incident"
	"github.com/faultline-dev/faultline/analysis/run"
)

// nsigma scores the largest (value − mean) / σ from the onset on, with the mean
// and the population σ of the rows before it.
func nsigma(c *Case, column int) float64 {
	before, after, ok := asPublished(c, column)
	if !ok {
		return math.NaN()
	}
	mean, sigma := stat.PopMeanStdDev(before, nil)
	return (floats.Max(after) - mean) / sigma
}

// baro is nsigma with the median and the interquartile range, after Pham, Ha
// and Zhang (2024). A range of zero counts as 1, and for bytes of memory as a
// megabyte, since their code converts that unit first.
func baro(c *Case, column int) float64 {
	before, after, ok := asPublished(c, column)
	if !ok {
		return math.NaN()
	}
	lower, median, upper := anomaly.Quartiles(before)
	spread := upper - lower
	if m := c.Metric(column); spread == 0 && m.Signal == run.MemorySignal && m.Unit == "bytes" {
		spread = 1e6
	} else if spread == 0 {
		spread = 1
	}
	return (floats.Max(after) - median) / spread
}

// asPublished splits a column as the reference code of nsigma and baro does: gaps
// are filled forward and then with 0, and a column that is constant on either
// side is dropped.
func asPublished(c *Case, column int) (before, after []float64, ok bool) {
	values := c.Table.Values(column)
	if floats.HasNaN(values) {
		values = slices.Clone(values)
		last := 0.0
		for row, value := range values {
			if math.IsNaN(value) {
				values[row] = last
			}
			last = values[row]
		}
	}
	before, after = values[:c.Onset], values[c.Onset:]
	return before, after, !incident.Constant(before) && !incident.Constant(after)
}

// spreadFloor is the least σ that deviation uses, as a share of the metric's mean size.
const spreadFloor = 0.01

// deviation is a fairer nsigma. It looks in the metric's bad direction, passes
// over gaps, and puts a floor on σ instead of dropping flat columns.
func deviation(c *Case, column int) float64 {
	values := c.Table.Values(column)
	before, after := present(values[:c.Onset]), present(values[c.Onset:])
	if len(before) == 0 || len(after) == 0 || incident.Constant(values) {
		return math.NaN()
	}
	mean, sigma := stat.PopMeanStdDev(before, nil)
	size := (floats.Norm(before, 1) + floats.Norm(after, 1)) / float64(len(before)+len(after))
	if !(sigma > spreadFloor*size) {
		sigma = spreadFloor * size
	}
	bad := c.Metric(column).Bad
	return max(bad.Shortfall(floats.Max(after), mean), bad.Shortfall(floats.Min(after), mean)) / sigma
}

func present(values []float64) []float64 {
	if !floats.HasNaN(values) {
		return values
	}
	return series.Present(values)
}
