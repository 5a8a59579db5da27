package eval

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
func (m *Interpreter) fail(code ast.Code, span ast.Span, message, hint string) value {
	if m.budget.isSpent() {
		return failed
	}
	return m.refuse(code, span, message+m.scope.Describe(m.graph, m.valueOf), hint)
}

func (m *Interpreter) valueOf(id graph.ID) (number.Value, bool) {
	v, err := m.evaluator().Value(id)
	return v, err == nil
}

// refuse reports a mistake in the text itself.
func (m *Interpreter) refuse(code ast.Code, span ast.Span, message, hint string) value {
	return m.report(&ast.Error{Code: code, Source: m.main.Source, Span: span, Message: message, Hint: hint})
}

// halt reports that a limit is passed, and stops the work.
func (m *Interpreter) halt(span ast.Span, message, hint string) value {
	m.refuse(ast.CodeLimit, span, message, hint)
	return m.stop()
}

func (m *Interpreter) stop() value {
	m.budget.nextLook = -1
	return failed
}

// pass reports an error from the evaluator, or from the caller's context.
func (m *Interpreter) pass(err error) value {
	mistake, ok := errors.AsType[*ast.Error](err)
	if !ok {
		m.stopped = err
		return m.stop()
	}
	if m.report(mistake); mistake.Code == ast.CodeLimit {
		return m.stop()
	}
	return failed
}

// undecided reports why the evaluator could not settle the decision at span.
func (m *Interpreter) undecided(err error, span ast.Span) value {
	cause, ok := errors.AsType[*ast.Error](err)
	if !ok || cause.Code != ast.CodeUnknownValue {
		return m.pass(err)
	}
	return m.report(m.unknownValue(span, "this decides the plan's shape, but needs "+m.main.Quote(cause.Span)+", which is not known yet"))
}

// needsShape refuses to take an answer that is still to come for anything but one number.
func (m *Interpreter) needsShape(v value, span ast.Span) value {
	return m.report(m.unknownValue(span, "single operations can take the answer of "+m.main.Quote(m.graph.Nodes[v.node].Span)+
		" only as one number, and this uses it otherwise"))
}

func (m *Interpreter) unknownValue(span ast.Span, message string) *ast.Error {
	refusal := &ast.Error{Code: ast.CodeUnknownValue, Source: m.main.Source, Span: span, Message: message}
	if m.assuming {
		refusal.Remedies = []ast.Remedy{{Kind: ast.RemedyChangeTarget, Name: "calcc"}, {Kind: ast.RemedyRunInStages}}
	}
	return refusal
}

// report keeps a mistake, unless that place or that name has been reported already.
func (m *Interpreter) report(mistake *ast.Error) value {
	repeats := func(earlier *ast.Error) bool {
		return earlier.Span == mistake.Span || earlier.Code == ast.CodeUnboundName && earlier.Message == mistake.Message
	}
	if m.budget.isSpent() {
		return failed
	}
	if !slices.ContainsFunc(m.mistakes, repeats) {
		m.mistakes = append(m.mistakes, mistake)
	}
	if m.reports++; len(m.mistakes) == maxMistakes || m.reports == maxMistakes*maxMistakes {
		return m.stop()
	}
	return failed
}

func (m *Interpreter) hasFailed() bool { return len(m.mistakes) > 0 || m.stopped != nil }

// firstMistake returns the first mistake in the text, with the others attached.
func (m *Interpreter) firstMistake() error {
	if m.stopped != nil {
		return m.stopped
	}
	slices.SortStableFunc(m.mistakes, func(a, b *ast.Error) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if len(m.mistakes) > 1 {
		m.mistakes[0].Others = m.mistakes[1:]
	}
	return m.mistakes[0]
}

// remoteFailure stops the work, and keeps the cause reachable.
func (m *Interpreter) remoteFailure(span ast.Span, what string, cause error) {
	if err := m.ctx.Err(); err != nil {
		m.pass(err)
		return
	}
	message := what + m.scope.Describe(m.graph, m.valueOf) + ": " + cause.Error()
	m.report(&ast.Error{Code: ast.CodeRemote, Source: m.main.Source, Span: span, Message: message, Cause: cause})
	m.stop()
}
