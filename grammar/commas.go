package grammar

import (
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// A comma between digits may separate items, group thousands or be a decimal
// point. The scanner chooses by the brackets that it stands in, and the checks
// here refuse wherever something suggests that the writer meant otherwise.

// commas describes the commas between some items.
type commas struct {
	spaced, unspaced int      // how many have a space after them, and how many nothing
	betweenDigits    int      // how many touch a digit on each side
	decimal          ast.Span // the first of those, with its digits
	groups           int      // how many runs of items look like one number: 1,200
	group            ast.Span // the first of those
	isAmount         bool     // one of them could hardly be anything else: 1,000, $1,200 or 1..1,200
	inPairs          bool     // the items are paired as decimals would be: 1,5, 2,5
}

func (p *parser) survey(items []syntax.Operand) commas {
	c := commas{inPairs: len(items) >= 4 && len(items)%2 == 0}
	inGroup := false
	for i := 1; i < len(items); i++ {
		left, right := items[i-1].Span, items[i].Span
		gap := p.Source[left.End:right.Start]
		if strings.HasSuffix(gap, ",") || strings.HasSuffix(gap, "，") || strings.HasSuffix(gap, "{,}") {
			c.unspaced++
		} else if !strings.ContainsAny(gap, "\r\n") {
			c.spaced++
		}
		whole, fraction := p.trailingDigits(items[i-1]), leadingDigits(p.Typed(right))
		touching := (gap == "," || gap == "，" || gap == "{,}") && whole != "" && fraction != ""
		c.inPairs = c.inPairs && touching == (i%2 == 1)
		if !touching {
			inGroup = false
			continue
		}
		number := ast.Span{Start: left.End - int32(len(whole)), End: right.Start + int32(len(fraction))}
		if c.betweenDigits++; c.betweenDigits == 1 {
			c.decimal = number
		}
		wasInGroup := inGroup && number.Start == left.Start
		if inGroup = len(whole) <= 3 && len(fraction) == 3 && !strings.Contains(whole, "."); !inGroup {
			continue
		}
		if !wasInGroup {
			if c.groups++; c.groups == 1 {
				c.group = number
			}
		}
		isPriced := p.Currency() != "" && strings.HasSuffix(strings.TrimRight(p.Source[:number.Start], " "), p.Currency())
		if !c.isAmount && (fraction[0] == '0' || isPriced || p.Nodes[items[i-1].ID].Kind == ast.RangeExpr) {
			c.isAmount, c.group = true, number
		}
	}
	c.inPairs = c.inPairs && c.spaced > 0
	return c
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

// trailingDigits returns the digits that x ends in, with any point among them, unless x is a name.
func (p *parser) trailingDigits(x syntax.Operand) string {
	if p.Nodes[x.ID].Kind == ast.NameExpr {
		return ""
	}
	text := p.Typed(x.Span)
	digits := text[len(strings.TrimRight(text, "0123456789.")):]
	if _, end, isRange := strings.Cut(digits, ".."); isRange {
		return end
	}
	return digits
}

// checkArgumentCommas checks a call, in which commas separate. mean(100,200,300)
// is three numbers, since nobody takes the mean of one.
func (p *parser) checkArgumentCommas(args []syntax.Operand, function string) {
	if len(args) == 1 && args[0].Is(syntax.FormCommas) && takesManyNumbers(function) { // xs = 100,200,300; sum(xs)
		p.Fail(ast.CodeAmbiguous, args[0].Span, "the commas of "+p.Quote(args[0].Span)+" could group thousands or separate numbers",
			"write a list as [100, 200], and one number without commas")
	}
	if len(args) < 2 {
		return
	}
	c := p.survey(args)
	hasSpaces := c.groups > 0 && (p.hasSpace(args[0]) || p.hasSpace(args[len(args)-1])) // sum(1,200 + 300)
	p.checkSeparators(c, p.areTooMany(args, function) || (hasSpaces || c.groups > 1) && !p.Spreadsheet)
}

func takesManyNumbers(function string) bool {
	op, isOperation := ast.Lookup(function)
	return isOperation && op.Arity() == ast.Variadic || strings.EqualFold(function, "median")
}

// areTooMany reports whether a function is unlikely to be meant to have so many arguments.
func (p *parser) areTooMany(args []syntax.Operand, function string) bool {
	switch name := strings.ToLower(function); name {
	case "int", "round", "roundup", "rounddown", "trunc": // nobody asks for hundreds of places
		return true
	case "floor", "ceil", "ceiling": // CEILING(230,250), but not floor(1,234) or FLOOR(1,234.5)
		return name == function && !p.Spreadsheet || !args[1].Is(syntax.FormDigits)
	}
	op, isOperation := ast.Lookup(function)
	return isOperation && op.Arity() != ast.Variadic && op != ast.Add && op != ast.Multiply && len(args) > op.Arity()
}

// checkSeparators refuses commas that were taken to separate items, if they are suspect or their spacing is.
func (p *parser) checkSeparators(c commas, suspect bool) {
	switch {
	case p.Python && !c.isAmount: // 1,050 is not Python
	case c.groups > 0 && (suspect || c.isAmount || c.spaced > 0):
		p.ambiguousGroup(c.group)
	case c.inPairs:
		p.decimalComma(c.decimal)
	}
}

// checkListCommas checks the square brackets at a place, which have just been read.
func (p *parser) checkListCommas(items []syntax.Operand, at place) {
	c := p.survey(items)
	isArray := scan.IsArray(p.Source[p.tokens[at.first].span.End:])
	p.checkSeparators(c, c.groups > 1 && !isArray)
	if !isArray && !p.Python && c.betweenDigits > 0 && c.spaced == 0 && (p.hasSpace(items[0]) || p.hasSpace(items[1])) { // [2,5 + 1,5] * 2
		p.decimalComma(c.decimal)
	}
	if !p.tokens[at.first].holdsGrouped {
		return
	}
	standsAlone := at.first > 0 && (startsItem(p.kindAt(at.first-1)) || p.keywordAt(at.first-1) != "") && endsItem(p.kind)
	if len(items) == 1 && standsAlone || len(items) > 1 && (c.unspaced > 0 || p.Currency() == "") {
		p.ambiguousGroup(p.groupedNumber(at.span))
	}
}

// checkNoCommas checks a formula whose arguments have semicolons between them.
// Most spreadsheets that write it so have a comma for a decimal point.
func (p *parser) checkNoCommas(tokens []token) {
	for _, t := range tokens {
		if t.kind() != scan.Text && hasGroupingComma(p.Typed(t.span)) {
			p.Fail(ast.CodeAmbiguous, t.span, "beside semicolons, this comma could be a decimal point or a separator",
				"write decimals with a point, and put semicolons between all the arguments")
		}
	}
}

// hasSpace reports whether x is spaced at its start, as the commas beside it would be if they separated items.
func (p *parser) hasSpace(x syntax.Operand) bool {
	const few = 32 // bytes, or nested lists would take quadratic time
	text := p.Typed(x.Span)
	return p.Nodes[x.ID].Kind == ast.OperationExpr && strings.Contains(text[:min(len(text), few)], " ")
}

// checkTupleCommas checks items that have round brackets about them, or none.
// There 2,5 is more likely a decimal than two answers, but 1,2,3 is not.
func (p *parser) checkTupleCommas(items []syntax.Operand, holdsGrouped bool) {
	c := p.survey(items)
	if p.isScript {
		if c.groups > 0 { // Python makes a pair of price = 1,200, which nobody means
			p.ambiguousGroup(c.group)
		}
		return
	}
	allNumbers := len(items) > 2 && c.spaced == 0 && !holdsGrouped && c.groups == 0
	for _, item := range items {
		allNumbers = allNumbers && p.IsLiteral(item)
	}
	switch whole := spanOf(items); {
	case c.betweenDigits > 0 && !allNumbers:
		p.decimalComma(c.decimal)
	case holdsGrouped && c.unspaced > 0:
		p.ambiguousGroup(p.groupedNumber(whole))
	}
	for i := 1; i < len(items); i++ {
		left, right := items[i-1].Span, items[i].Span
		switch digits := leadingDigits(p.Typed(right)); {
		case len(digits) == 3 && digits[0] == '0': // 1, 000
			p.ambiguousGroup(left.Join(right))
		case left.End+1 == right.Start && p.trailingDigits(items[i-1]) != "" && p.IsBracketedLiteral(items[i]): // 0,(3)
			p.Fail(ast.CodeAmbiguous, left.Join(right), "this comma could be a decimal point or a separator",
				`write a repeating decimal as 0.\overline{3}, or put a space after the comma`)
		}
	}
}

// groupedNumber finds the first number within span that has a comma in it.
func (p *parser) groupedNumber(span ast.Span) ast.Span {
	for _, t := range p.tokens {
		if t.kind() == scan.TypedNumber && t.span.Start >= span.Start && hasGroupingComma(p.Typed(t.span)) {
			return t.span
		}
	}
	return span
}

// ambiguousGroup refuses the text at span, which could be one number or several.
func (p *parser) ambiguousGroup(span ast.Span) {
	parts := strings.FieldsFunc(p.Quote(span), func(r rune) bool { return r == ',' || r == '，' || r == ' ' })
	p.Ambiguous(span, strings.Join(parts, ""), strings.Join(parts, ", "))
}

// decimalComma refuses the digits at span, which have a comma among them.
func (p *parser) decimalComma(span ast.Span) {
	text := p.Typed(span)
	fraction := text[len(strings.TrimRight(text, "0123456789")):]
	p.DecimalComma(span, scan.PlainDigits(text[:len(text)-len(fraction)]), fraction)
}
