package planner_test

import (
	"fmt"
	"log"

	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func ExampleCompile() {
	program, err := grammar.Parse("((2*3 + 4) * 5 + 6) * 7", grammar.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, mode := range []planner.Mode{planner.AsWritten, planner.Default} {
		plan, err := planner.Compile(program, planner.Options{Mode: mode})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %v in %+v\n", mode, plan.Value(), plan.Cost())
	}
	// Output:
	// as written: 392 in {Tasks:5 Rounds:5}
	// default: 392 in {Tasks:5 Rounds:3}
}
