package capacity

import (
	"cmp"
	"math"
	"slices"
)

// Resource is something of which a host has a fixed amount.
type Resource string

// The resources, and their units.
const (
	CPU     Resource = "cpu"     // cores
	Memory  Resource = "memory"  // bytes
	Network Resource = "network" // bytes a second, in the busier direction
)

// Resources lists the resources.
var Resources = []Resource{CPU, Memory, Network}

// Amounts holds a number for some of the resources.
type Amounts map[Resource]float64

// Sample is one measurement of a resource under a load.
type Sample struct{ Load, Use float64 }

// Prerun holds the measurements of a load generator. Samples that have no
// positive load, or whose use is NaN, are passed over.
type Prerun struct {
	Use map[Resource][]Sample
	// Throughput holds the requests completed per second, when load is users.
	// It is optional, and serves only to notice saturation.
	Throughput []Sample
	// Bursts are optional too, and refine the use of CPU.
	Bursts []Burst
}

// Level is the mean of the samples at about the same load.
type Level struct {
	Load, Use float64
	Samples   int
}

// mostLevels is how many levels a steadily rising load is cut into.
const mostLevels = 16

// levelsOf averages the samples of each load or, where there are many loads, of
// equally wide ranges. Samples next to each other in time are not independent,
// so it is the levels that are fitted and counted.
func levelsOf(samples []Sample) []Level {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool {
		return !(s.Load > 0 && s.Use >= 0) || math.IsInf(s.Load+s.Use, 0)
	})
	// Sorting by use as well makes the sums independent of the order of the rows.
	slices.SortFunc(samples, func(a, b Sample) int { return cmp.Or(cmp.Compare(a.Load, b.Load), cmp.Compare(a.Use, b.Use)) })
	levels := average(samples, func(load float64) float64 { return load })
	if len(levels) <= mostLevels {
		return levels
	}
	lowest, highest := samples[0].Load, samples[len(samples)-1].Load
	return average(samples, func(load float64) float64 {
		return min(math.Floor((load-lowest)/(highest-lowest)*mostLevels), mostLevels-1)
	})
}

// average joins neighbouring samples whose loads have the same key.
func average(sorted []Sample, key func(load float64) float64) []Level {
	var levels []Level
	for i, s := range sorted {
		if i == 0 || key(s.Load) != key(sorted[i-1].Load) {
			levels = append(levels, Level{})
		}
		l := &levels[len(levels)-1]
		l.Samples++
		l.Load += (s.Load - l.Load) / float64(l.Samples)
		l.Use += (s.Use - l.Use) / float64(l.Samples)
	}
	return levels
}

func columnsOf(levels []Level) (loads, uses, weights []float64) {
	for _, l := range levels {
		loads, uses, weights = append(loads, l.Load), append(uses, l.Use), append(weights, float64(l.Samples))
	}
	return loads, uses, weights
}

func highestLoad(levels []Level) float64 { return levels[len(levels)-1].Load }
