package reply

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// The bounds of a shape.
const (
	shownDepth   = 5
	shownMembers = 30
	shownLength  = 600
)

// ShapeIntro opens the line of a hint that gives a Shape.
const ShapeIntro = "it is "

// Shape describes a value for an error, in one short line:
// {base: text, rates: {EUR: number}, days: [7 of {high: number}]}.
func Shape(d ast.Data) string {
	text := shape(d, shownDepth)
	for depth := shownDepth - 1; depth > 0 && len(text) > shownLength; depth-- {
		text = shape(d, depth)
	}
	return text
}

func shape(d ast.Data, depth int) string {
	switch {
	case !isCompound(d):
		return [...]string{ast.KindNumber: "number", ast.KindText: "text", ast.KindBool: "boolean", ast.KindNull: "null"}[d.Kind]
	case len(d.Items) == 0:
		return ast.FormatData(d)
	case d.Kind == ast.KindList && depth == 0:
		return "[…]"
	case d.Kind == ast.KindList:
		return fmt.Sprintf("[%d of %s]", len(d.Items), shape(d.Items[0], depth-1))
	case depth == 0:
		return "{…}"
	}
	var members []string
	length := 0
	for i, item := range d.Items {
		if i == shownMembers || length > 2*shownLength {
			members = append(members, fmt.Sprintf("and %d more", len(d.Items)-i))
			break
		}
		members = append(members, Name(item.Name)+": "+shape(item, depth-1))
		length += len(members[i])
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// Name returns a member's name for a message, in quotes unless it is a plain word.
func Name(name string) string {
	if plainWord().MatchString(name) {
		return name
	}
	return ast.FormatData(ast.Data{Kind: ast.KindText, Text: shorten.End(name, 60)})
}

var plainWord = pattern(`^[A-Za-z_]\w{0,59}$`)

// excerpt returns the start of a value as JSON.
func excerpt(d ast.Data) string {
	const length = 200
	if d.Kind == ast.KindText {
		return ast.FormatData(ast.Data{Kind: ast.KindText, Text: shorten.End(d.Text, length)})
	}
	return shorten.End(string(asWritten(d)), length)
}
