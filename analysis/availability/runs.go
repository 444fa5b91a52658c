package availability

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/run"
)

// How the label of a kill fault names whole services: its component joins them
// with ServiceSeparator, and its parameter ReplicasParameter is AllReplicas.
// Without that parameter a fault kills one replica.
const (
	ServiceSeparator  = "+"
	ReplicasParameter = "replicas"
	AllReplicas       = "all"
)

// Measure returns the availability of a recorded run while all its kill faults
// lasted, or over all its rows if it has none. Share is the fraction of the
// replicas that they killed, and NaN if the run does not say.
//
// Indicator names a metric that holds the share of successes, from 0 to 1 or as
// a percentage. Without one, requests and failures are taken from the built-in
// load generator's columns, or else from the entry spans' call metrics.
func (s *System) Measure(r *run.Run, indicator string) (Measurement, error) {
	m := Measurement{Share: math.NaN()}
	from, to := 0, r.Metrics.Rows()
	for _, fault := range r.ScoredFaults() {
		if fault.Type != run.KillFault {
			continue
		}
		// A row describes the step before it, so the first one is partly healthy.
		if from = max(from, r.Metrics.RowAt(fault.Start)+1); !fault.End.IsZero() {
			to = min(to, r.Metrics.RowAt(fault.End.Add(1)))
		}
		killed, err := s.killedBy(fault)
		if err != nil {
			return m, fmt.Errorf("kill fault: %w", err)
		}
		m.Killed = append(m.Killed, killed...)
	}
	if r.FaultFree() {
		m.Killed = []string{}
	}
	if slices.Sort(m.Killed); m.Killed != nil {
		m.Share = min(float64(len(m.Killed))/float64(max(s.total, 1)), 1)
	}
	if from >= to {
		return m, errors.New("no whole row lies within the kill faults")
	}
	rows := r.Metrics.Slice(from, to)
	var err error
	if indicator != "" {
		m.Availability, err = meanShare(rows, indicator)
		return m, err
	}
	requests, failures := loadRates(rows)
	if requests == 0 {
		requests, failures = entryRates(rows)
	}
	if requests == 0 {
		return m, errors.New("it counts no requests: name the metric that holds the success rate (--sli)")
	}
	m.Availability, m.Requests = max(1-failures/requests, 0), math.Round(requests*r.Metrics.Step().Seconds())
	return m, nil
}

func (s *System) killedBy(fault run.Fault) (killed []string, err error) {
	names := []string{fault.Component}
	if _, known := s.numbers[fault.Component]; !known {
		names = strings.Split(fault.Component, ServiceSeparator)
	}
	services, err := s.find(names...)
	for i, service := range services {
		count := 1
		if fault.Parameters[ReplicasParameter] == AllReplicas {
			count = s.replicas[service]
		}
		killed = append(killed, slices.Repeat(names[i:i+1], count)...)
	}
	return killed, err
}

func meanShare(rows *run.Table, indicator string) (float64, error) {
	column, err := rows.Find(indicator)
	if err != nil {
		return 0, err
	}
	values := series.Present(rows.Values(column))
	if len(values) == 0 || slices.Min(values) < 0 || slices.Max(values) > 100 {
		return 0, fmt.Errorf("%s does not hold a share of successes while the faults last", indicator)
	}
	scale := 1.0
	if slices.Max(values) > 1 || rows.Metrics()[column].Unit == "%" {
		scale = 100
	}
	return min(sumOfPresent(values)/float64(len(values))/scale, 1), nil
}

func sumOfPresent(values []float64) (sum float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			sum += value
		}
	}
	return sum
}

// loadRates sums the load generator's rates. A 4xx reply is no failure here.
func loadRates(rows *run.Table) (requests, failures float64) {
	sum := func(name string) float64 {
		if column, ok := rows.Index("load/" + name); ok {
			return sumOfPresent(rows.Values(column))
		}
		return 0
	}
	return sum("requests"), max(sum("errors")+sum("timeouts")-sum("rejected"), 0)
}

// entryRates sums the rates of the calls that have no caller.
func entryRates(rows *run.Table) (requests, failures float64) {
	entries := rows.Filter(func(m run.Metric) bool { return m.Layer == run.CallLayer && m.Caller == "" })
	for i, failed := range entries.Metrics() {
		rate := slices.IndexFunc(entries.Metrics(), func(m run.Metric) bool { return m.Component == failed.Component && m.Signal == run.RequestSignal })
		if failed.Signal != run.ErrorSignal || rate < 0 {
			continue
		}
		for row, share := range entries.Values(i) {
			if count := entries.Values(rate)[row]; !math.IsNaN(count + share) {
				requests, failures = requests+count, failures+float64(count*share)
			}
		}
	}
	return requests, failures
}
