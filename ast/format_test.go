package ast_test

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

func ExampleFormat() {
	program, err := grammar.Parse("r = 5%\n$1,000 × add(1, r)²", grammar.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(ast.Format(program))
	// Output: r = 0.05; 1000 * (1 + r)^2
}
