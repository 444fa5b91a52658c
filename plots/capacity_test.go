package plots_test

import (
	"testing"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/plots"
)

func TestCapacityFigureIsLegible(t *testing.T) {
	use := map[capacity.Resource][]capacity.Sample{}
	var bursts []capacity.Burst
	for load := 100.0; load <= 800; load += 100 {
		use[capacity.CPU] = append(use[capacity.CPU], capacity.Sample{Load: load, Use: min(load/500, 1)})
		use[capacity.Memory] = append(use[capacity.Memory], capacity.Sample{Load: load, Use: 2e8})
		bursts = append(bursts, capacity.Burst{Load: load, CPU: load / 1000, Traffic: 0.7 * load, SteadyTraffic: load})
	}
	host := capacity.Amounts{capacity.CPU: 4, capacity.Memory: 4e9}
	for _, prerun := range []capacity.Prerun{{Use: use}, {Use: use, Bursts: bursts}} {
		answer, err := capacity.Predict(prerun, capacity.Question{Load: 1e4, Host: host})
		if err != nil {
			t.Fatal(err)
		}
		if err := plots.Capacity(answer, "users").Check(); err != nil {
			t.Error(err)
		}
	}
}
