package eval

import (
	"encoding/json"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// A number goes to a text parameter as it was written: 1.50, or a table's 00501.
// This file sees that an exact task which only picks the number does not change that.

// AppendAsWritten is AppendJSON, but a number that came as JSON keeps its spelling.
func AppendAsWritten(dst []byte, d ast.Data) []byte { return AppendJSON(dst, asWritten(d)) }

func asWritten(d ast.Data) ast.Data {
	if d.Kind == ast.KindNumber && json.Valid([]byte(d.Text)) {
		if n, err := number.Parse(d.Text); err == nil && n.String() == d.Number.String() { // and not 450 for -450, or the like
			d.Kind = ast.KindJSON
		}
	}
	d.Items = slices.Clone(d.Items)
	for i, item := range d.Items {
		d.Items[i] = asWritten(item)
	}
	return d
}

// spellingCut ends a stage before a call that wants text, if an exact task could give it a known number respelled.
func (x *exact) spellingCut(call *Call) *ast.Error {
	for i, arg := range call.future.operands {
		if !x.Staged || call.fit == nil || passedOn(arg) != nil {
			continue
		}
		if one, err := call.fit(call.params[i], ast.Scalar(number.Int(1))); err == nil && one.Kind != ast.KindText {
			continue
		}
		for _, f := range x.closure(x.waits(nil, arg)) {
			values := f.operands
			for names := f.frame; names != nil; names = names.parent {
				values = slices.Concat(values, names.values)
			}
			if f.form != formCall && (slices.ContainsFunc(values, x.isRespelled) || f.form != formStrict && hasOddLiteral(f.tree, f.node)) {
				return x.cutAt(call.Span, call.name()+" takes "+ast.Clip(call.params[i])+" as it was written, which an exact task would not keep")
			}
		}
	}
	return nil
}

// isRespelled reports whether v holds a known number that an exact task would write in another way.
func (x *exact) isRespelled(v value) bool {
	switch v = v.settled(); {
	case v.kind == kindNumber:
		n, err := number.Parse(x.written(v))
		return x.written(v) != "" && (err != nil || n.String() != x.written(v))
	case v.hasItems() && v.given != nil:
		return hasOddSpelling(*v.given)
	}
	return v.hasItems() && slices.ContainsFunc(v.items, x.isRespelled)
}

func hasOddLiteral(tree *ast.Program, id ast.ID) bool {
	switch {
	case id == ast.NoID, tree.Nodes[id].Kind == ast.OperationExpr: // whose result has no spelling
		return false
	case tree.Nodes[id].Kind == ast.NumberLit:
		return tree.Typed(tree.Nodes[id].Span) != tree.Number(id).String()
	}
	return slices.ContainsFunc(tree.Children(id), func(part ast.ID) bool { return hasOddLiteral(tree, part) })
}

func hasOddSpelling(d ast.Data) bool {
	return d.Kind == ast.KindNumber && d.Text != "" && !json.Valid([]byte(d.Text)) || slices.ContainsFunc(d.Items, hasOddSpelling)
}
