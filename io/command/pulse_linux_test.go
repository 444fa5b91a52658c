package command

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

func stopped(p *process.Process) bool {
	status, _ := p.Status()
	return slices.Contains(status, process.Stop)
}

func TestPulsePausesChildrenAndLeavesThemRunning(t *testing.T) {
	dir := t.TempDir()
	// Job control puts the child in a group of its own, as timeout does.
	p, err := Command{Line: `bash -c 'set -m; sleep 60 & echo $! >pid; set +m; sleep 60'`, Dir: dir}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	child := childIn(t, dir)
	ctx, end := context.WithCancel(t.Context())
	var pulsing sync.WaitGroup
	pulsing.Go(func() { p.Pulse(ctx, time.Hour, time.Hour) })
	eventually(t, func() bool { return stopped(child) })
	end()
	pulsing.Wait()
	eventually(t, func() bool { return running(child) && !stopped(child) })

	pulsing.Go(func() { p.Pulse(t.Context(), 20*time.Millisecond, 20*time.Millisecond) })
	for _, paused := range []bool{true, false, true} {
		eventually(t, func() bool { return stopped(child) == paused })
	}
	if err := p.Stop(); err != nil {
		t.Fatal(err)
	}
	pulsing.Wait()
}

func TestEachCoreGetsOneIdleLoop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	if underQuota() {
		t.Skip("no loops run under a CPU quota")
	}
	p, err := Command{Line: "sleep 60"}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	loops, err := p.KeepCoresAwake(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	members, uncovered := loops.family.members(), p.family.cores()
	for _, member := range members {
		pid := int(member.Pid)
		if pid == loops.pid {
			continue
		}
		var own unix.CPUSet
		_ = unix.SchedGetaffinity(pid, &own)
		if attr, err := unix.SchedGetAttr(pid, 0); err != nil || attr.Policy != unix.SCHED_IDLE || own.Count() != 1 {
			t.Errorf("a loop has %+v (%v) and %d cores", attr, err, own.Count())
		}
		if group, err := os.ReadFile(fmt.Sprintf("/proc/%d/autogroup", pid)); err == nil && !strings.HasSuffix(string(group), "nice 19\n") {
			t.Errorf("a loop is in %s", group)
		}
		for i := range own {
			uncovered[i] ^= own[i]
		}
	}
	if uncovered.Count() > 0 {
		t.Errorf("%d cores do not have one loop", uncovered.Count())
	}
	if err := loops.Stop(); err != nil || slices.ContainsFunc(members, running) {
		t.Errorf("loops are left, or stopping failed: %v", err)
	}
	if runtime.GOMAXPROCS(1); runtime.NumCPU() > 1 {
		if _, err := p.KeepCoresAwake(t.Context()); err == nil {
			t.Error("loops ran under a limit")
		}
	}
}
