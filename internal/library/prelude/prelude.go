// Package prelude lists every function that a program can call without defining it: the
// table of operations, and prelude.calc, whose own opening explains its format. The
// grammar asks it which names are functions, and eval reads a definition when it is first called.
package prelude

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
)

//go:embed prelude.calc
var text string

// Function is a definition, an operation of the table, or else built into eval.
type Function struct {
	Name   string
	Params []string
	Rest   string // the last parameter, if it takes all the remaining arguments

	Source      string // a definition's text
	Op          ast.Op
	IsOperation bool

	IsHelper   bool // only the prelude can call it
	TakesLists bool // otherwise it is applied to each item of a list

	Section, Summary string // for the manual
}

type index struct {
	// byName holds each name's overloads. A name is in lower case, or in capitals
	// if it means something else when it is spelled as in a spreadsheet.
	byName  map[string][]*Function
	defined []*Function // in the file's order
	aliases [][2]string
}

var theIndex = sync.OnceValue(func() *index {
	x := &index{byName: make(map[string][]*Function, 256)}
	x.addDefinitions()
	for op := range ast.Functions() {
		x.addOperation(op)
	}
	for _, alias := range x.aliases {
		name, original := Key(alias[0]), Key(alias[1])
		x.byName[name] = append(x.byName[name], x.byName[original]...)
	}
	return x
})

// Lookup returns the overloads that have a Key.
func Lookup(key string) []*Function { return theIndex().byName[key] }

// Contents returns the file's functions in order, and each second name with its original.
func Contents() (functions []*Function, aliases [][2]string) {
	return theIndex().defined, theIndex().aliases
}

func (x *index) addOperation(op ast.Op) {
	f := &Function{Name: op.String(), Params: op.Params(), Op: op, IsOperation: true}
	if op.Arity() == ast.Variadic {
		f.Rest, f.TakesLists = f.Params[0], true
	}
	for _, name := range append(op.Aliases(), f.Name) {
		x.add(strings.ToLower(name), f)
	}
	if len(x.byName[f.Name]) > 1 && f.Rest == "" { // the file's comes first, and may need this one
		helper := *f
		helper.IsHelper = true
		x.add("table."+f.Name, &helper)
	}
}

func (x *index) add(key string, f *Function) { x.byName[key] = append(x.byName[key], f) }

func (x *index) addDefinitions() {
	var section, summary string
	for rest := text; rest != ""; {
		var item string
		item, rest = cutItem(rest)
		head, body, _ := strings.Cut(item, " =")
		name, params, isFunction := strings.Cut(strings.TrimSuffix(head, ")"), "(")
		switch {
		case strings.HasPrefix(item, "## "):
			section = item[len("## "):]
		case item == "" || item[0] == '#':
			summary = strings.TrimPrefix(item, "# ")
		case !isFunction:
			x.aliases = append(x.aliases, [2]string{name, strings.TrimSpace(body)})
		default:
			f := newFunction(name, params)
			f.Section, f.Summary, f.IsHelper, summary = section, summary, section == "Helpers", ""
			if body != " builtin" {
				f.Source = item
			}
			x.add(Key(name), f)
			x.defined = append(x.defined, f)
		}
	}
}

// cutItem splits off the first line, with any indented lines after it.
func cutItem(text string) (item, rest string) {
	for end := 0; ; end++ {
		end += strings.IndexByte(text[end:], '\n')
		if !strings.HasPrefix(text[end+1:], " ") {
			return strings.TrimSuffix(text[:end], "\r"), text[end+1:]
		}
	}
}

func newFunction(name, params string) *Function {
	f := &Function{Name: strings.Replace(name, "_", ".", 1)}
	if params != "" {
		f.Params = strings.Split(params, ", ")
	}
	for _, param := range f.Params {
		switch param {
		case "numbers", "lists", "conditions":
			f.Rest, f.TakesLists = param, true
		case "xs", "ys", "condition", "value":
			f.TakesLists = true
		}
	}
	return f
}

// Form returns the kind of node that if, and or or stands for. Those may skip an argument.
func (f *Function) Form() (kind ast.NodeKind, ok bool) {
	switch f.Name {
	case "if":
		return ast.IfExpr, true
	case "and":
		return ast.AndExpr, true
	case "or":
		return ast.OrExpr, true
	}
	return 0, false
}

// Key returns the spelling by which a name of the file is looked up.
func Key(name string) string {
	if strings.Contains(name, "_") || strings.ContainsFunc(name, unicode.IsLower) {
		return strings.ToLower(strings.Replace(name, "_", ".", 1))
	}
	return name
}

// Has reports whether a user can call a function of that name, and whether it
// may go without brackets. Only the table's may: ln 2, but not len xs.
func Has(name string) (unary, ok bool) {
	if len(name) < 2 {
		return false, false // most variables, and no function
	}
	overloads := Lookup(strings.ToLower(name))
	if overloads == nil && !strings.ContainsFunc(name, unicode.IsLower) {
		overloads = Lookup(name)
	}
	for _, f := range overloads {
		_, isForm := f.Form()
		unary = unary || f.IsOperation && (f.Op.Arity() == 1 && f.Op != ast.Factorial || f.Op == ast.Log)
		ok = ok || (!f.IsHelper || f.IsOperation) && !isForm && len(f.Params) > 0
	}
	return unary, ok
}

// IsConstant reports whether a name has a value when nothing binds it.
func IsConstant(name string) bool { return name == "e" || strings.EqualFold(name, "pi") }

// Names returns, in order, the name of each function that needs no prefix.
func Names() []string {
	var names []string
	for key, overloads := range theIndex().byName {
		switch f := overloads[0]; {
		case f.IsHelper || strings.Contains(key, "."):
		case strings.EqualFold(key, f.Name):
			names = append(names, f.Name)
		default:
			names = append(names, key)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
