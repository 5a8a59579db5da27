package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// The platform's pages disagree on whether a task must be told to execute, and what
// that does to one that is only queued is unknown. So a task that could run is left
// pending this long first, and for as long as other tasks are completing.
const (
	executeAfter       = 3 * time.Second
	executeAfterQueued = 30 * time.Second // on a router that has started tasks by itself
)

// poller follows a composition with few requests. Looking at the answer is not enough:
// a router may leave the children of a failed task pending for ever, and may start no
// task until it is told to. So between two looks it seeks the task that holds the rest up.
type poller struct {
	router  *Router
	options Options
	foundBy time.Time
	tasks   []polled
	done    int
	// suspect was unfinished when last seen. The first is task 0, which any queue starts with.
	suspect int
	moved   time.Time // when a task was last found completed

	startsItself bool // a task has started without being told
	told         bool // a task has been told to execute
	needsTelling bool // and that started it at once
}

type polled struct {
	path    string
	parents []int
	status  dispatch.Status
	done    bool      // it or a descendant has completed
	ready   time.Time // when it was first found pending with its parents done
	told    time.Time
	asked   bool // since the run ended
}

// follow fetches the results of the wanted tasks, which are in order and include
// each that has no child. It returns a task that failed, or noTask.
func (p *poller) follow(ctx context.Context, wanted []int) (int, error) {
	for i, goal := range slices.Backward(wanted) {
		if failed, err := p.await(ctx, goal); err != nil || failed != noTask {
			return failed, err
		}
		if i == len(wanted)-1 && !p.router.pace.applies() { // such a router has waited for them all
			if err := p.fetch(ctx, wanted[:i]); err != nil {
				return noTask, err
			}
		}
	}
	return noTask, nil
}

func (p *poller) fetch(ctx context.Context, tasks []int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(p.options.Concurrency, dispatch.DefaultLimit))
	for _, task := range tasks {
		if !p.tasks[task].status.Finished() {
			group.Go(func() error { return p.look(ctx, task, false) })
		}
	}
	return group.Wait()
}

// await returns once the goal has completed, or some task has failed.
func (p *poller) await(ctx context.Context, goal int) (int, error) {
	pauses := remote.NewBackOff(10*time.Millisecond, 500*time.Millisecond)
	for t := &p.tasks[goal]; ; {
		pause := time.After(pauses.NextBackOff())
		// Where each task must be told, the goal's turn comes last.
		if !t.status.Finished() && (!p.needsTelling || t.done) {
			if err := p.look(ctx, goal, true); err != nil {
				return noTask, err
			}
		}
		switch t.status.State {
		case dispatch.Failed:
			return goal, nil
		case dispatch.Completed:
			p.markDone(goal)
			return noTask, nil
		default:
		}

		task := p.next(goal)
		changed, err := p.visit(ctx, task)
		if err != nil || p.tasks[task].status.State == dispatch.Failed {
			return task, err
		}
		if changed {
			pauses.Reset()
		}
		select {
		case <-pause:
		case <-ctx.Done():
			return noTask, fmt.Errorf("%w, with %d of %d tasks known to be done", context.Cause(ctx), p.done, len(p.tasks))
		}
	}
}

// next chooses the task to look at: halfway down a chain of unfinished tasks from
// the suspect, or if tasks may need telling, each that could run in turn.
func (p *poller) next(goal int) int {
	if p.told || p.startsItself && time.Since(p.moved) > executeAfterQueued/3 {
		for step := range len(p.tasks) {
			if task := (p.suspect + step) % len(p.tasks); p.couldRun(task) && (step > 0 || p.justTold(task)) {
				return task
			}
		}
	}
	if p.tasks[p.suspect].done {
		p.suspect = goal
	}
	var chain []int
	for task := p.blocker(p.suspect); task != noTask; task = p.blocker(task) {
		chain = append(chain, task)
	}
	if len(chain) == 0 {
		return p.suspect
	}
	return chain[len(chain)/2]
}

// blocker returns a parent that is not known to be done, or noTask.
func (p *poller) blocker(task int) int {
	for _, parent := range p.tasks[task].parents {
		if !p.tasks[parent].done {
			return parent
		}
	}
	return noTask
}

func (p *poller) couldRun(task int) bool { return !p.tasks[task].done && p.blocker(task) == noTask }

// justTold is true while a look at the task can still show that telling it was needed.
func (p *poller) justTold(task int) bool {
	const prompt = 1500 * time.Millisecond
	return !p.needsTelling && time.Since(p.tasks[task].told) < prompt
}

// visit looks at a task, executes it if it has waited long enough, and reports whether anything moved.
func (p *poller) visit(ctx context.Context, task int) (changed bool, err error) {
	t := &p.tasks[task]
	before := t.status.State
	if err := p.look(ctx, task, false); err != nil {
		return false, err
	}
	changed, p.suspect = t.status.State != before, task
	if t.status.State == dispatch.Completed {
		p.markDone(task)
	}
	switch {
	case t.status.State != dispatch.Pending:
		p.startsItself = p.startsItself || t.told.IsZero() && p.blocker(task) == noTask
		p.needsTelling = p.needsTelling || p.justTold(task)
	case p.couldRun(task) && t.told.IsZero():
		if t.ready = cmp.Or(t.ready, time.Now()); min(time.Since(t.ready), time.Since(p.moved)) >= p.patience() {
			// A router that has just started it may object. One that never does shows as a timeout.
			_ = p.router.do(ctx, request{method: http.MethodPost, path: t.path + "/execute", body: []byte("{}"), creates: true}, nil)
			t.told, p.told, changed = time.Now(), true, true
		}
	}
	return changed, nil
}

func (p *poller) patience() time.Duration {
	switch {
	case p.needsTelling:
		return 0
	case p.startsItself:
		return executeAfterQueued
	}
	return executeAfter
}

// markDone records a completed task, and so its ancestors.
func (p *poller) markDone(task int) {
	for stack := []int{task}; len(stack) > 0; {
		t := &p.tasks[stack[len(stack)-1]]
		if stack = stack[:len(stack)-1]; !t.done {
			t.done, stack = true, append(stack, t.parents...)
			p.done, p.moved = p.done+1, time.Now()
		}
	}
	p.options.report(p.done)
}

func (p *poller) look(ctx context.Context, task int, hold bool) error {
	var described platform.Task
	var header http.Header
	if err := p.router.do(ctx, request{method: http.MethodGet, path: p.tasks[task].path, hold: hold, foundBy: p.foundBy, header: &header}, &described); err != nil {
		return err
	}
	status, err := described.Read()
	if err != nil {
		return fmt.Errorf("task %d: %s", task, p.router.quote(err.Error()))
	}
	if status.State == dispatch.Failed {
		status.Text = remote.Redactor{p.router.key}.Hide(status.Text)
	} else {
		status.Text = remote.Redactor{p.router.key}.Answer(status.Text)
	}
	status.Took = platform.Timing(header)
	p.tasks[task].status = status
	return nil
}
