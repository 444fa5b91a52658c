package loadtest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/io/collect"
)

// BurstColumn is the name of the load in the rows of a probe's bursts.
const BurstColumn = "burst load"

// headerBytes is about what a packet takes without data: 52 on loopback and 66
// on Ethernet, for TCP over IPv4. Pauses change how many bare acknowledgements
// are sent, and those are not work.
const headerBytes = 60

// burstsIn returns the bursts of a probe's levels, or nil if it has none.
func burstsIn(t *run.Table) []capacity.Burst {
	var columns [][]float64
	for _, name := range []string{
		LoadColumn, BurstColumn, generatorCPU,
		collect.HostColumn(collect.NetworkIn), collect.HostColumn(collect.NetworkOut), collect.HostColumn(collect.NetworkPackets),
	} {
		i, found := t.Index(name)
		if !found {
			return nil
		}
		columns = append(columns, t.Values(i))
	}
	steady, bursting, cpu, in, out, packets := columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]
	// meansAt averages the rows of one level in which nothing is missing.
	meansAt := func(level float64, loads []float64) (cores, traffic float64) {
		var uses, payloads []float64
		for row, load := range loads {
			if payload := in[row] + out[row] - headerBytes*packets[row]; load == level && !math.IsNaN(cpu[row]+payload) {
				uses, payloads = append(uses, cpu[row]), append(payloads, payload)
			}
		}
		return stat.Mean(uses, nil), stat.Mean(payloads, nil)
	}
	var bursts []capacity.Burst
	for _, level := range slices.Compact(slices.Sorted(slices.Values(positives(bursting)))) {
		b := capacity.Burst{Load: level}
		b.CPU, b.Traffic = meansAt(level, bursting)
		_, b.SteadyTraffic = meansAt(level, steady)
		bursts = append(bursts, b)
	}
	return bursts
}
