package collect

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/faultline-dev/faultline/analysis/run"
)

// The last parts of the names of process and host columns.
const (
	CPUUsage    = "CPU Usage"
	MemoryUsage = "Memory Usage"
	NetworkIn   = "Network In"
	NetworkOut  = "Network Out"
	// NetworkPackets is there only with [Options.Packets].
	NetworkPackets = "Network Packets"
)

// ProcessColumn returns the name of a column of a component's processes.
func ProcessColumn(component, quantity string) string {
	return resource{name: quantity}.metric(run.ContainerLayer, component).Name
}

// HostColumn returns the name of a column of this machine.
func HostColumn(quantity string) string {
	return resource{name: quantity}.metric(run.NodeLayer, HostName).Name
}

// A resource is a column that processes or the host have.
type resource struct {
	name   string
	signal run.Signal
	unit   string
}

var (
	cpuUsage    = resource{CPUUsage, run.CPUSignal, "cores"}
	ioWait      = resource{"CPU IO Wait", run.DiskSignal, "cores"}
	memoryUsage = resource{MemoryUsage, run.MemorySignal, "bytes"}
	diskRead    = resource{"Disk Read", run.DiskSignal, "bytes/s"}
	diskWrite   = resource{"Disk Write", run.DiskSignal, "bytes/s"}
	networkIn   = resource{NetworkIn, run.NetworkSignal, "bytes/s"}
	networkOut  = resource{NetworkOut, run.NetworkSignal, "bytes/s"}
	packets     = resource{NetworkPackets, "packets", "1/s"}
	openFiles   = resource{"Open Files", run.SocketSignal, "count"}
	threads     = resource{"Threads", "threads", "count"}
)

func (r resource) metric(layer run.Layer, owner string) run.Metric {
	m := run.Metric{
		Name: string(layer) + "/" + owner + "/" + r.name, Layer: layer,
		Role: run.Resource, Bad: run.Above, Signal: r.signal, Unit: r.unit,
	}
	if layer == run.NodeLayer {
		m.Host = owner
	} else {
		m.Component = owner
	}
	if r.signal == run.NetworkSignal {
		m.Bad = run.Either
	}
	return m
}

// usage is one look at a process. What could not be read is NaN.
type usage struct {
	// Totals since it started, in seconds and bytes. Reaped is the CPU time of
	// the children that it has waited for, where the system tells.
	cpu, reaped, read, written float64
	memory, files, threads     float64
}

// usageOf reports false when there is no such process.
func usageOf(ctx context.Context, pid int32, withReaped bool) (usage, bool) {
	p := &process.Process{Pid: pid}
	cpu, err := cpuSeconds(ctx, p)
	if err != nil {
		return usage{}, false
	}
	nan := math.NaN()
	u := usage{cpu: cpu, read: nan, written: nan, memory: nan, files: nan, threads: nan}
	if withReaped {
		u.reaped = reapedSeconds(pid)
	}
	if memory, err := p.MemoryInfoWithContext(ctx); err == nil {
		u.memory = float64(memory.RSS)
	}
	if io, err := p.IOCountersWithContext(ctx); err == nil {
		u.read, u.written = storageBytes(io)
	}
	if count, err := p.NumFDsWithContext(ctx); err == nil {
		u.files = float64(count)
	}
	if count, err := p.NumThreadsWithContext(ctx); err == nil {
		u.threads = float64(count)
	}
	return u, true
}

// A group is the processes of one component.
type group struct {
	component string
	selectors []*selector
	before    map[int32]usage
	looked    time.Time
}

// processSource measures local processes.
type processSource struct {
	groups []*group
	notes  *notebook
}

func newProcessSource(entries []Process, notes *notebook) *processSource {
	s := &processSource{notes: notes}
	byComponent := map[string]*group{}
	for _, entry := range entries {
		g := byComponent[entry.Component]
		if g == nil {
			g = &group{component: entry.Component}
			byComponent[entry.Component], s.groups = g, append(s.groups, g)
		}
		g.selectors = append(g.selectors, newSelector(entry))
	}
	return s
}

func (s *processSource) sample(ctx context.Context, _ time.Time) []reading {
	children := sync.OnceValue(func() map[int32][]int32 { return childrenByParent(ctx) })
	var readings []reading
	for _, g := range s.groups {
		now, born := g.look(ctx, children)
		at := time.Now()
		if len(now) == 0 {
			s.notes.add(fmt.Sprintf("at times no process of %q was running", g.component))
		} else {
			readings = append(readings, g.readings(now, born, at.Sub(g.looked).Seconds())...)
		}
		g.before, g.looked = now, at
	}
	return readings
}

func (*processSource) close() {}

// look measures the group's processes. Born holds the new descendants of
// processes that were measured before, all of whose use lies within this step.
func (g *group) look(ctx context.Context, children func() map[int32][]int32) (now map[int32]usage, born map[int32]bool) {
	now, born = map[int32]usage{}, map[int32]bool{}
	var descend func(parent int32, watched bool)
	descend = func(parent int32, watched bool) {
		for _, pid := range children()[parent] {
			if _, counted := now[pid]; counted {
				continue
			}
			if u, ok := usageOf(ctx, pid, true); ok {
				_, known := g.before[pid]
				now[pid], born[pid] = u, watched && !known
				descend(pid, watched)
			}
		}
	}
	for _, s := range g.selectors {
		for _, pid := range s.roots(ctx) {
			// A process without memory has ended, and only waits to be reaped.
			if u, ok := usageOf(ctx, pid, s.Children); ok && u.memory != 0 {
				now[pid] = u
				if _, watched := g.before[pid]; s.Children {
					descend(pid, watched)
				}
			}
		}
	}
	return now, born
}

func (g *group) readings(now map[int32]usage, born map[int32]bool, seconds float64) []reading {
	total := spent(g.before, now, born)
	for _, u := range now {
		total.memory, total.files, total.threads = total.memory+u.memory, total.files+u.files, total.threads+u.threads
	}
	var readings []reading
	add := func(r resource, value float64) {
		if !math.IsNaN(value) {
			readings = append(readings, reading{r.metric(run.ContainerLayer, g.component), value})
		}
	}
	add(cpuUsage, total.cpu/seconds)
	add(memoryUsage, total.memory)
	add(diskRead, total.read/seconds)
	add(diskWrite, total.written/seconds)
	add(openFiles, total.files)
	add(threads, total.threads)
	return readings
}

// spent returns the CPU time and disk bytes used between two looks, or NaN if
// no process was there for both.
//
// When a parent reaps a child, the child's lifetime totals pass to the parent.
// That catches children that came and went unseen, but the part that earlier
// rows already hold must be taken off again.
func spent(before, now map[int32]usage, born map[int32]bool) usage {
	var grown, gone usage
	measured := false
	for pid, u := range now {
		if earlier, known := before[pid]; born[pid] || known && u.cpu >= earlier.cpu {
			measured = true
			grown.cpu += u.cpu - earlier.cpu
			grown.reaped += u.reaped - earlier.reaped
			grown.read += u.read - earlier.read
			grown.written += u.written - earlier.written
		}
	}
	if !measured {
		return usage{cpu: math.NaN(), read: math.NaN(), written: math.NaN()}
	}
	for pid, u := range before {
		if _, alive := now[pid]; !alive && grown.reaped > 0 {
			gone.cpu, gone.read, gone.written = gone.cpu+u.cpu+u.reaped, gone.read+u.read, gone.written+u.written
		}
	}
	return usage{
		cpu:  grown.cpu + max(0, grown.reaped-gone.cpu),
		read: max(0, grown.read-gone.read), written: max(0, grown.written-gone.written),
	}
}
