package eval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// This file reads a value that has arrived as what its use needs, or refuses it.

const (
	proseHint = `number(text) reads the only number in some prose, and number(text, after="Total:") the next one`
	textHint  = `text is never built or cut: compare it with ==, <, or in, as in "2026-03" in date`
)

// usable refuses the values that nothing can use as they are.
func (m *Interpreter) usable(v value, span ast.Span) value {
	switch v = v.settled(); v.kind {
	case kindSum:
		if len(v.items) == 1 {
			return m.bracketsInDoubt(v.joinedAt)
		}
		return m.fail(ast.CodeAmbiguous, v.joinedAt, "Python would join these lists, and NumPy would add them item by item",
			"write concat(a, b) to join them, or np.array(a) + b to add them")
	case kindList, kindRecord:
		if !m.checkUnchanged(v, span) {
			return failed
		}
	}
	return v
}

func (m *Interpreter) asNumber(v value, span ast.Span) value {
	hint := ""
	switch v = m.usable(v, span); v.kind {
	case kindFailed, kindNumber:
		return v
	case kindAssumed:
		return numberAt(v.node)
	case kindBool:
		hint = "a condition counts as 1 or 0 only in sum: write if(condition, 1, 0) for a number"
	case kindNull:
		hint = "write x or 0 to count a missing value as 0, or leave it out with: if x is not None"
	case kindText, kindRecord, kindList:
		n, err := m.spelledNumber(v, span)
		switch {
		case err == nil:
			return n
		case errors.Is(err, reply.ErrFault):
			hint = err.Error()
		case v.kind == kindList:
			hint = "pick an item, as in xs[0], or combine them, as in sum(xs)" + m.shapeHint(v)
		case v.kind == kindRecord:
			hint = "pick a member, as in x.NAME" + m.shapeHint(v)
		case strings.EqualFold(strings.TrimLeft(v.spelling(), "+-"), "inf"):
			hint = "there is no infinity: use a number that is large enough, such as 1e99, or start from None"
		case strings.ContainsAny(v.spelling(), "0123456789"):
			hint = proseHint
		}
	}
	return m.mismatch(v, "a number", span, hint)
}

// spelledNumber returns the number that a text, or a record from outside, stands for.
func (m *Interpreter) spelledNumber(v value, span ast.Span) (value, error) {
	d := v.given
	if d == nil && v.kind == kindText {
		d = &ast.Data{Kind: ast.KindText, Text: v.text}
	} else if d == nil || v.kind == kindList {
		return failed, errors.ErrUnsupported
	}
	if !m.spend(len(d.Text)/digitsPerStep, span) {
		return failed, errors.ErrUnsupported
	}
	n, err := reply.Number(*d, m.toolOf(v))
	if err != nil {
		return failed, err
	}
	return m.givenNumber(n, span), nil
}

// asNumbers converts values in place, and reports whether it could.
func (m *Interpreter) asNumbers(values []value, span ast.Span) bool {
	for i := range values {
		if values[i].kind != kindNumber {
			before := len(m.mistakes)
			if values[i] = m.asNumber(values[i], span); values[i].isFailed() {
				if len(values) > 2 && len(m.mistakes) > before {
					m.mistakes[before].Message += fmt.Sprintf(", at position %d of %d", i+1, len(values))
				}
				return false
			}
		}
	}
	return true
}

// structured reads a text that spells a JSON list or record as that. Any other value is left as it is.
func (m *Interpreter) structured(v value, span ast.Span) value {
	if v = m.usable(v, span); v.kind != kindText {
		return v
	}
	if rest := strings.TrimSpace(v.spelling()); rest == "" || rest[0] != '[' && rest[0] != '{' {
		return v
	}
	if decoded, ok := m.memo.decoded[v.spelling()]; ok {
		return decoded
	}
	m.budget.read(v.spelling())
	d, err := reply.Decode(v.spelling())
	if err != nil {
		return m.fail(faultCode(v), span, "the JSON in this text cannot be used: "+err.Error(), "")
	}
	if m.memo.decoded == nil {
		m.memo.decoded = map[string]value{}
	}
	m.memo.decoded[v.spelling()] = m.receive(&d, span).with(v.marks & markRemote)
	return m.memo.decoded[v.spelling()]
}

// asList also reads a record as its keys, as Python does, if keys is set.
func (m *Interpreter) asList(v value, keys bool, span ast.Span) value {
	switch v = m.structured(v, span); {
	case v.kind == kindFailed, v.kind == kindList:
		return v
	case v.kind == kindRecord && keys:
		return m.keysOf(v, span)
	case m.refusesBrackets(v, span):
		return failed
	case v.kind == kindText:
		return m.mismatch(v, "a list", span, textHint+"; n % 10 and n // 10 give a number's digits")
	case v.kind == kindRecord:
		return m.mismatch(v, "a list", span, "pick the list from it, as in x.NAME, or use its .values()"+m.shapeHint(v))
	}
	return m.mismatch(v, "a list", span, "write a list as [1, 2, 3] or 1..3")
}

// asTruth follows Python: null, 0, and an empty text, list or record do not hold.
func (m *Interpreter) asTruth(v value, span ast.Span) value {
	switch v = m.usable(v, span); v.kind {
	case kindFailed:
		return failed
	case kindBool, kindNull:
		return truth(v.has(markTrue))
	case kindText:
		return truth(v.spelling() != "")
	case kindList, kindRecord:
		if v.has(markArray) && v.length() > 0 {
			return m.mismatch(v, "a condition", span, "use any, all or len, or go item by item, as in [x or 0 for x in xs]")
		}
		if m.toolOf(v) == "" {
			return truth(v.length() > 0)
		}
		// To Python {"value": 0} and {"ok": false} hold, which nobody means.
		switch n, err := m.spelledNumber(v, span); {
		case err == nil:
			return m.asTruth(n, span)
		case errors.Is(err, reply.ErrFault), v.kind == kindRecord && v.length() == 1 && v.given.Items[0].Kind == ast.KindBool:
			return m.mismatch(v, "a condition", span, "pick a member, as in x.NAME"+m.shapeHint(v))
		}
		return truth(v.length() > 0)
	}
	sign, err := m.evaluator().Sign(v.node)
	if err != nil {
		return m.undecided(err, span)
	}
	return truth(sign != 0)
}

// asWhole returns a number that decides a shape. What names it in a message.
func (m *Interpreter) asWhole(v value, what string, span ast.Span) (n int64, ok bool) {
	if v = m.asNumber(v, span); v.isFailed() {
		return 0, false
	}
	n, ok, err := m.evaluator().Whole(v.node)
	if err != nil {
		m.undecided(err, span)
	} else if !ok {
		m.notWhole(v, what, span)
	}
	return n, ok && err == nil
}

func (m *Interpreter) notWhole(v value, what string, span ast.Span) {
	switch n, err := m.evaluator().Value(v.node); {
	case err != nil:
		m.pass(err)
	case n.IsWhole():
		m.fail(ast.CodeLimit, span, what+" is too large", "keep it within 18 digits")
	default:
		m.fail(ast.CodeDomain, span, what+" must be a whole number, not "+n.String(), "round it first, or divide with //")
	}
}

// mismatch refuses a value that is not what was wanted.
func (m *Interpreter) mismatch(v value, wanted string, span ast.Span, hint string) value {
	if v.kind == kindAssumed {
		return m.needsShape(v, span)
	}
	return m.fail(faultCode(v), span, "expected "+wanted+", found "+v.describe(), hint)
}

// faultCode blames the agent for a fault in what a tool answered.
func faultCode(v value) ast.Code {
	if v.has(markRemote) {
		return ast.CodeRemote
	}
	return ast.CodeDomain
}

// shapeHint shows what a list or a record holds, on a line of its own, so that one more try can mend the program.
func (m *Interpreter) shapeHint(v value) string {
	switch {
	case v.given != nil && v.hasItems():
		return "\n" + reply.ShapeIntro + reply.Shape(*v.given)
	case v.kind == kindRecord && len(v.names) > 0:
		return "\nits members are " + joined(v.names)
	}
	return ""
}

// refusesBrackets refuses a number such as [2+3]*4 where a list could be meant.
func (m *Interpreter) refusesBrackets(v value, span ast.Span) bool {
	return v.has(markBracketed) && m.bracketsInDoubt(span).isFailed()
}

func (m *Interpreter) bracketsInDoubt(span ast.Span) value {
	return m.fail(ast.CodeAmbiguous, span, "the square brackets could group, or make a list to repeat",
		"use round brackets to group; write [x for i in 1..n] to repeat x")
}
