package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// operate applies the operator of an OperationExpr or an UpdateStmt.
func (m *Interpreter) operate(id ast.ID, operands []value) value {
	op, span := m.tree.Nodes[id].Op, m.span(id)
	for i := 0; op == ast.Add && i < len(operands); i++ {
		if operands[i].kind == kindNumber && m.kindOf(m.tree.Children(id)[i]) == ast.BracketExpr {
			operands[i].marks |= markBracketed // which grouped could not do while it was pending
		}
	}
	switch {
	case op.Arity() == ast.Variadic:
		return m.aggregate(op, span, operands)
	case m.inLibrary:
		return m.apply(op, span, operands...)
	case m.joinsLists(id, operands) && m.kindOf(id) == ast.UpdateStmt: // which was put off
		root, _ := pathOf(m.tree, patternOf(m.tree, id))
		return m.changeAt(operands[0], nil, m.tree.Text(root), id, operands[1:])
	case m.joinsLists(id, operands):
		return m.concat(operands, span)
	case op == ast.Add && operands[0].isPlainList() && operands[1].isPlainList():
		return m.sumOfLists(operands[0], operands[1], span)
	case op == ast.Multiply && m.mayRepeat(id, operands):
		return m.repeated(id, operands)
	}
	return m.apply(op, span, operands...)
}

// refusesText refuses an operator on the program's own text, unless that spells a number and Python would not build text with it.
func (m *Interpreter) refusesText(id ast.ID, operands []value) bool {
	node := &m.tree.Nodes[id]
	if node.Kind != ast.OperationExpr && node.Kind != ast.UpdateStmt || m.inLibrary {
		return false
	}
	for i, v := range operands {
		if v.kind != kindText || v.given != nil && !v.has(markText) {
			continue
		}
		builds := v.has(markText) || m.isPython() || node.Op == ast.Add && operands[1-i].kind != kindNumber
		if builds || m.comparable(v, m.span(id)).kind == kindText {
			m.fail(ast.CodeDomain, m.span(id), "expected a number, found "+v.describe(),
				"text is compared, passed on and returned, but never built; number(x) reads the number in one")
			return true
		}
	}
	return false
}

// isPlainList is true of a list whose + and * mean one thing to Python, and another to NumPy.
func (v value) isPlainList() bool {
	return v.kind == kindSum || v.kind == kindList && !v.has(markArray)
}

func (m *Interpreter) isPython() bool { return m.tree.Python || m.main.Python }

func (m *Interpreter) joinsLists(id ast.ID, operands []value) bool {
	return m.tree.Nodes[id].Op == ast.Add && !m.inLibrary && (m.isPython() || m.kindOf(id) == ast.UpdateStmt) &&
		operands[0].kind == kindList && operands[1].kind == kindList && (operands[0].marks|operands[1].marks)&markArray == 0
}

// sumOfLists is a + b where the lists could be joined or added. The total is the same either way.
func (m *Interpreter) sumOfLists(a, b value, span ast.Span) value {
	if a.kind == kindList && b.kind == kindList && a.length() != b.length() {
		return m.fail(ast.CodeDomain, span, fmt.Sprintf("the lists have %d and %d items", a.length(), b.length()),
			"+ does not join lists here: write concat(a, b)")
	}
	return m.onlyForSum([]value{a, b}, span)
}

func (m *Interpreter) onlyForSum(terms []value, span ast.Span) value {
	v := m.list(terms, span)
	if !v.isFailed() {
		v.kind, v.joinedAt = kindSum, span
	}
	return v
}

// mayRepeat reports whether a product is of a list and a number that Python would repeat it by.
func (m *Interpreter) mayRepeat(id ast.ID, operands []value) bool {
	for i, v := range operands {
		by := operands[1-i]
		isList := v.kind == kindList && !v.has(markArray) || m.isLoneBracket(m.tree.Children(id)[i]) && m.hasStar(id)
		if !isList || by.kind != kindNumber {
			continue
		}
		if n, ok := m.evaluator().Small(by.node); ok {
			return n.IsWhole()
		}
		if !m.isPython() {
			return true // it goes item by item, whatever the number is
		}
		_, isWhole, err := m.evaluator().Whole(by.node)
		return isWhole || err != nil
	}
	return false
}

// hasStar reports whether a product is written with *, as Python would have it.
func (m *Interpreter) hasStar(product ast.ID) bool {
	left, right := m.tree.Nodes[m.tree.Children(product)[0]].Span, m.tree.Nodes[m.tree.Children(product)[1]].Span
	return left.End < right.Start && strings.Contains(m.tree.Source[left.End:right.Start], "*")
}

// isLoneBracket is true of [0], whose brackets have nothing to group.
func (m *Interpreter) isLoneBracket(id ast.ID) bool {
	if m.kindOf(id) != ast.BracketExpr {
		return false
	}
	for id = m.tree.Children(id)[0]; m.kindOf(id) == ast.OperationExpr && m.tree.Nodes[id].Op == ast.Neg; {
		id = m.tree.Children(id)[0]
	}
	return m.kindOf(id) == ast.NumberLit || m.kindOf(id) == ast.NameExpr
}

func (m *Interpreter) repeated(id ast.ID, operands []value) value {
	span, list, times := m.span(id), operands[0], operands[1]
	if times.kind == kindList {
		list, times = times, list
	}
	switch {
	case list.kind != kindList:
		return m.onlyForSum([]value{m.apply(ast.Multiply, span, operands...)}, span)
	case !m.isPython():
		product := m.apply(ast.Multiply, span, operands...)
		product.marks &^= markArray // Python could have made it, so it is still in doubt beside +
		return product
	case list.length() != 1:
		return m.fail(ast.CodeAmbiguous, span, "Python would repeat this list, and NumPy would multiply its items",
			"write [x * n for x in xs] to multiply, or [x for k in range(n) for x in xs] to repeat")
	}
	n, ok := m.asWhole(times, "the number of repeats", span)
	if n = max(n, 0); !ok || !m.hasRoomFor(uint64(n), span) {
		return failed
	}
	return m.list(slices.Repeat(m.items(list, span), int(n)), span)
}

// lengthOf returns one more than the length of the list that an operation is sure to give, or else 0.
func (m *Interpreter) lengthOf(id ast.ID, operands []value) int {
	if node := m.tree.Nodes[id]; node.Kind != ast.OperationExpr || node.Op.Arity() == ast.Variadic ||
		node.Op == ast.Add && !slices.ContainsFunc(operands, func(v value) bool { return v.kind == kindNumber || v.has(markArray) }) ||
		node.Op == ast.Multiply && m.isPython() {
		return 0
	}
	for _, v := range operands {
		if v.kind == kindList {
			return v.length() + 1
		} else if v.kind == kindPending && v.future.length > 0 {
			return v.future.length
		}
	}
	return 0
}

// apply adds an operation of fixed arity, for each item of any lists among args.
func (m *Interpreter) apply(op ast.Op, span ast.Span, args ...value) value {
	if !slices.ContainsFunc(args, value.isNoNumber) {
		return m.compute(op, span, args)
	}
	return m.itemwise(slices.Clone(args), span, func(args []value) value { return m.compute(op, span, args) })
}

func (v value) isNoNumber() bool { return v.kind != kindNumber }

// compute adds an operation on values that are no lists. It may change args.
func (m *Interpreter) compute(op ast.Op, span ast.Span, args []value) value {
	if !m.asNumbers(args, span) {
		return failed
	}
	angle, ok := m.angleOf(op, span, args)
	if !ok {
		return failed
	}
	result := value{traits: traits{kind: kindNumber, angle: angle}}
	nodes := make([]graph.ID, 0, len(args))
	for _, arg := range args {
		if nodes = append(nodes, arg.node); op == ast.Add || op == ast.Multiply {
			result.marks |= arg.marks & markBracketed
		}
	}
	result.node = m.add(op, span, nodes...)
	return result
}

// itemwise calls f on args or, if some are lists, on each position of them in
// turn, and gives an array of the results. It takes over args.
func (m *Interpreter) itemwise(args []value, span ast.Span, f func([]value) value) value {
	model := failed // the first list
	for i := range args {
		if args[i] = m.structured(args[i], span); args[i].isFailed() {
			return failed
		} else if args[i].kind == kindList && model.kind != kindList {
			model = args[i]
		}
	}
	if model.kind != kindList {
		return f(args)
	}
	for _, arg := range args {
		if !m.pairsWith(model, arg, span) {
			return failed
		}
	}
	results, row := make([]value, model.length()), make([]value, len(args))
	for i := range results {
		for j, arg := range args {
			if row[j] = arg; arg.kind == kindList {
				row[j] = m.items(arg, span)[i]
			}
		}
		if results[i] = m.itemwise(row, span, f); results[i].isFailed() || !m.spend(stepsPerItem, span) {
			return failed
		}
	}
	return m.list(results, span).with(markArray)
}

// pairsWith reports whether it is clear what goes with each item of list, and refuses otherwise.
func (m *Interpreter) pairsWith(list, other value, span ast.Span) bool {
	opensWithList := func(v value) bool { return m.items(v, span)[0].settled().kind == kindList }
	switch {
	case other.has(markBracketed):
		m.fail(ast.CodeAmbiguous, span, "the square brackets could group, or make a list of one",
			"use round brackets to group; write concat(a, b) to join lists")
	case other.kind != kindList:
		return true
	case other.length() != list.length():
		m.unequal(list, other, span, "")
	case list.length() > 0 && opensWithList(list) != opensWithList(other):
		m.fail(ast.CodeAmbiguous, span, "a list could go with the rows of a list of lists, or with its columns",
			"say which, as in [row * v for row in m]")
	default:
		return true
	}
	return false
}

func (m *Interpreter) unequal(a, b value, span ast.Span, advice string) value {
	return m.fail(ast.CodeDomain, span, fmt.Sprintf("the lists have %d and %d items", a.length(), b.length()),
		"lists go together item by item, so they must be equally long"+advice)
}

// aggregate adds an operation on all the numbers in args.
func (m *Interpreter) aggregate(op ast.Op, span ast.Span, args []value) value {
	items, ok := m.flatten(args, op == ast.Sum, span)
	switch {
	case !ok:
		return failed
	case len(items) > 0:
		return m.compute(op, span, items)
	case op == ast.Sum:
		return m.count(0, span)
	case op == ast.Product:
		return m.count(1, span)
	}
	return m.noNumbers(op.String(), span)
}

func (m *Interpreter) noNumbers(function string, span ast.Span) value {
	return m.fail(ast.CodeDomain, span, function+" of an empty list has no value", "give it at least one number")
}

// flatten returns the values in a function's arguments at every level, less a column's missing cells.
func (m *Interpreter) flatten(args []value, forSum bool, span ast.Span) (leaves []value, ok bool) {
	if sole := args[0]; len(args) == 1 && !m.inLibrary {
		if !forSum && m.refusesBrackets(sole, span) {
			return nil, false
		}
		if m.assuming && (sole.kind == kindAssumed || sole.kind == kindNumber && !m.evaluator().IsKnown(sole.node)) {
			return nil, !m.needsShape(sole, span).isFailed() // nobody takes the mean of one number
		}
	}
	leaves = m.appendLeaves(nil, args, 0, forSum, span)
	return leaves, !m.budget.isSpent() && !slices.ContainsFunc(leaves, value.isFailed)
}

func (m *Interpreter) appendLeaves(leaves, values []value, within marks, forSum bool, span ast.Span) []value {
	if !m.spend(len(values), span) {
		return leaves
	}
	leaves = slices.Grow(leaves, len(values))
	for _, v := range values {
		if v = v.settled(); v.kind != kindNumber && (v.kind != kindSum || !forSum) {
			v = m.structured(v, span)
		}
		switch {
		case v.kind == kindList, v.kind == kindSum:
			leaves = m.appendLeaves(leaves, m.items(v, span), v.marks, forSum, span)
		case v.kind == kindNull && within&markColumn != 0:
			m.missingCells++
		case v.kind == kindBool && forSum:
			leaves = append(leaves, m.count(int64(v.marks&markTrue), span))
		default:
			leaves = append(leaves, v)
		}
	}
	return leaves
}
