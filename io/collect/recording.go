package collect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/faultline-dev/faultline/analysis/run"
	"github.com/faultline-dev/faultline/io/wait"
)

// A source gives its part of each row.
type source interface {
	// sample returns what happened since the call before. The first call only
	// sets counters going. It gives up when ctx ends.
	sample(ctx context.Context, at time.Time) []reading
	// close is called once, after the last sample.
	close()
}

// Options are the parts of a recording that do not come from a settings file.
type Options struct {
	// Journal is a new file to which each row is appended, or "" for none.
	// The caller removes it once the run is stored.
	Journal string
	// Rows ends the recording after that many rows; 0 for no end.
	Rows int
	// Seed decides the load's targets, arrivals and wave.
	Seed uint64
	// Packets adds the packets a second, in and out together, to the host's columns.
	Packets bool
	// OnRow and OnNote, when set, are called as the recording goes and must be quick.
	OnRow  func(Row)
	OnNote func(string)
}

// Recording is a recording in progress. Its methods are safe for concurrent use.
type Recording struct {
	options Options
	step    time.Duration
	sources []source
	server  *server  // among the sources; nil for none
	journal *journal // nil for none
	notes   *notebook

	cancel  context.CancelFunc
	done    chan struct{}
	failure error // set before done is closed

	mu   sync.Mutex
	rows rows
}

// Start begins to collect, and to send the load if there is one. The first row
// comes a step later. Both end with ctx or [Recording.Stop].
func Start(ctx context.Context, config Config, options Options) (*Recording, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	r := &Recording{
		options: options, step: config.step(), rows: rows{digits: config.Digits},
		notes: &notebook{announce: options.OnNote}, done: make(chan struct{}),
	}
	err := r.openSources(config)
	if err == nil && options.Journal != "" {
		r.journal, err = createJournal(options.Journal)
	}
	if err != nil {
		return nil, err
	}
	ctx, r.cancel = context.WithCancel(ctx)
	if config.Load != nil {
		r.sources = append(r.sources, startAttack(ctx, *config.Load, options.Seed))
	}
	go func() {
		defer close(r.done)
		r.failure = r.record(ctx)
		r.cancel()
		r.refill(context.WithoutCancel(ctx))
		for _, s := range r.sources {
			s.close()
		}
		if r.journal != nil {
			r.failure = cmp.Or(r.failure, r.journal.close())
		}
	}()
	return r, nil
}

// openSources prepares the sources that do nothing until they are sampled.
func (r *Recording) openSources(config Config) error {
	if len(config.Processes) > 0 {
		r.sources = append(r.sources, newProcessSource(config.Processes, r.notes))
	}
	if config.Host {
		r.sources = append(r.sources, newHostSource(r.options.Packets, r.notes))
	}
	if len(config.Scrape) > 0 {
		s, err := newScraper(config.Scrape, config.Rules, r.notes)
		if err != nil {
			return err
		}
		r.sources = append(r.sources, s)
	}
	if config.Prometheus != nil {
		s, err := newServer(*config.Prometheus, r.notes)
		if err != nil {
			return within("prometheus", err)
		}
		r.server, r.sources = s, append(r.sources, s)
	}
	return nil
}

// record takes a row at every step from now, until ctx ends or a row cannot be kept.
func (r *Recording) record(ctx context.Context) error {
	began := time.Now()
	// Prometheus keeps time in milliseconds.
	origin := began.Truncate(time.Millisecond)
	r.sampleAll(ctx, origin)
	for elapsed := r.step; wait.Until(ctx, began.Add(elapsed)); elapsed += r.step {
		var readings []reading
		if time.Since(began) < elapsed+r.step {
			readings = r.sampleAll(ctx, origin.Add(elapsed))
		} else {
			r.notes.addf("late", "the recorder fell a step behind, so a row is empty")
		}
		if ctx.Err() != nil {
			break // the row was cut short
		}
		if err := r.keep(origin.Add(elapsed), readings); err != nil {
			return err
		}
		if len(r.rows.times) == r.options.Rows {
			break
		}
	}
	return nil
}

// sampleAll asks all sources at once, and gives them nine tenths of a step.
func (r *Recording) sampleAll(ctx context.Context, at time.Time) []reading {
	ctx, cancel := context.WithTimeout(ctx, r.step-r.step/10)
	defer cancel()
	parts := make([][]reading, len(r.sources))
	var asked sync.WaitGroup
	for i, s := range r.sources {
		asked.Go(func() { parts[i] = s.sample(ctx, at) })
	}
	asked.Wait()
	return slices.Concat(parts...)
}

func (r *Recording) keep(at time.Time, readings []reading) error {
	r.mu.Lock()
	var latest *run.Table
	err := r.rows.add(at, readings, r.notes)
	if err == nil {
		latest, err = r.rows.from(len(r.rows.times) - 1)
	}
	r.mu.Unlock()
	if errors.Is(err, ErrNoRows) {
		return nil // no source has answered yet
	}
	if err == nil && r.journal != nil {
		err = r.journal.append(latest)
	}
	if err == nil && r.options.OnRow != nil {
		r.options.OnRow(rowOf(latest))
	}
	return err
}

// refillTimeout bounds how long a stopped recording waits for Prometheus.
const refillTimeout = 20 * time.Second

// refill asks Prometheus again for the rows that it did not answer in time.
func (r *Recording) refill(ctx context.Context) {
	times := r.rows.times
	// One sample more than the rows was taken, at the start.
	if r.server == nil || len(times) == 0 || r.server.complete > len(times) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, refillTimeout)
	defer cancel()
	err := r.server.window(ctx, grid{time.Unix(0, times[0]), r.step, len(times)}, func(m run.Metric, values []float64) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.rows.fill(m, values)
	})
	if err != nil {
		r.notes.add("the gaps that Prometheus left remain: " + err.Error())
	} else {
		r.notes.add("the rows that Prometheus did not answer in time were asked for again at the end")
	}
}

// Table returns the rows so far, or [ErrNoRows].
func (r *Recording) Table() (*run.Table, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rows.table()
}

// Done is closed when the recording has ended, for whatever reason.
func (r *Recording) Done() <-chan struct{} { return r.done }

// Stop ends the recording and returns its rows. If it had already broken off,
// as on a full disk, the rows until then come with the error.
func (r *Recording) Stop() (*run.Table, error) {
	r.cancel()
	<-r.done
	table, err := r.Table()
	return table, cmp.Or(r.failure, err)
}

// Notes returns what went wrong without ending the recording.
func (r *Recording) Notes() []string { return r.notes.list() }
