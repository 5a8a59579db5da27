package durable

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/devserver"
)

func newSuite() *testsuite.WorkflowTestSuite {
	suite := &testsuite.WorkflowTestSuite{}
	suite.SetLogger(devserver.Quiet())
	return suite
}

// rehearsal runs the workflow in the SDK's test environment, and notes each attempt at a slice as it ends.
type rehearsal struct {
	*testsuite.TestWorkflowEnvironment
	mu    sync.Mutex
	ended []int
}

func rehearse(run func(slice int) error) *rehearsal {
	r := &rehearsal{TestWorkflowEnvironment: newSuite().NewTestWorkflowEnvironment()}
	registerWorkflows(r)
	r.RegisterActivityWithOptions(func(_ context.Context, slice int) error {
		err := run(slice)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.ended = append(r.ended, slice)
		return err
	}, activity.RegisterOptions{Name: sliceType})
	return r
}

func (r *rehearsal) execute(s schedule) error {
	r.ExecuteWorkflow(compositionType, s, []byte{})
	return r.GetWorkflowError()
}

func succeed(int) error { return nil }

func TestSliceWaitsOnlyForItsOwnPrerequisites(t *testing.T) {
	overtaken := make(chan struct{})
	r := rehearse(func(slice int) error {
		switch slice {
		case 0:
			<-overtaken
		case 3:
			close(overtaken)
		}
		return nil
	})
	require.NoError(t, r.execute(schedule{After: [][]int{{}, {}, {1}, {2}, {0, 3}}}))
	require.Len(t, r.ended, 5)
	assert.Equal(t, []int{1, 2, 4}, []int{r.ended[0], r.ended[1], r.ended[4]})
}

func TestNothingRunsUntilThePlanIsWhole(t *testing.T) {
	for sent, want := range map[int][]int{1: nil, 2: {0}} {
		r := rehearse(succeed)
		for i := range sent {
			r.RegisterDelayedCallback(func() { r.SignalWorkflow(chunkSignal, []byte("chunk")) }, time.Duration(i+1)*time.Second)
		}
		if err := r.execute(schedule{After: [][]int{{}}, ChunksDue: 2}); want == nil {
			assert.ErrorContains(t, err, "never arrived")
		} else {
			assert.NoError(t, err)
		}
		assert.Equal(t, want, r.ended)
	}
}

func TestContinuesAsNewWithoutRepeatingASlice(t *testing.T) {
	s := schedule{Version: formatVersion, Tasks: 9, After: [][]int{{}, {0}, {1}}}
	for slice := range s.After {
		r := rehearse(succeed)
		r.SetContinueAsNewSuggested(true)
		err := r.execute(s)
		assert.Equal(t, []int{slice}, r.ended)
		if slice == len(s.After)-1 {
			require.NoError(t, err)
			break
		}
		next, ok := errors.AsType[*workflow.ContinueAsNewError](err)
		require.True(t, ok, err)
		require.NoError(t, converter.GetDefaultDataConverter().FromPayloads(next.Input, &s))
	}
}

func TestSliceThatNeverEndsStopsOnlyItsDescendants(t *testing.T) {
	r := rehearse(func(slice int) error {
		if slice == 0 {
			return errors.New("cut short")
		}
		return nil
	})
	assert.ErrorContains(t, r.execute(schedule{After: [][]int{{}, {0}, {}, {2}}}), "cut short")
	assert.ElementsMatch(t, append(slices.Repeat([]int{0}, maxAttempts), 2, 3), r.ended)
}
