package loadtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/faultline-dev/faultline/analysis/capacity"
	"github.com/faultline-dev/faultline/analysis/run"
)

// fromTable finds load and resources among a table's columns.
func fromTable(name string, t *run.Table, o Options) (*recording, error) {
	r := &recording{name: name, columns: t.Metrics(), use: map[capacity.Resource][]float64{}}
	if t.Clocked() {
		r.times = t.Times()
	}
	for _, resource := range capacity.Resources {
		use, err := useIn(t, resource, o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if use != nil {
			r.use[resource] = use
		}
	}
	// Any other CPU column, such as the host's, was not paused or holds the idle loops.
	if named := o.Columns[string(capacity.CPU)]; named == "" || sameName(named)(run.Metric{Name: generatorCPU}) {
		r.bursts = burstsIn(t)
	}
	values := func(names ...string) []float64 {
		if i, found := columnNamed(t, names...); found {
			return t.Values(i)
		}
		return nil
	}
	r.users = values("users", "vus", "user count", "threads", "concurrency", "virtual users")
	r.requests = values("requests", "rps", "qps", "requests/s", "req/s", "throughput", "load/requests")
	if i, found := columnNamed(t, o.Columns[LoadColumn], LoadColumn); found {
		r.load, r.unit = t.Values(i), unitOf(t.Metrics()[i])
		if o.Unit != "" && r.unit != "" && r.unit != o.Unit {
			return nil, fmt.Errorf("%s counts its load in %s, not %s", name, r.unit, o.Unit)
		}
	} else if r.users != nil || r.requests != nil {
		return r, r.chooseLoad(o.Unit)
	} else if len(r.use) == 0 {
		return nil, fmt.Errorf("%s has no column named load, cpu, memory or network, and is %w", name, ErrUnknownFormat)
	}
	return r, nil
}

// columnNamed returns the first of the names that the table has, in any letter case.
func columnNamed(t *run.Table, names ...string) (int, bool) {
	for _, name := range names {
		if i := slices.IndexFunc(t.Metrics(), sameName(name)); i >= 0 {
			return i, true
		}
	}
	return 0, false
}

func sameName(name string) func(run.Metric) bool {
	return func(m run.Metric) bool {
		return strings.EqualFold(m.Name, name) || strings.EqualFold(strings.ReplaceAll(m.Name, "_", " "), name)
	}
}

// useIn returns a resource's use in its base unit, or nil if no column holds it.
func useIn(t *run.Table, resource capacity.Resource, o Options) ([]float64, error) {
	var columns []int
	if i, found := columnNamed(t, o.Columns[string(resource)], string(resource)); found {
		columns = []int{i}
	} else {
		columns = columnsDescribedAs(t, resource)
	}
	// The two directions of a network may have a column each.
	if len(columns) > 2 || len(columns) == 2 && resource != capacity.Network {
		if o.Host[resource] == 0 {
			return nil, nil
		}
		return nil, fmt.Errorf("several columns could be the %s, such as %q and %q; choose with --column %[1]s=NAME",
			resource, t.Metrics()[columns[0]].Name, t.Metrics()[columns[1]].Name)
	}
	var use []float64
	for _, i := range columns {
		factor, err := toBaseUnit(t.Metrics()[i].Unit, resource, o.measured(resource))
		if err != nil && o.Host[resource] > 0 {
			return nil, fmt.Errorf("column %q: %w", t.Metrics()[i].Name, err)
		}
		if use == nil {
			use = make([]float64, t.Rows())
		}
		for row, value := range t.Values(i) {
			use[row] = max(use[row], factor*value)
		}
	}
	return use, nil
}

// columnsDescribedAs prefers the generator's own columns to its host's.
func columnsDescribedAs(t *run.Table, resource capacity.Resource) []int {
	var own, host []int
	for i, m := range t.Metrics() {
		switch {
		case string(m.Signal) != string(resource) || m.Role != run.Resource || m.Bad == run.Below:
		case m.Layer == run.NodeLayer:
			host = append(host, i)
		default:
			own = append(own, i)
		}
	}
	if own != nil {
		return own
	}
	return host
}
