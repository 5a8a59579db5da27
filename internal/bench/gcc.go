package bench

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
)

// operation matches an operator or a negation in GCC's optimised form.
var operation = regexp.MustCompile(`^  (\S+) = (?:(\S+) [-+*/] |-)(\S+);`)

// gcc returns the command that compiles each program as a function, with the widest reassociation.
func gcc(programs []*graph.Graph, flags ...string) *exec.Cmd {
	var source strings.Builder
	for i, program := range programs {
		source.WriteString(inC(fmt.Sprint("f", i), program))
	}
	compiler := exec.Command("gcc", append(flags, "-O3", "-ffast-math", "-ffp-contract=off", "-fno-tree-vectorize", "-fno-ipa-icf",
		"--param", "tree-reassoc-width=64", "-S", "-o", os.DevNull, "-xc", "-")...)
	compiler.Stdin, compiler.Stderr = strings.NewReader(source.String()), os.Stderr
	return compiler
}

// CostByGCC counts the operations, and the longest chain of them, that GCC leaves of each program.
func CostByGCC(programs []*graph.Graph) (total planner.Cost, err error) {
	dump, err := gcc(programs, "-fdump-tree-optimized=stdout").Output()
	if err != nil {
		return total, err
	}
	for _, function := range strings.Split(string(dump), ";; Function ")[1:] {
		rounds, deepest := map[string]int{}, 1
		for line := range strings.Lines(function) {
			if parts := operation.FindStringSubmatch(line); parts != nil {
				rounds[parts[1]] = 1 + max(rounds[parts[2]], rounds[parts[3]])
				deepest = max(deepest, rounds[parts[1]])
			}
		}
		total.Tasks += max(1, len(rounds)) // a bare number is one task for calcc too
		total.Rounds += deepest
	}
	return total, nil
}

// inC writes a program as a function. Every number but 0 and 1 is a parameter,
// so that GCC too must arrange the arithmetic rather than perform it.
func inC(name string, program *graph.Graph) string {
	signs := map[ast.Op]string{ast.Add: "+", ast.Subtract: "-", ast.Multiply: "*", ast.Divide: "/", ast.Neg: "-"}
	var numbers []float64
	var parameters []string
	var body strings.Builder
	for i, node := range program.Nodes {
		var value string
		switch args := program.Args(graph.ID(i)); len(args) {
		case 0:
			number := program.Number(graph.ID(i)).Float64()
			if value = fmt.Sprint(number); number != 0 && number != 1 {
				if !slices.Contains(numbers, number) {
					numbers, parameters = append(numbers, number), append(parameters, fmt.Sprint("double p", len(numbers)))
				}
				value = fmt.Sprint("p", slices.Index(numbers, number))
			}
		case 1:
			value = fmt.Sprintf("%sv%d", signs[node.Op], args[0])
		default:
			value = fmt.Sprintf("v%d %s v%d", args[0], signs[node.Op], args[1])
			if node.Op == ast.Pow { // which GCC multiplies out
				value = fmt.Sprintf("__builtin_powi(v%d, %s)", args[0], program.Number(args[1]))
			}
		}
		fmt.Fprintf(&body, "double v%d = %s; ", i, value)
	}
	return fmt.Sprintf("double %s(%s) { %sreturn v%d; }\n", name, strings.Join(parameters, ", "), body.String(), program.Answer().Number)
}
