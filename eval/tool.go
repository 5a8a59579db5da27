package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// Call is a call of a tool that the program has reached. It is the same thing whether
// the program is evaluated or planned.
type Call struct {
	Agent, Tool string
	// Args is a JSON object, which is set once the arguments are known, as they are when Ready hands the call out.
	Args    json.RawMessage
	IsWrite bool
	Span    ast.Span

	agentID  string
	params   []string // as the tool spells them
	required []string
	fit      func(param string, value ast.Data) (ast.Data, error)
	// isUndeclared says that the call is a write only for want of anyone's word.
	isUndeclared bool
	isStatement  bool // its answer is not used, so it is there for its effect
	isUnlisted   bool // its agent has not told its tools

	future     *future // whose operands are the arguments
	arguments  ast.Data
	position   int // among the calls that the program has reached
	isInFlight bool
	fate       ast.Fate
}

func (c *Call) name() string { return ast.Clip(c.Agent + "." + c.Tool) }

func (c *Call) isAnswered() bool { return c.fate != "" }

// String returns the call as a program would write it, cut short if it is long.
func (c *Call) String() string {
	const longest = 200
	var args []string
	for _, arg := range c.arguments.Items {
		args = append(args, arg.Name+"="+shorten.Middle(string(AppendJSON(nil, arg)), longest))
	}
	if c.Args == nil && c.params != nil {
		args = []string{strings.Join(c.params, "=…, ") + "=…"}
	}
	return c.name() + "(" + strings.Join(args, ", ") + ")"
}

// toolCall returns the answer that is to come.
func (m *Interpreter) toolCall(id ast.ID) value {
	call := m.resolveTool(id)
	if call == nil {
		return failed
	}
	m.memo.effects++
	args := m.each(m.tree.Children(id)[2:], func(arg ast.ID) value { return m.expression(m.tree.Children(arg)[0]) })
	if slices.ContainsFunc(args, value.isFailed) || !m.mayCall(call) || !m.spend(len(call.Agent+call.Tool)/writtenPerStep, call.Span) {
		return failed
	}
	call.future = &future{form: formCall, node: id, call: call, reach: reach{calls: true, writes: call.IsWrite}}
	waits := m.waits(nil, args...)
	answer := m.putOff(call.future, waits, args...)
	call.position, m.schedule.calls = len(m.schedule.calls), append(m.schedule.calls, call)
	for i, arg := range args { // so that one that does not fit is found before any call is made
		if waits != nil && m.waits(nil, arg) == nil {
			m.fitted(call, i)
		}
	}
	if waits == nil {
		m.encode(call)
	}
	return answer
}

// mayCall counts a call against the limits.
func (m *Interpreter) mayCall(call *Call) bool {
	s := &m.schedule
	if most := cmp.Or(m.options.MaxCalls, DefaultMaxCalls); len(s.calls) >= most {
		m.report(&ast.Error{
			Code: ast.CodeLimit, Source: m.main.Source, Span: call.Span, Message: "the program makes more than " + counted(most, "call"),
			Remedies: []ast.Remedy{{Kind: ast.RemedyAllowCalls}},
		})
		return !m.stop().isFailed()
	}
	if call.IsWrite {
		s.writeCount++
	}
	if most := m.options.MaxWrites; most > 0 && s.writeCount > most {
		m.halt(call.Span, "the program makes more than "+counted(most, "call")+" that may have effects", "")
		return false
	}
	return true
}

// prepare queues a call whose arguments may all have arrived.
func (m *Interpreter) prepare(f *future) {
	if waits := m.waits(nil, f.operands...); waits != nil {
		m.await(f, waits)
		return
	}
	m.enterPlaceOf(f, nil)
	if m.encode(f.call); f.call.Args != nil && !f.isDone {
		m.schedule.queue(f.call)
	}
}

// encode sets a call's Args, unless one has a fault or is an input.
func (m *Interpreter) encode(call *Call) {
	if call.Args != nil {
		return
	}
	call.arguments = ast.Data{Kind: ast.KindObject}
	for i := range call.params {
		if call.leavesOut(i, call.future.operands[i]) {
			continue
		}
		arg, ok := m.fitted(call, i)
		if !ok {
			return
		}
		call.arguments.Items = append(call.arguments.Items, arg)
	}
	if args := AppendJSON(nil, call.arguments); m.spend(len(args)/writtenPerStep, call.Span) {
		call.Args = args
	}
}

// leavesOut is true of None for an optional parameter that takes no null, as in a first page's cursor=None.
func (c *Call) leavesOut(i int, v value) bool {
	if v.settled().kind != kindNull || c.fit == nil || slices.Contains(c.required, c.params[i]) {
		return false
	}
	_, err := c.fit(c.params[i], ast.Data{Kind: ast.KindNull})
	return err != nil
}

// fitted returns argument i as the tool wants it.
func (m *Interpreter) fitted(call *Call, i int) (arg ast.Data, ok bool) {
	return m.fit(call, i, call.future.operands[i].settled(), m.span(m.tree.Children(call.future.node)[2+i]))
}

func (m *Interpreter) fit(call *Call, i int, v value, span ast.Span) (arg ast.Data, ok bool) {
	if call.leavesOut(i, v) {
		return ast.Data{Kind: ast.KindNull}, true
	}
	before := m.reports
	if arg, ok = m.data(v, span); !ok || m.reports != before {
		return arg, false
	}
	if call.fit != nil {
		var err error
		arg.Name = m.toolOf(v)
		if arg, err = call.fit(call.params[i], arg); err != nil {
			m.fail(ast.CodeBadCall, span, fmt.Sprintf("the argument %s does not fit %s: %v", ast.Clip(call.params[i]), call.name(), err), "")
			return arg, false
		}
	}
	arg.Name = call.params[i]
	return arg, true
}

// mayWrite reports whether a call, which may be in another tree, has effects.
func (m *Interpreter) mayWrite(tree *ast.Program, id ast.ID) bool {
	outer := m.place
	m.tree, m.site = tree, m.answerSpan
	call := m.resolveTool(id)
	m.place = outer
	return call == nil || call.IsWrite
}

// writtenPerStep is few bytes, since text that is shared here is written out for each call.
const writtenPerStep = 4
