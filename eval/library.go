package eval

import (
	"cmp"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// callLibrary applies the library's function at a call to arguments that have arrived. It may change args.
func (m *Interpreter) callLibrary(id ast.ID, args []value) value {
	f := m.libraryFunction(id)
	if written := m.tree.Children(id); slices.ContainsFunc(written, m.isNamed) {
		inOrder := slices.Clone(args)
		for i, arg := range written {
			if m.isNamed(arg) {
				inOrder[slices.Index(f.Params, m.paramOf(f, arg))] = args[i]
			}
		}
		args = inOrder
	}
	if f.Name == "len" && m.mayRepeatList(m.tree.Children(id)[0]) && args[0].isPlainList() {
		return m.refuse(ast.CodeAmbiguous, m.span(id), "Python would join or repeat lists here, but calcc goes item by item",
			"add or multiply the lengths, as in len(xs) + len(ys)")
	}
	if f.IsOperation && f.Op == ast.Sum && m.mayAddRows(id, args) {
		return m.fail(ast.CodeAmbiguous, m.span(id), "Python's sum would join or add these lists, but calcc's adds all their numbers",
			"write np.sum(m) for one total, or [x for row in m for x in row] to join them")
	}
	v := m.applyLibrary(f, args, m.span(id))
	if v.kind == kindList && m.tree.Library(id) == ast.NumPy {
		v.marks |= markArray
	}
	return v
}

// mayAddRows reports whether a sum of lists may be Python's own, which gives a list.
func (m *Interpreter) mayAddRows(call ast.ID, args []value) bool {
	rows := args[0].settled()
	if m.inLibrary || m.tree.Library(call) != ast.NoLibrary || m.inFormula(call) || rows.kind != kindList ||
		rows.length() == 0 || m.items(rows, m.span(call))[0].settled().kind != kindList {
		return false
	}
	if start := args[len(args)-1].settled(); m.isPython() || start.kind == kindList && start.length() == 0 {
		return true
	}
	m.budget.steps += len(m.tree.Nodes) / itemsPerStep
	for id := range ast.ID(len(m.tree.Nodes)) {
		if m.kindOf(id) == ast.CallExpr && m.tree.Library(id) == ast.NumPy {
			return true
		}
	}
	return false
}

// mayRepeatList reports whether an argument is a product. Item by item that
// keeps a list's length, so nobody who means that asks for it.
func (m *Interpreter) mayRepeatList(arg ast.ID) bool {
	node := m.tree.Nodes[arg]
	return node.Kind == ast.OperationExpr && node.Op == ast.Multiply && !m.isPython()
}

func (m *Interpreter) applyLibrary(f *prelude.Function, args []value, span ast.Span) value {
	switch {
	case f.IsOperation && (f.Op == ast.Min || f.Op == ast.Max):
		return m.leastOrGreatest(f.Op, args, span)
	case f.IsOperation && f.Rest != "":
		return m.aggregate(f.Op, span, args)
	case f.IsOperation && len(args) > len(f.Params): // add(1, 2, 3)
		v := args[0]
		for _, next := range args[1:] {
			v = m.apply(f.Op, span, v, next)
		}
		return v
	case f.IsOperation:
		return m.apply(f.Op, span, args...)
	case f.Source == "":
		return m.builtin(f, slices.Clone(args), span)
	}
	return m.callPrelude(definitionOf(f), slices.Clone(args), span)
}

// callPrelude expands a definition of the prelude. It takes over args.
func (m *Interpreter) callPrelude(f *function, args []value, span ast.Span) value {
	fixed := len(f.Params) - 1
	switch {
	case !f.TakesLists:
		return m.itemwise(args, span, func(args []value) value { return m.expand(f, nil, m.spelledNumbers(args, span), span) })
	case f.Rest == "":
		return m.expand(f, nil, args, span)
	case f.Rest == "lists":
		return m.expandWithRest(f, args[:fixed], args[fixed:], span)
	}
	items, ok := m.flatten(args[fixed:], false, span)
	if ok && len(items) == 0 && f.Name == "COUNT" {
		return m.count(0, span)
	} else if ok && len(items) == 0 {
		return m.noNumbers(f.Name, span)
	}
	if !ok || !m.asNumbers(items, span) {
		return failed
	}
	return m.expandWithRest(f, args[:fixed], items, span)
}

// expandWithRest expands f for each item of the fixed arguments, with the rest as one list.
func (m *Interpreter) expandWithRest(f *function, fixed, rest []value, span ast.Span) value {
	list := m.list(rest, span)
	return m.itemwise(fixed, span, func(args []value) value {
		return m.expand(f, nil, append(m.spelledNumbers(slices.Clip(args), span), list), span)
	})
}

// spelledNumbers reads in place the values that stand for numbers, and leaves the others, such as when="begin".
func (m *Interpreter) spelledNumbers(values []value, span ast.Span) []value {
	for i, v := range values {
		switch v.kind {
		case kindAssumed:
			values[i] = numberAt(v.node)
		case kindText, kindRecord:
			if n, err := m.spelledNumber(v, span); err == nil {
				values[i] = n
			}
		}
	}
	return values
}

// rearranges is true of the functions that do not look at the items of their lists.
func rearranges(f *prelude.Function) bool {
	return slices.Contains([]string{"len", "zip", "enumerate", "reversed", "list", "concat", "print"}, f.Name)
}

// builtin applies what the prelude declares but the language cannot say. It takes over args.
func (m *Interpreter) builtin(f *prelude.Function, args []value, span ast.Span) value {
	arg := func(name string) value {
		if i := slices.Index(f.Params, name); i >= 0 {
			return args[i]
		}
		return null
	}
	switch f.Name {
	case "pi":
		return m.apply(ast.Pi, span)
	case "round":
		return m.apply(ast.RoundTo, span, args...)
	case "not":
		return m.not(args[0], span)
	case "and", "or":
		return m.asTruth(args[0], span)
	case "print":
		return args[0]
	case "len":
		return m.length(args[0], span)
	case "range":
		return m.pythonRange(args, span)
	case "zip":
		return m.zip(args, span)
	case "enumerate":
		return m.enumerate(m.asList(args[0], true, span), arg("start"), span)
	case "reversed":
		return m.reversed(m.asList(args[0], true, span), span)
	case "list":
		list := m.copyOf(m.asList(args[0], true, span), span)
		list.marks &^= markArray | markColumn
		return list
	case "concat":
		return m.concat(args, span)
	case "dict":
		return m.recordOfPairs(args[0], span)
	case "cumsum":
		return m.runningSums(args[0], span)
	case "sorted":
		if reverse := m.asTruth(arg("reverse"), span); !reverse.isFailed() {
			return m.sorted(args[0], arg("key"), reverse.has(markTrue), span)
		}
		return failed
	case "min", "max":
		op, _ := ast.Lookup(f.Name)
		if best, found := m.extreme(args[0], arg("key"), signOf(op), span); found {
			return best
		} else if !slices.Contains(f.Params, "default") {
			return m.noNumbers(f.Name, span)
		}
		return arg("default")
	case "number":
		return m.numberIn(args[0], arg("after"), span)
	case "str":
		return m.asText(args[0], span)
	}
	return m.helper(f.Name, args, span)
}

// helper applies a built-in function that only the prelude can call.
func (m *Interpreter) helper(name string, args []value, span ast.Span) value {
	switch x := args[0]; name {
	case "plain":
		if n, ok := m.asWhole(x, "a count", span); ok {
			return m.count(n, span)
		}
		return failed
	case "asNumber":
		return m.asNumber(x, span)
	case "isKnown":
		return truth(x.kind != kindAssumed && (x.kind != kindNumber || m.evaluator().IsKnown(x.node)))
	case "inDegrees":
		return truth(x.angle == ast.AngleDegrees)
	case "isList":
		return truth(m.structured(x, span).kind == kindList)
	case "isText":
		return truth(x.kind == kindText)
	case "undefined":
		return m.fail(ast.CodeDomain, span, x.text, args[1].text)
	case "ambiguous":
		return m.fail(ast.CodeAmbiguous, span, x.text, args[1].text)
	}
	panic("eval: the prelude declares " + name + ", which is not built in")
}

func (m *Interpreter) length(v value, span ast.Span) value {
	if v = m.structured(v, span); v.kind != kindRecord {
		v = m.asList(v, false, span)
	}
	if v.isFailed() {
		return failed
	}
	return m.count(int64(v.length()), span)
}

func (m *Interpreter) enumerate(list, start value, span ast.Span) value {
	first, ok := int64(0), !list.isFailed()
	if ok && start.kind != kindNull {
		first, ok = m.asWhole(start, "the start", span)
	}
	if !ok {
		return failed
	}
	return m.zip([]value{m.progression(first, 1, uint64(list.length()), span), list}, span)
}

func (m *Interpreter) runningSums(list value, span ast.Span) value {
	if list = m.asList(list, false, span); list.isFailed() {
		return failed
	}
	list.marks &^= markColumn // a total must stay beside its row
	items, ok := m.flatten([]value{list}, false, span)
	if !ok || !m.asNumbers(items, span) {
		return failed
	}
	for i := 1; i < len(items); i++ {
		items[i] = m.apply(ast.Add, span, items[i-1], items[i])
	}
	return m.list(items, span).with(markArray)
}

// numberIn reads the only number in some prose, or the next one after a label.
func (m *Interpreter) numberIn(v, after value, span ast.Span) value {
	switch {
	case after.kind != kindNull && after.kind != kindText:
		return m.mismatch(after, "a text", span, `write number(text, after="Total:")`)
	case v.kind == kindAssumed:
		return m.needsShape(v, span)
	case v.kind != kindText && after.kind == kindNull:
		return m.asNumber(v, span)
	case v.kind != kindText:
		return m.mismatch(v, "a text", span, "after= is for prose"+m.shapeHint(v))
	}
	label := ""
	if after.kind == kindText {
		label = after.spelling()
	}
	if !m.spend(len(v.spelling())/itemsPerStep+len(reply.Searched(v.spelling(), label))*stepsPerProse, span) {
		return failed
	}
	n, err := reply.NumberIn(v.spelling(), label)
	if err != nil {
		return m.fail(faultCode(v), span, err.Error(), "")
	}
	return m.givenNumber(n, span)
}

// asText gives a text as it is, and a number as it was written.
func (m *Interpreter) asText(v value, span ast.Span) value {
	switch {
	case v.kind == kindText, v.kind == kindAssumed:
		return v.with(markText)
	case v.hasItems() && v.given != nil && v.given.Text != "":
		return m.given(&ast.Data{Kind: ast.KindText, Text: v.given.Text}, v.marks, span).with(markText)
	case v.kind != kindNumber:
		return m.mismatch(v, "a text or a number", span, "text is never built"+m.shapeHint(v))
	}
	n, err := m.evaluator().Value(v.node)
	if err != nil {
		return m.undecided(err, span)
	}
	written := cmp.Or(m.written(v), string(AppendJSON(nil, ast.Scalar(n))))
	if m.fromData.has(v.node) {
		return m.given(&ast.Data{Kind: ast.KindText, Text: written}, v.marks, span).with(markText)
	}
	return text(written).with(markText)
}
