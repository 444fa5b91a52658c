package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/faultline-dev/faultline/io/loadtest"
	"github.com/faultline-dev/faultline/io/store"
)

func newProbeCommand(a *app) *cobra.Command {
	probe := loadtest.Probe{Unit: loadtest.Users}
	var output string
	var force bool
	command := &cobra.Command{
		Use:   "probe 'COMMAND' --levels N,... -o RUN",
		Short: "Run a load command at rising levels and record what it uses",
		Long: `Probe runs your load command once per level, measures the CPU and memory of its
process tree and the host's network traffic, and stores a run for 'faultline capacity'.

COMMAND is one shell line. In it, {load} stands for the level and {duration} for the
seconds it should run; it is stopped once the level has been measured. Choose five or
more evenly spaced levels, the highest of which uses about a third of the host.

On Linux, each level ends in bursts: the command is paused for two thirds of the time,
so that it works as it would on a busy host, where a request costs less. The target gets
those requests in bunches, and the latencies that the command reports mean nothing.`,
		Example: `  faultline capacity probe 'k6 run --vus {load} --duration {duration}s script.js' \
      --levels 50,100,150,200,250,300 -o prerun
  faultline capacity probe 'locust --headless -u {load} -r {load} -t {duration}s' \
      --levels 20,40,60,80,100 --hold 30s -o prerun`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			probe.Command = args[0]
			if loadtest.CanBurst && !command.Flags().Changed("bursts") {
				probe.Bursts = probe.Hold
			}
			if err := probe.Check(); err != nil {
				return usagef("%v", err)
			}
			if err := store.CanSave(output, force); err != nil {
				return err
			}
			probe.OnLevel = func(load, cores float64) { a.notef("load %g used %.3f cores", load, cores) }
			noted := map[string]bool{}
			probe.OnNote = func(note string) {
				if !noted[note] {
					noted[note] = true
					a.notef("%s", note)
				}
			}
			r, failure := probe.Run(command.Context())
			if r == nil {
				return failure
			}
			if err := store.Save(output, r, force); err != nil {
				return err
			}
			if failure != nil {
				return fmt.Errorf("%w; the levels before it are stored in %s", failure, output)
			}
			return a.print(recordedTable(output, r))
		},
	}
	flags := command.Flags()
	flags.Float64SliceVar(&probe.Levels, "levels", nil, "the `loads` to try")
	choiceVar(flags, &probe.Unit, "unit", loadtest.Units, "what a level counts (requests are per second)")
	flags.DurationVar(&probe.Warmup, "warmup", 5*time.Second, "time to leave out at the start of each level")
	flags.DurationVar(&probe.Hold, "hold", 15*time.Second, "time to measure each level for")
	flags.DurationVar(&probe.Bursts, "bursts", 0, "time to measure each level in bursts for; 0 for none (default: as long as --hold, on Linux)")
	flags.DurationVar(&probe.Step, "step", time.Second, "time between rows")
	flags.Float64Var(&probe.StopAtCores, "stop-at", 0, "try no higher level once one uses this many `cores`")
	flags.StringVarP(&output, "output", "o", "", "the run's `folder`")
	flags.BoolVar(&force, "force", false, "replace a run that is already there")
	_ = command.MarkFlagRequired("levels")
	_ = command.MarkFlagRequired("output")
	return command
}
