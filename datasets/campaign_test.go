//go:build linux

package datasets_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/cmd/cli"
	"github.com/faultline-dev/faultline/cmd/testshop/shoptest"
)

// TestShortCampaign records one service's faults for real, with the dataset's own campaign file.
func TestShortCampaign(t *testing.T) {
	if testing.Short() {
		t.Skip("records for 20 seconds")
	}
	t.Setenv("PATH", filepath.Dir(shoptest.Build(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	output := filepath.Join(t.TempDir(), "runs")
	faultline(t, "campaign", shortCampaign(t), "-o", output)

	// What a fault must add to its metric at least once, however busy the machine is.
	rises := map[run.FaultType]float64{
		run.CPUFault: 0.05, run.MemoryFault: 20e6, run.DiskFault: 200e3, run.NetworkFault: 0.1,
	}
	for _, r := range loadAll(t, os.DirFS(output)) {
		if r.Metrics.Width() < 80 || len(r.Calls) != 9 || len(r.Indicators) != 3 || len(r.Faults) != 1 {
			t.Fatalf("%s: %d metrics, calls %v, indicators %q, faults %v", r.Name, r.Metrics.Width(), r.Calls, r.Indicators, r.Faults)
		}
		fault := r.Faults[0]
		before, during, _ := phases(t, r, fault)
		if rise := slices.Max(series.Present(during)) - median(before); rise < rises[fault.Type] || math.IsNaN(rise) {
			t.Errorf("%s: %s rose by %v: %v, then %v", r.Name, fault.Metric, rise, before, during)
		}
		delete(rises, fault.Type)
	}
	if len(rises) > 0 {
		t.Errorf("no run was recorded for %v", rises)
	}

	risks := faultline(t, "risks", output, "--goals", "testshop/goals.yaml", "--format", "csv")
	if !slices.ContainsFunc(strings.Split(risks, "\n"), func(row string) bool {
		return strings.HasPrefix(row, "payment-network-1,load/latency(mean),") && strings.Split(row, ",")[7] == "true"
	}) {
		t.Errorf("the delay broke no latency goal:\n%s", risks)
	}
}

// shortCampaign writes the dataset's campaign for one target, with short runs,
// light load, strong faults and free ports.
func shortCampaign(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testshop/campaign.yaml")
	if err != nil {
		t.Fatal(err)
	}
	port := shoptest.FreePort(t)
	adapted := strings.NewReplacer(
		"18480", strconv.Itoa(port), "18481", strconv.Itoa(port+1), "--timeout 100ms", "--timeout 10s",
		"step: 100ms", "step: 250ms", "scale: 0.8..1.2", "scale: 0.4", "3..100 log", "200",
	).Replace(string(text))
	var file map[string]any
	if err := yaml.Unmarshal([]byte(adapted), &file); err != nil {
		t.Fatal(err)
	}
	file["repeats"], file["fault_free"] = 1, 0
	file["warmup"], file["length"], file["onset"], file["duration"] = "500ms", "4s", "1.5s", "2s"
	file["targets"] = []map[string]string{{"name": "payment", "caller": "orders"}}
	if text, err = yaml.Marshal(file); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "campaign.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func faultline(t *testing.T, arguments ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := cli.Run(t.Context(), arguments, &stdout, &stderr); status != 0 {
		t.Fatalf("faultline %v: status %d\n%s", arguments, status, &stderr)
	}
	return stdout.String()
}
