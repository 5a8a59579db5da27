package english

import (
	"fmt"
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// memory is what "it" means in the clause being built.
type memory struct {
	result   *syntax.Operand // of the clauses so far
	name     string          // bound to the result, if the clause uses it more than once
	expected int             // how many uses the clause is known to make
	used     int

	lists int // how many lists the builder is inside
}

func (r *reader) sentence(s *sentence) syntax.Operand {
	result := r.clause(s.First)
	imperative := s.First.Command != nil
	for _, step := range s.Rest {
		r.memory = memory{result: &result}
		next := r.clause(step.Clause)
		span := r.spanOfWords(step.Clause.Tokens)
		switch {
		case r.used == 0 && !step.Break:
			r.notMath(r.wordAt(step.Clause.Tokens[0]).span, "expected an operator before "+r.cite(span))
		case r.used == 0:
			r.notMath(span, r.cite(span)+" makes no use of what comes before it")
		case !step.Break:
			r.checkRunOn(result, step.Clause, imperative)
		}
		result = next
	}
	return result
}

func isIt(token lexer.Token) bool { return token.Value == "it" }

func (r *reader) clause(c *clause) syntax.Operand {
	span := r.spanOfWords(c.Tokens)
	for _, token := range c.Tokens {
		if isIt(token) {
			r.expected++
		}
	}
	var x syntax.Operand
	switch {
	case c.Command != nil:
		x = r.command(c.Command, span)
	case c.HowMany != nil:
		part := r.expression(c.HowMany.Part)
		x = r.Binary(ast.Divide, r.expression(c.HowMany.Whole), part)
	case c.WhatShare != nil && c.WhatShare.Ratio != nil:
		x = r.inPercent(r.Binary(ast.Divide, r.power(c.WhatShare.Ratio), r.closed(c.WhatShare.Of, span)), span)
	case c.WhatShare != nil:
		whole := r.expression(c.WhatShare.Whole)
		x = r.inPercent(r.Binary(ast.Divide, r.expression(c.WhatShare.Part), whole), span)
	case c.ShareOf != nil:
		x = r.inPercent(r.Binary(ast.Divide, r.expression(c.Expression), r.expression(c.ShareOf)), span)
	case c.Tokens[0].Value == "minus":
		x = r.openingMinus(c.Expression, span)
	default:
		x = r.expression(c.Expression)
	}
	if c.AsPercent {
		x = r.inPercent(x, span)
	}
	if c.Rounding != nil {
		x = r.round(x, c.Rounding, span)
	}
	return x
}

func (r *reader) inPercent(x syntax.Operand, span ast.Span) syntax.Operand {
	return r.Binary(ast.Multiply, x, r.Whole(100, span))
}

// openingMinus reads a clause that starts with "minus", which subtracts from
// the result so far if there is one.
func (r *reader) openingMinus(e *expression, span ast.Span) syntax.Operand {
	switch {
	case r.result != nil:
	case !r.canRecall() || r.asked && !e.isSimple():
		return r.expression(e)
	case r.asked || !e.isSimple():
		rest := r.Quote(r.spanOfWords(e.Tokens[1:]))
		r.Ambiguous(span, strconv.Quote("that minus "+rest), strconv.Quote("negative "+rest))
	}
	first := e.First.First.Part
	first.Signs = first.Signs[1:]
	return r.expressionFrom(r.AddOrSubtract(ast.Subtract, r.subject(span), r.product(e.First)), e)
}

func (r *reader) canRecall() bool { return r.result != nil || r.Previous != "" }

// subject is the result so far, for a clause that does not name it.
func (r *reader) subject(span ast.Span) syntax.Operand {
	r.expected++
	return r.recall(span, true)
}

// recall is the value of "it", which the words at span say or leave unsaid.
func (r *reader) recall(span ast.Span, unsaid bool) syntax.Operand {
	r.used++
	switch {
	case r.result == nil && r.Previous == "":
		r.refuse(span, r.cite(span)+" needs an earlier result, and there is none",
			`start with a number, as in "take 10, add 5"`)
	case r.result == nil && unsaid:
		return r.Recall(r.Previous, span.Start)
	case r.result == nil:
		return r.Use(r.Previous, span)
	case r.name == "" && r.used > 1:
		r.unclearScope(span, "name the earlier result, as in a = 3 + 4; a * a")
	case r.name == "" && r.expected == 1:
		return syntax.Operand{ID: r.result.ID, Span: r.result.Span, Form: r.result.Form & syntax.FormMeaning}
	case r.name == "":
		// A value that is used twice needs a name.
		for n := len(r.Statements) + 1; r.name == "" || r.IsBound(r.name); n++ {
			r.name = fmt.Sprint("step", n)
		}
		r.BindValue(r.name, r.result.Form)
		name := r.Use(r.name, r.result.Span)
		r.Statements = append(r.Statements, r.Add(ast.BindStmt, name.Span, name.ID, r.result.ID))
	}
	return r.Use(r.name, span)
}
