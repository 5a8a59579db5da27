package target

import (
	"embed"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
)

// DefaultName names the target that is used unless another is asked for.
const DefaultName = "edenlayer"

//go:embed builtin/*.yaml
var files embed.FS

type builtin struct {
	name string
	load func() *Target
}

// Each target is built when first asked for, so that a command pays for one.
var builtins = []builtin{
	{DefaultName, edenlayer},
	{"calcc", sync.OnceValue(everyFunction)},
	fromFile("edenlayer-sample"),
	fromFile("pi"),
	fromFile("single-tool"),
	fromFile("toolfuse"),
	fromFile("agent-tars"),
}

// Default returns the seven tools of the Edenlayer tutorial's calculator.
func Default() *Target { return edenlayer() }

// Builtin returns the target of that name, if Names lists it.
func Builtin(name string) (*Target, bool) {
	i := slices.IndexFunc(builtins, func(b builtin) bool { return b.name == name })
	if i < 0 {
		return nil, false
	}
	return builtins[i].load(), true
}

// Names lists the built-in targets, the default first.
func Names() []string {
	names := make([]string, len(builtins))
	for i, b := range builtins {
		names[i] = b.name
	}
	return names
}

func fromFile(name string) builtin {
	return builtin{name, sync.OnceValue(func() *Target {
		return must(Parse(string(must(files.ReadFile("builtin/" + name + ".yaml")))))
	})}
}

// The default is written in Go because nearly every command loads it, and parsing
// it would add a seventh to their time. Its lists take only literals, since the
// platform documents a reference only as a whole parameter.
var edenlayer = sync.OnceValue(func() *Target {
	pair, list := []string{"a", "b"}, []string{"args"}
	return must(New(Target{Name: DefaultName, Description: "The seven tools that the Edenlayer calculator tutorial registers"},
		Tool{Op: ast.Add, Name: "add", Params: pair},
		Tool{Op: ast.Subtract, Name: "subtract", Params: pair},
		Tool{Op: ast.Multiply, Name: "multiply", Params: pair},
		Tool{Op: ast.Divide, Name: "divide", Params: pair},
		Tool{Op: ast.Sum, Name: "addList", Params: list},
		Tool{Op: ast.Product, Name: "multiplyList", Params: list},
		Tool{Op: ast.Mean, Name: "mean", Params: list},
	))
})

// everyFunction describes calcc's own agent. It is derived from the table of
// operations, and keeps the default target's tools so that it runs those plans too.
func everyFunction() *Target {
	var tools []Tool
	for op := range ast.Functions() {
		tool := Tool{Op: op, Name: op.String(), Params: op.Params()}
		if tutorial := Default().Tool(op); tutorial != nil {
			tool = *tutorial
		} else if op.Arity() == ast.Variadic {
			tool.Params = []string{"args"} // as the tutorial calls every list
		}
		tools = append(tools, tool)
	}
	return must(New(Target{
		Name:           "calcc",
		Description:    "The agent inside calcc serve and calcc mcp, with every function and references in lists",
		ListReferences: true,
		Calculate:      &Calculate{Name: "calculate", Param: "expression"},
	}, tools...))
}

// must is for the built-in targets, every one of which the tests load.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
