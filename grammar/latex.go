package grammar

import (
	"fmt"
	"strconv"

	"github.com/calcc-dev/calcc/ast"
)

// latexFraction = "\frac" argument argument
func (p *parser) latexFraction() operand {
	command := p.take()
	numerator, denominator := p.latexPair(command)
	return p.spanning(p.multiplyOrDivide(ast.Divide, numerator, denominator), command)
}

// latexPair reads two arguments. To TeX the 12 of \frac12 is both.
func (p *parser) latexPair(command ast.Span) (first, second operand) {
	if digits := p.token.Value; p.at(tokenNumber) && len(digits) == 2 && formOf(digits) != 0 && p.peek(1) != tokenOpenBrace {
		span := p.take()
		first = p.whole(int64(digits[0]-'0'), ast.Span{Start: span.Start, End: span.Start + 1})
		return first, p.whole(int64(digits[1]-'0'), ast.Span{Start: span.Start + 1, End: span.End})
	}
	first = p.latexArgument(command)
	return first, p.latexArgument(command)
}

// latexArgument = "{" expression "}" | digit | letter | "\pi"
func (p *parser) latexArgument(command ast.Span) operand {
	switch text := p.token.Value; {
	case p.at(tokenOpenBrace):
		return p.bracketed()
	case p.at(tokenPi):
		return p.primary()
	case p.at(tokenName) && len(text) == 1:
		return p.use(text, p.take())
	case p.at(tokenNumber) && len(text) == 1:
		return p.whole(int64(text[0]-'0'), p.take())
	case isNumber(p.token.Type):
		p.fail(ast.CodeAmbiguous, command.Join(spanOf(p.token)),
			fmt.Sprintf("without braces, %s takes only the first digit of %s", p.quote(command), clip(text)),
			"put each argument in braces")
	}
	p.fail(ast.CodeSyntax, command, p.quote(command)+" is missing an argument", `put each argument in braces, as in \frac{1}{2}`)
	return operand{}
}

// latexRoot = "\sqrt" ["[" expression "]"] (argument | "(" expression ")")
func (p *parser) latexRoot() operand {
	span := p.take()
	command, degree := span, int64(2)
	if p.at(tokenOpenSquare) {
		n, err := strconv.ParseInt(p.window.peek(1).Value, 10, 64)
		if err != nil || p.peek(2) != tokenCloseSquare {
			exponent := p.reciprocal(p.bracketed())
			return p.spanning(p.binary(ast.Pow, p.latexRadicand(command), exponent), command)
		}
		p.take()
		p.take()
		degree, span = n, span.Join(p.take())
	}
	return p.root(p.latexRadicand(command), degree, span)
}

func (p *parser) latexRadicand(command ast.Span) operand {
	if p.at(tokenOpenParen) {
		return p.bracketed()
	}
	return p.latexArgument(command)
}

// latexInfix reads the rest of {n \over k} or {n \choose k}.
func (p *parser) latexInfix(n operand) operand {
	isFraction := p.at(tokenOver)
	p.take()
	k := p.expression()
	if isFraction {
		return p.multiplyOrDivide(ast.Divide, n, k)
	}
	return p.binomial(n, k, n.span.Join(k.span))
}

// latexBinomial = "\binom" argument argument
func (p *parser) latexBinomial() operand {
	command := p.take()
	n, k := p.latexPair(command)
	return p.binomial(n, k, command.Join(k.span))
}

// binomial builds n! / (k! (n-k)!). Each argument appears twice in that, so
// they must be literals for the program to stay a tree.
func (p *parser) binomial(n, k operand, span ast.Span) operand {
	if p.program.Nodes[n.id].Op != ast.Number || p.program.Nodes[k.id].Op != ast.Number {
		p.fail(ast.CodeSyntax, span, "a binomial coefficient takes two plain numbers", "write n! / (k! * (n - k)!)")
	}
	rest := p.binary(ast.Subtract, p.literal(p.program.Number(n.id), n.span), p.literal(p.program.Number(k.id), k.span))
	orderings := p.binary(ast.Multiply, p.apply(ast.Factorial, span, k), p.apply(ast.Factorial, span, rest))
	return p.binary(ast.Divide, p.apply(ast.Factorial, span, n), orderings)
}
