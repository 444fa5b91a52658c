package loadtest_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/io/collect"
	"github.com/faultline-dev/faultline/io/loadtest"
	"github.com/faultline-dev/faultline/io/store"
)

const (
	recordings = "../../datasets/capacity"
	targetLoad = 10_000
)

var oneCore = capacity.Amounts{capacity.CPU: 1, capacity.Memory: 4 << 30}

// A held level is the means of a probe's rows at one load, without bursts.
type held struct{ load, cores, payload float64 }

func heldLevels(t *testing.T, paths ...string) (levels []held) {
	t.Helper()
	for _, path := range paths {
		levels = append(levels, heldIn(t, path)...)
	}
	return levels
}

func heldIn(t *testing.T, path string) (levels []held) {
	t.Helper()
	r, err := store.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	column := func(name string) []float64 {
		i, err := r.Metrics.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		return r.Metrics.Values(i)
	}
	loads := column(loadtest.LoadColumn)
	for _, load := range slices.Compact(series.Present(loads)) {
		mean := func(name string) float64 {
			var values []float64
			for row, value := range column(name) {
				if loads[row] == load && !math.IsNaN(value) {
					values = append(values, value)
				}
			}
			return stat.Mean(values, nil)
		}
		const loopbackHeader = 52
		payload := 2*mean(collect.HostColumn(collect.NetworkIn)) - loopbackHeader*mean(collect.HostColumn(collect.NetworkPackets))
		levels = append(levels, held{load, mean(collect.ProcessColumn("generator", collect.CPUUsage)), payload})
	}
	return levels
}

// lowLevels pools pre-runs, each up to its first level that uses over a third of the core.
func lowLevels(t *testing.T, paths []string) (pooled loadtest.Prerun) {
	t.Helper()
	pooled.Use = map[capacity.Resource][]capacity.Sample{}
	for _, path := range paths {
		prerun, err := loadtest.ReadPrerun(t.Context(), []string{path}, loadtest.Options{Host: oneCore})
		if err != nil {
			t.Fatal(err)
		}
		tooHigh := math.Inf(1)
		for _, level := range heldLevels(t, path) {
			if level.cores > 1.0/3 {
				tooHigh = min(tooHigh, level.load)
			}
		}
		for resource, samples := range prerun.Use {
			pooled.Use[resource] = append(pooled.Use[resource], slices.DeleteFunc(samples, func(s capacity.Sample) bool { return s.Load >= tooHigh })...)
		}
		pooled.Bursts = append(pooled.Bursts, slices.DeleteFunc(prerun.Bursts, func(b capacity.Burst) bool { return b.Load >= tooHigh })...)
		pooled.Unit = prerun.Unit
	}
	return pooled
}

// loadAtLimit is where a line through the levels of some ramps reaches 0.8 cores.
// It takes the loads whose mean use is within 0.15 cores of that.
func loadAtLimit(t *testing.T, ramps []string, loadOf func(held) float64) float64 {
	t.Helper()
	levels, uses := heldLevels(t, ramps...), map[float64][]float64{}
	for _, level := range levels {
		uses[level.load] = append(uses[level.load], level.cores)
	}
	var loads, cores []float64
	for _, level := range levels {
		if math.Abs(stat.Mean(uses[level.load], nil)-0.8) <= 0.15 {
			loads, cores = append(loads, loadOf(level)), append(cores, level.cores)
		}
	}
	if len(loads) < 3 {
		t.Fatalf("the ramps do not come near 0.8 cores: %v", levels)
	}
	base, slope := stat.LinearRegression(loads, cores, nil, false)
	return (0.8 - base) / slope
}

func predicted(t *testing.T, prerun capacity.Prerun) capacity.Prediction {
	t.Helper()
	answer, err := capacity.Predict(prerun, capacity.Question{Load: targetLoad, Host: oneCore, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return answer.Predictions[0]
}

// TestRecordedGenerators prints the tables of docs/capacity.md with -v. Its
// bounds guard the accuracy that they show, which falls short of the aim.
func TestRecordedGenerators(t *testing.T) {
	var withBursts, without float64
	for _, script := range []string{"k6-ping", "k6-json", "k6-journey", "locust-ping", "locust-json", "locust-journey"} {
		preruns, _ := filepath.Glob(filepath.Join(recordings, script, "prerun-*"))
		ramps, _ := filepath.Glob(filepath.Join(recordings, script, "ramp-*"))
		prerun := lowLevels(t, preruns)
		asked := func(l held) float64 { return l.load }
		made := asked
		if low := heldLevels(t, preruns[0])[3]; prerun.Unit == loadtest.Requests {
			// Near the limit k6 drops some of the requests asked for, and those are no load.
			made = func(l held) float64 { return l.payload / low.payload * low.load }
		}
		p, actual := predicted(t, prerun.Prerun), loadAtLimit(t, ramps, made)
		off := func(load float64) string { return fmt.Sprintf("%+.0f", 100*(load/actual-1)) }
		var singles, singleRamps []string
		for i := range preruns {
			singles = append(singles, off(predicted(t, lowLevels(t, preruns[i:i+1]).Prerun).PerHost))
			singleRamps = append(singleRamps, off(loadAtLimit(t, ramps[i:i+1], made)))
		}
		prerun.Bursts = nil
		steady := predicted(t, prerun.Prerun)
		t.Logf("| %s | %.0f | %.0f to %.0f | %.0f | %+.1f %% | %d | %.0f |", script,
			p.PerHost, p.PerHostLow, p.PerHostHigh, actual, 100*(p.PerHost/actual-1), p.Hosts, math.Ceil(targetLoad/actual))
		t.Logf("    | %s | %s | %s | %s | by %s, with %.0f asked for", script,
			strings.Join(singles, ", "), strings.Join(singleRamps, ", "), off(steady.PerHost), p.Model, loadAtLimit(t, ramps, asked))
		if p.PerHost < 0.8*actual || p.PerHost > 1.1*actual || actual < p.PerHostLow || actual > p.PerHostHigh {
			t.Errorf("%s: %.0f (%.0f to %.0f), but %.0f was measured", script, p.PerHost, p.PerHostLow, p.PerHostHigh, actual)
		}
		withBursts, without = withBursts+math.Abs(p.PerHost/actual-1), without+math.Abs(steady.PerHost/actual-1)
	}
	if withBursts > without/2 {
		t.Errorf("the errors sum to %.2f with bursts, and %.2f without", withBursts, without)
	}
}

func TestBurstsServeOnlyTheGeneratorsOwnCPU(t *testing.T) {
	for column, want := range map[string]int{"": 6, "container/generator/cpu usage": 6, "node/host/CPU Usage": 0} {
		o := loadtest.Options{Host: oneCore}
		if column != "" {
			o.Columns = map[string]string{"cpu": column}
		}
		prerun, err := loadtest.ReadPrerun(t.Context(), []string{recordings + "/k6-json/prerun-1"}, o)
		if err != nil {
			t.Fatal(err)
		}
		if len(prerun.Bursts) != want {
			t.Errorf("%q: %d bursts, want %d", column, len(prerun.Bursts), want)
		}
	}
}

func TestAProbeGivesEveryResource(t *testing.T) {
	// Each reply is 13 kB, so 1 MB/s runs out well before the core does.
	host := capacity.Amounts{capacity.CPU: 1, capacity.Memory: 4 << 30, capacity.Network: 1e6}
	prerun, err := loadtest.ReadPrerun(t.Context(), []string{recordings + "/k6-json/prerun-1"}, loadtest.Options{Host: host})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := capacity.Predict(prerun.Prerun, capacity.Question{Load: 10_000, Host: host})
	if err != nil {
		t.Fatal(err)
	}
	if p := answer.Predictions[0]; len(answer.Evidence) != 3 || p.Limit != capacity.Network || math.Abs(p.PerHost/(0.8e6/13e3)-1) > 0.1 {
		t.Errorf("%d resources; %s is the limit, at %v", len(answer.Evidence), p.Limit, p.PerHost)
	}
}
