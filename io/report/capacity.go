package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultline-dev/faultline/analysis/capacity"
)

// CapacityTable sets the models side by side, the chosen one first. Unit names what the load counts.
func CapacityTable(a *capacity.Answer, unit string) *Table {
	t := NewTable("model", "per_host", "hosts", "limit", "hosts_low", "hosts_high", "per_host_low", "per_host_high", "reach", "holdout_error")
	count := func(hosts int) any {
		if hosts == 0 {
			return nil
		}
		return hosts
	}
	for _, p := range a.Predictions {
		holdout := p.HoldoutError
		if math.IsInf(holdout, 0) {
			holdout = math.NaN()
		}
		t.Add(p.Model, p.PerHost, count(p.Hosts), p.Limit, count(p.HostsLow), count(p.HostsHigh), p.PerHostLow, p.PerHostHigh, p.Reach, holdout)
	}
	best := a.Predictions[0]
	interval := "no interval"
	if best.HostsHigh > 0 {
		interval = fmt.Sprintf("95 %% interval %d to %d", best.HostsLow, best.HostsHigh)
	}
	t.Title = fmt.Sprintf("Hosts for %s %s: %d (%s)", exact(a.Load), unit, best.Hosts, interval)
	t.Notes = []string{fmt.Sprintf("By the %s model, %s runs out first, at %s %s per host: %.1f times the highest load fitted.",
		best.Model, best.Limit, Readable(best.PerHost), unit, best.Reach)}
	if best.Limit == capacity.CPU && slices.ContainsFunc(a.Evidence, capacity.Evidence.InBursts) {
		t.Notes = append(t.Notes, "CPU is fitted at its cost in bursts. Low levels cost more there, so linear and power tend to promise too much.")
	}
	return t
}

// CapacityTimings holds the time that each model took to fit.
func CapacityTimings(a *capacity.Answer) *Table {
	t := NewTable("model", "fit_seconds")
	for _, p := range a.Predictions {
		t.Add(p.Model, p.FitTime.Seconds())
	}
	return t
}
