package lower

import (
	"cmp"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// maxMistakes is as many as anyone reads, and bounds the work of finding them.
const maxMistakes = 10

// fail reports a mistake that depends on values, and so says for which it arose.
func (l *lowerer) fail(code ast.Code, span ast.Span, message, hint string) value {
	if l.budget.isSpent() {
		return failed
	}
	return l.refuse(code, span, message+l.scope.Describe(l.program, l.valueOf), hint)
}

func (l *lowerer) valueOf(id graph.ID) (number.Value, bool) {
	v, err := l.evaluator().Value(id)
	return v, err == nil
}

// refuse reports a mistake in the text itself.
func (l *lowerer) refuse(code ast.Code, span ast.Span, message, hint string) value {
	return l.report(&ast.Error{Code: code, Source: l.main.Source, Span: span, Message: message, Hint: hint})
}

// halt reports that a limit is passed, and stops the work.
func (l *lowerer) halt(span ast.Span, message, hint string) value {
	l.refuse(ast.CodeLimit, span, message, hint)
	return l.stop()
}

func (l *lowerer) stop() value {
	l.budget.nextLook = -1
	return failed
}

// pass reports an error from the evaluator, or from the caller's context.
func (l *lowerer) pass(err error) value {
	mistake, ok := errors.AsType[*ast.Error](err)
	if !ok {
		l.stopped = err
		return l.stop()
	}
	if l.report(mistake); mistake.Code == ast.CodeLimit {
		return l.stop()
	}
	return failed
}

// undecided reports why the evaluator could not settle the decision at span.
func (l *lowerer) undecided(err error, span ast.Span) value {
	cause, ok := errors.AsType[*ast.Error](err)
	if !ok || cause.Code != ast.CodeUnknownValue {
		return l.pass(err)
	}
	refusal := &ast.Error{
		Code: ast.CodeUnknownValue, Source: l.main.Source, Span: span,
		Message: "this decides the plan's shape, but needs " + l.main.Quote(cause.Span) + ", which is not known yet",
		Hint:    "a plan has no branches, though it may use min, max and abs",
	}
	if len(l.opts.Inputs) == 0 {
		refusal.Remedies = []ast.Remedy{{Kind: ast.RemedyEvaluate}}
	}
	return l.report(refusal)
}

// report keeps a mistake, unless that place or that name has been reported already.
func (l *lowerer) report(mistake *ast.Error) value {
	repeats := func(earlier *ast.Error) bool {
		return earlier.Span == mistake.Span || earlier.Code == ast.CodeUnboundName && earlier.Message == mistake.Message
	}
	if l.budget.isSpent() {
		return failed
	}
	if !slices.ContainsFunc(l.mistakes, repeats) {
		l.mistakes = append(l.mistakes, mistake)
	}
	if l.reports++; len(l.mistakes) == maxMistakes || l.reports == maxMistakes*maxMistakes {
		return l.stop()
	}
	return failed
}

// err returns the first mistake in the text, with the others attached.
func (l *lowerer) err() error {
	if l.stopped != nil || len(l.mistakes) == 0 {
		return l.stopped
	}
	slices.SortStableFunc(l.mistakes, func(a, b *ast.Error) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if len(l.mistakes) > 1 {
		l.mistakes[0].Others = l.mistakes[1:]
	}
	return l.mistakes[0]
}
