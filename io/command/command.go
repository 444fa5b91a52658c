package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// grace is how long a command may take to clean up after it is asked to end.
const grace = 2 * time.Second

// ErrTimeout matches the error of a command that outlasted its timeout.
var ErrTimeout = errors.New("timed out")

// Command is a line for /bin/sh, or for cmd.exe on Windows.
type Command struct {
	Line string
	// Values fill the placeholders in Line: {name}, or {} for the empty name.
	// Each stays one word of plain text, whether or not the user put quotes
	// around the placeholder. Braces that name no value are left alone.
	Values map[string]string
	Dir    string
	// Env holds NAME=value pairs to add to the environment.
	Env   []string
	Stdin io.Reader
	// What goes to a nil writer is dropped, except that a failure's error quotes its end.
	Stdout, Stderr io.Writer
	// Review, if set, is shown all that went to nil writers once the command has ended.
	Review func(output *io.SectionReader)
	// Timeout is unlimited when zero.
	Timeout time.Duration
	// KeepChildren lets what the command started in the background outlive it,
	// as a setup script needs. Otherwise that is ended when the command exits.
	KeepChildren bool
}

// ExitError is the error of a command that ended by itself without success.
type ExitError struct {
	// Status is the exit status; 128+N for signal N, as in a shell.
	Status int
	// Output is the end of what the command wrote to nil writers, on one line.
	Output string
}

func (e *ExitError) Error() string {
	if e.Output == "" {
		return fmt.Sprintf("exit status %d", e.Status)
	}
	return fmt.Sprintf("exit status %d: %s", e.Status, e.Output)
}

// Run runs the command to its end. The error is an [*ExitError], matches
// [ErrTimeout], is the context's own, or says why the shell could not start.
func (c Command) Run(ctx context.Context) error {
	process, err := c.Start(ctx)
	if err != nil {
		return err
	}
	return process.Wait()
}

// Process is a command that has been started.
type Process struct {
	pid    int
	family *family
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// Start starts the command without waiting for it. Call Wait or Stop afterwards.
func (c Command) Start(ctx context.Context) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	shell, output, err := c.prepare()
	if err != nil {
		return nil, err
	}
	family, err := startFamily(shell)
	if err != nil {
		output.discard()
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &Process{pid: shell.Process.Pid, family: family, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer cancel()
		defer output.discard()
		p.err = c.supervise(ctx, shell, family, output)
		if c.Review != nil {
			c.Review(output.all())
		}
	}()
	return p, nil
}

func (c Command) prepare() (*exec.Cmd, *capture, error) {
	line, variables, err := expand(c.Line, c.Values)
	if err != nil {
		return nil, nil, err
	}
	output, err := newCapture()
	if err != nil {
		return nil, nil, err
	}
	shell := shellFor(line)
	shell.Dir, shell.Stdin = c.Dir, c.Stdin
	shell.Env = append(append(shell.Environ(), c.Env...), variables...)
	shell.Stdout, shell.Stderr = output.unless(c.Stdout), output.unless(c.Stderr)
	// A child left in the background must not hold the pipes, and so Wait, forever.
	shell.WaitDelay = grace
	return shell, output, nil
}

func (c Command) supervise(ctx context.Context, shell *exec.Cmd, family *family, output *capture) error {
	var expired <-chan time.Time
	if c.Timeout > 0 {
		expired = time.After(c.Timeout)
	}
	var err error
	exited := make(chan struct{})
	go func() {
		err = shell.Wait()
		close(exited)
	}()
	defer family.release()
	select {
	case <-ctx.Done():
		family.end(exited)
		return ctx.Err()
	case <-expired:
		family.end(exited)
		return fmt.Errorf("%w after %s", ErrTimeout, c.Timeout)
	case <-exited:
	}
	if !c.KeepChildren {
		family.endLeftovers()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{Status: exitStatus(exit.ProcessState), Output: output.tail()}
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// PID returns the process id of the shell, which leads the command's process group.
func (p *Process) PID() int { return p.pid }

// Done is closed when the command has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns what [Command.Run] would, once the command has ended.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop ends the command and its children, first by asking. It returns an error
// only if the command had already failed.
func (p *Process) Stop() error {
	p.cancel()
	if err := p.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// capture takes the output that the caller has no use for. It is a file and
// not a pipe, so that a server left in the background can go on writing.
type capture struct{ file *os.File }

func newCapture() (*capture, error) {
	file, err := os.CreateTemp("", "faultline-output-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows refuses while it is open; see discard
	return &capture{file}, nil
}

func (c *capture) unless(chosen io.Writer) io.Writer {
	if chosen != nil {
		return chosen
	}
	return c.file
}

func (c *capture) all() *io.SectionReader {
	var size int64
	if info, err := c.file.Stat(); err == nil {
		size = info.Size()
	}
	return io.NewSectionReader(c.file, 0, size)
}

// tail returns the last few lines, joined.
func (c *capture) tail() string {
	const mostBytes, mostLines = 400, 3
	all := c.all()
	end := make([]byte, min(all.Size(), mostBytes))
	n, _ := all.ReadAt(end, all.Size()-int64(len(end)))
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(end[:n]), ""), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.TrimSpace(strings.Join(lines[max(0, len(lines)-mostLines):], "; "))
}

func (c *capture) discard() {
	_ = c.file.Close()
	_ = os.Remove(c.file.Name())
}
