package grammar

import (
	"reflect"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Otherwise the production never matches, and the refusal blames the input.
func TestEverySymbolInATagIsSpelled(t *testing.T) {
	word := regexp.MustCompile(`^[a-z]+$`)
	symbols := regexp.MustCompile(`"[^"]+"`).FindAllString(EBNF(), -1)
	require.NotEmpty(t, symbols)
	for _, quoted := range symbols {
		symbol, err := strconv.Unquote(quoted)
		require.NoError(t, err)
		if !word.MatchString(symbol) {
			assert.Contains(t, spellings, symbol, "add it to spellings in lexer.go")
		}
	}
}

// Otherwise an operand that was left out would stand for the first node of the tree.
func TestProductionsPointToTheirOperands(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(production reflect.Type) {
		if kind := production.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
			production = production.Elem()
		}
		if production.Kind() != reflect.Struct || seen[production] {
			return
		}
		seen[production] = true
		for field := range production.Fields() {
			isOperand := field.Type.Kind() == reflect.Struct && field.Type.ConvertibleTo(reflect.TypeFor[struct{ syntax.Operand }]())
			assert.False(t, isOperand, "%s.%s must be a pointer", production.Name(), field.Name)
			visit(field.Type)
		}
	}
	visit(reflect.TypeFor[suffix]())
	for _, s := range statements {
		visit(reflect.TypeOf(s))
	}
	for _, p := range primaries {
		visit(reflect.TypeOf(p))
	}
	assert.Contains(t, seen, reflect.TypeFor[expression]())
}
