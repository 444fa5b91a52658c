package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/faultline-dev/faultline/analysis/incident"
	"github.com/faultline-dev/faultline/analysis/rank"
	"github.com/faultline-dev/faultline/analysis/score"
	"github.com/faultline-dev/faultline/io/report"
	"github.com/faultline-dev/faultline/plots"
)

type explainCommand struct {
	*app
	ranking *rankFlags

	shown         report.Explanations
	output        string
	plot, changes string
}

func newExplainCommand(a *app) *cobra.Command {
	c := &explainCommand{app: a, shown: report.Explanations{Unit: score.Component}}
	command := &cobra.Command{
		Use:   "explain RUN",
		Short: "Rank the causes of one run's trouble",
		Long: `Ranks the likely causes of the trouble in a run or a bare table. The default method,
evidence, shows the metrics that accuse each suspect, its confidence, and a chain to
the violated indicator.

The run's label is never used, except that the fault's start is the default onset.
Without one the onset is detected.`,
		Example: `  faultline explain datasets/testshop/carts-cpu-1 --plot chain.svg
  faultline explain datasets/testshop/carts-cpu-1 --method ttest,sigma,threshold,pearson
  faultline explain metrics.csv --sli front-end_latency --onset '2024-05-01 12:30'`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return c.run(command.Context(), args[0]) },
	}
	flags := command.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "write the ranking to this `file`")
	choiceVar(flags, &c.shown.Unit, "unit", score.Units, "what to rank")
	flags.IntVar(&c.shown.Top, "top", 0, "`number` of answers to show (default 5 as text; otherwise all, or 100 chains)")
	flags.StringVar(&c.plot, "plot", "", "draw the metrics along the first chain in this `file` (.svg, .pdf or .png)")
	flags.StringVar(&c.changes, "changes", "", "draw this `metric` with its rises and falls instead")
	c.ranking = a.newRankFlags(flags, rank.Default)
	return command
}

func (c *explainCommand) run(ctx context.Context, path string) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	methods, err := c.ranking.chosenMethods([]string{rank.Default}, c.shown.Unit)
	if err != nil {
		return err
	}
	posed, err := c.pose(ctx, path)
	if err != nil {
		return err
	}
	asText := c.output == "" && c.format == report.Terminal
	for _, method := range methods {
		e, err := rank.Explain(ctx, posed, method)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", path, method.Name, err)
		}
		if c.notes(e.Notes); e.NothingStandsOut() && (!asText || c.shown.Unit != score.Component) {
			c.notef("note: nothing stands out")
		}
		c.shown.All = append(c.shown.All, e)
	}
	c.notes(posed.SearchNotes())
	if err := c.draw(c.shown.All[0]); err != nil {
		return err
	}
	if asText {
		return c.shown.WriteText(c.stdout)
	}
	return c.printTo(c.output, c.shown.Table())
}

func (c *explainCommand) checkFlags() error {
	switch {
	case c.shown.Top < 0:
		return usagef("--top must be at least 1")
	case c.changes != "" && c.plot == "":
		return usagef("--changes needs --plot")
	}
	return checkPlot(c.plot)
}

func (c *explainCommand) pose(ctx context.Context, path string) (*rank.Case, error) {
	rankOptions, err := c.ranking.rankOptions()
	if err != nil {
		return nil, err
	}
	r, err := c.ranking.input.run(ctx, path)
	if err != nil {
		return nil, err
	}
	options, err := c.ranking.incidentOptions(r)
	if err != nil {
		return nil, err
	}
	in, err := incident.New(r, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.notes(in.Notes)
	return rank.NewCase(in, rankOptions), nil
}

func (c *explainCommand) draw(e *rank.Explanation) error {
	switch {
	case c.plot == "":
		return nil
	case c.changes == "":
		return report.SaveFigure(c.plot, plots.FirstChain(e))
	}
	column, err := e.Case.Table.Find(c.changes)
	if err != nil {
		return fmt.Errorf("--changes: %w", err)
	}
	return report.SaveFigure(c.plot, plots.TTestChanges(e.Case, column))
}
