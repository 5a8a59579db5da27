package eval_test

import (
	"fmt"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
)

func ExampleValue() {
	for _, source := range []string{"0.1 + 0.2", "floor(log(1000, 10))", "exp(1e-20) - 1", "2 + 0*(1/0)"} {
		program, err := grammar.Parse(source, grammar.Options{})
		if err != nil {
			panic(err)
		}
		value, err := eval.Value(program)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(value)
	}
	// Output:
	// 0.3
	// 3
	// 1e-20
	// 1:8: division by zero
}
