// Command plans totals the tasks and rounds of each mode on each target, and of
// GCC's reassociation, over files of expressions:
//
//	go run ./plans FILE...
//
// A line holds an expression in + - * / and whole powers; anything after a tab is ignored.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/bench"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Each target has more tools than the one before.
var targets = []string{"pi", "edenlayer", "calcc"}

var modes = []planner.Mode{planner.Default, planner.MinimizeRounds, planner.MinimizeTasks}

// costs holds what one program takes in each mode.
type costs [planner.AsWritten + 1]planner.Cost

func main() {
	fmt.Println("| Set | As written | GCC | Target | Default | `--minimize rounds` | `--minimize tasks` | Rows behind |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, path := range os.Args[1:] {
		if err := report(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func report(path string) error {
	programs, err := read(path)
	if err != nil {
		return err
	}
	peer, err := bench.CostByGCC(programs)
	if err != nil {
		return err
	}
	var fewerTools []costs
	for _, name := range targets {
		rows, err := plan(programs, name)
		if err != nil {
			return err
		}
		if fewerTools == nil {
			set := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
			fmt.Printf("| %s (%d) | %s | %s |", set, len(rows), format(total(rows, planner.AsWritten)), format(peer))
		} else {
			fmt.Print("| | | |")
		}
		fmt.Printf(" `%s` |", name)
		for _, mode := range modes {
			fmt.Printf(" %s |", format(total(rows, mode)))
		}
		fmt.Printf(" %d |\n", behind(rows, fewerTools))
		fewerTools = rows
	}
	return nil
}

func read(path string) (programs []*graph.Graph, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		source, _, _ := strings.Cut(line, "\t")
		program, err := eval.Load(context.Background(), source, grammar.Options{})
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func plan(programs []*graph.Graph, targetName string) ([]costs, error) {
	t, _ := target.Builtin(targetName)
	rows := make([]costs, len(programs))
	for i, program := range programs {
		for mode, outcome := range planner.ArrangeModes(context.Background(), program, planner.Options{Target: t}) {
			if outcome.Err != nil && planner.Mode(mode) == planner.AsWritten { // too inaccurate to send, but still the yardstick
				outcome.Plan, outcome.Err = planner.Arrange(context.Background(), program, planner.Options{Target: t, Mode: planner.AsWritten, Tolerance: 0.5})
			}
			if outcome.Err != nil {
				return nil, fmt.Errorf("%s: %w", program.Source, outcome.Err)
			}
			rows[i][mode] = outcome.Plan.Cost()
		}
	}
	return rows, nil
}

func total(rows []costs, mode planner.Mode) (sum planner.Cost) {
	for _, row := range rows {
		sum.Tasks += row[mode].Tasks
		sum.Rounds += row[mode].Rounds
	}
	return sum
}

// behind counts the rows in which a mode is beaten at its own aim, by another
// mode or by the same one on a target with fewer tools.
func behind(rows, fewerTools []costs) (count int) {
	for i, row := range rows {
		beaten := false
		for _, mode := range modes {
			beaten = beaten || row[mode].Rounds < row[planner.MinimizeRounds].Rounds || row[mode].Tasks < row[planner.MinimizeTasks].Tasks ||
				row[mode].Rounds < row[planner.Default].Rounds && suitsDefault(row[mode], row[planner.AsWritten])
		}
		if fewerTools != nil {
			other := fewerTools[i]
			beaten = beaten || other[planner.Default].Rounds < row[planner.Default].Rounds ||
				other[planner.MinimizeRounds].Rounds < row[planner.MinimizeRounds].Rounds || other[planner.MinimizeTasks].Tasks < row[planner.MinimizeTasks].Tasks
		}
		if beaten {
			count++
		}
	}
	return count
}

func suitsDefault(c, written planner.Cost) bool {
	return c.Tasks <= written.Tasks || 2*c.Tasks <= 3*written.Tasks && 2*c.Rounds <= written.Rounds
}

func format(c planner.Cost) string { return fmt.Sprintf("%d / %d", c.Tasks, c.Rounds) }
