package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// Number returns the number that a value stands for. Tool names the tool that
// answered with it, if one did. The error shows what the value is instead.
func Number(d ast.Data, tool string) (number.Value, error) {
	n, err := standsFor(d, tool)
	return n.Number, err
}

// standsFor is Number, with how the number was written.
func standsFor(d ast.Data, tool string) (ast.Data, error) {
	switch d = spelled(d); d.Kind {
	case ast.KindNumber:
		return d, nil
	case ast.KindText:
		digits := strings.TrimSpace(d.Text)
		n, err := number.Parse(digits)
		if err != nil {
			digits = sentence(d.Text)
			n, err = number.Parse(digits)
		}
		if err != nil {
			return ast.Data{}, fmt.Errorf("the text %s is not a number", excerpt(d))
		}
		return ast.Data{Number: n, Text: digits}, nil
	case ast.KindObject:
		if reportsFault(d) {
			return ast.Data{}, faultIn(d)
		}
		if inner, wrapper := Unwrap(d); wrapper != "" {
			return standsFor(inner, tool)
		}
		if result, ok := member(d, "result"); ok {
			return standsFor(result, tool)
		}
		if len(d.Items) == 1 && (namesResult(d.Items[0].Name) || namesAnswerOf(tool, d.Items[0].Name)) {
			return standsFor(d.Items[0], tool)
		}
		return ast.Data{}, errors.New("a record is not a number: " + Shape(d))
	case ast.KindList:
		return ast.Data{}, errors.New("a list is not a number: " + Shape(d))
	}
	return ast.Data{}, errors.New(ast.FormatData(d) + " is not a number")
}

// ErrFault is wrapped by the error for a record that reports a fault, and so has no member worth picking.
var ErrFault = errors.New("the answer reports a fault")

func faultIn(d ast.Data) error { return fmt.Errorf("%w: %s", ErrFault, excerpt(d)) }

func namesResult(name string) bool {
	return slices.Contains([]string{"result", "answer", "value", "total", "sum", "difference", "product", "quotient", "remainder"}, strings.ToLower(name))
}

// namesAnswerOf is true of price for get_price and getPriceById, and of count for count_rows.
func namesAnswerOf(tool, name string) bool {
	subject, named := toolSubject().ReplaceAllString(words(tool), " "), words(name)
	return strings.TrimSpace(named) != "" && (strings.HasSuffix(subject, named) || strings.HasPrefix(subject, named))
}

// words returns " retry after " for retry_after and retryAfter.
func words(name string) string {
	return " " + strings.ToLower(strings.TrimSpace(wordBreak().ReplaceAllString(name, "$1 $2"))) + " "
}

var (
	wordBreak   = pattern(`[^\pL\d]+|(\p{Ll})(\p{Lu})`)
	toolSubject = pattern(` (by|for|of|in|at|from|to|with|per) .*`)
)

// reportsFault is true of {"result": 0, "error": "division by zero"} and {"status": 401}.
// An error that is a number beside others is a measurement's.
func reportsFault(record ast.Data) bool {
	return record.Kind == ast.KindObject && slices.ContainsFunc(record.Items, func(m ast.Data) bool {
		isFilled := m.Bool || len(m.Items) > 0 || m.Kind == ast.KindText && m.Text != ""
		switch strings.ToLower(strings.ReplaceAll(m.Name, "_", "")) {
		case "success", "ok":
			return m.Kind == ast.KindBool && !m.Bool
		case "iserror", "errors", "errormessage":
			return isFilled
		case "error":
			return isFilled || m.Kind == ast.KindNumber && len(record.Items) == 1
		case "errorcode":
			return isFilled || m.Number.Sign() != 0
		case "status", "statuscode", "code":
			return faultStatus().MatchString(m.Text) || faultStatus().MatchString(m.Number.String())
		}
		return false
	})
}

var faultStatus = pattern(`(?i)^([45]\d\d|error|fail|failed|failure)$`)

// MayComplain reports whether an answer is a record that reports a fault, or prose that gives no number.
func MayComplain(text string) bool {
	d, err := Decode(text)
	d, _ = Unwrap(d)
	_, notNumber := Number(d, "")
	return err != nil || reportsFault(d) || d.Kind == ast.KindText && notNumber != nil
}
