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
	// Go lowers GOMAXPROCS to a container's quota, which the loops would use up.
	if runtime.GOMAXPROCS(0) < runtime.NumCPU() {
		return nil, errors.New("a CPU quota or GOMAXPROCS limits this process")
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
