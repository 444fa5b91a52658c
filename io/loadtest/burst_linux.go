package loadtest

import (
	"context"
	"time"

	"github.com/faultline-dev/faultline/io/command"
)

// CanBurst reports whether a probe can measure bursts on this system.
const CanBurst = true

// A burst is long enough for the caches to fill, and its pause too short to
// trip a timeout. Three of each make a second, the usual row. Running for a
// third of the time, a generator cannot use more than a third of the host.
const (
	burstLength = time.Second / 9
	pauseLength = 2 * burstLength
)

// runInBursts makes the generator do its work in bursts, until ctx ends.
func (p Probe) runInBursts(ctx context.Context, generator *command.Process) {
	if loops, err := generator.KeepCoresAwake(ctx); err == nil {
		defer func() { _ = loops.Stop() }()
	} else if ctx.Err() == nil {
		p.notef("the cores were not kept awake between bursts, so the answer may ask for too many hosts: %v", err)
	}
	generator.Pulse(ctx, pauseLength, burstLength)
}
