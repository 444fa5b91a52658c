package collect

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/net"

	"github.com/faultline-dev/faultline/analysis/run"
)

// HostName stands for this machine in column names, so that runs from
// different machines have the same columns and give no name away.
const HostName = "host"

// hostSource measures the whole machine.
type hostSource struct {
	notes        *notebook
	cores        float64
	disks        []string
	countPackets bool

	cpuBefore *cpu.TimesStat
	counters  map[resource]counter
}

// A counter is a total at a moment.
type counter struct {
	total uint64
	at    time.Time
}

func newHostSource(countPackets bool, notes *notebook) *hostSource {
	// NumCPU alone would count only the cores that this process may use.
	cores, _ := cpu.Counts(true)
	return &hostSource{
		notes: notes, cores: float64(max(cores, runtime.NumCPU())),
		disks: wholeDisks(), countPackets: countPackets, counters: map[resource]counter{},
	}
}

func (s *hostSource) sample(ctx context.Context, _ time.Time) []reading {
	var readings []reading
	add := func(r resource, value float64) {
		readings = append(readings, reading{r.metric(run.NodeLayer, HostName), value})
	}
	addRate := func(r resource, total uint64) {
		before, known := s.counters[r]
		now := counter{total, time.Now()}
		// A total falls when a device goes away.
		if s.counters[r] = now; known && total >= before.total {
			add(r, float64(total-before.total)/now.at.Sub(before.at).Seconds())
		}
	}
	times, cpuErr := cpu.TimesWithContext(ctx, false)
	if len(times) == 1 {
		if before := s.cpuBefore; before != nil {
			busy, waiting := cpuShares(*before, times[0])
			add(cpuUsage, busy*s.cores)
			add(ioWait, waiting*s.cores)
		}
		s.cpuBefore = &times[0]
	}
	memory, memoryErr := mem.VirtualMemoryWithContext(ctx)
	if memoryErr == nil {
		add(memoryUsage, float64(memory.Total-memory.Available))
	}
	disks, diskErr := disk.IOCountersWithContext(ctx, s.disks...)
	if len(disks) > 0 {
		var read, written uint64
		for _, d := range disks {
			read, written = read+d.ReadBytes, written+d.WriteBytes
		}
		addRate(diskRead, read)
		addRate(diskWrite, written)
	}
	interfaces, networkErr := net.IOCountersWithContext(ctx, false)
	if len(interfaces) == 1 {
		addRate(networkIn, interfaces[0].BytesRecv)
		addRate(networkOut, interfaces[0].BytesSent)
		if s.countPackets {
			addRate(packets, interfaces[0].PacketsRecv+interfaces[0].PacketsSent)
		}
	}
	if err := errors.Join(cpuErr, memoryErr, diskErr, networkErr); err != nil && ctx.Err() == nil {
		s.notes.addf("host", "measuring the host failed in part: %v", err)
	}
	return readings
}

func (*hostSource) close() {}

// cpuShares returns the shares of processor time spent working and waiting for disks.
func cpuShares(before, now cpu.TimesStat) (busy, waiting float64) {
	working := func(t cpu.TimesStat) float64 { return t.User + t.Nice + t.System + t.Irq + t.Softirq }
	// Linux's count of waiting time can run backwards.
	busy, waiting = working(now)-working(before), max(0, now.Iowait-before.Iowait)
	all := busy + waiting + max(0, now.Idle-before.Idle) + (now.Steal - before.Steal)
	return busy / all, waiting / all
}
