package eval

import (
	"context"
	"errors"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// DefaultMaxCalls is how many calls a program may make, unless Options says otherwise.
const DefaultMaxCalls = 10_000

// Options limits a program's calls. The zero value suits a program that its user wrote.
type Options struct {
	MaxCalls  int // 0 means DefaultMaxCalls
	MaxWrites int // 0 means as many as MaxCalls
	// DryRun makes the reads, and stops at the first writes; see Result.Withheld.
	DryRun bool
	// Answers holds the names of the Env's Data that are whole answers of tools, and each one's
	// tool. They are read just as they would be if the program had made the call.
	Answers map[string]string
}

// Interpreter runs one program as far as it can without its tools' answers. It makes no
// call itself: Ready hands out those that may start, and Resume takes an answer.
// It is for one goroutine at a time.
//
// Its numbers are the nodes of a graph. Lists, functions, conditions and loops are worked
// through and vanish, while arithmetic is written down, and performed only where its
// value decides something. A mistake yields a failed value, which spreads to whatever
// uses it, so that independent mistakes are all found.
type Interpreter struct {
	place

	ctx     context.Context
	options Options
	main    *ast.Program
	graph   *graph.Graph
	known   *evaluator.Incremental // see evaluator()
	trial   *evaluator.Trial

	budget   budget
	mistakes []*ast.Error
	reports  int   // repeats included
	stopped  error // why the caller wants no more work

	globals  frame
	supplied map[string]value // the variables and functions from outside that have been used
	defined  []*function      // every function that the program has defined at its top level
	literals []graph.ID       // by tree node, one more than the node that expansions share for it
	counts   []graph.ID       // likewise, by value
	memo     memo

	summaries  map[site]*summary
	suspension *suspension // what the current statements have put off
	returned   value       // by the return statement that is being obeyed
	schedule   schedule
	clock      int                   // see instant.go
	tools      map[string][]ast.Tool // by agent
	answers    map[*ast.Data]string  // the values that are a tool's whole answer, and the wrapper that each lost
	fromData   nodeSet               // the numbers that were not written in the program
	assuming   bool                  // that the answers still to come are numbers; see stage_operations.go

	answer       value
	answerSpan   ast.Span
	mixedAngles  ast.Span // where degrees were last added to radians
	lastKeysOf   value    // the record whose keys were last listed, for a hint
	missingCells int      // how many were passed over

	spine []ast.ID // a stack of operations that wait for their first operand
	stack []value  // a stack of operands
}

// place is where an expression is being evaluated. Work that is put off keeps a copy.
type place struct {
	tree  *ast.Program
	frame *frame
	scope *graph.Scope // the user's parameters and loop variables, for messages
	// site is the user's call, while tree is a definition from elsewhere.
	site ast.Span
	// endless is the innermost while loop, which is blamed if the work passes its limit.
	endless   ast.Span
	depth     int32 // how many calls of functions are being expanded
	inLibrary bool
	checked   bool // the names in this part of the tree have been checked, or will be
	repeats   bool // this part may be evaluated many times
	moment
}

// Start runs a program until all that is left waits for a call. Whatever can be refused
// without an answer is refused here, with an *ast.Error. It contacts nobody, though it
// asks an agent of the program's Env for its tools.
func Start(ctx context.Context, program *ast.Program, opts Options) (*Interpreter, error) {
	return start(ctx, program, opts, nil)
}

func newInterpreter(ctx context.Context, program *ast.Program, opts Options, trial *evaluator.Trial) *Interpreter {
	m := &Interpreter{ctx: ctx, options: opts, main: program, trial: trial, graph: graph.New(program.Source, len(program.Nodes))}
	m.tree, m.frame = program, &m.globals
	m.budget.open(ctx, len(program.Nodes))
	return m
}

func start(ctx context.Context, program *ast.Program, opts Options, trial *evaluator.Trial) (*Interpreter, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m := newInterpreter(ctx, program, opts, trial)
	m.program()
	if m.schedule.calls != nil {
		m.checkArithmetic()
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	return m, nil
}

// Resume gives a call its answer, which the program uses at the next Ready.
func (m *Interpreter) Resume(call *Call, answer ast.Data) {
	m.settleCall(call, ast.FateMade)
	m.resolve(call.future, m.wholeAnswer(answer, call.Tool, "", call.Span))
}

// Fail says that a call failed, which ends the program. The error says whether it took effect, as an ast.Caller's does.
func (m *Interpreter) Fail(call *Call, err error) {
	switch {
	case errors.Is(err, ast.ErrNotMade):
		m.settleCall(call, ast.FateNotMade)
	case errors.Is(err, ast.ErrRefused):
		m.settleCall(call, ast.FateRefused)
	default:
		m.settleCall(call, ast.FateUnknown)
	}
	if !m.hasFailed() { // or it has only been cut off by the first failure
		m.place = call.future.place
		m.remoteFailure(call.Span, call.name()+" failed", err)
	}
}

// Done reports whether the program waits for no more calls.
func (m *Interpreter) Done() bool { return m.schedule.unfinished == 0 }

// Err returns what has ended the program, if anything has, with the writes that were sent before that.
func (m *Interpreter) Err() error {
	if !m.hasFailed() {
		return nil
	}
	return m.WithWrites(m.firstMistake())
}

// Result is what a program has given.
type Result struct {
	Answer ast.Data
	// Bindings are the names that the program leaves bound, if its Env asks for them.
	Bindings []Binding
	// Unbound are the names left out of those because their value was changed through another.
	Unbound []string
	// Name is the name that the last statement binds or changes, if there is just one.
	Name string
	// Notes should be said beside the answer. Usually there are none.
	Notes []string
	// Writes are the calls with effects that were made.
	Writes []ast.Write
	// Withheld are the writes at which a dry run stopped. If there are any, there is no Answer.
	Withheld []ast.Write
	// Undeclared names the tools whose calls waited only because they are not known to be reads.
	Undeclared []string
	// Graph is the arithmetic that gave the answer.
	Graph *graph.Graph
}

// Binding is a name, and its value or else its Definition, such as "f(x) = x^2".
// The Name of a Value that is a tool's whole answer is that tool's; see Options.Answers.
type Binding struct {
	Name       string
	Value      ast.Data
	Definition string
}

// Result returns the true value of a program that is Done. A fault anywhere
// in its arithmetic is refused, whether or not the answer needs that part.
func (m *Interpreter) Result() (*Result, error) {
	if m.catchUp(); m.hasFailed() {
		return nil, m.Err()
	} else if !m.Done() {
		return nil, m.WithWrites(errors.New("eval: the program still waits for a call"))
	}
	result := &Result{Name: m.lastName(), Writes: m.writes(), Undeclared: m.schedule.undeclared}
	wanted := m.settleAnswer()
	answer := wanted
	if m.main.Env.KeepBindings {
		wanted = m.withBindings(answer, result)
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	m.graph.SetAnswer(wanted)
	data, err := evaluator.Answer(m.ctx, m.graph)
	if err != nil {
		return nil, m.WithWrites(err)
	}
	if m.main.Env.KeepBindings {
		for i := range result.Bindings {
			percent := result.Bindings[i].Value.Percent
			result.Bindings[i].Value = data.Items[i+1]
			result.Bindings[i].Value.Percent = percent
		}
		data = data.Items[0]
		m.graph.SetAnswer(answer)
	}
	if result.Answer, result.Graph = data, m.graph; m.graph.HasUnknowns() { // from a Stage
		result.Graph, _ = m.graph.Extract(nil)
	}
	if m.missingCells > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("%s passed over", counted(m.missingCells, "missing cell")))
	}
	if note := Note(data); note != "" {
		result.Notes = append(result.Notes, note)
	}
	return result, nil
}

// useContext makes the work that is left answer to ctx.
func (m *Interpreter) useContext(ctx context.Context) {
	if ctx != m.ctx {
		m.ctx, m.known = ctx, nil
		m.budget.meter.Reset(ctx)
	}
}

// evaluator returns what evaluates the values that decide something.
func (m *Interpreter) evaluator() *evaluator.Incremental {
	if m.known == nil {
		m.known = evaluator.NewIncremental(m.ctx, m.graph, m.trial)
	}
	return m.known
}

// checkArithmetic finds any fault in the arithmetic so far, since a call cannot be taken back.
func (m *Interpreter) checkArithmetic() {
	if m.hasFailed() {
		return
	}
	if err := m.evaluator().Check(); err != nil {
		m.pass(err)
	}
}

// span returns where a node of the current tree is in the user's text.
func (m *Interpreter) span(id ast.ID) ast.Span { return m.inSource(m.tree.Nodes[id].Span) }

func (m *Interpreter) inSource(span ast.Span) ast.Span {
	if m.tree != m.main {
		return m.site
	}
	return span
}

func (m *Interpreter) kindOf(id ast.ID) ast.NodeKind { return m.tree.Nodes[id].Kind }
