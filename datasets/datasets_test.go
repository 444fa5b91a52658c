package datasets_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/datasets"
	"github.com/faultline-dev/faultline/io/store"
)

func TestTestshopIsBalancedAndSmall(t *testing.T) {
	for name, want := range map[string]struct {
		files              fs.FS
		repeats, faultFree int
		bytes              int64
	}{
		"whole": {os.DirFS("testshop"), 3, 12, 20e6},
		"demo":  {datasets.Demo(), 1, 2, 4e6},
	} {
		t.Run(name, func(t *testing.T) {
			repeats := map[string]int{}
			faultFree := 0
			for _, r := range loadAll(t, want.files) {
				checkRun(t, r)
				if r.FaultFree() {
					faultFree++
				}
				for _, fault := range r.Faults {
					repeats[fault.Component+" "+string(fault.Type)]++
				}
			}
			if len(repeats) != 7*4 || faultFree != want.faultFree {
				t.Errorf("%d kinds of fault and %d fault-free runs", len(repeats), faultFree)
			}
			for kind, count := range repeats {
				if count != want.repeats {
					t.Errorf("%s has %d repeats, want %d", kind, count, want.repeats)
				}
			}
			if size := sizeOf(t, want.files); size >= want.bytes {
				t.Errorf("it takes %d bytes, and the limit is %d", size, want.bytes)
			}
			if _, err := fs.Stat(want.files, datasets.DemoGoals); err != nil {
				t.Error(err)
			}
		})
	}
}

func checkRun(t *testing.T, r *run.Run) {
	t.Helper()
	table := r.Metrics
	if table.Rows() < 240 || table.Width() < 80 || len(r.Calls) != 9 || len(r.Indicators) == 0 {
		t.Errorf("%s: %d rows, %d metrics, %d calls, indicators %q", r.Name, table.Rows(), table.Width(), len(r.Calls), r.Indicators)
	}
	if strings.Contains(r.Source, "/") {
		t.Errorf("%s: the source %q may hold a path", r.Name, r.Source)
	}
	for _, m := range table.Metrics() {
		if m.Layer == "" || m.Role == run.UnknownRole || m.Signal == "" || (m.Component == "") != (m.Layer == run.NodeLayer) {
			t.Errorf("%s: incomplete description %+v", r.Name, m)
		}
	}
	for _, fault := range r.Faults {
		checkFaultShows(t, r, fault)
	}
}

// checkFaultShows checks a label against the recording: the metric that it
// names is at least twice as high during the fault as before and after it.
func checkFaultShows(t *testing.T, r *run.Run, fault run.Fault) {
	t.Helper()
	before, during, after := phases(t, r, fault)
	if median(during) <= 2*max(median(before), median(after[len(after)/2:])) {
		t.Errorf("%s: %s is %v before, %v during and %v after the fault", r.Name, fault.Metric, median(before), median(during), median(after))
	}
}

// phases cuts the metric that a fault acts on at the fault's start and end.
func phases(t *testing.T, r *run.Run, fault run.Fault) (before, during, after []float64) {
	t.Helper()
	column, err := r.Metrics.Find(fault.Metric)
	if err != nil {
		t.Fatalf("%s: %v", r.Name, err)
	}
	start, end := r.Metrics.RowAt(fault.Start), r.Metrics.RowAt(fault.End)
	values := r.Metrics.Values(column)
	return values[:start], values[start:end], values[end:]
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(series.Present(values)))
	return sorted[len(sorted)/2]
}

func loadAll(t *testing.T, files fs.FS) (runs []*run.Run) {
	t.Helper()
	dataset, err := store.OpenFS(files, "testshop")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range dataset.Runs {
		r, err := dataset.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, r)
	}
	return runs
}

func sizeOf(t *testing.T, files fs.FS) (bytes int64) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return bytes
}
