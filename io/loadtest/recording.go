package loadtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/io/importer"
	"github.com/faultline-dev/faultline/io/table"
)

// A recording is one file's part of a pre-run: load, resource use, or both, row by row.
type recording struct {
	name  string
	times []int64 // nil without a clock

	// Each of these is nil if the file does not have it.
	load, users, requests []float64
	use                   map[capacity.Resource][]float64

	columns []run.Metric     // of a table
	bursts  []capacity.Burst // of a probe

	unit Unit // of load; "" if the file does not say
	tool Tool // "" for a table
	// warm is set for a stored probe, which has no load in its warm-up rows.
	warm bool
}

// open reads one of the files or folders of a pre-run.
func (p *Prerun) open(ctx context.Context, path string, o Options) (*recording, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return openRun(ctx, path, o)
	}
	data, err := table.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := p.parseKnown(path, data, o)
	if !errors.Is(err, ErrUnknownFormat) {
		return r, err
	}
	var result *table.Result
	if bytes.HasPrefix(data, []byte("PAR1")) {
		result, err = table.Read(ctx, path, o.Reading)
	} else {
		result, err = table.Parse(ctx, path, data, o.Reading)
	}
	if err != nil {
		return nil, err
	}
	p.Notes = append(p.Notes, result.Notes...)
	return fromTable(path, result.Table, o)
}

// parseKnown reads the formats that are not plain tables.
func (p *Prerun) parseKnown(name string, data []byte, o Options) (*recording, error) {
	if isSadf(data) {
		return parseSadf(name, data, o)
	}
	if isDstat(data) {
		return parseDstat(name, data, o)
	}
	log, err := parseLog(name, data, o.Reading)
	if err != nil {
		return nil, err
	}
	const manyFailures = 0.05
	if share := float64(log.Total.Failed) / float64(log.Total.Requests); share > manyFailures {
		p.notef("%s: %.0f %% of the requests failed, and a failure seldom costs what a success does", name, 100*share)
	}
	r := &recording{name: name, tool: log.Tool, times: log.Series.Times()}
	r.users, r.requests = log.Series.Values(usersColumn), log.Series.Values(requestsColumn)
	return r, r.chooseLoad(o.Unit)
}

// chooseLoad takes the users if their number varies, unless a unit is asked for.
func (r *recording) chooseLoad(unit Unit) error {
	users := positives(r.users)
	hasRequests := len(positives(r.requests)) > 0
	if len(users) == 0 && !hasRequests {
		return noLoad(r.name)
	}
	if unit == "" && len(users) > 0 && (slices.Min(users) < slices.Max(users) || !hasRequests) {
		unit = Users
	}
	if r.load, r.unit = r.requests, Requests; unit == Users {
		r.load, r.unit = r.users, Users
	}
	if len(positives(r.load)) == 0 {
		return fmt.Errorf("%s holds no load in %s", r.name, r.unit)
	}
	return nil
}

func positives(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return !(value > 0) })
}

func openRun(ctx context.Context, path string, o Options) (*recording, error) {
	input, err := importer.Open(ctx, path, o.Reading)
	if err != nil {
		return nil, err
	}
	if len(input.Names) != 1 {
		return nil, fmt.Errorf("%s is a dataset of %d runs; name those of the pre-run", path, len(input.Names))
	}
	stored, err := input.Load(ctx, 0)
	if err != nil {
		return nil, err
	}
	r, err := fromTable(path, stored.Metrics, o)
	if err != nil {
		return nil, err
	}
	r.warm = stored.Source == probeSource
	return r, nil
}
