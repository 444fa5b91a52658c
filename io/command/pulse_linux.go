package command

import (
	"context"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"github.com/faultline-dev/faultline/io/wait"
)

// Pulse pauses the command and its children, and lets them run, by turns until
// ctx or the command ends. It leaves them running.
func (p *Process) Pulse(ctx context.Context, paused, running time.Duration) {
	// One that has left the session is not paused: if Faultline were killed, nothing would resume it.
	members := slices.DeleteFunc(p.family.members(), func(member *process.Process) bool {
		session, _ := unix.Getsid(int(member.Pid))
		return session != p.pid
	})
	for until := time.Now(); !p.ended(); {
		p.family.signal(members, unix.SIGSTOP)
		until = until.Add(paused)
		wait.Until(ctx, until)
		p.family.signal(members, unix.SIGCONT)
		if until = until.Add(running); !wait.Until(ctx, until) {
			return
		}
	}
}

func (p *Process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}
