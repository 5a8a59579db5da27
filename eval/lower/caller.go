package lower

import (
	"cmp"
	"context"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// maxInFlight bounds the calls that are made at once.
const maxInFlight = 256

type outcome struct {
	future *future
	data   ast.Data
	err    error
}

// answerTo returns what a tool will answer, if that is ever wanted.
func (l *lowerer) answerTo(r *request) value {
	l.schedule.hasCalls = true
	answer := l.after([]value{l.arrived([]value{r.args}, r.span)}, nil)
	answer.future.request = r
	return answer.noList()
}

// await makes the calls that values need, and finishes the work that waits for
// them. It stops at the first failure, and leaves no call running.
func (l *lowerer) await(values []value, span ast.Span) {
	if _, err := evaluator.Truths(l.ctx, l.program, nil, nil); err != nil { // a call may have effects, so fail first
		l.pass(err)
		return
	}
	ctx, cancel := context.WithCancel(l.ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	replies := make(chan outcome, maxInFlight)
	l.want(l.arrived(values, span))
	for s, inFlight := &l.schedule, 0; ; inFlight-- {
		l.runReady()
		for ; len(s.calls) > 0 && inFlight < maxInFlight && !l.hasFailed(); inFlight++ {
			f := s.calls[0]
			s.calls = s.calls[1:]
			if caller, call, args := l.opts.Caller, f.request.call, l.encode(f.request); args != nil {
				running.Go(func() {
					data, err := caller(ctx, call.Agent, call.Tool, args)
					replies <- outcome{f, data, err}
				})
			}
		}
		if inFlight == 0 || l.hasFailed() {
			return
		}
		l.receive(<-replies)
	}
}

// encode returns a call's arguments as a JSON object, or nil after a fault in one.
func (l *lowerer) encode(r *request) []byte {
	args, _ := r.args.datum()
	args.Kind = ast.KindObject
	encoded := args.Append(nil, func(dst []byte, node graph.ID) []byte {
		n, err := l.evaluator().Value(node)
		if err != nil {
			l.pass(err)
		}
		return append(dst, n.String()...)
	})
	if !l.spend(len(encoded), r.span) || l.hasFailed() {
		return nil
	}
	return encoded
}

func (l *lowerer) receive(r outcome) {
	request := r.future.request
	l.env = r.future.env
	if err := cmp.Or(r.err, l.ctx.Err()); err != nil {
		l.remoteFailure(request.span, request.name()+" failed", err)
		return
	}
	if n, err := reply.Number(r.data, request.call.Tool); err == nil && r.data.Kind == ast.KindObject {
		r.data.Items = append(r.data.Items, ast.Data{Name: reply.Whole, Number: n})
	} else if err == nil {
		r.data = ast.Scalar(n)
	} else if r.data.Kind != ast.KindObject {
		l.remoteFailure(request.span, request.name()+" failed", err)
		return
	}
	answer := l.fromData(r.data, request.span, true)
	if answer.kind != kindNumber && answer.kind != kindObject {
		l.fail(ast.CodeRemote, request.span, request.name()+" answered with "+answer.describe()+", not a number", "")
	}
	l.resolveFuture(r.future, answer)
}

// remoteFailure stops the work, and keeps the cause reachable.
func (l *lowerer) remoteFailure(span ast.Span, what string, cause error) {
	if err := l.ctx.Err(); err != nil {
		l.pass(err)
		return
	}
	message := what + l.scope.Describe(l.program, l.valueOf) + ": " + cause.Error()
	l.report(&ast.Error{Code: ast.CodeRemote, Source: l.main.Source, Span: span, Message: message, Cause: cause})
	l.stop()
}
