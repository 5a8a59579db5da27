package batch

import (
	"context"
	"io"
	"runtime"
	"sync"
)

// Job writes some consecutive lines of the output.
type Job func(*Output)

// Output gathers a job's lines.
type Output struct {
	*piece
	ctx    context.Context
	pieces chan *piece
}

// piece is part of a job's output.
type piece struct {
	Text     []byte
	badLines int
	after    []func()
}

// pieceSize is the output that a job gathers before handing it on.
const pieceSize = 256 << 10

var pieces = sync.Pool{New: func() any { return new(piece) }}

// EndLine ends the line that has been appended to Text, and reports whether the job should go on.
func (o *Output) EndLine(ok bool) bool {
	if o.Text = append(o.Text, '\n'); !ok {
		o.badLines++
	}
	if len(o.Text) < pieceSize {
		return true
	}
	sent := send(o.ctx, o.pieces, o.piece)
	o.piece = pieces.Get().(*piece)
	return sent
}

// After has f called once the lines so far are written, so that what it says comes in their order.
func (o *Output) After(f func()) { o.after = append(o.after, f) }

// Stream does the jobs that produce yields, so many at once, and writes their
// lines to w in order. It returns how many were bad. Once a write has failed, no
// further job begins.
func Stream(w io.Writer, workers int, produce func(yield func(Job) bool) error) (badLines int, err error) {
	// Almost nothing outlives a line, so the collector would run every few
	// megabytes. Untouched ballast spaces it out, and unlike a higher GOGC does
	// not multiply the memory that a huge line needs.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	// Each job joins two queues: one for any worker, and one that keeps the order.
	waiting, ordered := make(chan func(), 4*workers), make(chan chan *piece, 4*workers)
	var produceErr error
	go func() {
		defer close(ordered)
		defer close(waiting)
		produceErr = produce(func(job Job) bool {
			done := make(chan *piece, 1)
			return send(ctx, ordered, done) && send(ctx, waiting, func() { run(ctx, job, done) })
		})
	}()
	for range workers {
		go func() {
			for work := range waiting {
				work()
			}
		}()
	}

	for done := range ordered {
		for p := range done {
			badLines += p.badLines
			if _, err := w.Write(p.Text); err != nil {
				return badLines, err
			}
			for _, f := range p.after {
				f()
			}
			*p = piece{Text: p.Text[:0]}
			pieces.Put(p)
		}
	}
	return badLines, produceErr
}

func run(ctx context.Context, job Job, done chan *piece) {
	defer close(done)
	if ctx.Err() == nil {
		out := Output{pieces.Get().(*piece), ctx, done}
		job(&out)
		send(ctx, done, out.piece)
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
