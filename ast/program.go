// Package ast is the tree of a program that has been read, with the values that
// programs compute and the errors that point into their text.
//
// In a tree every question of notation has been settled: what an implied product,
// a % or an x means, and how far each reaches. Nothing has been looked up or
// computed, so a name may be unbound and a call may have the wrong arguments.
//
// The tree is a flat slice, children first. The first child of an OperationExpr may
// be another to any depth, as in a long sum, so walk that spine in a loop. All other
// nesting is within a small multiple of MaxDepth. A tree is not changed once it is
// built, and may be shared between goroutines.
package ast

import (
	"slices"

	"github.com/calcc-dev/calcc/ast/number"
)

// MaxDepth is how deeply brackets, signs and powers may nest.
const MaxDepth = 10_000

// ID is a position in Program.Nodes.
type ID int32

// NoID stands for a child that was left out, as in xs[:2].
const NoID ID = -1

// Program is a whole tree, and the surroundings that it was read in.
type Program struct {
	Source     string
	Env        Env
	Nodes      []Node // some may belong to no statement
	Statements []ID

	// Spreadsheet says that the last statement opens with =, as a cell's formula does.
	Spreadsheet bool
	// Python says that the text has an import, a block, print, or a name from math or statistics.
	Python bool
	// Percentages lists the names that the program leaves bound to a percentage.
	Percentages []string

	children  []ID
	numbers   []number.Value
	words     []Word
	relations []Relation
	refusals  []*Error
}

// Children returns a node's children, each smaller than id.
func (p *Program) Children(id ID) []ID {
	node := &p.Nodes[id]
	return p.children[node.first:node.end:node.end]
}

// Number returns the value of a NumberLit.
func (p *Program) Number(id ID) number.Value { return p.numbers[p.Nodes[id].detail] }

// Text returns the contents of a TextLit, or the name that another node holds. A
// name keeps its letter case, and has no library, backquotes or LaTeX backslash.
func (p *Program) Text(id ID) string { return p.words[p.Nodes[id].detail].Text }

// TextSpan returns where a node's Text is written, with any library before it.
func (p *Program) TextSpan(id ID) Span { return p.words[p.Nodes[id].detail].Span }

// Library returns the prefix of a NameExpr or a CallExpr.
func (p *Program) Library(id ID) Library { return p.Nodes[id].Library }

// Relation returns what stands between children i and i+1 of a CompareExpr.
func (p *Program) Relation(id ID, i int) Relation { return p.relations[int(p.Nodes[id].detail)+i] }

// Refusal returns the error for an EitherExpr whose readings are not known to have
// the same value. The readings share nodes, are small, and hold no call of a tool.
func (p *Program) Refusal(id ID) *Error { return p.refusals[p.Nodes[id].detail] }

// Typed returns the source text at span.
func (p *Program) Typed(span Span) string { return p.Source[span.Start:span.End] }

// Quote returns the source text at span, made fit for a message.
func (p *Program) Quote(span Span) string { return Clip(p.Typed(span)) }

// Grow makes room for about n more nodes, which saves copying a large tree many times.
func (p *Program) Grow(n int) {
	p.Nodes, p.children, p.numbers = grow(p.Nodes, n), grow(p.children, n), grow(p.numbers, n/2+1)
}

// grow at least doubles, where append would add a quarter to a long slice.
func grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}

// Add appends a node that has nothing but children.
func (p *Program) Add(kind NodeKind, span Span, children ...ID) ID {
	return p.add(Node{Kind: kind, Span: span}, children)
}

// AddNumber appends a NumberLit.
func (p *Program) AddNumber(value number.Value, span Span) ID {
	p.numbers = append(p.numbers, value)
	return p.add(Node{Kind: NumberLit, Span: span, detail: int32(len(p.numbers) - 1)}, nil)
}

// AddOperation appends an OperationExpr.
func (p *Program) AddOperation(op Op, span Span, operands ...ID) ID {
	return p.add(Node{Kind: OperationExpr, Op: op, Span: span}, operands)
}

// AddUpdate appends an UpdateStmt.
func (p *Program) AddUpdate(op Op, span Span, pattern, by ID) ID {
	return p.add(Node{Kind: UpdateStmt, Op: op, Span: span}, []ID{pattern, by})
}

// AddWord appends a node that has a Text.
func (p *Program) AddWord(kind NodeKind, w Word, span Span, children ...ID) ID {
	p.words = append(p.words, w)
	return p.add(Node{Kind: kind, Library: w.Library, Span: span, detail: int32(len(p.words) - 1)}, children)
}

// AddCompare appends a CompareExpr, which has one relation fewer than operands.
func (p *Program) AddCompare(relations []Relation, span Span, operands ...ID) ID {
	detail := int32(len(p.relations))
	p.relations = append(p.relations, relations...)
	return p.add(Node{Kind: CompareExpr, Span: span, detail: detail}, operands)
}

// AddEither appends an EitherExpr.
func (p *Program) AddEither(refusal *Error, span Span, first, second ID) ID {
	p.refusals = append(p.refusals, refusal)
	return p.add(Node{Kind: EitherExpr, Span: span, detail: int32(len(p.refusals) - 1)}, []ID{first, second})
}

func (p *Program) add(node Node, children []ID) ID {
	node.first = int32(len(p.children))
	p.children = append(p.children, children...)
	node.end = int32(len(p.children))
	p.Nodes = append(p.Nodes, node)
	return ID(len(p.Nodes) - 1)
}
