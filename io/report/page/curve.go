package page

import (
	"math"
	"slices"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/rank"
)

// Curve is a metric's values at 255 levels from Low to High; 0 is a gap.
type Curve struct {
	Name      string
	Low, High float64
	Levels    []byte
}

// firstRowShown keeps a long reference table from squeezing the run's own rows.
func firstRowShown(c *rank.Case) int {
	return max(0, c.ReferenceRows-max(30, c.Table.Rows()-c.ReferenceRows))
}

func newCurve(c *rank.Case, column int) Curve {
	values := peaks(c.Table.Values(column)[firstRowShown(c):])
	curve := Curve{Name: c.Metric(column).Name, Levels: make([]byte, len(values))}
	if known := series.Present(values); len(known) > 0 {
		curve.Low, curve.High = slices.Min(known), slices.Max(known)
	}
	for i, value := range values {
		if share := (value - curve.Low) / (curve.High - curve.Low); !math.IsNaN(share) {
			curve.Levels[i] = 1 + byte(math.Round(254*share))
		} else if !math.IsNaN(value) {
			curve.Levels[i] = 128
		}
	}
	return curve
}

// peaks shortens a long series to the lowest and highest value of each stretch, in their order.
func peaks(values []float64) []float64 {
	if len(values) <= curvePoints {
		return values
	}
	const stretches = curvePoints / 2
	var kept []float64
	for i := range stretches {
		stretch := series.Present(values[i*len(values)/stretches : (i+1)*len(values)/stretches])
		if len(stretch) == 0 {
			kept = append(kept, math.NaN(), math.NaN())
			continue
		}
		low, high := slices.Index(stretch, slices.Min(stretch)), slices.Index(stretch, slices.Max(stretch))
		kept = append(kept, stretch[min(low, high)], stretch[max(low, high)])
	}
	return kept
}
