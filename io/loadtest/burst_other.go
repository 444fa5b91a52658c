//go:build !linux

package loadtest

import (
	"context"

	"github.com/faultline-dev/faultline/io/command"
)

// CanBurst reports whether a probe can measure bursts on this system.
const CanBurst = false

func (Probe) runInBursts(context.Context, *command.Process) {}
