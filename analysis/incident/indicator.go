package incident

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultline-dev/faultline/analysis/anomaly"
	"github.com/faultline-dev/faultline/analysis/causal"
	"github.com/faultline-dev/faultline/analysis/risk"
	"github.com/faultline-dev/faultline/analysis/run"
)

// chooseIndicator takes the one that the user named; else the one that broke a
// goal; else the most degraded of the best candidates. The label plays no part.
func (in *Incident) chooseIndicator(r *run.Run, o Options) (err error) {
	name := o.SLI
	if name == "" && len(o.Goals) > 0 {
		assessment, err := risk.Assess(r, o.Goals, risk.Options{Onset: in.Onset - in.ReferenceRows, Normal: o.Normal, Seed: o.Seed})
		if err != nil {
			return err
		}
		if worst, broken := assessment.Worst(); broken {
			name = worst.Metric
		} else {
			in.notef("the run broke no goal")
		}
	}
	if name != "" {
		in.Indicator, err = in.Table.Find(name)
		return err
	}
	for _, candidate := range []func(run.Metric) bool{
		func(m run.Metric) bool { return slices.Contains(r.Indicators, m.Name) },
		// Per-call metrics come later, so that withholding traces leaves the indicator as it is.
		func(m run.Metric) bool { return m.IsSymptom() && m.Layer != run.CallLayer },
		run.Metric.IsSymptom,
		func(run.Metric) bool { return true },
	} {
		if in.Indicator = in.mostDegraded(candidate, o.Seed); in.Indicator >= 0 {
			return nil
		}
	}
	return errors.New("every metric is constant")
}

// mostDegraded returns -1 when every candidate is constant.
func (in *Incident) mostDegraded(candidate func(run.Metric) bool, seed uint64) int {
	gauge := anomaly.NewGauge(in.Table.Rows(), in.ReferenceRows, in.Onset, anomaly.DefaultFloor)
	lot := func(column int) []byte {
		sum := sha256.Sum256(fmt.Appendln(nil, seed, in.Time(in.Onset), in.Table.Rows(), in.Metric(column).Name))
		return sum[:]
	}
	// A tie goes by the values and then by lot, so that neither order nor names decide it.
	winsTie := func(a, b int) bool {
		return cmp.Or(slices.Compare(in.Table.Values(a), in.Table.Values(b)), bytes.Compare(lot(a), lot(b))) > 0
	}
	best, strongest := -1, 0.0
	for column, m := range in.Table.Metrics() {
		values := in.Table.Values(column)
		if !candidate(m) || Constant(values) {
			continue
		}
		strength := gauge.Measure(values, m).Strength
		if order := cmp.Compare(strength, strongest); best < 0 || order > 0 || order == 0 && winsTie(column, best) {
			best, strongest = column, strength
		}
	}
	return best
}

// Constant reports whether a column has fewer than two distinct values.
func Constant(values []float64) bool {
	first := math.NaN()
	for _, value := range values {
		if math.IsNaN(first) {
			first = value
		} else if value != first && !math.IsNaN(value) {
			return false
		}
	}
	return true
}

func (in *Incident) dropCopiesOfIndicator() {
	// On so few rows, columns agree by chance.
	const fewestRows = 4
	if in.Table.Rows() < fewestRows || Constant(in.Table.Values(in.Indicator)) {
		return
	}
	indicator := causal.Fill(in.Table.Values(in.Indicator))
	// Three well-spread rows settle nearly every column without a full pass.
	low, high, middle := floats.MinIdx(indicator), floats.MaxIdx(indicator), len(indicator)/2
	position := (indicator[middle] - indicator[low]) / (indicator[high] - indicator[low])
	var kept []int
	var copies []string
	for column, values := range in.Table.Columns() {
		unlike := math.Abs((values[middle]-values[low])/(values[high]-values[low])-position) > 0.01
		if column == in.Indicator || unlike || Constant(values) || !causal.Duplicates(indicator, causal.Fill(values)) {
			kept = append(kept, column)
		} else {
			copies = append(copies, in.Metric(column).Name)
		}
	}
	if len(copies) > 0 {
		in.notef("set aside as copies of the indicator: %d, such as %s", len(copies), copies[0])
		in.Table, in.Indicator = in.Table.Select(kept), slices.Index(kept, in.Indicator)
	}
}
