package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/faultline-dev/faultline/analysis/bench"
	"github.com/faultline-dev/faultline/analysis/rank"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/analysis/score"
	"github.com/faultline-dev/faultline/io/benchmark"
	"github.com/faultline-dev/faultline/io/report"
)

type benchCommand struct {
	*app
	ranking *rankFlags

	view        bench.View
	faults      []string
	onlyRisks   bool
	compare     []string
	calibration bool
	output      string
}

func newBenchCommand(a *app) *cobra.Command {
	c := &benchCommand{app: a, view: bench.View{Unit: score.Component, By: bench.ByNothing}}
	command := &cobra.Command{
		Use:   "bench DATASET...",
		Short: "Score methods against the injected faults",
		Long: `Runs each method on every labelled run and scores its answers against the label.

precision@k is the share of cases with the cause among the first k answers (top-k
accuracy); recall@k is the same among the cases whose cause is ranked at all.
Several datasets are also pooled, in rows named "all".`,
		Example: `  faultline bench data/nezha data/petshop -o report
  faultline bench data/nezha --method evidence,baro --by fault -k 1,2
  faultline bench data/nezha --compare evidence,baro`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error { return c.run(command.Context(), paths) },
	}
	flags := command.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "`folder` for the report: cases, tables, figures and index.html")
	flags.IntSliceVarP(&c.view.Ks, "k", "k", []int{1, 3, 5}, "`numbers` of answers to score")
	choiceVar(flags, &c.view.Unit, "unit", score.Units, "what counts as an answer")
	choiceVar(flags, &c.view.By, "by", bench.Groupings, "how to split the cases")
	flags.StringSliceVar(&c.faults, "faults", nil, "score only these fault `types`")
	flags.BoolVar(&c.onlyRisks, "only-risks", false, "score only the runs that broke a goal; without --goals, those in which an indicator degraded")
	flags.StringSliceVar(&c.compare, "compare", nil, "print paired tests of the first of these `methods` against the rest, or against all others")
	flags.BoolVar(&c.calibration, "calibration", false, "print each method's confidence beside its precision@1")
	command.MarkFlagsMutuallyExclusive("compare", "calibration")
	c.ranking = a.newRankFlags(flags, "all")
	flags.IntVar(&c.ranking.incident.Rows, "rows", 0, "keep only this `many` rows around each fault's start")
	flags.BoolVar(&c.ranking.incident.Crop, "crop", false, "cut both ends of each run at random")
	return command
}

func (c *benchCommand) run(ctx context.Context, paths []string) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	pairs, err := c.pairs(options.Methods)
	if err != nil {
		return err
	}
	sources, err := c.sources(ctx, paths, options)
	if err != nil {
		return err
	}
	folder := benchmark.Report{Dir: c.output, View: c.view, Pairs: pairs, Jobs: c.jobs}
	cases, err := c.score(ctx, sources, options, folder, c.ranking.external.Options)
	if err != nil {
		return err
	}
	if c.output != "" {
		defer c.notef("the report is in %s", filepath.Join(c.output, benchmark.Index))
	}
	switch {
	case len(pairs) > 0:
		return c.print(report.ComparisonTable(bench.Compare(cases, c.view, pairs)))
	case c.calibration:
		return c.print(report.CalibrationTable(bench.Calibrate(cases, c.seed)))
	default:
		return c.printScores(bench.Summarise(cases, c.view))
	}
}

func (c *benchCommand) options() (options bench.Options, err error) {
	if c.view.Seed = c.seed; len(c.view.Ks) == 0 || slices.Min(c.view.Ks) < 1 || slices.Max(c.view.Ks) > bench.MaxK {
		return options, usagef("-k takes numbers from 1 to %d", bench.MaxK)
	}
	if rows := c.ranking.incident.Rows; rows < 0 || rows == 1 {
		return options, usagef("--rows must be at least 2")
	}
	options = bench.Options{OnlyRisks: c.onlyRisks, Jobs: c.jobs}
	for _, name := range c.faults {
		kind, err := run.ParseFaultType(name)
		if err != nil {
			return options, usagef("--faults: %w", err)
		}
		options.Faults = append(options.Faults, kind)
	}
	if len(c.ranking.methods) > 0 || len(c.compare) > 1 {
		c.ranking.methods = append(c.ranking.methods, c.compare...)
	}
	if options.Methods, err = c.ranking.chosenMethods(rank.Names(rank.All()), c.view.Unit); err != nil {
		return options, err
	}
	if options.Rank, err = c.ranking.rankOptions(); err != nil {
		return options, err
	}
	options.Incident, err = c.ranking.incidentOptions(nil)
	return options, err
}

func (c *benchCommand) pairs(methods []rank.Named) ([]bench.Pair, error) {
	compared, err := rank.Lookup(c.compare, methods...)
	if err != nil {
		return nil, usagef("--compare: %w", err)
	}
	if len(compared) == 0 {
		return nil, nil
	}
	if len(compared) > 1 {
		methods = compared
	}
	if len(methods) < 2 {
		return nil, usagef("--compare needs two methods")
	}
	return bench.Against(compared[0].Name, rank.Names(methods)), nil
}

func (c *benchCommand) sources(ctx context.Context, paths []string, options bench.Options) ([]bench.Source, error) {
	var all []bench.Source
	names, seen := map[string]bool{bench.All: len(paths) > 1}, map[string]bool{}
	for _, path := range paths {
		set, err := c.ranking.input.dataset(ctx, path)
		if err != nil {
			return nil, err
		}
		absolute, _ := filepath.Abs(path)
		if seen[absolute] {
			return nil, usagef("%s is named twice, which would count its runs twice", path)
		}
		name := set.Name
		for n := 2; names[name]; n++ {
			name = fmt.Sprintf("%s-%d", set.Name, n)
		}
		if name != set.Name {
			c.notef("note: %s is shown as %s", path, name)
		}
		names[name], seen[absolute] = true, true
		sources, err := bench.Sources(ctx, name, set.Names, set.Load, options)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}
