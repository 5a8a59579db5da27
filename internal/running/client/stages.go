package client

import (
	"context"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/planner"
)

// Stages runs a program in as few compositions as its answers allow. It sends nothing
// itself: its user runs each plan that Next gives, and hands the outcome to Take. An
// interpreter follows along with the tools' answers, and so knows every true value.
//
// An error ends the run, and lists the writes that were sent.
type Stages struct {
	m        *eval.Interpreter
	planning planner.Options
	hasCalls bool

	plan       *planner.Plan // the latest
	isAnswered bool          // a plan has worked out the answer, or it has been given up
	writes     []ast.Write
	result     Result
}

// Result is the outcome of a run that passed.
type Result struct {
	// True is what the interpreter gives. It is nil for a program with no calls, whose answer is the agent's.
	True *eval.Result
	// Checked is the answer of the agent's single operations, if they gave one.
	Checked check.Result
	// Unconfirmed, if not nil, is why the agent did not confirm the true answer.
	Unconfirmed error
}

// String returns the answer as calcc prints it.
func (r Result) String() string {
	if r.True == nil {
		return r.Checked.String()
	}
	return ast.FormatData(r.True.Answer)
}

// Begin reads a program as far as it can without a call. In a dry run, the stages end before the first writes.
func Begin(ctx context.Context, program *ast.Program, planning planner.Options, dryRun bool) (*Stages, error) {
	m, err := eval.Start(ctx, program, eval.Options{MaxCalls: planning.MaxCalls, DryRun: dryRun})
	if err != nil {
		return nil, err
	}
	return &Stages{m: m, planning: planning, hasCalls: !m.Done()}, nil
}

// Result returns the outcome, once Next has no more plans.
func (s *Stages) Result() Result { return s.result }

// Next plans the next composition, and returns nil if there is none.
func (s *Stages) Next(ctx context.Context) (plan *planner.Plan, err error) {
	defer func() { s.plan, err = plan, ast.AfterWrites(err, s.writes) }()
	if s.isAnswered {
		return nil, nil
	}
	if s.hasCalls {
		if err := s.m.Advance(ctx); err != nil {
			return nil, err
		}
	}
	plan, err = planner.NextStage(ctx, s.m, s.planning)
	switch _, isRefusal := errors.AsType[*ast.Error](err); {
	case isRefusal && s.result.True != nil:
		s.result.Unconfirmed, s.isAnswered = err, true
		return nil, nil
	case err == nil && len(plan.Tasks) == 0: // nothing is left, or a dry run has come to its writes
		s.result.True, err = s.m.Finish(ctx, nil)
		s.isAnswered = true
		return nil, err
	}
	return plan, err
}

// Take judges the run of the plan that Next gave, and keeps its answers.
func (s *Stages) Take(ctx context.Context, ended Ended) (err error) {
	if !s.hasCalls {
		s.result.Checked, err = ended.Check(ctx, s.plan)
		s.isAnswered = true
		return err
	}
	run := &stageRun{Ended: ended, m: s.m, plan: s.plan}
	err = s.judge(ctx, run)
	s.writes = append(s.writes, run.writes()...)
	ended.reportSteps(s.plan)
	return ast.AfterWrites(err, s.writes)
}

func (s *Stages) judge(ctx context.Context, run *stageRun) error {
	goesOn, err := run.settle(ctx)
	if err == nil && s.m.Done() && s.result.True == nil {
		s.result.True, err = s.m.Result()
	}
	if err != nil || goesOn {
		return err
	}
	if err = run.failure; err == nil {
		s.result.Checked, err = run.checkResults(ctx, s.result.True)
	}
	s.isAnswered = len(slices.Collect(s.plan.Answer.Numbers())) > 0
	if err != nil && s.excuses(ctx, run, err) {
		s.result.Unconfirmed, s.isAnswered = err, true
		return nil
	}
	return err
}

// excuses reports whether the true answer should stand, though the last arithmetic did not give
// it. That is so where the target cannot do better, and wherever a second try would repeat a write.
func (s *Stages) excuses(ctx context.Context, run *stageRun, err error) bool {
	if s.result.True == nil || errors.Is(ctx.Err(), context.Canceled) || !run.argumentsWereRight(ctx) {
		return false
	}
	if task, ok := check.Blamed(err); ok && run.run(s.plan).DefeatsFloat64(task) {
		return true
	}
	refusal, ok := errors.AsType[*ast.Error](err)
	return len(s.writes)+len(run.writes()) > 0 || ok && (refusal.Code == ast.CodeInaccurate || refusal.Code == ast.CodeMissingTool)
}

// WithWrites adds the writes that have been sent to an error of the caller's own.
func (s *Stages) WithWrites(err error) error { return ast.AfterWrites(err, s.writes) }

// Writes lists those that have been sent, by stage and then by task.
func (s *Stages) Writes() []ast.Write { return s.writes }
