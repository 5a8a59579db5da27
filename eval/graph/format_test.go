package graph_test

import (
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/grammar"
)

func ExampleFormat() {
	program, err := eval.Load(context.Background(), "r = 5%\n$1,000 × add(1, r)²", grammar.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(graph.Format(program))
	// Output: r = 0.05; 1000 * (1 + r)^2
}
