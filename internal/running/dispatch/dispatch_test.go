package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
)

// task calls a tool with a list of its parents' results.
func task(tool string, parents ...int) compose.Task {
	list := []compose.Value{}
	for _, parent := range parents {
		list = append(list, compose.Value{Ref: &compose.Reference{Task: parent, Field: "0", Type: compose.TypeNumber}})
	}
	return compose.Task{Operation: "tools/" + tool, Parents: parents, Params: []compose.Param{{Name: "args", Value: compose.Value{List: list}}}}
}

// clock is an agent whose tool "N" takes N seconds, and answers N more than its latest parent.
// So a task's result is the time at which it should finish.
func clock(_ context.Context, call Call) (string, error) {
	var params struct{ Args []int }
	seconds, err := strconv.Atoi(call.Tool)
	if err := errors.Join(err, json.Unmarshal(call.Args, &params)); err != nil {
		return "", errors.New("broken")
	}
	time.Sleep(time.Duration(seconds) * time.Second)
	return strconv.Itoa(seconds + slices.Max(append(params.Args, 0))), nil
}

func graph(t *rapid.T, shortest, longest int) []compose.Task {
	tasks := make([]compose.Task, rapid.IntRange(1, 40).Draw(t, "tasks"))
	for i := range tasks {
		var parents []int
		if i > 0 {
			parents = rapid.SliceOfNDistinct(rapid.IntRange(0, i-1), 0, min(i, 3), rapid.ID).Draw(t, "parents")
		}
		tasks[i] = task(strconv.Itoa(rapid.IntRange(shortest, longest).Draw(t, "seconds")), parents...)
	}
	return tasks
}

func TestReferencesCannotMultiplyALongResult(t *testing.T) {
	long := func(context.Context, Call) (string, error) { return "1." + strings.Repeat("0", maxTaken/4-2), nil }
	statuses := Run(t.Context(), long, Job{Tasks: []compose.Task{task("0"), task("0", 0, 0, 0, 0), task("0", 0, 0, 0, 0, 0)}})
	assert.Equal(t, Completed, statuses[1].State)
	assert.Contains(t, statuses[2].Text, "16 MiB of results")
}

func TestEachTaskStartsWhenItsParentsFinish(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks := graph(t, 1, 9)
		rapid.SyncTest(t, func(t *rapid.T) {
			start, finishedAt := time.Now(), make([]string, len(tasks))
			statuses := Run(t.Context(), clock, Job{Tasks: tasks, Observe: func(position int, _ Status) {
				finishedAt[position] = fmt.Sprint(time.Since(start).Seconds())
			}})
			for i, status := range statuses {
				require.Equal(t, Status{State: Completed, Text: finishedAt[i]}, status)
			}
		})
	})
}

func TestSlicesGiveWhatTheWholeGives(t *testing.T) {
	digest := func(_ context.Context, call Call) (string, error) {
		if call.Tool == "0" {
			return "", errors.New("broken")
		}
		return fmt.Sprint(crc32.ChecksumIEEE(append(call.Args, call.Tool...))), nil
	}
	rapid.Check(t, func(t *rapid.T) {
		tasks := graph(t, 0, 9)
		whole, known := Run(t.Context(), digest, Job{Tasks: tasks}), map[int]Status{}
		for start := 0; start < len(tasks); {
			job := Job{Known: known}
			end := rapid.IntRange(start+1, len(tasks)).Draw(t, "end")
			for position := end - 1; position >= start; position-- {
				job.Tasks, job.Positions = append(job.Tasks, tasks[position]), append(job.Positions, position)
			}
			for i, status := range Run(t.Context(), digest, job) {
				require.Equal(t, whole[job.Positions[i]], status)
				known[job.Positions[i]] = status
			}
			start = end
		}
	})
}

func TestLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		Run(t.Context(), clock, Job{Tasks: slices.Repeat([]compose.Task{task("1")}, 12), Limit: 3})
		assert.Equal(t, 4*time.Second, time.Since(start))
	})
}

func TestCauses(t *testing.T) {
	call := func(_ context.Context, call Call) (string, error) {
		return "null", map[string]error{"refuse": ast.ErrRefused, "lose": fmt.Errorf("%w: reset", ErrNoAnswer)}[call.Tool]
	}
	assert.Equal(t, []Status{
		{State: Failed, Text: "the tool answered that it failed", Cause: Refused},
		{State: Failed, Text: "no answer from the agent: reset", Cause: NoAnswer},
		{State: Failed, Text: "not run, because task 0 failed: the tool answered that it failed", Cause: ParentFailed},
		{State: Failed, Text: "not run, because task 0 failed: the tool answered that it failed", Cause: ParentFailed},
		{State: Completed, Text: "null"},
		{State: Failed, Text: `parameter "args": the result of task 4: null is not a number`, Cause: NotMade},
	}, Run(t.Context(), call, Job{Tasks: []compose.Task{task("refuse"), task("lose"), task("ok", 0), task("ok", 2), task("ok"), task("ok", 4)}}))
}

func TestKnownTasksAreNotCalledAgain(t *testing.T) {
	var calls atomic.Int32
	statuses := Run(t.Context(), func(ctx context.Context, call Call) (string, error) {
		calls.Add(1)
		return clock(ctx, call)
	}, Job{Tasks: []compose.Task{task("0"), task("0", 0)}, Known: map[int]Status{0: {State: Completed, Text: "7"}}})
	assert.Equal(t, "7", statuses[1].Text)
	assert.EqualValues(t, 1, calls.Load())
}

func TestNoCallStartsAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	statuses := Run(ctx, func(context.Context, Call) (string, error) {
		cancel()
		return "1", nil
	}, Job{Tasks: []compose.Task{task("ok"), task("ok", 0)}})
	assert.Equal(t, Completed, statuses[0].State)
	assert.Equal(t, FateNotStarted, statuses[1].Fate())
}
