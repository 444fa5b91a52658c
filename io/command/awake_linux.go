package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// KeepCoresAwake fills the idle time of the cores that the command may use, so
// that they neither sleep nor slow down, until the returned process is stopped
// or ctx ends. Its loops have the lowest priority, and give way to all else.
func (p *Process) KeepCoresAwake(ctx context.Context) (*Process, error) {
	if underQuota() {
		return nil, errors.New("a CPU quota or GOMAXPROCS limits this process, and the loops would use it up")
	}
	cores := p.family.cores()
	pids, output, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = pids.Close() }()
	line := strings.Repeat("while :; do :; done >/dev/null & echo $!; ", cores.Count()) + "wait"
	loops, err := Command{Line: line, Stdout: output}.Start(ctx)
	_ = output.Close()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(lowerSession(loops.pid), spread(pids, cores)); err != nil {
		return nil, errors.Join(err, loops.Stop())
	}
	return loops, nil
}

// underQuota reports whether CPU time is rationed. Go lowers GOMAXPROCS to the quota
// of any cgroup, but rounds it up and stops at 2, so a container's own is read too.
func underQuota() bool {
	for _, path := range []string{"/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"} {
		text, _ := os.ReadFile(path)
		var microseconds int // no quota is "max", or -1
		if _, _ = fmt.Sscan(string(text), &microseconds); microseconds > 0 {
			return true
		}
	}
	return runtime.GOMAXPROCS(0) < runtime.NumCPU()
}

// cores returns the cores on which some member may run.
func (f *family) cores() (all unix.CPUSet) {
	for _, member := range f.members() {
		var own unix.CPUSet
		_ = unix.SchedGetaffinity(int(member.Pid), &own) // one that has ended adds none
		for i := range all {
			all[i] |= own[i]
		}
	}
	return all
}

// lowerSession gives a session the lowest priority. Where Linux shares time among
// sessions first (autogroups, in sched(7)), a process's own counts only within its session.
func lowerSession(leader int) error {
	err := os.WriteFile(fmt.Sprintf("/proc/%d/autogroup", leader), []byte("19"), 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// spread reads a process id for each core, and gives that process the core's idle time.
func spread(pids io.Reader, cores unix.CPUSet) error {
	for core := 0; cores.Count() > 0; core++ {
		if !cores.IsSet(core) {
			continue
		}
		cores.Clear(core)
		var pid int
		if _, err := fmt.Fscanln(pids, &pid); err != nil {
			return err
		}
		var own unix.CPUSet
		own.Set(core)
		if err := errors.Join(unix.SchedSetAttr(pid, &unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: 19}, 0), unix.SchedSetaffinity(pid, &own)); err != nil {
			return err
		}
	}
	return nil
}
