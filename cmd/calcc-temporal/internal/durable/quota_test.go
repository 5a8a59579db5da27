package durable

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/devserver"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// through returns the queue with a client whose every request passes through intercept, which may refuse it.
func through(t *testing.T, s *devserver.Server, q Queue, intercept func(request, reply any, send func() error) error) Queue {
	interceptor := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		return intercept(request, reply, func() error { return invoke(ctx, method, request, reply, conn, options...) })
	}
	c, err := client.DialContext(t.Context(), client.Options{
		HostPort: s.Addr, Logger: devserver.Quiet(),
		ConnectionOptions: client.ConnectionOptions{DialOptions: []grpc.DialOption{grpc.WithChainUnaryInterceptor(interceptor)}},
	})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	q.Client = c
	return q
}

func isLongPoll(request any) bool {
	read, _ := request.(*workflowservice.GetWorkflowExecutionHistoryRequest)
	return read.GetWaitNewEvent()
}

// firstAttempts checks that no slice of a finished composition was tried twice.
func firstAttempts(t *testing.T, q Queue, id string) {
	for _, event := range runs(t, q, q.workflowID(id))[0].GetEvents() {
		if event.GetEventType() == enumspb.EVENT_TYPE_ACTIVITY_TASK_STARTED {
			assert.EqualValues(t, 1, event.GetActivityTaskStartedEventAttributes().GetAttempt())
		}
	}
}

func TestMoreWaitersThanLongPolls(t *testing.T) {
	const quota, waiting = maxLongPolls + 8, 3 * maxLongPolls
	server := devserver.Start(t, fmt.Sprint("frontend.namespaceCount=", quota))
	for _, routers := range []int{1, 3} {
		t.Run(fmt.Sprint(routers, " routers"), func(t *testing.T) {
			q := newQueue(server)
			var polls, refused atomic.Int32
			counted := through(t, server, q, func(request, _ any, send func() error) error {
				if !isLongPoll(request) {
					return send()
				}
				polls.Add(1)
				err := send()
				if err != nil {
					refused.Add(1)
				}
				return err
			})
			var waiters sync.WaitGroup
			for range routers {
				e := NewEngine(counted)
				for range waiting / routers {
					id := start(t, e, wide(builtin, 2))
					waiters.Go(func() {
						assert.Equal(t, completed(2), last(wait(t, e, id)))
						firstAttempts(t, q, id)
					})
				}
			}
			require.Eventually(t, func() bool { return polls.Load() >= maxLongPolls && (routers == 1 || refused.Load() > 0) }, time.Minute, 10*time.Millisecond)

			e := NewEngine(q)
			require.NoError(t, e.Register(t.Context(), agentAt("http://127.0.0.1/unused")))
			assert.Equal(t, dispatch.Pending, status(t, e, start(t, e, wide(builtin, 1)), 0).State)
			stop := startWorker(t, through(t, server, q, func(request, _ any, send func() error) error {
				assert.False(t, isLongPoll(request), "a worker made a long poll of a history")
				return send()
			}), 8)
			waiters.Wait()
			stop()
			if routers == 1 {
				assert.Zero(t, refused.Load(), "one router stays within the quota")
			}
		})
	}
}

func TestRefusedReadsCostASliceNoAttempt(t *testing.T) {
	server := devserver.Start(t)
	q := newQueue(server)
	var reads atomic.Int32
	busy := through(t, server, q, func(request, _ any, send func() error) error {
		if _, isRead := request.(*workflowservice.GetWorkflowExecutionHistoryReverseRequest); isRead && reads.Add(1)%4 != 0 {
			return serviceerror.ToStatus(serviceerror.NewResourceExhausted(enumspb.RESOURCE_EXHAUSTED_CAUSE_RPS_LIMIT, "busy")).Err()
		}
		return send()
	})
	startWorker(t, busy, 4)
	e := NewEngine(busy)
	id := start(t, e, wide(builtin, 2))
	assert.Equal(t, completed(2), last(wait(t, e, id)))
	firstAttempts(t, q, id)
	assert.GreaterOrEqual(t, reads.Load(), int32(8))
}

// The count of a worker's own backlog may include tasks that will never be handed out, as after a restart.
func TestStaleBacklogHintStarvesNoComposition(t *testing.T) {
	server := devserver.Start(t)
	q := newQueue(server)
	startWorker(t, through(t, server, q, func(_, reply any, send func() error) error {
		err := send()
		if task, ok := reply.(*workflowservice.PollWorkflowTaskQueueResponse); ok {
			task.BacklogCountHint = 5
		}
		return err
	}), 4)
	e := NewEngine(q)
	// A poll that finds nothing lasts a minute.
	ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
	defer cancel()
	for range 8 {
		statuses, err := e.Wait(ctx, start(t, e, wide(builtin, 1)))
		require.NoError(t, err)
		assert.Equal(t, completed(1), last(statuses))
	}
}

// A batch that a crash left uncommitted fails every read of one shape, in one of these ways.
func TestReadGetsPastAnUncommittedBatch(t *testing.T) {
	server := devserver.Start(t)
	for name, spoil := range map[string]func(*historypb.History) error{
		"an error": func(*historypb.History) error {
			return serviceerror.ToStatus(serviceerror.NewUnavailable("internal error")).Err()
		},
		"an empty page": func(page *historypb.History) error {
			page.Events = nil
			return nil
		},
		"a gap": func(page *historypb.History) error {
			page.Events = slices.DeleteFunc(page.Events, func(e *historypb.HistoryEvent) bool { return e.GetActivityTaskCompletedEventAttributes() != nil })
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := newQueue(server)
			e := NewEngine(through(t, server, q, func(request, reply any, send func() error) error {
				read, _ := request.(*workflowservice.GetWorkflowExecutionHistoryReverseRequest)
				if err := send(); err != nil || read.GetMaximumPageSize() != firstPage {
					return err
				}
				return spoil(reply.(*workflowservice.GetWorkflowExecutionHistoryReverseResponse).GetHistory())
			}))
			id := start(t, e, wide(builtin, 1))
			require.Equal(t, dispatch.Pending, status(t, e, id, 0).State)
			startWorker(t, q, 4)
			assert.Equal(t, completed(1), last(wait(t, e, id)))
		})
	}
}
