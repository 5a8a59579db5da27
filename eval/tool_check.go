package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// This file checks a call against what is known of its agent and its tool.

// resolveTool checks a call's agent, tool and arguments. It returns nil after a mistake.
func (m *Interpreter) resolveTool(id ast.ID) *Call {
	parts := m.tree.Children(id)
	call := &Call{Agent: m.tree.Text(parts[0]), Tool: m.tree.Text(parts[1]), Span: m.span(id)}
	agent, declared := m.main.Env.Agents[call.Agent]
	if !declared {
		m.noAgent(call.Agent, m.span(parts[0]))
		return nil
	}
	if agent.Excludes != nil && agent.Excludes(call.Tool) != "" {
		m.refuse(ast.CodeBadCall, m.span(parts[1]), call.name()+" may not be called: "+agent.Excludes(call.Tool), "")
		return nil
	}
	call.agentID = agent.ID
	tools, ok := m.toolsOf(call.Agent, agent, m.span(parts[0]))
	if !ok {
		return nil
	}
	m.budget.steps += len(tools)
	var tool ast.Tool // which accepts any argument
	if len(tools) > 0 {
		if tool, ok = m.findTool(call, tools, m.span(parts[1])); !ok {
			return nil
		}
		call.Tool = tool.Name
	}
	call.fit, call.IsWrite = tool.Fit, !tool.ReadOnly && (agent.Reads == nil || !agent.Reads(call.Tool))
	call.required = tool.Required
	call.isUndeclared = call.IsWrite && agent.Reads == nil
	call.isUnlisted = len(tools) == 0
	if !m.nameArguments(call, tool, parts[2:]) {
		return nil
	}
	return call
}

func (m *Interpreter) noAgent(name string, span ast.Span) {
	refusal := &ast.Error{
		Code: ast.CodeBadCall, Source: m.main.Source, Span: span, Message: "there is no agent " + ast.Clip(name),
		Remedies: []ast.Remedy{{Kind: ast.RemedyDeclareAgent, Name: ast.Clip(name)}},
	}
	if len(m.main.Env.Agents) > 0 {
		refusal.Hint = "the agents are " + joined(slices.Sorted(maps.Keys(m.main.Env.Agents)))
	}
	m.report(refusal)
}

// toolsOf asks an agent for its tools, once.
func (m *Interpreter) toolsOf(name string, agent ast.Agent, span ast.Span) (tools []ast.Tool, ok bool) {
	if tools, ok = m.tools[name]; ok || agent.Tools == nil {
		return tools, true
	}
	tools, err := agent.Tools(m.ctx)
	if errors.Is(err, errors.ErrUnsupported) {
		m.fail(ast.CodeBadCall, span, "cannot call "+ast.Clip(name)+": "+err.Error(), "")
		return nil, false
	}
	if err != nil {
		m.remoteFailure(span, "cannot list the tools of "+ast.Clip(name), err)
		return nil, false
	}
	if m.tools == nil {
		m.tools = map[string][]ast.Tool{}
	}
	m.tools[name] = tools
	return tools, true
}

func (m *Interpreter) findTool(call *Call, tools []ast.Tool, span ast.Span) (ast.Tool, bool) {
	var names, offered []string
	for _, tool := range tools {
		if names = append(names, tool.Name); tool.Withheld == "" {
			offered = append(offered, tool.Name)
		}
	}
	switch i := findSpelling(names, call.Tool); {
	case i < 0:
		hint := ""
		if offered != nil {
			hint = "its tools are " + joined(offered)
		}
		m.refuse(ast.CodeBadCall, span, fmt.Sprintf("%s has no tool %s", ast.Clip(call.Agent), ast.Clip(call.Tool)), hint)
	case tools[i].Withheld != "":
		m.refuse(ast.CodeBadCall, span, call.name()+" may not be called: "+tools[i].Withheld, "")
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

// nameArguments fills in call.params, and reports whether the arguments suit the tool.
func (m *Interpreter) nameArguments(call *Call, tool ast.Tool, args []ast.ID) bool {
	hint := "name each argument, as in " + call.name() + "(NAME=VALUE)"
	if len(tool.Params) > 0 {
		hint = "its arguments are " + joined(tool.Params)
	} else if tool.Params != nil {
		hint = "it takes no arguments"
	}
	before, given := m.reports, map[string]bool{}
	for _, arg := range args {
		if !m.isNamed(arg) {
			m.refuse(ast.CodeBadCall, call.Span, "an argument of a tool needs a name, as in NAME=VALUE", hint)
			continue
		}
		name, span := m.tree.Text(arg), m.inSource(m.tree.TextSpan(arg))
		if i := findSpelling(tool.Params, name); i >= 0 {
			name = tool.Params[i]
		} else if tool.Params != nil {
			m.refuse(ast.CodeBadCall, span, call.name()+" has no argument "+ast.Clip(name), hint)
		}
		if given[name] {
			m.refuse(ast.CodeBadCall, span, "the argument "+ast.Clip(name)+" is given twice", "remove one")
		}
		call.params, given[name] = append(call.params, name), true
	}
	missing := slices.DeleteFunc(slices.Clone(tool.Required), func(name string) bool { return given[name] })
	if len(missing) > 0 && m.reports == before {
		m.refuse(ast.CodeBadCall, call.Span, call.name()+" needs "+joined(missing), hint)
	}
	return m.reports == before && !m.budget.isSpent()
}

// MayWrite reports whether a program has a call that is not known to be a read, anywhere in its text.
func MayWrite(ctx context.Context, program *ast.Program) bool {
	m := newInterpreter(ctx, program, Options{}, nil)
	return m.reachOf(program.Statements...).writes
}
