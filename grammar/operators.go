package grammar

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// precedence orders the operators that are looser than a product.
type precedence uint8

const (
	noOperator   precedence = iota
	conditional             // a if c else b
	alternatives            // or
	conjunction             // and
	negation                // not
	comparison              // < <= > >= == != <>
	interval                // ..
	sum                     // + -
)

// kindSet is a set of kinds of token, with a bit for each from EOF on.
type kindSet uint64

func (s kindSet) has(k scan.Kind) bool { return s>>uint8(k-scan.EOF)&1 != 0 }

// Most products and factors stand before one of these, which add nothing to them.
const (
	endsProduct kindSet = 1 | 1<<(scan.Plus-scan.EOF) | 1<<(scan.Minus-scan.EOF) | 1<<(scan.CloseParen-scan.EOF)
	endsFactor  kindSet = endsProduct | 1<<(scan.Times-scan.EOF) | 1<<(scan.Slash-scan.EOF)
)

// infix returns the precedence of the current token.
func (p *parser) infix() precedence {
	switch p.kind {
	case scan.Plus, scan.Minus:
		return sum
	case scan.DotDot:
		return interval
	case scan.Relation:
		return comparison
	case scan.Name:
		switch p.keywordAt(p.pos) {
		case "in", "is":
			return comparison
		case "not":
			if p.keywordAt(p.pos+1) == "in" {
				return comparison
			}
		case "and":
			return conjunction
		case "or":
			return alternatives
		case "if":
			return conditional
		}
	}
	return noOperator
}

// climb reads an expression whose operators are no looser than lowest.
func (p *parser) climb(lowest precedence) syntax.Operand {
	var left syntax.Operand
	if lowest <= negation && p.atKeyword("not") {
		not := p.take()
		x := p.nestedExpression(negation)
		left = p.node(ast.NotExpr, not.Join(x.Span), x.ID)
	} else {
		left = p.product(reach{})
	}
	for {
		switch level := p.infix(); {
		case level < lowest:
			return left
		case level == sum:
			op := ast.Add
			if p.at(scan.Minus) {
				op = ast.Subtract
			}
			p.take()
			left = p.AddOrSubtract(op, left, p.product(reach{}))
		case level == interval:
			left = p.interval(left)
		case level == conditional:
			left = p.conditional(left)
		default:
			left = p.condition(level, left)
		}
	}
}

// commaSeparated reads expressions up to a comma that has no other after it, or one with a name.
func (p *parser) commaSeparated() values {
	all := values{p.nestedExpression(conditional)}
	for p.at(scan.Comma) && (!endsItem(p.peek(1)) || p.peek(1) == scan.EOF) && !p.isLabel(1) {
		p.take()
		all = append(all, p.nestedExpression(conditional))
	}
	return all
}

// isLabel reports whether the token n places on names what follows, as in symbol="AAPL".
func (p *parser) isLabel(n int) bool {
	return (p.peek(n) == scan.Name || p.peek(n) == scan.Text) &&
		(p.peek(n+1) == scan.Equals || p.peek(n+1) == scan.Colon && p.peek(n+2) != scan.EOF)
}

// nestedExpression is climb, one level down.
func (p *parser) nestedExpression(lowest precedence) syntax.Operand {
	p.descend()
	x := p.climb(lowest)
	p.depth--
	return x
}

// interval reads the rest of 1..n.
func (p *parser) interval(from syntax.Operand) syntax.Operand {
	p.take()
	to := p.climb(sum)
	if p.at(scan.DotDot) {
		p.Fail(ast.CodeSyntax, p.span(0), "a range has two ends", "write range(start, stop, step) for steps other than 1")
	}
	p.maybeLists++
	return p.node(ast.RangeExpr, from.Span.Join(to.Span), from.ID, to.ID)
}

// conditional reads the rest of "a if c else b".
func (p *parser) conditional(then syntax.Operand) syntax.Operand {
	keyword := p.take()
	condition := p.nestedExpression(alternatives)
	if p.at(scan.Illegal) {
		p.illegal()
	}
	if !p.atKeyword("else") {
		p.Fail(ast.CodeSyntax, keyword, "this if has no else", "write a if condition else b")
	}
	p.take()
	otherwise := p.nestedExpression(conditional)
	x := p.node(ast.IfExpr, then.Span.Join(otherwise.Span), condition.ID, then.ID, otherwise.ID)
	x.Form = (then.Form | otherwise.Form) & (syntax.FormPercent | syntax.FormRate)
	return x
}

// condition reads the rest of a run of comparisons, of "and" or of "or".
func (p *parser) condition(level precedence, first syntax.Operand) syntax.Operand {
	operands, span := []ast.ID{first.ID}, first.Span
	var relations []ast.Relation
	for p.infix() == level {
		relations = append(relations, p.relation())
		next := p.climb(level + 1)
		operands, span = append(operands, next.ID), span.Join(next.Span)
	}
	switch level {
	case conjunction:
		return p.node(ast.AndExpr, span, operands...)
	case alternatives:
		return p.node(ast.OrExpr, span, operands...)
	}
	if p.Spreadsheet && len(relations) > 1 {
		p.Fail(ast.CodeAmbiguous, span, "a spreadsheet compares the truth of the first comparison with the next number",
			"write AND(a < b, b < c) for both")
	}
	return syntax.Operand{ID: p.AddCompare(relations, span, operands...), Span: span}
}

// relation reads the sign or the words of a comparison.
func (p *parser) relation() ast.Relation {
	sign := p.take()
	switch scan.Spelling(p.Typed(sign)) {
	case "in":
		return ast.In
	case "not":
		p.take()
		return ast.NotIn
	case "is":
		return p.identity(sign)
	case "<", "lt":
		return ast.Less
	case "<=", "≤", "⩽", "le", "leq":
		return ast.LessOrEqual
	case ">", "gt":
		return ast.Greater
	case ">=", "≥", "⩾", "ge", "geq":
		return ast.GreaterOrEqual
	case "!=", "<>", "≠", "ne", "neq":
		return ast.NotEqual
	}
	return ast.Equal
}

// identity reads the rest of "is" or "is not".
func (p *parser) identity(is ast.Span) ast.Relation {
	relation := ast.Is
	if p.atKeyword("not") {
		relation, is = ast.IsNot, is.Join(p.take())
	}
	if _, ok := literalNamed(p.text(0)); !ok {
		p.Fail(ast.CodeSyntax, is, p.Quote(is)+" compares only with None, True or False", "write == or != to compare values")
	}
	return relation
}

// product = signed {["*" | "x" | "/" | "//" | "%" | "mod"] signed}
//
// Before each factor, it checks the reach of what stands before the whole.
func (p *parser) product(whole reach) syntax.Operand {
	left := p.signed(reach{})
	for last := left; ; {
		if p.checkReach(whole); endsProduct.has(p.kind) {
			return left
		}
		op, isImplied, ok := p.productOperator(0)
		if !ok {
			return left
		}
		p.checkLookalikeProduct(last, isImplied)
		var r reach
		if !isImplied {
			if op != ast.Multiply {
				r = p.divisorReach(left, last)
			}
			p.take()
		}
		last = p.signed(r)
		p.checkReach(r)
		left = p.MultiplyOrDivide(op, left, last)
		if isImplied {
			left.Form |= syntax.FormImplied
		}
	}
}

// productOperator returns how the token n places on joins another factor to the one before it, if it does.
func (p *parser) productOperator(n int) (op ast.Op, isImplied, ok bool) {
	switch p.peek(n) {
	case scan.Plus, scan.Minus, scan.CloseParen, scan.EOF, scan.Currency, scan.Vulgar, scan.Text:
		return 0, false, false
	case scan.Times:
		return ast.Multiply, false, true
	case scan.Slash, scan.Obelus:
		return ast.Divide, false, true
	case scan.FloorSlash:
		return ast.FloorDivide, false, true
	case scan.Percent, scan.Mod:
		return ast.Mod, false, true
	case scan.Name:
		if p.isModWord(n) {
			return ast.Mod, false, true
		}
		if p.isTimesSign(n) {
			return ast.Multiply, false, true
		}
	case scan.Number, scan.TypedNumber: // (2+3)4 and 3! 2! are products, but 2 3 is a mistake
		before := p.peek(n - 1)
		return ast.Multiply, true, before == scan.Bang && p.peek(n+1) == scan.Bang || p.touches(n) &&
			(before == scan.CloseParen || before == scan.CloseSquare || before == scan.CloseBrace || before == scan.Bang)
	}
	return ast.Multiply, true, p.startsOperand(n)
}

// startsOperand reports whether an operand, other than one with a sign, starts n tokens on.
func (p *parser) startsOperand(n int) bool {
	switch k := p.peek(n); k {
	case scan.Number, scan.TypedNumber, scan.Vulgar, scan.Pi, scan.Radical, scan.Sqrt, scan.Frac, scan.Binom, scan.Series:
		return true
	case scan.Name:
		return p.keywordAt(p.pos+n) == ""
	case scan.Currency:
		return scan.IsNumber(p.peek(n+1)) || scan.Opens(p.peek(n+1))
	default:
		return scan.Opens(k)
	}
}

// isTimesSign reports whether the name n tokens on is an x that means nothing else, with an operand after it.
func (p *parser) isTimesSign(n int) bool {
	if !scan.IsCross(p.text(n)) {
		return false
	}
	name := p.nameAt(p.pos + n)
	return !p.IsBound(name) && !p.IsFunction(name) && p.startsOperand(n+1)
}

func (p *parser) isModWord(n int) bool { return scan.IsMod(p.nameAt(p.pos + n)) }

// signed = ("+" | "-" | currency) signed | postfix ["^" signed]
func (p *parser) signed(r reach) syntax.Operand {
	var base syntax.Operand
	lists := p.maybeLists
	switch k := p.kind; { // the first two are primary's commonest, for one call fewer
	case k == scan.Number:
		base = p.number(r)
	case k == scan.OpenParen && !p.tokens[p.pos].holdsItems:
		base = p.group()
	case k == scan.Minus || k == scan.Plus || k == scan.Currency:
		return p.prefixed(r)
	default:
		base = p.primary(r)
	}
	if endsFactor.has(p.kind) {
		return base
	}
	if base = p.postfix(base, lists, r); !p.at(scan.Caret) {
		return base
	}
	return p.power(base, r)
}

// power reads the current ^ and its exponent.
func (p *parser) power(base syntax.Operand, r reach) syntax.Operand {
	p.checkReach(r)
	r = p.exponentReach(base)
	p.take()
	bracketed := scan.Opens(p.kind)
	raised := p.Binary(ast.Pow, base, p.nested(r))
	if !bracketed {
		p.checkReach(r)
		raised.Form = syntax.FormExponent
	}
	return raised
}

// nested reads a signed operand, one level down.
func (p *parser) nested(r reach) syntax.Operand {
	p.descend()
	x := p.signed(r)
	p.depth--
	return x
}

func (p *parser) prefixed(r reach) syntax.Operand {
	k, sign := p.kind, p.span(0)
	switch {
	case k == scan.Currency:
		p.leadingCurrency()
	case k == scan.Minus && p.Spreadsheet:
		r = p.reachFrom(afterCellSign, sign.Start)
	}
	p.take()
	x := p.nested(r)
	switch k {
	case scan.Minus:
		return p.Negate(sign, x)
	case scan.Currency:
		x = p.priced(sign, x)
	}
	x.Span = sign.Join(x.Span)
	return x
}
