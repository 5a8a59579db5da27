package variables

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	syntax "github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/library/yamlfile"
)

// parseYAML reads names and their values. Any error is an *ast.Error.
func parseYAML(text string) (map[string]ast.Data, error) {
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
		d, err := value(doc, entry.Value, false)
		if err != nil {
			return nil, err
		}
		readQuoted(&d)
		values[name.Value] = d
	}
	return values, nil
}

func value(doc *yamlfile.Document, node syntax.Node, inRecord bool) (d ast.Data, err error) {
	switch node := node.(type) {
	case *syntax.IntegerNode, *syntax.FloatNode, *syntax.StringNode:
		return scalar(doc, node.GetToken(), inRecord)
	case *syntax.LiteralNode:
		return ast.Data{Kind: ast.KindText, Text: node.Value.Value}, nil
	case *syntax.BoolNode:
		return ast.Data{Kind: ast.KindBool, Bool: node.Value}, nil
	case *syntax.NullNode:
		return ast.Data{Kind: ast.KindNull}, nil
	case *syntax.SequenceNode:
		if amounts := pricedItems(node); amounts != nil {
			return ast.Data{Kind: ast.KindList, Items: amounts}, nil
		}
		d, err = ast.Data{Kind: ast.KindList, Items: make([]ast.Data, len(node.Values))}, checkCommas(doc, node)
		for i := 0; i < len(node.Values) && err == nil; i++ {
			d.Items[i], err = value(doc, node.Values[i], inRecord)
		}
		return d, err
	case *syntax.MappingNode:
		d = ast.Data{Kind: ast.KindObject, Items: make([]ast.Data, len(node.Values))}
		for i := 0; i < len(node.Values) && err == nil; i++ {
			member := node.Values[i]
			if member.Value.GetToken().Type == token.ImplicitNullType && node.IsFlowStyle { // {a: 1,200}, or {a:1}
				return d, doc.ErrorAt(member.Key.GetToken(), "this member has no value", "put a space after each colon, and no comma in a number")
			}
			d.Items[i], err = value(doc, member.Value, true)
			d.Items[i].Name = member.Key.GetToken().Value
		}
		return d, err
	}
	return d, doc.ErrorAt(node.GetToken(), "this is not a number, text, a list or a record", "write the value out, without anchors or tags")
}

// scalar takes a number from its text, since YAML's own reading would round it to a float64,
// or take 017 for octal. What is nearly a number is no text, unless it is quoted or in a record.
func scalar(doc *yamlfile.Document, at *token.Token, inRecord bool) (ast.Data, error) {
	quoted := at.Type == token.DoubleQuoteType || at.Type == token.SingleQuoteType
	if v, ok := table.Scalar(at.Value); ok && !quoted {
		return v, nil
	}
	if quoted || inRecord || strings.IndexFunc(at.Value, unicode.IsLetter) == 0 {
		return ast.Data{Kind: ast.KindText, Text: at.Value}, nil
	}
	message, hint, _ := strings.Cut(table.WhyNoScalar(at.Value).Error(), "; ")
	return ast.Data{}, doc.ErrorAt(at, message, hint+", or put text in quotation marks")
}

// pricedItems reads [$1,200, $2,300] as a program does: where each of several amounts has its sign, no other comma ends one.
func pricedItems(list *syntax.SequenceNode) (amounts []ast.Data) {
	var texts []string
	for _, item := range list.Values {
		switch at := item.GetToken(); {
		case !list.IsFlowStyle || at.Type == token.DoubleQuoteType || at.Type == token.SingleQuoteType:
			return nil
		case hasCurrency(at.Value) && !isDigit(at.Value[0]):
			texts = append(texts, at.Value)
		case texts != nil && at.Origin != "" && isDigit(at.Origin[0]):
			texts[len(texts)-1] += "," + at.Value
		default:
			return nil
		}
	}
	for _, text := range texts {
		amount, ok := table.Scalar(text)
		if amounts = append(amounts, amount); !ok || len(texts) < 2 {
			return nil
		}
	}
	return amounts
}

func hasCurrency(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+\p{Sc} ]*[1-9]\d{0,2},\d{3}(\D|$)`) })

// checkCommas refuses a comma that YAML takes for the end of an item, where a reader may not:
// [$1,200], [1,000], [1,200, 2,300] and [1,5, 2,5]. With no spaces at all, [1,200,300] is as JSON has it.
func checkCommas(doc *yamlfile.Document, list *syntax.SequenceNode) error {
	var tight []int // the items that have a bare comma between their digits and those of the one before
	spaced := 0
	for i := 1; i < len(list.Values) && list.IsFlowStyle; i++ {
		before, item := list.Values[i-1].GetToken(), list.Values[i].GetToken()
		switch {
		case strings.HasPrefix(item.Origin, " "):
			spaced++
		case item.Origin != "" && isDigit(item.Origin[0]) && before.Origin != "" && isDigit(before.Origin[len(before.Origin)-1]):
			tight = append(tight, i)
		}
	}
	inPairs := spaced > 0 && len(tight) == spaced+1 && 2*len(tight) == len(list.Values) && !slices.ContainsFunc(tight, func(i int) bool { return i%2 == 0 })
	for _, i := range tight {
		before, item := list.Values[i-1].GetToken(), list.Values[i].GetToken()
		joined := before.Value + "," + item.Value
		var one string
		switch {
		case thousands().MatchString(joined) && (spaced > 0 || hasCurrency(joined) || item.Value[0] == '0'):
			one = before.Value + item.Value
		case inPairs && !strings.Contains(joined, "."):
			one = before.Value + "." + item.Value
		default:
			continue
		}
		err := doc.ErrorAt(before, fmt.Sprintf("%.40s could be one number or two", joined), fmt.Sprintf("write %.40s, or %.40s, %.40s", one, before.Value, item.Value))
		if refusal, ok := errors.AsType[*ast.Error](err); ok {
			refusal.Code = ast.CodeAmbiguous
		}
		return err
	}
	return nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
