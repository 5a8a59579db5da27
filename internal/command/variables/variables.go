// Package variables reads the values that a user gives to names outside a
// program: numbers, lists and text, in YAML or JSON. A number is read as a
// table's cell is, and keeps every digit.
package variables

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	syntax "github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/library/yamlfile"
)

// NameHint says what IsName accepts.
const NameHint = "use letters, digits and _, as in tax_rate"

// IsName reports whether a program can refer to name. One that wrote tax-rate would subtract.
func IsName(name string) bool {
	program, err := eval.Load(context.Background(), name, grammar.Options{Vars: map[string]number.Value{name: number.Int(1)}})
	return err == nil && len(program.Bindings) == 1 && program.Bindings[0].Name == name
}

// Parse reads a file of names and their values. Any error is an *ast.Error.
func Parse(text string) (map[string]ast.Data, error) {
	doc, err := yamlfile.Parse(text)
	if err != nil {
		return nil, err
	}
	values := map[string]ast.Data{}
	for _, entry := range doc.Entries() {
		name := entry.Key.GetToken()
		if !IsName(name.Value) {
			return nil, doc.ErrorAt(name, fmt.Sprintf("%.40q is not a name", name.Value), NameHint)
		}
		if values[name.Value], err = value(doc, name, entry.Value); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ParseValue reads a number, a list in brackets or text in quotation marks.
func ParseValue(text string) (ast.Data, error) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, `"`) {
		v, err := table.Scalar(text, table.Point)
		if text == "" {
			err = errors.New("there is no value after the =")
		}
		return v, err
	}
	values, err := Parse("value: " + text)
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		return ast.Data{}, errors.New(refusal.Message) // its place would count the key
	}
	return values["value"], err
}

func value(doc *yamlfile.Document, name *token.Token, node syntax.Node) (ast.Data, error) {
	switch node := node.(type) {
	case *syntax.IntegerNode, *syntax.FloatNode, *syntax.StringNode:
		return scalar(doc, node.GetToken())
	case *syntax.BoolNode:
		return ast.Data{Kind: ast.KindBool, Bool: node.Value}, nil
	case *syntax.SequenceNode:
		list := ast.Data{Kind: ast.KindList, Items: make([]ast.Data, len(node.Values))}
		for i, item := range node.Values {
			var err error
			if list.Items[i], err = value(doc, name, item); err != nil {
				return ast.Data{}, err
			}
		}
		return list, nil
	}
	return ast.Data{}, doc.ErrorAt(name, fmt.Sprintf("%.40q needs a number, text or a list of them", name.Value), "")
}

// scalar takes a number from its text, since YAML's own reading would round it
// to a float64, or take 017 for octal. What is nearly a number is no text, unless it is quoted.
func scalar(doc *yamlfile.Document, at *token.Token) (ast.Data, error) {
	quoted := at.Type == token.DoubleQuoteType || at.Type == token.SingleQuoteType
	v, err := table.Scalar(strings.TrimSpace(at.Value), table.Point)
	switch {
	case err == nil && (!quoted || !table.IsCode(at.Value)):
		return v, nil
	case quoted || strings.IndexFunc(at.Value, unicode.IsLetter) == 0:
		return ast.Data{Kind: ast.KindText, Text: at.Value}, nil
	}
	message, hint, _ := strings.Cut(err.Error(), "; ")
	return ast.Data{}, doc.ErrorAt(at, message, hint+", or put text in quotation marks")
}
