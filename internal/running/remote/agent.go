package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

// Address says how to reach an agent: at a URL, or by running a command.
type Address struct {
	URL    string
	Header http.Header // sent with every request to the URL's host
	// Command returns a new command, not yet started, that speaks MCP on stdin and stdout.
	Command func() *exec.Cmd
	// Secrets are keys, which are cut out of errors and of answers that complain. Private
	// is what may be one, and is cut only out of errors, since an answer may hold it as data.
	Secrets, Private Redactor
	// KeyAdvice says where a key goes, for the error of an agent that wants one.
	KeyAdvice string
}

// Agent is an agent of any kind. It connects when it is first needed, and again
// when its connection has broken. It is safe for concurrent use.
type Agent struct {
	address Address
	// life outlasts the call that first needs a connection, and ends at Close.
	life    context.Context
	end     context.CancelFunc
	closing sync.WaitGroup
	listing atomic.Pointer[Listing]

	mu      sync.Mutex
	current *opening
}

// opening is a connection that any number of calls wait for.
type opening struct {
	ready   chan struct{}
	conn    connection
	err     error
	release context.CancelCauseFunc
	users   sync.WaitGroup
}

// connection is one way of speaking to an agent. An error that is not marked lost is the agent's own word.
type connection interface {
	list(context.Context) (Listing, error)
	call(context.Context, dispatch.Call) (string, error)
	close()
}

// startTimeout allows for a command that first downloads its server.
const startTimeout = 10 * time.Minute

// NewAgent returns an agent without contacting it.
func NewAgent(address Address) *Agent {
	address.addURLSecrets()
	address.Private = slices.Concat(address.Private, address.Secrets)
	a := &Agent{address: address}
	a.life, a.end = context.WithCancel(context.Background())
	return a
}

// Listing is what an agent says of itself. Some kinds cannot say, and then it is empty.
type Listing struct {
	Name  string
	Tools []platform.Tool
}

// List asks the agent for its name and its tools, until it has once answered.
// The caller must not change them.
func (a *Agent) List(ctx context.Context) (listing Listing, err error) {
	if known := a.listing.Load(); known != nil {
		return *known, nil
	}
	err = a.use(ctx, "listing its tools: ", func(conn connection) (err error) {
		listing, err = conn.list(ctx)
		return err
	})
	if err == nil {
		a.listing.Store(&listing)
	}
	return listing, err
}

// HasListed reports whether List would answer at once.
func (a *Agent) HasListed() bool { return a.listing.Load() != nil }

// Call is a dispatch.Caller. It repeats a call only if that surely was not made.
func (a *Agent) Call(ctx context.Context, call dispatch.Call) (text string, err error) {
	err = a.use(ctx, "", func(conn connection) (err error) {
		text, err = conn.call(ctx, call)
		return err
	})
	return a.address.Secrets.Answer(text), err
}

// Close ends the connection, and whatever the command started.
func (a *Agent) Close() {
	a.mu.Lock()
	a.end()
	current := a.current
	a.mu.Unlock()
	a.retire(current)
	a.closing.Wait()
}

func (a *Agent) use(ctx context.Context, doing string, request func(connection) error) error {
	err := a.useOnce(ctx, doing, request)
	if errors.Is(err, errSessionLost) {
		return a.useOnce(ctx, doing, request)
	}
	return err
}

func (a *Agent) useOnce(ctx context.Context, doing string, request func(connection) error) error {
	o := a.open()
	if o == nil {
		return explained{dispatch.ErrNoAnswer.Error() + ": the connection is closed", []error{dispatch.ErrNoAnswer, dispatch.ErrNotMade}}
	}
	defer o.users.Done()
	select {
	case <-o.ready:
	case <-ctx.Done():
		return a.notConnected(ctx, ctx.Err())
	}
	if o.err != nil {
		return o.err
	}
	err := request(o.conn)
	if err == nil {
		return nil
	}
	// A command is kept while it lives, since starting it again would lose its state.
	if _, isLost := errors.AsType[lost](err); isLost && ctx.Err() == nil && a.address.Command == nil {
		a.retire(o)
	}
	return a.address.explain(ctx, doing, err)
}

func (a *Agent) notConnected(ctx context.Context, err error) error {
	err = a.address.explain(ctx, "connecting to "+a.address.String()+": ", lost{err})
	return explained{err.Error(), []error{dispatch.ErrNoAnswer, dispatch.ErrNotMade}}
}

// open returns the connection with one more user, or nil after Close.
func (a *Agent) open() *opening {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		return nil
	}
	if a.current == nil {
		a.current = &opening{ready: make(chan struct{})}
		go a.connect(a.current)
	}
	a.current.users.Add(1)
	return a.current
}

// connect fills in an opening, and retires it if it fails or its server goes.
func (a *Agent) connect(o *opening) {
	dial, limit := dialURL, CallTimeout
	if a.address.Command != nil {
		dial, limit = dialCommand, startTimeout
	}
	// An event stream lasts as long as the context that opened it, so this has no deadline.
	ctx, cancel := context.WithCancelCause(a.life)
	timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("timed out after %v", limit)) })
	conn, err := dial(ctx, a.address)
	timer.Stop()
	if o.conn, o.release = conn, cancel; err != nil {
		o.err = a.notConnected(ctx, err)
		a.retire(o)
	}
	close(o.ready)
	if s, ok := conn.(session); ok {
		s.wait()
		a.retire(o)
	}
}

// retire stops handing out a connection, and closes it once its calls have ended.
func (a *Agent) retire(o *opening) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if o == nil || a.current != o {
		return
	}
	a.current = nil
	a.closing.Go(func() {
		<-o.ready
		o.users.Wait()
		if o.err == nil {
			o.conn.close()
		}
		o.release(nil)
	})
}

// String names the address in an error.
func (a Address) String() string {
	if a.Command != nil {
		return "its command"
	}
	return Origin(a.URL)
}
