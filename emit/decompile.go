package emit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner/target"
)

// DecompileOptions says which of a body's tasks are arithmetic.
type DecompileOptions struct {
	Target *target.Target // nil means target.Default()
	// AgentID is the calculator's. It is needed only if several agents in the
	// body have tools that look like the target's.
	AgentID string
	// Names gives other agents names, by id. The rest are agent1, agent2 and so on.
	Names map[string]string
}

// Decompile reads a compose body as a program, and also returns the id of the
// agent that does its arithmetic, if it has any.
//
// The target's tools become arithmetic, and each childless task is an answer.
// Any other task is a call, which a plan of the program sends as it came. Spans
// are in the body's text. A fault in the body is a *compose.Error.
func Decompile(body []byte, opts DecompileOptions) (program *graph.Graph, agentID string, err error) {
	tasks, err := compose.Decode(body)
	if err != nil {
		return nil, "", err
	}
	order, err := compose.Order(tasks)
	if err != nil {
		return nil, "", err
	}
	d := decompiler{
		target:  cmp.Or(opts.Target, target.Default()),
		names:   map[string]string{},
		program: graph.New(string(body), 2*len(tasks)),
		results: make([]result, len(tasks)),
	}
	maps.Copy(d.names, opts.Names)
	if d.calculator, err = d.findCalculator(tasks, opts.AgentID); err != nil {
		return nil, "", err
	}
	spans := taskSpans(body)
	for _, i := range order {
		if d.results[i], err = d.task(&tasks[i], spans[i]); err != nil {
			return nil, "", &compose.Error{Task: i, Message: err.Error()}
		}
	}
	d.program.SetAnswer(d.answer(tasks))
	return d.program, d.calculator, nil
}

type decompiler struct {
	target     *target.Target
	calculator string
	names      map[string]string
	program    *graph.Graph
	results    []result // by position in the body
}

// result is what a task became.
type result struct {
	node       graph.ID
	isCall     bool
	awaitsCall bool // it is a call, or comes after one
}

// findCalculator does not guess between agents, since another's add may have effects.
func (d *decompiler) findCalculator(tasks []compose.Task, given string) (string, error) {
	var found []string
	for i := range tasks {
		id := tasks[i].AgentID
		if id == given {
			return id, nil
		}
		if _, named := d.names[id]; !named && len(found) < 2 && !slices.Contains(found, id) {
			if _, _, err := match(&tasks[i], d.target); err == nil || programOf(&tasks[i], d.target.Calculate) >= 0 {
				found = append(found, id)
			}
		}
	}
	switch len(found) {
	case 0:
		return "", nil
	case 1:
		return found[0], nil
	}
	return "", &compose.Error{Task: compose.WholeBody, Message: fmt.Sprintf(
		"the agents %s and %s both have tools of the target %s; give the calculator's agent id", found[0], found[1], d.target.Name)}
}

// taskSpans finds each task in a body that has been decoded.
func taskSpans(body []byte) []ast.Span {
	var spans []ast.Span
	decoder := json.NewDecoder(bytes.NewReader(body))
	_, _ = decoder.Token()
	for task := (json.RawMessage{}); decoder.More() && decoder.Decode(&task) == nil; {
		end := int32(decoder.InputOffset())
		spans = append(spans, ast.Span{Start: end - int32(len(task)), End: end})
	}
	return spans
}

func (d *decompiler) task(task *compose.Task, span ast.Span) (result, error) {
	awaitsCall := func(parent int) bool { return d.results[parent].awaitsCall }
	// Arithmetic that waits for a call whose result it does not take may be there to order two calls.
	if task.AgentID != d.calculator || task.ExecuteOnParentFailure || slices.ContainsFunc(unreferenced(task), awaitsCall) {
		return d.call(task, span), nil
	}
	tool, params, err := match(task, d.target)
	if errors.Is(err, errUnknownTool) {
		return d.call(task, span), nil
	} else if err != nil {
		return result{}, err
	}
	args := make([]graph.ID, len(params))
	for i, p := range params {
		if p.Ref == nil {
			args[i], err = d.literal(p.Literal, span)
		} else if args[i] = d.reference(p.Ref, span); !d.results[p.Ref.Task].isCall {
			err = checkField(p.Ref, d.target)
		}
		if err != nil {
			return result{}, fmt.Errorf("parameter %q: %w", p.Name, err)
		}
	}
	return result{node: d.program.Add(tool.Op, span, args...), awaitsCall: slices.ContainsFunc(task.Parents, awaitsCall)}, nil
}

func (d *decompiler) literal(text []byte, span ast.Span) (graph.ID, error) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	value, err := number.Parse(string(digits))
	node := d.program.AddNumber(value, span)
	if negative {
		node = d.program.Add(ast.Neg, span, node)
	}
	return node, err
}

func (d *decompiler) reference(ref *compose.Reference, span ast.Span) graph.ID {
	parent := d.results[ref.Task]
	if parent.isCall && ref.Field != target.DefaultField {
		return d.program.AddMember(parent.node, ref.Field, span)
	}
	return parent.node
}

// call keeps a task. Its operands are its references, then its other parents.
func (d *decompiler) call(task *compose.Task, span ast.Span) result {
	var args []graph.ID
	waits := unreferenced(task)
	for _, value := range task.References() {
		args = append(args, d.reference(value.Ref, span))
		value.Ref.Task = len(args) - 1
	}
	for _, parent := range waits {
		args = append(args, d.results[parent].node)
	}
	program := programOf(task, cmp.Or(d.target.Calculate, ownCalculate()))
	call := graph.ToolCall{AgentID: task.AgentID, IsExact: task.AgentID == d.calculator && program >= 0}
	if _, named := d.names[task.AgentID]; !named && !call.IsExact {
		d.names[task.AgentID] = "agent" + strconv.Itoa(len(d.names)+1)
	}
	call.Agent = d.names[task.AgentID]
	call.Tool, _ = task.Tool()
	call.Task, _ = task.MarshalJSON() // it never fails
	for _, p := range task.Params {
		param := d.shown(p.Value, &args, span)
		param.Name = p.Name
		call.Params = append(call.Params, param)
	}
	if call.IsExact {
		call.Params[0], call.Params[program] = call.Params[program], call.Params[0]
	}
	return result{node: d.program.AddCall(call, span, args...), isCall: true, awaitsCall: true}
}

// programOf returns which parameter holds the program, if a task calls a calculate tool, and otherwise -1.
func programOf(task *compose.Task, calculate *target.Calculate) int {
	if tool, isTool := task.Tool(); calculate == nil || !isTool || tool != calculate.Name {
		return -1
	}
	return slices.IndexFunc(task.Params, func(p compose.Param) bool {
		return p.Name == calculate.Param && bytes.HasPrefix(p.Literal, []byte(`"`))
	})
}

// ownCalculate is that of calcc's agent, whose exact tasks are read whatever the target.
func ownCalculate() *target.Calculate {
	t, _ := target.Builtin("calcc")
	return t.Calculate
}

// shown is a parameter for people to read. What the language cannot say, such
// as an object or a number of many digits, appears as its JSON in quotes.
func (d *decompiler) shown(value compose.Value, args *[]graph.ID, span ast.Span) ast.Datum[int] {
	if value.Ref != nil {
		return ast.Scalar(value.Ref.Task)
	}
	if value.Literal == nil {
		list := ast.Datum[int]{Kind: ast.KindList}
		for _, item := range value.List {
			list.Items = append(list.Items, d.shown(item, args, span))
		}
		return list
	}
	var plain any
	_ = json.Unmarshal(value.Literal, &plain) // a number too large stays nil
	switch plain := plain.(type) {
	case string:
		return ast.Datum[int]{Kind: ast.KindText, Text: plain}
	case bool:
		return ast.Datum[int]{Kind: ast.KindBool, Bool: plain}
	case float64:
		if shortest := compose.AppendNumber(nil, plain); len(value.Literal) <= float64Digits || bytes.Equal(shortest, value.Literal) {
			node, _ := d.literal(shortest, span)
			*args = append(*args, node)
			return ast.Scalar(len(*args) - 1)
		}
	}
	return ast.Datum[int]{Kind: ast.KindText, Text: string(value.Literal)}
}

// float64Digits is how many decimal digits float64 always keeps.
const float64Digits = 15

func (d *decompiler) answer(tasks []compose.Task) ast.Datum[graph.ID] {
	hasChild := make([]bool, len(tasks))
	for _, task := range tasks {
		for _, parent := range task.Parents {
			hasChild[parent] = true
		}
	}
	var answers []ast.Datum[graph.ID]
	for i, r := range d.results {
		if !hasChild[i] {
			answers = append(answers, ast.Scalar(r.node))
		}
	}
	if len(answers) == 1 {
		return answers[0]
	}
	return ast.Datum[graph.ID]{Kind: ast.KindList, Items: answers}
}

// unreferenced returns the parents that a task only waits for.
func unreferenced(task *compose.Task) []int {
	taken := map[int]bool{}
	for _, value := range task.References() {
		taken[value.Ref.Task] = true
	}
	return slices.DeleteFunc(slices.Clone(task.Parents), func(parent int) bool { return taken[parent] })
}
