package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/faultline-dev/faultline/analysis/baseline/series"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/io/collect"
	"github.com/faultline-dev/faultline/io/command"
)

// LoadColumn is the name of the load in a pre-run.
const LoadColumn = "load"

// generator is the component that a probed command is recorded as.
const generator = "generator"

var generatorCPU = collect.ProcessColumn(generator, collect.CPUUsage)

const probeSource = "faultline capacity probe"

// Probe runs a load command at rising levels and measures what it uses.
type Probe struct {
	// Command is a shell line in which {load} stands for the level, and
	// {duration} for whole seconds that outlast the measurement.
	Command string
	Levels  []float64
	Unit    Unit
	// Each level runs for Warmup, which is left out, and then for Hold.
	Warmup, Hold, Step time.Duration
	// Bursts is how long it then runs in bursts (see capacity.Burst); 0 for not at all.
	Bursts time.Duration
	// StopAtCores makes the first level that uses so many cores the last; 0 for no limit.
	StopAtCores float64
	// OnLevel, when set, is told the cores that each level used.
	OnLevel func(load, cores float64)
	// OnNote, when set, is told what went wrong without ending the probe.
	OnNote func(string)
}

// Check reports the first mistake in the probe.
func (p Probe) Check() error {
	switch {
	case !command.Mentions(p.Command, "load"):
		return errors.New("the command must hold {load}, where the level goes")
	case len(p.Levels) == 0 || slices.ContainsFunc(p.Levels, func(level float64) bool { return !(level > 0) || math.IsInf(level, 0) }):
		return errors.New("the levels must be numbers above 0")
	case p.Step <= 0 || p.Hold < p.Step || p.Warmup < 0:
		return errors.New("the hold must last at least a step, and the warm-up cannot be negative")
	case p.Bursts != 0 && p.Bursts < p.Step:
		return errors.New("the bursts must last at least a step, or 0 for none")
	case p.Bursts != 0 && !CanBurst:
		return errors.New("bursts need Linux")
	}
	return (&collect.Config{Step: p.Step, Host: true}).Check()
}

// Run returns the pre-run: the load, missing during warm-up and bursts, beside the
// use of the command's process tree and of the host. If a level fails or ctx ends, the
// levels before it come with the error.
func (p Probe) Run(ctx context.Context) (*run.Run, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	var levels []*run.Table
	var failure error
	for _, load := range slices.Sorted(slices.Values(p.Levels)) {
		table, err := p.measure(ctx, load)
		if err != nil {
			failure = cmp.Or(ctx.Err(), fmt.Errorf("level %g: %w", load, err))
			break
		}
		levels = append(levels, table)
		if p.Bursts > 0 && table.Rows() <= p.steadyRows() {
			p.Bursts = 0
			p.notef("at level %g the command ended before its bursts did, so no more are tried; let it run for {duration} seconds", load)
		}
		cores := p.coresOf(table)
		if p.OnLevel != nil {
			p.OnLevel(load, cores)
		}
		if p.StopAtCores > 0 && cores >= p.StopAtCores {
			break
		}
	}
	if len(levels) == 0 {
		return nil, failure
	}
	table, err := run.Stack(levels...)
	if err != nil {
		return nil, err
	}
	// The command is not stored: it may hold a token.
	return &run.Run{Metrics: table, Workload: "rising levels of " + string(p.Unit), Source: probeSource}, failure
}

func (p Probe) warmupRows() int { return int((p.Warmup + p.Step - 1) / p.Step) }

func (p Probe) steadyRows() int { return p.warmupRows() + int(p.Hold/p.Step) }

func (p Probe) notef(format string, args ...any) {
	if p.OnNote != nil {
		p.OnNote(fmt.Sprintf(format, args...))
	}
}

// measure runs one level, and ends the command once it has been measured.
func (p Probe) measure(ctx context.Context, load float64) (*run.Table, error) {
	rows := p.steadyRows() + int(p.Bursts/p.Step)
	seconds := math.Ceil((time.Duration(rows) * p.Step).Seconds()) + 1
	process, err := command.Command{Line: p.Command, Values: map[string]string{
		"load": strconv.FormatFloat(load, 'f', -1, 64), "duration": strconv.Itoa(int(seconds)),
	}}.Start(ctx)
	if err != nil {
		return nil, err
	}
	table, recordErr := p.record(ctx, process, rows)
	commandErr, measured := process.Stop(), 0
	if table != nil {
		measured = table.Rows()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case recordErr != nil && !errors.Is(recordErr, collect.ErrNoRows):
		return nil, recordErr
	case measured == rows:
	case measured >= p.steadyRows():
		// A failure counts for nothing here: the pauses may have tripped a threshold on latency.
		table = table.Slice(0, p.steadyRows())
	case commandErr != nil:
		return nil, fmt.Errorf("the command failed: %w", commandErr)
	case measured < p.warmupRows()+2:
		return nil, errors.New("the command ended before it could be measured; let it run for {duration} seconds")
	default:
		table = table.Slice(0, measured-1) // it was winding down
	}
	return p.withLoad(table, load)
}

// record measures the command for some rows or until it ends, in bursts after the steady ones.
func (p Probe) record(ctx context.Context, process *command.Process, rows int) (*run.Table, error) {
	burstCtx, endBursts := context.WithCancel(ctx)
	var bursts sync.WaitGroup
	defer bursts.Wait()
	defer endBursts()
	seen := 0
	recording, err := collect.Start(ctx, collect.Config{
		Step: p.Step, Host: true,
		Processes: []collect.Process{{Component: generator, PID: process.PID(), Children: true}},
	}, collect.Options{Rows: rows, Packets: true, OnRow: func(collect.Row) {
		if seen++; seen == p.steadyRows() && seen < rows {
			bursts.Go(func() { p.runInBursts(burstCtx, process) })
		}
	}})
	if err != nil {
		return nil, err
	}
	select {
	case <-recording.Done():
	case <-process.Done():
	}
	return recording.Stop()
}

// withLoad adds the level to the rows of the hold, and under another name to those of the bursts.
func (p Probe) withLoad(table *run.Table, load float64) (*run.Table, error) {
	column := func(from, to int) []float64 {
		loads := run.Missing(table.Rows())
		for row := from; row < min(to, len(loads)); row++ {
			loads[row] = load
		}
		return loads
	}
	metrics, values := []run.Metric{p.Unit.metric()}, [][]float64{column(p.warmupRows(), p.steadyRows())}
	if table.Rows() > p.steadyRows() {
		bursting := p.Unit.metric()
		bursting.Name = BurstColumn
		metrics, values = append(metrics, bursting), append(values, column(p.steadyRows(), table.Rows()))
	}
	return table.With(metrics, values)
}

// coresOf returns the mean use during a level's hold.
func (p Probe) coresOf(level *run.Table) float64 {
	i, found := level.Index(generatorCPU)
	if !found {
		return math.NaN()
	}
	hold := level.Values(i)[p.warmupRows():min(p.steadyRows(), level.Rows())]
	return stat.Mean(series.Present(hold), nil)
}
