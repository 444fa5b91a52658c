package anomaly

import (
	"math"
	"math/bits"
	"slices"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
)

// Quartiles returns the lower quartile, the median and the upper quartile of
// the values that are present, or NaN if none is. It interpolates as NumPy and R
// do by default, which gonum's kinds do not.
func Quartiles(values []float64) (lower, median, upper float64) {
	present := series.Present(values)
	if len(present) == 0 {
		return math.NaN(), math.NaN(), math.NaN()
	}
	var quartiles [3]float64
	placed := 0 // nothing before this index is larger than anything from it on
	for i := range quartiles {
		whole, fraction := math.Modf(float64((i+1)*(len(present)-1)) / 4)
		partitionAt(present[placed:], int(whole)-placed)
		placed = int(whole)
		if quartiles[i] = present[placed]; fraction > 0 {
			quartiles[i] += fraction * (slices.Min(present[placed+1:]) - present[placed])
		}
	}
	return quartiles[0], quartiles[1], quartiles[2]
}

// Median returns the median of the values that are present, or NaN.
func Median(values []float64) float64 {
	_, median, _ := Quartiles(values)
	return median
}

// partitionAt moves the value that sorting would put at index k there, with no
// larger one before it and no smaller one after. This is Hoare's selection, which
// is several times faster than sorting; sorting takes over if the pivots are unlucky.
func partitionAt(values []float64, k int) {
	for rounds := 2 * bits.Len(uint(len(values))); len(values) > 8 && rounds > 0; rounds-- {
		pivot, left, right := values[k], 0, len(values)-1
		for left <= right {
			for values[left] < pivot {
				left++
			}
			for values[right] > pivot {
				right--
			}
			if left <= right {
				values[left], values[right] = values[right], values[left]
				left, right = left+1, right-1
			}
		}
		switch {
		case k <= right:
			values = values[:right+1]
		case k >= left:
			values, k = values[left:], k-left
		default:
			return
		}
	}
	slices.Sort(values)
}
