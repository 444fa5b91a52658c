package capacity

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/faultline-dev/faultline/analysis/suggest"
)

// DefaultUsable is the share of each resource that a generator may use.
const DefaultUsable = 0.8

// Question says what is to be predicted.
type Question struct {
	// Load is the target, in the pre-run's unit.
	Load float64
	// Host is what one host has. A resource that it leaves out sets no limit.
	Host Amounts
	// Measured is what the pre-run's host had, where that differs.
	Measured Amounts
	// Usable overrides [DefaultUsable] for some resources.
	Usable Amounts
	// Model, when set, comes first whatever its holdout error.
	Model Model
	// Seed starts the MLP.
	Seed uint64
	// Now, when set, is the clock that times the fits.
	Now func() time.Time
}

// Check reports the first mistake in the question.
func (q Question) Check() error {
	if !(q.Load > 0) || math.IsInf(q.Load, 0) {
		return errors.New("the target load must be a number above 0")
	}
	if len(q.Host) == 0 {
		return errors.New("the host needs an amount of cpu, memory or network")
	}
	for _, r := range slices.Sorted(maps.Keys(q.Host)) {
		if !slices.Contains(Resources, r) {
			return suggest.Unknown("resource", string(r), Resources)
		}
		if amount := q.Host[r]; !(amount > 0) || math.IsInf(amount, 0) {
			return fmt.Errorf("the host's %s must be above 0", r)
		}
		if share, given := q.Usable[r]; given && !(share > 0 && share <= 1) {
			return fmt.Errorf("the usable share of %s must be above 0 and at most 100 %%", r)
		}
	}
	if q.Model != "" && !slices.Contains(Models, q.Model) {
		return suggest.Unknown("model", string(q.Model), Models)
	}
	return nil
}

// Prediction is one model's answer. If the model gives no usable load, PerHost
// is NaN and Hosts is 0.
type Prediction struct {
	Model Model
	// PerHost is the load at which Limit, first of the resources, reaches its usable share.
	PerHost float64
	Hosts   int
	Limit   Resource
	// The 95 % interval. An end that the pre-run cannot tell is NaN, or 0 hosts.
	PerHostLow, PerHostHigh float64
	HostsLow, HostsHigh     int
	// Reach is PerHost as a multiple of the highest load that was fitted.
	Reach float64
	// HoldoutError is the relative error in predicting the higher levels from
	// the lower ones; NaN with fewer than four levels.
	HoldoutError float64
	FitTime      time.Duration
	// Curves holds the fits that the model made.
	Curves map[Resource]Curve
}

// Evidence is what is known of one resource.
type Evidence struct {
	Resource Resource
	Samples  []Sample
	// Levels were fitted, and Saturated were left out.
	Levels, Saturated []Level
	// Steady holds the means of Samples where Levels come from bursts, and is otherwise nil.
	Steady []Level
	// Usable is the amount at which a host counts as full.
	Usable float64
	// LinearLimit is the load at which the linear model reaches that; +Inf for never.
	LinearLimit float64
}

// Answer is the result of [Predict].
type Answer struct {
	Load float64
	// Predictions has the chosen model first, and then the rest of [Models].
	// [Proportional] is among them only if bursts were used.
	Predictions []Prediction
	Evidence    []Evidence
	Notes       []string
}
