// Package dispatch runs a graph of tasks, starting each as soon as its own
// parents have finished. It is the one such loop in calcc: the router, calcc run
// and the durable workers differ only in the Caller and the Job that they give it.
//
// A failed task fails its descendants, which are not called, and nothing else.
package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// DefaultLimit is how many calls a job makes at once unless told otherwise.
const DefaultLimit = 64

// Job is a composition that compose.Validate accepts, or a slice of one.
// Every position is one in the whole composition.
type Job struct {
	Tasks []compose.Task
	// Positions says where each of Tasks stands; nil means that they are the whole.
	Positions []int
	// Known holds the finished tasks: every parent outside the slice, and any task
	// within it that an earlier attempt finished, which is then not called again.
	Known map[int]Status
	// Schema, if not nil, returns the schema of a task's tool, which decides the types of its
	// references. Without one, each reference has the type that it asks for.
	Schema func(*compose.Task) *schema.Schema
	// Limit caps the calls in progress; 0 means DefaultLimit.
	Limit int
	// Timed asks for each status to say how long its call took.
	Timed bool
	// Observe, if not nil, hears of each change, one at a time. It must not block.
	Observe func(position int, status Status)
}

// Run returns the final status of each of job.Tasks. Once ctx ends no call is
// started, and the tasks that remain fail with NotMade.
func Run(ctx context.Context, call Caller, job Job) []Status {
	r := newRun(call, job)
	r.mu.Lock()
	r.work(ctx)
	r.helpers.Wait()
	return r.statuses
}

type run struct {
	Job
	call     Caller
	index    map[int]int // a position's index in Tasks; nil if they are the same
	children [][]int32
	helpers  sync.WaitGroup

	mu       sync.Mutex
	statuses []Status // a finished one never changes, so its children read it unlocked
	waiting  []int32  // how many of a task's parents are unfinished
	ready    []int32  // oldest first, so that a capped job advances by rounds
	workers  int
}

func newRun(call Caller, job Job) *run {
	n := len(job.Tasks)
	r := &run{Job: job, call: call, children: make([][]int32, n), statuses: make([]Status, n), waiting: make([]int32, n), workers: 1}
	r.Limit = cmp.Or(job.Limit, DefaultLimit)
	if job.Positions != nil {
		r.index = make(map[int]int, n)
		for i, position := range job.Positions {
			r.index[position] = i
		}
	}
	for i, task := range job.Tasks {
		if r.statuses[i] = job.Known[r.position(i)]; r.statuses[i].Finished() {
			continue
		}
		for _, parent := range task.Parents {
			if j, inside := r.find(parent); inside && !job.Known[parent].Finished() {
				r.children[j] = append(r.children[j], int32(i))
				r.waiting[i]++
			}
		}
		if r.waiting[i] == 0 {
			r.ready = append(r.ready, int32(i))
		}
	}
	return r
}

// work runs ready tasks until there are none, and is entered with the lock held.
// A worker goes on to a child of the task that it finished, so a chain needs no
// hand-over, and it recruits one more whenever it leaves a ready task behind.
func (r *run) work(ctx context.Context) {
	defer r.mu.Unlock()
	for len(r.ready) > 0 {
		i := int(r.ready[0])
		r.ready = r.ready[1:]
		if len(r.ready) > 0 && r.workers < r.Limit {
			r.workers++
			r.helpers.Go(func() {
				r.mu.Lock()
				r.work(ctx)
			})
		}

		status, blocked := r.blocked(ctx, &r.Tasks[i])
		if !blocked {
			r.set(i, Status{State: Executing})
			r.mu.Unlock()
			start := time.Now()
			if status = r.perform(ctx, &r.Tasks[i]); r.Timed {
				status.Took = time.Since(start)
			}
			r.mu.Lock()
		}
		r.set(i, status)
		for _, child := range r.children[i] {
			if r.waiting[child]--; r.waiting[child] == 0 {
				r.ready = append(r.ready, child)
			}
		}
	}
	r.workers--
}

// blocked returns the failure of a task that must not be called.
func (r *run) blocked(ctx context.Context, task *compose.Task) (Status, bool) {
	for _, position := range task.Parents {
		switch parent := r.parent(position); {
		case !parent.Finished():
			return notMade(fmt.Errorf("internal error: parent %d is neither in the job nor known", position)), true
		case parent.State == Failed && !task.ExecuteOnParentFailure:
			return parent.Inherited(position), true
		}
	}
	if ctx.Err() != nil {
		return notMade(fmt.Errorf("%w: %w", ErrNotMade, context.Cause(ctx))), true
	}
	return Status{}, false
}

func (r *run) perform(ctx context.Context, task *compose.Task) Status {
	args, err := r.arguments(task)
	if err != nil {
		return notMade(err)
	}
	tool, _ := task.Tool()
	status := outcome(r.call(ctx, Call{AgentID: task.AgentID, Tool: tool, Args: args}))
	if status.State == Completed && strings.Contains(status.Text, "{") {
		status.Tool = tool
	}
	return status
}

func (r *run) set(i int, status Status) {
	r.statuses[i] = status
	if r.Observe != nil {
		r.Observe(r.position(i), status)
	}
}

func (r *run) parent(position int) Status {
	if i, inside := r.find(position); inside {
		return r.statuses[i]
	}
	return r.Known[position]
}

func (r *run) find(position int) (i int, inside bool) {
	if r.index == nil {
		return position, position < len(r.Tasks)
	}
	i, inside = r.index[position]
	return i, inside
}

func (r *run) position(i int) int {
	if r.Positions == nil {
		return i
	}
	return r.Positions[i]
}
