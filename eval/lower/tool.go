package lower

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
)

// request is a call of a tool, checked against what is known of it.
type request struct {
	call   graph.ToolCall // without its Params
	params []string       // as the tool spells them
	args   value          // a list, in the order of params
	span   ast.Span
}

func (r *request) name() string { return ast.Clip(r.call.Agent + "." + r.call.Tool) }

// toolCall adds a Call node or, given a Caller, returns the answer that is to come.
func (l *lowerer) toolCall(id ast.ID) value {
	r := l.resolveTool(id)
	if r == nil {
		return failed
	}
	l.memo.effects++
	args := l.list(l.each(l.tree.Children(id)[2:], func(arg ast.ID) value {
		return l.numeric(l.expression(l.tree.Children(arg)[0]), l.span(arg), 1<<kindText|1<<kindTruth)
	}), r.params, r.span)
	switch {
	case args.kind == kindFailed || !l.spend(stepsPerFuture+textSize(args)+(len(r.call.Agent)+len(r.call.Tool))/writtenPerStep, r.span):
		return failed
	case l.opts.Caller != nil:
		r.args = args
		return l.answerTo(r)
	}

	var operands []graph.ID
	params, _ := args.datum()
	call := r.call
	call.Params = ast.Map(params, func(node graph.ID) int {
		operands = append(operands, node)
		return len(operands) - 1
	}).Items
	l.program.SetScope(l.scope)
	return value{traits: traits{kind: kindCall}, node: l.program.AddCall(call, r.span, operands...)}
}

// writtenPerStep is few bytes, since text that is shared here is written out for each call.
const writtenPerStep = 4

// textSize counts the text and the names in a call's arguments, in steps.
func textSize(v value) (steps int) {
	if v.compound == nil {
		return 0
	}
	steps = len(v.text) / writtenPerStep
	for _, name := range v.names {
		steps += len(name) / writtenPerStep
	}
	for _, item := range v.items {
		steps += textSize(item)
	}
	return steps
}

// resolveTool checks a call's agent, tool and arguments. It returns nil after a mistake.
func (l *lowerer) resolveTool(id ast.ID) *request {
	parts := l.tree.Children(id)
	r := &request{call: graph.ToolCall{Agent: l.tree.Text(parts[0]), Tool: l.tree.Text(parts[1])}, span: l.span(id)}
	agent, declared := l.opts.Agents[r.call.Agent]
	if !declared {
		l.noAgent(r.call.Agent, l.span(parts[0]))
		return nil
	}
	r.call.AgentID = agent.ID
	tools, ok := l.toolsOf(r.call.Agent, agent, l.span(parts[0]))
	if !ok {
		return nil
	}
	l.budget.steps += len(tools)
	var tool ast.Tool // which accepts any argument
	if len(tools) > 0 {
		if tool, ok = l.findTool(r, tools, l.span(parts[1])); !ok {
			return nil
		}
		r.call.Tool = tool.Name
	}
	if !l.nameArguments(r, tool, parts[2:]) {
		return nil
	}
	return r
}

func (l *lowerer) noAgent(name string, span ast.Span) {
	refusal := &ast.Error{
		Code: ast.CodeBadCall, Source: l.main.Source, Span: span, Message: "there is no agent " + ast.Clip(name),
		Remedies: []ast.Remedy{{Kind: ast.RemedyDeclareAgent, Name: ast.Clip(name)}},
	}
	if len(l.opts.Agents) > 0 {
		refusal.Hint = "the agents are " + joined(slices.Sorted(maps.Keys(l.opts.Agents)))
	}
	l.report(refusal)
}

// toolsOf asks an agent for its tools, once.
func (l *lowerer) toolsOf(name string, agent ast.Agent, span ast.Span) (tools []ast.Tool, ok bool) {
	if tools, ok = l.tools[name]; ok || agent.Tools == nil {
		return tools, true
	}
	tools, err := agent.Tools(l.ctx)
	if errors.Is(err, errors.ErrUnsupported) {
		l.fail(ast.CodeBadCall, span, "cannot call "+ast.Clip(name)+": "+err.Error(), "")
		return nil, false
	}
	if err != nil {
		l.remoteFailure(span, "cannot list the tools of "+ast.Clip(name), err)
		return nil, false
	}
	if l.tools == nil {
		l.tools = map[string][]ast.Tool{}
	}
	l.tools[name] = tools
	return tools, true
}

func (l *lowerer) findTool(r *request, tools []ast.Tool, span ast.Span) (ast.Tool, bool) {
	var names, offered []string
	for _, tool := range tools {
		if names = append(names, tool.Name); tool.Withheld == "" {
			offered = append(offered, tool.Name)
		}
	}
	switch i := findSpelling(names, r.call.Tool); {
	case i < 0:
		hint := ""
		if offered != nil {
			hint = "its tools are " + joined(offered)
		}
		l.refuse(ast.CodeBadCall, span, fmt.Sprintf("%s has no tool %s", ast.Clip(r.call.Agent), ast.Clip(r.call.Tool)), hint)
	case tools[i].Withheld != "":
		l.refuse(ast.CodeBadCall, span, r.name()+" may not be called: "+tools[i].Withheld, "")
	default:
		return tools[i], true
	}
	return ast.Tool{}, false
}

// findSpelling returns the position of a name, or else of one that has - where it has _.
func findSpelling(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = strings.ReplaceAll(name, "-", "_")
	return slices.IndexFunc(names, func(other string) bool { return strings.ReplaceAll(other, "-", "_") == name })
}

// nameArguments fills in r.params, and reports whether the arguments suit the tool.
func (l *lowerer) nameArguments(r *request, tool ast.Tool, args []ast.ID) bool {
	hint := "name each argument, as in " + r.name() + "(NAME=VALUE)"
	if len(tool.Params) > 0 {
		hint = "its arguments are " + joined(tool.Params)
	} else if tool.Params != nil {
		hint = "it takes no arguments"
	}
	before, given := l.reports, map[string]bool{}
	for _, arg := range args {
		if !l.isNamed(arg) {
			l.refuse(ast.CodeBadCall, r.span, "an argument of a tool needs a name, as in NAME=VALUE", hint)
			continue
		}
		name, span := l.tree.Text(arg), l.place(l.tree.TextSpan(arg))
		if i := findSpelling(tool.Params, name); i >= 0 {
			name = tool.Params[i]
		} else if tool.Params != nil {
			l.refuse(ast.CodeBadCall, span, r.name()+" has no argument "+ast.Clip(name), hint)
		}
		if given[name] {
			l.refuse(ast.CodeBadCall, span, "the argument "+ast.Clip(name)+" is given twice", "remove one")
		}
		r.params, given[name] = append(r.params, name), true
	}
	missing := slices.DeleteFunc(slices.Clone(tool.Required), func(name string) bool { return given[name] })
	if len(missing) > 0 && l.reports == before {
		l.refuse(ast.CodeBadCall, r.span, r.name()+" needs "+joined(missing), hint)
	}
	return l.reports == before && !l.budget.isSpent()
}
