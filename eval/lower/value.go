package lower

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

type kind uint8

const (
	kindFailed kind = iota // a mistake has been reported
	kindNumber
	kindCall // a Call node: a number, or an object to pick from
	kindTruth
	kindText
	kindList
	kindObject
	kindPending // it waits for a tool's answer
	kindNothing // what a definition gives
)

// value is what an expression stands for. It is never changed.
type value struct {
	traits
	node graph.ID
	*compound
}

// traits are apart so that a value has few enough fields to be kept in registers.
type traits struct {
	kind  kind
	truth bool
	angle ast.Angle
	// bracketed marks a number such as [100]*5, which to Python is a list.
	bracketed bool
}

// compound is the part of a value that does not fit in a word.
type compound struct {
	text   string
	items  []value
	names  []string // an object's keys, or what the source calls a list's items
	future *future

	size, depth int       // of a list or object: the values in it at every level, and the levels
	reply       *ast.Span // the call that answered with this object

	identity identity              // see memo.go
	data     []ast.Datum[graph.ID] // items, once datum has converted them
}

var failed = value{}

func numberAt(node graph.ID) value { return value{traits: traits{kind: kindNumber}, node: node} }

func truth(holds bool) value { return value{traits: traits{kind: kindTruth, truth: holds}} }

func text(s string) value { return value{traits: traits{kind: kindText}, compound: &compound{text: s}} }

func (l *lowerer) add(op ast.Op, span ast.Span, args ...graph.ID) graph.ID {
	l.program.SetScope(l.scope)
	return l.program.Add(op, span, args...)
}

func (l *lowerer) literal(n number.Value, span ast.Span) value {
	return numberAt(l.program.AddNumber(n, span))
}

// count adds a whole number that the source does not spell. Loops make the same
// small ones again and again, so there each has just one node.
func (l *lowerer) count(n int64, span ast.Span) value {
	const mostShared = 1 << 12
	if l.locals == nil || n < 0 || n >= mostShared {
		return l.literal(number.Int(n), span)
	}
	if int(n) >= len(l.counts) {
		l.counts = append(l.counts, make([]graph.ID, int(n)+1-len(l.counts))...)
	}
	if l.counts[n] == 0 {
		l.counts[n] = 1 + l.literal(number.Int(n), span).node
	}
	return numberAt(l.counts[n] - 1)
}

// list takes over items. Lists may share lists, so it is their size in full that is limited.
func (l *lowerer) list(items []value, names []string, span ast.Span) value {
	c := &compound{items: items, names: names, size: len(items), depth: 1}
	for _, item := range items {
		switch item.kind {
		case kindFailed:
			return failed
		case kindList, kindObject:
			c.size, c.depth = c.size+item.size, max(c.depth, item.depth+1)
		}
	}
	if c.depth > ast.MaxDepth {
		return l.halt(span, fmt.Sprintf("lists nest more than %d deep", ast.MaxDepth), "use a flat list")
	}
	if !l.hasRoomFor(uint64(max(len(items), c.size/2)), span) || !l.spend(stepsPerList+len(items), span) {
		return failed
	}
	return value{traits: traits{kind: kindList}, compound: c}
}

// fromData adds the numbers of a variable, or of the reply to the call at span.
func (l *lowerer) fromData(d ast.Data, span ast.Span, isReply bool) value {
	l.budget.allow(1)
	switch d.Kind {
	case ast.KindNumber:
		v := l.literal(d.Number, span)
		v.angle = d.Angle
		return v
	case ast.KindText:
		return text(d.Text)
	case ast.KindBool:
		return truth(d.Bool)
	}
	items := make([]value, len(d.Items))
	for i, item := range d.Items {
		items[i] = l.fromData(item, span, isReply)
	}
	v := l.list(items, nil, span)
	if d.Kind == ast.KindObject && v.kind != kindFailed {
		v.kind = kindObject
		for _, item := range d.Items {
			v.names = append(v.names, item.Name)
		}
		if isReply {
			v.reply = new(span)
		}
	}
	return v
}

// datum converts v, unless a part of it is still pending.
func (v value) datum() (d ast.Datum[graph.ID], arrived bool) {
	switch v = v.settled(); v.kind {
	case kindNumber, kindCall:
		d.Number = v.node
		if v.angle != perRadian {
			d.Angle = min(v.angle, ast.AngleUnclear)
		}
	case kindTruth:
		d.Kind, d.Bool = ast.KindBool, v.truth
	case kindText:
		d.Kind, d.Text = ast.KindText, v.text
	case kindList:
		d.Kind = ast.KindList
		d.Items, arrived = v.itemData()
		return d, arrived
	case kindObject:
		d.Kind = ast.KindObject
		d.Items, arrived = v.itemData()
		return d, arrived
	default:
		return d, false
	}
	return d, true
}

// itemData converts the items once, however many names and lists share them.
func (c *compound) itemData() (data []ast.Datum[graph.ID], arrived bool) {
	if c.data == nil {
		c.data = make([]ast.Datum[graph.ID], 0, len(c.items))
	}
	for i := len(c.data); i < len(c.items); i++ {
		d, arrived := c.items[i].datum()
		if !arrived {
			return nil, false
		}
		if c.names != nil {
			d.Name = c.names[i]
		}
		c.data = append(c.data, d)
	}
	return c.data, true
}

// describe says what v is, for a message.
func (v value) describe() string {
	switch v.kind {
	case kindTruth:
		return "a condition"
	case kindText:
		return "the text " + strconv.Quote(ast.Clip(v.text))
	case kindList:
		return fmt.Sprintf("a list of %d", len(v.items))
	case kindObject:
		return "an object"
	}
	return "a number"
}

// asNumber returns a value that has arrived as a number, or refuses it.
func (l *lowerer) asNumber(v value, span ast.Span) value {
	hint := ""
	switch v.kind {
	case kindFailed, kindNumber:
		return v
	case kindCall:
		return numberAt(v.node)
	case kindObject:
		return l.soleNumber(v, span)
	case kindTruth:
		hint = "a comparison is only a condition: write if(condition, 1, 0) for a number"
	case kindText:
		hint = "text can only be bound, listed and passed to a tool"
	case kindList:
		hint = "pick an item, as in xs[0], or combine them, as in sum(xs)"
	}
	return l.fail(ast.CodeDomain, span, "expected a number, found "+v.describe(), hint)
}

// withNumbers hands args to then as numbers, once they have all arrived. It takes over args.
func (l *lowerer) withNumbers(args []value, span ast.Span, then func([]value) value) value {
	waits := false
	for i := range args {
		if args[i] = args[i].settled(); args[i].kind == kindPending {
			waits = true
		} else if args[i] = l.asNumber(args[i], span); args[i].kind == kindFailed {
			return failed
		}
	}
	if waits {
		return l.after(args, func(args []value) value { return l.withNumbers(args, span, then) })
	}
	return then(args)
}

// joined lists names for a message.
func joined(names []string) string { return ast.Printable(shorten.End(strings.Join(names, ", "), 200)) }
