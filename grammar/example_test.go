package grammar_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
)

func ExampleParse() {
	for _, source := range []string{
		"$1,200 × 15%",
		`\frac{3}{4} \cdot \sqrt{16}`,
		"Take 10, add 5, then divide by three",
	} {
		program, err := eval.Load(context.Background(), source, grammar.Options{})
		if err != nil {
			panic(err)
		}
		fmt.Println(graph.Format(program))
	}
	// Output:
	// 1200 * 0.15
	// 3 / 4 * sqrt(16)
	// (10 + 5) / 3
}

func ExampleParse_ambiguous() {
	_, err := eval.Load(context.Background(), "12/3(1+1)", grammar.Options{})
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		fmt.Println(refusal.Message)
		fmt.Println(refusal.Hint)
	}
	// Output:
	// 12/3(1+1) can be read in two ways
	// write (12/3)*(1+1) or 12/(3*(1+1))
}

func ExampleOptions_followUp() {
	program, err := eval.Load(context.Background(), "now double it", grammar.Options{
		Vars:     map[string]number.Value{"ans": number.Int(21)},
		Previous: "ans",
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(graph.Format(program))
	// Output: ans = 21; ans * 2
}
