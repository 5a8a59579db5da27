package draft

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/schema"
	"github.com/calcc-dev/calcc/planner/target"
)

// use is one way to call a tool: the tool itself, or one value of its selector.
type use struct {
	tool     string
	fixed    map[string]any
	op       ast.Op // what its name says; ast.Number if nothing
	numbers  []string
	required int // how many of numbers, which come first
	list     string
	integers bool
	readOnly bool
	field    string // the member of its answer that its outputSchema has the result in, if any
}

func (u use) String() string {
	for name, value := range u.fixed { // there is at most one
		return fmt.Sprintf("%.60q with %.40q: %.40q", u.tool, name, value)
	}
	return fmt.Sprintf("%.60q", u.tool)
}

// usesOf reads a tool's schema.
func usesOf(tool platform.Tool) ([]use, error) {
	if !bytes.HasPrefix(tool.InputSchema, []byte("{")) {
		return nil, errors.New("its inputSchema is missing or malformed")
	}
	input := schema.Read(tool.InputSchema)
	u := use{tool: tool.Name, op: cmp.Or(operationNamed(tool.Name), operationNamed(tool.Description)), integers: true, readOnly: tool.ReadOnly}
	u.field = resultMember(schema.Read(tool.OutputSchema), input.Names())
	var selector string
	var choices []string
	for _, name := range input.Names() {
		required, property := slices.Contains(input.Required(), name), input.Member(name)
		switch items, operations := property.Item(), operationsOffered(property); {
		case isNumber(property):
			u.numbers = append(u.numbers, name)
			if required {
				u.required++
			}
			// An optional extra, such as a precision, says nothing of the operands.
			u.integers = u.integers && (!property.Admits("number") || !required && u.required > 0)
		case property.Admits("array") && isNumber(items) && u.list == "":
			u.list, u.integers = name, u.integers && !items.Admits("number")
		case len(operations) > 0 && selector == "":
			selector, choices = name, operations
		case required:
			return nil, fmt.Errorf("it needs %.40q, which is neither an operand nor the name of an operation", name)
		}
	}
	if selector == "" {
		return []use{u}, nil
	}
	uses := make([]use, len(choices))
	for i, choice := range choices {
		u.op, u.fixed = operationNamed(choice), map[string]any{selector: choice}
		uses[i] = u
	}
	return uses, nil
}

// resultMember returns the one numeric member of an answer that does not echo an argument.
func resultMember(output *schema.Schema, arguments []string) string {
	members := slices.DeleteFunc(output.Names(), func(name string) bool { return !isNumber(output.Member(name)) || slices.Contains(arguments, name) })
	if len(members) != 1 {
		return ""
	}
	return members[0]
}

func isNumber(s *schema.Schema) bool { return s.Admits("number") || s.Admits("integer") }

// operationsOffered returns the values of a property that chooses the operation:
// those of its enum, or else those that its description quotes.
func operationsOffered(s *schema.Schema) []string {
	values := s.Choices()
	if values == nil && s.Admits("string") {
		pieces := strings.Split(strings.NewReplacer(`"`, "'", "`", "'").Replace(s.Description()), "'")
		for i := 1; i < len(pieces)-1; i += 2 {
			values = append(values, pieces[i])
		}
	}
	if !slices.ContainsFunc(values, func(value string) bool { return operationNamed(value) != ast.Number }) {
		return nil
	}
	return values
}

// ambiguous is true of a log of one number, which has two readings that only a call tells apart.
func (u use) ambiguous() bool { return u.op == ast.Log && len(u.numbers) == 1 }

// listForms pairs an operation on two numbers with the same on a list.
var listForms = [][2]ast.Op{{ast.Add, ast.Sum}, {ast.Multiply, ast.Product}, {ast.Subtract, ast.SubtractList}}

// readings returns the tools that a use may be, the likeliest first.
func (u use) readings() ([]target.Tool, error) {
	reading := func(op ast.Op, params ...string) target.Tool {
		return target.Tool{Op: op, Name: u.tool, Params: params, Fixed: u.fixed}
	}
	op := u.op
	for _, pair := range listForms {
		if op == pair[0] && u.list != "" && len(u.numbers) < 2 {
			op = pair[1]
		} else if op == pair[1] && u.list == "" {
			op = pair[0]
		}
	}
	switch arity := op.Arity(); {
	case op == ast.Number:
		return nil, errors.New("it does not name an operation that calcc knows")
	case u.ambiguous():
		log10, _ := ast.Lookup("log10")
		return []target.Tool{reading(ast.Ln, u.numbers...), reading(log10, u.numbers...)}, nil
	case arity == ast.Variadic && (u.list == "" || u.required > 0):
		return nil, fmt.Errorf("%s takes one list of numbers", op)
	case arity == ast.Variadic:
		return []target.Tool{reading(op, u.list)}, nil
	case arity == 2 && u.list != "" && u.required == 0 && len(u.numbers) < 2:
		return []target.Tool{{Op: op, Name: u.tool, Params: []string{u.list}, List: true, Fixed: u.fixed}}, nil
	case arity < u.required || arity > len(u.numbers):
		return nil, fmt.Errorf("it takes %d numbers, and %s takes %d", len(u.numbers), op, arity)
	case arity == 1:
		return []target.Tool{reading(op, u.numbers[0])}, nil
	}
	first, second := u.numbers[0], u.numbers[1]
	if standsAfter(op, first, second) {
		first, second = second, first
	}
	return []target.Tool{reading(op, first, second), reading(op, second, first)}, nil
}
