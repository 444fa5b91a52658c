package loadtest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/io/table"
)

// Options settle what the files of a pre-run leave open.
type Options struct {
	Reading table.Options
	// Unit chooses between users and requests in a file that has both. By default
	// it is users, if their number varies.
	Unit Unit
	// Warmup is the time to leave out from the first load on. When it is nil, a
	// tenth of a joined log goes, and any start that uses too much for its load.
	Warmup *time.Duration
	// Host is the host that the prediction is for, and Measured the one on which
	// the logs were taken, where it differs. Percentages are of the latter.
	Host, Measured capacity.Amounts
	// Columns names the table columns that hold the load, cpu, memory or network.
	Columns map[string]string
}

func (o Options) measured(r capacity.Resource) float64 { return cmp.Or(o.Measured[r], o.Host[r]) }

// Prerun is the measurements that some files hold together.
type Prerun struct {
	capacity.Prerun
	// Unit is empty if no file says what its load counts.
	Unit  Unit
	Notes []string
}

// ReadPrerun reads stored runs, tables, load tools' results and resource logs.
// A file with only load is joined by time with those that have only resources.
func ReadPrerun(ctx context.Context, paths []string, o Options) (*Prerun, error) {
	p := &Prerun{Prerun: capacity.Prerun{Use: map[capacity.Resource][]capacity.Sample{}}}
	var loads, resources, whole []*recording
	unclaimed := maps.Clone(o.Columns)
	for _, path := range paths {
		r, err := p.open(ctx, path, o)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		maps.DeleteFunc(unclaimed, func(_, name string) bool { return slices.ContainsFunc(r.columns, sameName(name)) })
		switch {
		case r.load == nil:
			resources = append(resources, r)
		case len(r.use) == 0:
			loads = append(loads, r)
		default:
			whole = append(whole, r)
		}
	}
	if len(unclaimed) > 0 {
		return nil, fmt.Errorf("no table has a column named %q", slices.Min(slices.Collect(maps.Values(unclaimed))))
	}
	if len(loads) > 0 && len(resources) == 0 {
		resources, whole = whole, nil // their "load" is some other, such as the load average
	}
	for _, r := range whole {
		if err := p.add(r, false, o); err != nil {
			return nil, err
		}
	}
	return p, p.addJoined(loads, resources, o)
}

func (p *Prerun) addJoined(loads, resources []*recording, o Options) error {
	switch {
	case len(loads) > 0 && len(resources) == 0:
		return fmt.Errorf("%s holds load but no resource use; add a log from dstat or sadf -d, or a table with cpu and memory", loads[0].name)
	case len(loads) == 0 && len(resources) > 0:
		return fmt.Errorf("%s holds no load; add the results of JMeter, k6 or Locust, or a column named load", resources[0].name)
	}
	if err := checkTimes(loads, resources); err != nil {
		return err
	}
	for _, load := range loads {
		if load.tool == Locust && o.Host[capacity.CPU] > 1 {
			p.notef("a Locust process uses one core at most, so run each host with --processes")
		}
		for _, resource := range resources {
			if overlap(load, resource) {
				if err := p.add(join(load, resource), true, o); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkTimes wants a partner for every log, and one load at a time.
func checkTimes(loads, resources []*recording) error {
	for _, r := range slices.Concat(loads, resources) {
		if r.times == nil {
			return fmt.Errorf("%s has no times to join it by", r.name)
		}
	}
	for _, sides := range [][2][]*recording{{loads, resources}, {resources, loads}} {
		for _, r := range sides[0] {
			if !slices.ContainsFunc(sides[1], func(other *recording) bool { return overlap(r, other) }) {
				return fmt.Errorf("the logs do not overlap in time: %s, but %s; for local times, give --timezone", r.period(), sides[1][0].period())
			}
		}
	}
	for i, load := range loads {
		for _, other := range loads[:i] {
			if overlap(load, other) {
				return fmt.Errorf("%s and %s hold load for the same time; give one log of all that the host generated", other.name, load.name)
			}
		}
	}
	return nil
}

func overlap(a, b *recording) bool {
	return slices.Min(a.times) < slices.Max(b.times) && slices.Min(b.times) < slices.Max(a.times)
}

func (r *recording) period() string {
	return fmt.Sprintf("%s runs from %s to %s", r.name, clock(slices.Min(r.times)), clock(slices.Max(r.times)))
}

// add takes the steady samples of a recording that has both load and resources.
func (p *Prerun) add(r *recording, joined bool, o Options) error {
	if p.Unit != "" && r.unit != "" && p.Unit != r.unit {
		return fmt.Errorf("%s counts load in %s, but an earlier file in %s; choose with --unit", r.name, r.unit, p.Unit)
	}
	p.Unit = cmp.Or(p.Unit, r.unit, o.Unit)
	loaded := r.loadedRows()
	if len(loaded) == 0 && joined {
		return fmt.Errorf("%s: the logs hold no load in the time in which they overlap", r.name)
	} else if len(loaded) == 0 {
		return fmt.Errorf("%s holds no load: none is above 0", r.name)
	}
	rows := p.settled(r, loaded, joined, o.Warmup)
	if len(rows) == 0 {
		return fmt.Errorf("%s: the warm-up is longer than the test", r.name)
	}
	for resource, use := range r.use {
		p.Use[resource] = append(p.Use[resource], r.samples(rows, use)...)
	}
	p.Bursts = append(p.Bursts, r.bursts...)
	if r.unit == Users {
		p.Throughput = append(p.Throughput, r.samples(rows, r.requests)...)
	}
	return nil
}

// settled returns the loaded rows that are left after the warm-up and, in joined
// logs, after what lies between the levels.
func (p *Prerun) settled(r *recording, loaded []int, joined bool, warmup *time.Duration) []int {
	if r.times == nil || r.warm && warmup == nil {
		return loaded
	}
	rows := loaded
	if joined {
		rows = r.steady(loaded)
	}
	began, dropped := r.times[loaded[0]], time.Duration(0)
	if warmup != nil {
		dropped = *warmup
	} else {
		if busy := capacity.Warmup(r.samples(rows, r.use[capacity.CPU])); busy > 0 {
			dropped = time.Duration(r.times[rows[busy]] - began)
		}
		if joined {
			dropped = max(dropped, r.usualWarmup(loaded))
		}
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return r.times[row]-began < int64(dropped) })
	if warmup == nil && !r.varies(rows) && r.varies(loaded) {
		p.notef("%s: the load varies only while the test starts or stops, so no warm-up is left out and the answer is rough", r.name)
		return loaded
	}
	if dropped > 0 {
		p.notef("%s: the first %s are left out as warm-up", r.name, dropped.Round(100*time.Millisecond))
	}
	return rows
}

func (p *Prerun) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}
