package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// maxInFlight bounds the calls that Run makes at once.
const maxInFlight = 256

// Run evaluates a program, and makes its calls through the Caller of its Env, as many at
// once as their order allows. It stops at the first failure, and leaves no call running.
// An error is an *ast.Error, or that of ctx if no write was sent.
func Run(ctx context.Context, program *ast.Program, opts Options) (*Result, error) {
	m, err := Start(ctx, program, opts)
	if err != nil {
		return nil, err
	}
	return m.Finish(ctx, program.Env.Caller)
}

// Finish is Run for a program that has been started.
func (m *Interpreter) Finish(ctx context.Context, caller ast.Caller) (*Result, error) {
	if m.useContext(ctx); m.Done() {
		return m.Result()
	}
	type outcome struct {
		call   *Call
		answer ast.Data
		err    error
	}
	reads, cancelReads := context.WithCancel(ctx)
	defer cancelReads()
	outcomes := make(chan outcome, maxInFlight)
	var queued []*Call
	for inFlight := 0; ; inFlight-- {
		ready, err := m.Ready()
		if m.options.DryRun && len(ready) > 0 && ready[0].IsWrite {
			return m.withhold(ready), nil
		}
		if queued = append(queued, ready...); err != nil {
			cancelReads() // but a write is heard out, so that its fate is known
			queued = nil
		}
		for ; len(queued) > 0 && inFlight < maxInFlight; inFlight, queued = inFlight+1, queued[1:] {
			call, callCtx := queued[0], reads
			if call.IsWrite {
				callCtx = ctx
			}
			go func() {
				answer, err := makeCall(callCtx, caller, call)
				outcomes <- outcome{call, answer, err}
			}()
		}
		if inFlight == 0 {
			return m.Result()
		}
		if o := <-outcomes; o.err != nil {
			m.Fail(o.call, o.err)
		} else {
			m.Resume(o.call, o.answer)
		}
	}
}

func makeCall(ctx context.Context, caller ast.Caller, call *Call) (ast.Data, error) {
	if err := ctx.Err(); err != nil {
		return ast.Data{}, errors.Join(ast.ErrNotMade, err)
	}
	if caller == nil {
		return ast.Data{}, fmt.Errorf("%w: the program's Env has no Caller", ast.ErrNotMade)
	}
	return caller(ctx, call.Agent, call.Tool, call.Args)
}

func (m *Interpreter) withhold(writes []*Call) *Result {
	result := &Result{Answer: ast.Data{Kind: ast.KindNull}, Undeclared: m.schedule.undeclared}
	for _, call := range writes {
		if name := call.name(); call.isUndeclared && len(call.future.waiters) > 0 && !slices.Contains(result.Undeclared, name) {
			result.Undeclared = append(result.Undeclared, name)
		}
		result.Withheld = append(result.Withheld, ast.Write{Call: call.String(), Fate: ast.FateNotMade})
	}
	return result
}
