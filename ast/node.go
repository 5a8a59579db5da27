package ast

// NodeKind says what a node is, and so what its children are.
type NodeKind uint8

// The kinds of node. Each comment gives an example, and then the children.
const (
	NumberLit NodeKind = iota // 1.5, 12%, 2 million; see Program.Number
	TextLit                   // "AAPL"; see Program.Text
	TrueLit                   // true
	FalseLit                  // false
	NullLit                   // null, None
	NameExpr                  // rate, math.pi, `Unit Price`; see Program.Text

	OperationExpr // a + b, √a, π: the operands of Node.Op, which no binding can shadow
	DegreesExpr   // 30°: the number of degrees
	EitherExpr    // 12/3(1+1): two readings, which must agree; see Program.Refusal

	CompareExpr // a < b <= c, x in xs, x is None: the operands; see Program.Relation
	AndExpr     // a and b: two or more operands
	OrExpr      // a or b: two or more operands
	NotExpr     // not a: a
	IfExpr      // a if c else b: c, a, b

	ListExpr       // [a, b], (a, b) or a, b: the items
	BracketExpr    // [a], which is a list of one or only groups: a
	RecordExpr     // {"a": 1, k: v}: each key, then its value
	RangeExpr      // a..b, with both ends: a, b
	IndexExpr      // xs[i]: xs, i
	SliceExpr      // xs[a:b:step]: xs, a, b, step, of which the last three may be NoID
	MemberExpr     // w.high: w; see Program.Text
	ListCompExpr   // x for x in xs if c: x, a ForClause, then any further clauses
	RecordCompExpr // {k: v for k in xs}: k, v, then the clauses
	ForClause      // for p, q in xs: a pattern, xs
	IfClause       // if c: c

	CallExpr     // f(a, b), np.std(xs), sin 30°: the arguments, NoID for one left empty; see Program.Text
	MethodExpr   // d.get(k, 0): d, then the arguments; see Program.Text
	ToolCallExpr // market.price(symbol="A"): the agent as a NameExpr, the tool as a TextLit, the arguments
	NamedArg     // symbol="A", as an argument or as a parameter with a default: the value; see Program.Text
	LambdaExpr   // lambda c: c.high: a NameExpr for each parameter, then the body

	// Any expression may be a statement too. A pattern is a NameExpr, or a ListExpr of
	// patterns. In a statement it may also be an IndexExpr or a MemberExpr of a pattern.
	BindStmt     // a = b = 1: one or more patterns, then the value
	UpdateStmt   // total += 5: a pattern that is no list, and what Node.Op combines it with
	DefineStmt   // f(a, b) = a*b, def f(a, b=1): a NameExpr or NamedArg for each parameter, then an expression or a BlockStmt; see Program.Text
	BlockStmt    // an indented block: its statements, of which pass and a docstring are none
	IfStmt       // if c: c, a BlockStmt, and for else a BlockStmt or NoID. An elif is an IfStmt in that block
	ForStmt      // for x in xs: a pattern, xs, a BlockStmt
	WhileStmt    // while c: c, a BlockStmt
	BreakStmt    // break, which is inside a loop
	ContinueStmt // continue, likewise
	ReturnStmt   // return x, which is inside a def: x, or no child
)

// Node is one piece of syntax.
type Node struct {
	Kind    NodeKind
	Op      Op      // of an OperationExpr or an UpdateStmt
	Library Library // of a NameExpr or a CallExpr
	Span    Span    // without any round brackets about the whole

	first, end int32 // its children's bounds in Program.children
	detail     int32 // a position in the numbers, words, relations or refusals, as Kind says
}

// Library is the prefix of a name, which says whose meaning it has. No binding shadows a name that has one.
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
	In
	NotIn
	Is // only before None, True or False
	IsNot
)

// Word is the text of a node, and where it is written.
type Word struct {
	Text    string
	Span    Span
	Library Library
}
