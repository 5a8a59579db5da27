package picture_test

import (
	"log"
	"os"

	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func ExampleDOT() {
	program, err := grammar.Parse("(10 + 5) / (9 - 2)", grammar.Options{})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := planner.Compile(program, planner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := picture.DOT(os.Stdout, plan); err != nil {
		log.Fatal(err)
	}
	// Output:
	// digraph plan {
	//   graph [label="3 tasks in 2 rounds", fontname="monospace", fontsize=11, ranksep=0.35, nodesep=0.2]
	//   node [shape=box, style="rounded,filled", color="#b4bac9", fillcolor="#ffffff", fontname="monospace", fontsize=11]
	//   edge [color="#8d95a8", arrowsize=0.6]
	//   t0 [label="10 + 5\nt0 = 15", fillcolor="#eef0ff", color="#4f46e5", penwidth=2]
	//   t1 [label="9 − 2\nt1 = 7"]
	//   t2 [label="t0 ÷ t1\nt2 ≈ 2.142857", fillcolor="#eef0ff", color="#4f46e5", penwidth=2]
	//   t0 -> t2 [color="#4f46e5", penwidth=2]
	//   t1 -> t2
	//   {rank=same; r0 [label="round 1", shape=plaintext, fontcolor="#5f6779"]; t0; t1}
	//   {rank=same; r1 [label="round 2", shape=plaintext, fontcolor="#5f6779"]; t2}
	//   r0 -> r1 [style=invis]
	// }
}
