package lower

import (
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// member picks from an object, or from what a call will answer.
func (l *lowerer) member(v value, name string, span ast.Span) value {
	shown := ast.Clip(name)
	l.budget.read(name)
	wasPending := v.kind == kindPending
	switch v = v.settled(); v.kind {
	case kindFailed:
		return failed
	case kindPending:
		pending := v
		picked := l.after([]value{v}, func([]value) value { return l.member(pending, name, span) })
		if !v.hasOpenShape() {
			return picked.noList()
		}
		return picked
	case kindCall:
		return numberAt(l.program.AddMember(v.node, name, span))
	case kindObject:
	default:
		if v.kind == kindNumber && name == reply.Whole {
			return v
		}
		if call, path, ok := l.memberPath(v); ok {
			return numberAt(l.program.AddMember(call, path+"."+name, span))
		}
		code := ast.CodeDomain
		if wasPending {
			code = ast.CodeRemote
		}
		return l.fail(code, span, v.describe()+" has no member "+shown, "a member is picked from the answer of a tool, as in w.high")
	}
	l.budget.steps += len(v.names)
	i := findSpelling(v.names, name)
	if i < 0 {
		return l.fail(v.faultCode(), span, "the answer has no member "+shown, "its members are "+joined(v.names))
	}
	if picked := v.items[i]; v.reply != nil && picked.kind != kindNumber && picked.kind != kindObject {
		return l.fail(ast.CodeRemote, span, "the member "+shown+" is "+picked.describe()+", not a number", v.numericMembers())
	}
	return v.items[i]
}

// memberPath returns the call and the name that v picks, if it is a Member. A
// plan reads w.wind.speed as the one member "wind.speed".
func (l *lowerer) memberPath(v value) (call graph.ID, path string, ok bool) {
	if v.kind != kindNumber {
		return 0, "", false
	}
	id := v.node
	for ; l.program.Nodes[id].Op == ast.Name; l.budget.steps++ {
		id = l.program.Args(id)[0]
	}
	if l.program.Nodes[id].Op != ast.Member {
		return 0, "", false
	}
	l.budget.steps += len(l.program.Name(id))
	return l.program.Args(id)[0], l.program.Name(id), true
}

// soleNumber reads an object as the number that it stands for.
func (l *lowerer) soleNumber(object value, span ast.Span) value {
	l.budget.steps += len(object.items)
	if object.standsForNumber() {
		return object.items[slices.Index(object.names, reply.Whole)]
	}
	if object.reply != nil {
		span = *object.reply
	}
	return l.fail(object.faultCode(), span, "the answer is not one number, so pick one with .NAME", object.numericMembers())
}

// standsForNumber reports whether v is an object that says which number it is as a whole.
func (v value) standsForNumber() bool {
	if v.kind != kindObject {
		return false
	}
	i := slices.Index(v.names, reply.Whole)
	return i >= 0 && v.items[i].kind == kindNumber
}

// faultCode blames the agent for an object that a tool has just answered with.
func (c *compound) faultCode() ast.Code {
	if c.reply != nil {
		return ast.CodeRemote
	}
	return ast.CodeDomain
}

func (c *compound) numericMembers() (hint string) {
	var names []string
	for i, item := range c.items {
		if item.kind == kindNumber {
			names = append(names, c.names[i])
		}
	}
	if names == nil {
		return ""
	}
	return "its numbers are " + joined(names)
}
