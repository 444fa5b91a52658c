package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/faultline-dev/faultline/analysis/incident"
	"github.com/faultline-dev/faultline/analysis/rank"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/analysis/score"
	"github.com/faultline-dev/faultline/analysis/weight"
	"github.com/faultline-dev/faultline/io/goals"
	"github.com/faultline-dev/faultline/io/table/cell"
)

// rankFlags are what explain and bench share: how a run is read as an
// incident, and how the methods work.
type rankFlags struct {
	app   *app
	input *input

	methods   []string
	external  *externalFlags
	incident  incident.Options
	onset     string
	goalsFile string
	search    searchFlags
	weights   weight.Options
}

func (a *app) newRankFlags(flags *pflag.FlagSet, byDefault string) *rankFlags {
	f := &rankFlags{app: a}
	flags.SortFlags = false
	flags.StringSliceVarP(&f.methods, "method", "m", nil, "`methods` to use: "+strings.Join(rank.Names(rank.All()), ", ")+" (default "+byDefault+")")
	flags.StringVar(&f.incident.SLI, "sli", "", "`metric` that is the violated indicator (default: the one that broke a goal, else the most degraded)")
	flags.StringVar(&f.goalsFile, "goals", "", "YAML `file` of resilience goals")
	flags.StringVar(&f.onset, "onset", "", "when the trouble began: a date and `time`, epoch time, row:N or detect (default: the fault's start)")
	flags.Func("onset-shift", "move the onset by an `amount`: a duration (30s), rows (-5) or a share of the fault's length (20%)", func(text string) error {
		return f.incident.OnsetShift.UnmarshalText([]byte(text))
	})
	flags.BoolVar(&f.incident.NoTraces, "no-traces", false, "withhold the per-call metrics")
	flags.BoolVar(&f.incident.NoCalls, "no-calls", false, "withhold the call graph")
	flags.IntVar(&f.weights.Window, "window", 0, "`rows` in each window of ttest (default: the least of 20, a twelfth of the rows, and the rows from the onset on)")
	flags.BoolVar(&f.weights.SigmaBeforeOnset, "sigma-before-onset", false, "take sigma's mean and deviation from before the onset")
	flags.Func("thresholds", "`levels` of threshold for a metric, signal or role, such as cpu=0.5,0.8 (repeatable)", f.addThresholds)
	f.external = addExternalFlags(flags)
	f.search.add(flags)
	f.input = a.newInput(flags)
	return f
}

func (f *rankFlags) addThresholds(text string) error {
	at := strings.LastIndex(text, "=")
	var bounds []float64
	for word := range strings.SplitSeq(text[at+1:], ",") {
		bound, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || at < 1 {
			return errors.New("write it as NAME=NUMBER,NUMBER")
		}
		bounds = append(bounds, bound)
	}
	if f.weights.Thresholds == nil {
		f.weights.Thresholds = map[string][]float64{}
	}
	f.weights.Thresholds[text[:at]] = bounds
	return nil
}

// chosenMethods returns the methods that the user named, else the defaults that
// fit the unit, and then any outside programs.
func (f *rankFlags) chosenMethods(defaults []string, unit score.Unit) ([]rank.Named, error) {
	names := f.methods
	if len(names) == 0 {
		names = defaults
	}
	methods, err := f.external.methods(names)
	if err != nil || unit != score.Chain {
		return methods, err
	}
	ranksNoChains := func(method rank.Named) bool { return !method.RanksChains() }
	if i := slices.IndexFunc(methods, ranksNoChains); i >= 0 && (len(f.methods) > 0 || len(methods) == 1) {
		return nil, usagef("--unit chain: %s ranks no chains; try --method ttest", methods[i].Name)
	}
	return slices.DeleteFunc(methods, ranksNoChains), nil
}

func (f *rankFlags) rankOptions() (rank.Options, error) {
	if f.weights.Window < 0 || f.weights.Window == 1 {
		return rank.Options{}, usagef("--window must be at least 2")
	}
	search, err := f.search.options()
	return rank.Options{Search: search, Weights: f.weights, Seed: f.app.seed, Jobs: f.app.jobs}, err
}

// incidentOptions takes the run if there is just one, since a bare time of day means something only in a table.
func (f *rankFlags) incidentOptions(only *run.Run) (options incident.Options, err error) {
	options = f.incident
	options.Seed, options.Jobs = f.app.seed, f.app.jobs
	_, timeOfDay := cell.Clock(strings.TrimSpace(f.onset))
	switch row, byRow := strings.CutPrefix(strings.ToLower(f.onset), "row:"); {
	case f.onset == "":
	case strings.EqualFold(f.onset, "detect"):
		options.DetectOnset = true
	case byRow:
		options.OnsetRow = new(int)
		if *options.OnsetRow, err = strconv.Atoi(strings.TrimSpace(row)); err != nil || *options.OnsetRow < 0 {
			return options, usagef("--onset: %q is not a row number", row)
		}
	case timeOfDay && only != nil:
		if options.OnsetTime, err = f.input.onset(f.onset, only); err != nil {
			return options, err
		}
	default:
		if options.OnsetTime, err = cell.Time(f.onset, f.input.options().Time); err != nil {
			return options, usagef("--onset: %w", err)
		}
	}
	if f.goalsFile != "" {
		options.Goals, err = goals.Load(f.goalsFile)
	}
	return options, err
}
