// Package syntax is the tree that reading a program yields, whether it was
// written in symbols or in English, and the Builder that both readers make it with.
//
// Every question of notation has been settled: what an implied product, a % or
// an x means, and how far each reaches. Nothing has been looked up or computed,
// so a name may be unbound and a call may have the wrong arguments.
//
// The tree is a flat slice, children first. The first child of an Operation may
// be an Operation to any depth, as in a long sum, so walk that spine in a loop.
// All other nesting is within a small multiple of MaxDepth.
package syntax

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// MaxDepth is how deeply brackets, signs and powers may nest.
const MaxDepth = 10_000

// ID is a position in Tree.Nodes.
type ID int32

// None stands for a child that was left out, as in xs[:2].
const None ID = -1

// Kind says what a node is, and so what its children are.
type Kind uint8

// The kinds of node. Each comment gives an example, and then the children.
const (
	Number Kind = iota // 1.5, 12%, 2 million; see Tree.Number
	Text               // "AAPL"; see Tree.Text
	True               // true
	False              // false
	Name               // rate, math.pi; see Tree.Text and Tree.Library

	Operation // a + b, √a, π: the operands of Node.Op, which no binding can shadow
	Degrees   // 30°: the number of degrees
	Either    // 12/3(1+1): two readings, which must agree; see Tree.Refusal

	Compare // a < b <= c: the operands; see Tree.Relation
	And     // a and b: two or more conditions
	Or      // a or b: two or more conditions
	Not     // not a: the condition
	If      // a if c else b: c, a, b

	List          // [a, b], (a, b) or a, b: the items
	Bracket       // [a], which is a list of one or only groups: a
	Range         // a..b, with both ends: a, b
	Index         // xs[i]: xs, i
	Slice         // xs[a:b:step]: xs, a, b, step, of which the last three may be None
	Comprehension // x for x in xs if c: x, a For, then any For and Filter
	For           // for p, q in xs: a pattern, xs
	Filter        // if c: c

	Call     // f(a, b), np.std(xs), sin 30°: the arguments; see Tree.Text and Tree.Library
	ToolCall // market.price(symbol="A"): the agent as a Name, the tool as a Text, the arguments
	Named    // symbol="A", as an argument: the value; see Tree.Text
	Member   // w.high: w; see Tree.Text

	// These two are only statements. A pattern is a Name, or a List of patterns.
	Bind   // a = 1: a pattern, the value
	Define // f(a, b) = a*b: a Name for each parameter, then the body; see Tree.Text
)

// Library is the prefix of a Name or a Call, which says whose meaning it has.
// No binding shadows a name that has one.
type Library uint8

// The libraries.
const (
	NoLibrary  Library = iota
	Notation           // calcc's own function, for a notation such as \binom or a phrase in English
	PythonMath         // math.
	NumPy              // np. or numpy.
	Statistics         // statistics.
	JavaScript         // Math.
)

// Relation is how two neighbours of a comparison are compared.
type Relation uint8

// The relations.
const (
	Less Relation = iota
	LessOrEqual
	Greater
	GreaterOrEqual
	Equal
	NotEqual
)

// Node is one piece of syntax.
type Node struct {
	Kind    Kind
	Op      ast.Op // of an Operation
	library Library
	count   uint8    // of the children, or many
	Span    ast.Span // without any round brackets about the whole

	children  [2]ID // or, if there are many, their bounds in Tree.children
	plainSize ID
	detail    int32 // a position in the numbers, words, relations or refusals, as Kind says
}

// many is the count of a node whose children do not fit in it.
const many = 3

// Tree is a whole program.
type Tree struct {
	Source string
	Nodes  []Node // some may belong to no statement
	// Statements are each a Bind or a Define, but the last may be an expression.
	Statements []ID
	// Spreadsheet says that the last statement opens with =, as a cell's formula does.
	Spreadsheet bool

	children  []ID
	numbers   []number.Value
	words     []word
	relations []Relation
	refusals  []*ast.Error
}

type word struct {
	text string
	span ast.Span
}

// Children returns a node's children, each smaller than id.
func (t *Tree) Children(id ID) []ID {
	node := &t.Nodes[id]
	if node.count < many {
		return node.children[:node.count]
	}
	return t.children[node.children[0]:node.children[1]]
}

// Number returns the value of a Number.
func (t *Tree) Number(id ID) number.Value { return t.numbers[t.Nodes[id].detail] }

// Text returns the contents of a Text, or the name in a Name, Call, Named, Member
// or Define. A name keeps its letter case, and has no library or LaTeX backslash.
func (t *Tree) Text(id ID) string { return t.words[t.Nodes[id].detail].text }

// TextSpan returns where a node's Text is written, with any library before it.
func (t *Tree) TextSpan(id ID) ast.Span { return t.words[t.Nodes[id].detail].span }

// Library returns the prefix of a Name or a Call.
func (t *Tree) Library(id ID) Library { return t.Nodes[id].library }

// Relation returns what stands between children i and i+1 of a Compare.
func (t *Tree) Relation(id ID, i int) Relation { return t.relations[int(t.Nodes[id].detail)+i] }

// Refusal returns the error for an Either whose readings are not known to have
// the same value. The readings share nodes, are small, and hold no ToolCall or Either.
func (t *Tree) Refusal(id ID) *ast.Error { return t.refusals[t.Nodes[id].detail] }

// Reset empties the tree for another source, and keeps its memory.
func (t *Tree) Reset(source string) {
	clear(t.numbers)
	clear(t.words)
	t.Source, t.Nodes, t.Statements, t.Spreadsheet = source, t.Nodes[:0], t.Statements[:0], false
	t.children, t.numbers, t.words, t.relations, t.refusals = t.children[:0], t.numbers[:0], t.words[:0], t.relations[:0], nil
}

// Grow makes room for about n more nodes, which saves copying a large tree many times.
func (t *Tree) Grow(n int) {
	t.Nodes, t.numbers = grow(t.Nodes, n), grow(t.numbers, n/2+1)
}

// grow at least doubles, where append would add a quarter to a long slice.
func grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}

// Add appends a node that has nothing but children.
func (t *Tree) Add(kind Kind, span ast.Span, children ...ID) ID {
	return t.add(kind, span, 0, children)
}

// AddNumber appends a Number.
func (t *Tree) AddNumber(value number.Value, span ast.Span) ID {
	t.numbers = append(t.numbers, value)
	id, node := t.blank()
	node.Kind, node.Span, node.plainSize, node.detail = Number, span, 1, int32(len(t.numbers)-1)
	return id
}

// AddOperation appends an Operation.
func (t *Tree) AddOperation(op ast.Op, span ast.Span, operands ...ID) ID {
	if len(operands) == 2 {
		return t.addBinary(op, span, operands[0], operands[1])
	}
	id := t.add(Operation, span, 0, operands)
	t.Nodes[id].Op = op
	return id
}

func (t *Tree) addBinary(op ast.Op, span ast.Span, left, right ID) ID {
	before, after := t.PlainSize(left), t.PlainSize(right)
	id, node := t.blank()
	node.Kind, node.Op, node.Span, node.count = Operation, op, span, 2
	node.children[0], node.children[1] = left, right
	if op <= ast.Pow && before > 0 && left == right-after && right == id-1 && after > 0 {
		node.plainSize = before + after + 1
	}
	return id
}

// PlainSize returns how many nodes an expression has if it is all numbers and binary operators,
// and those nodes are the ones that end at id, operands first. Otherwise it returns 0.
func (t *Tree) PlainSize(id ID) ID { return t.Nodes[id].plainSize }

// Word is the Text of a node, and where it is written.
type Word struct {
	Text    string
	Span    ast.Span
	Library Library
}

// AddWord appends a Text, Name, Call, Named, Member or Define.
func (t *Tree) AddWord(kind Kind, w Word, span ast.Span, children ...ID) ID {
	t.words = append(t.words, word{w.Text, w.Span})
	id := t.add(kind, span, len(t.words)-1, children)
	t.Nodes[id].library = w.Library
	return id
}

// AddCompare appends a Compare, which has one relation fewer than operands.
func (t *Tree) AddCompare(relations []Relation, span ast.Span, operands ...ID) ID {
	detail := len(t.relations)
	t.relations = append(t.relations, relations...)
	return t.add(Compare, span, detail, operands)
}

// AddEither appends an Either.
func (t *Tree) AddEither(refusal *ast.Error, span ast.Span, first, second ID) ID {
	t.refusals = append(t.refusals, refusal)
	return t.add(Either, span, len(t.refusals)-1, []ID{first, second})
}

func (t *Tree) add(kind Kind, span ast.Span, detail int, children []ID) ID {
	id, node := t.blank()
	node.Kind, node.Span, node.detail, node.count = kind, span, int32(detail), uint8(min(len(children), many))
	if node.count == many {
		node.children = [2]ID{ID(len(t.children)), ID(len(t.children) + len(children))}
		t.children = append(grow(t.children, len(children)), children...)
		return id
	}
	copy(node.children[:], children)
	return id
}

// blank appends a node to be filled in where it is, which is faster than copying one there.
func (t *Tree) blank() (ID, *Node) {
	t.Nodes = append(t.Nodes, Node{})
	return ID(len(t.Nodes) - 1), &t.Nodes[len(t.Nodes)-1]
}
