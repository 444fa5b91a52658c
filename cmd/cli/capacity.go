package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/analysis/suggest"
	"github.com/faultline-dev/faultline/io/loadtest"
	"github.com/faultline-dev/faultline/io/report"
	"github.com/faultline-dev/faultline/plots"
)

// capacityCommand holds the flags of capacity.
type capacityCommand struct {
	*app
	input                  *input
	question               capacity.Question
	reading                loadtest.Options
	host, measured, usable []string
	columns                map[string]string
	output, plot, timings  string
}

func newCapacityCommand(a *app) *cobra.Command {
	c := &capacityCommand{app: a}
	command := &cobra.Command{
		Use:   "capacity PRERUN... --load N --host cpu=2,memory=4GiB",
		Short: "Predict how many load generators a test needs",
		Long: `Capacity predicts, from a small pre-run on one host, the load that a host can generate
before a resource is 80 % used, and so the hosts that a target load needs.

A PRERUN is any of:
  a run stored by 'faultline capacity probe';
  a table with the columns load, cpu (cores) and memory (bytes);
  the results of JMeter, k6 or Locust, with a log from dstat or sadf -d or a table of
  resource use over time.

Several models are fitted. The first row is the one chosen for predicting the highest
levels best from the lower ones.`,
		Example: `  faultline capacity prerun --load 10000 --host cpu=2,memory=4GiB --plot capacity.svg
  faultline capacity results.jtl dstat.csv --load 10000 --host cpu=4,memory=8GiB,network=1Gbit
  faultline capacity k6.json sadf.csv --unit requests --load 50000 --host cpu=8 --usable cpu=70%`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return c.run(command.Context(), args) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Float64Var(&c.question.Load, "load", 0, "the target `load`, in the pre-run's unit")
	flags.StringSliceVar(&c.host, "host", nil, "the `amounts` that one host has, such as cpu=2,memory=4GiB,network=1Gbit")
	flags.StringSliceVar(&c.usable, "usable", nil, "usable `share` of all resources or of some, such as 70% or cpu=60%,memory=90% (default 80%)")
	flags.StringSliceVar(&c.measured, "measured-on", nil, "the `amounts` of the pre-run's host, where they differ from --host")
	choiceVar(flags, &c.reading.Unit, "unit", loadtest.Units, "what load counts (default users, if their number varies)")
	choiceVar(flags, &c.question.Model, "model", capacity.Models, "the model to put first")
	flags.Func("warmup", "`time` to leave out from the first load on (default: worked out)", func(text string) error {
		warmup, err := time.ParseDuration(text)
		c.reading.Warmup = &warmup
		return err
	})
	flags.StringToStringVar(&c.columns, "column", nil, "the table column that holds load, cpu, memory or network, as `cpu=NAME`")
	flags.StringVarP(&c.output, "output", "o", "", "write the table to this `file`")
	flags.StringVar(&c.plot, "plot", "", "draw the points, fits and limit in this .svg, .pdf or .png `file`")
	flags.StringVar(&c.timings, "timings", "", "write the models' fitting times to this `file`")
	c.input = a.newInput(flags)
	_ = command.MarkFlagRequired("load")
	_ = command.MarkFlagRequired("host")
	command.AddCommand(newProbeCommand(a))
	return command
}

func (c *capacityCommand) readFlags() (err error) {
	q := &c.question
	if q.Host, err = loadtest.ParseHost(c.host); err != nil {
		return fmt.Errorf("--host: %w", err)
	}
	if q.Measured, err = loadtest.ParseHost(c.measured); err != nil {
		return fmt.Errorf("--measured-on: %w", err)
	}
	if q.Usable, err = loadtest.ParseUsable(c.usable); err != nil {
		return fmt.Errorf("--usable: %w", err)
	}
	if err := checkPlot(c.plot); err != nil {
		return err
	}
	q.Seed, q.Now = c.seed, time.Now
	c.reading.Reading, c.reading.Host, c.reading.Measured = c.input.options(), q.Host, q.Measured
	c.reading.Columns = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(c.columns)) {
		what, err := suggest.Choose("column", key, []string{loadtest.LoadColumn, "cpu", "memory", "network"})
		if err != nil {
			return fmt.Errorf("--column: %w", err)
		}
		c.reading.Columns[what] = c.columns[key]
	}
	return q.Check()
}

func (c *capacityCommand) run(ctx context.Context, paths []string) error {
	if err := c.readFlags(); err != nil {
		return usagef("%v", err)
	}
	prerun, err := loadtest.ReadPrerun(ctx, paths, c.reading)
	if err != nil {
		return err
	}
	answer, err := capacity.Predict(prerun.Prerun, c.question)
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	if err := c.printTo(c.output, report.CapacityTable(answer, prerun.Unit.Label())); err != nil {
		return err
	}
	c.notes(slices.Concat(prerun.Notes, answer.Notes))
	if err := c.reportTimings(answer); err != nil || c.plot == "" {
		return err
	}
	return report.SaveFigure(c.plot, plots.Capacity(answer, prerun.Unit.Label()))
}

// reportTimings keeps the times out of standard output, which is the same on every run.
func (c *capacityCommand) reportTimings(answer *capacity.Answer) error {
	if c.timings != "" {
		return c.printTo(c.timings, report.CapacityTimings(answer))
	}
	var times []string
	for _, p := range answer.Predictions {
		times = append(times, fmt.Sprintf("%s %.3f ms", p.Model, 1000*p.FitTime.Seconds()))
	}
	c.notef("fitting times: %s", strings.Join(times, ", "))
	return nil
}
