// Command plans totals the tasks and rounds of each mode, and of GCC's
// reassociation, over files of expressions:
//
//	go run ./plans FILE...
//
// A line holds an expression in + - * /; anything after a tab is ignored.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func main() {
	fmt.Println("| Set | Rows | As written | GCC | Default | `--minimize rounds` | `--minimize tasks` |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, path := range os.Args[1:] {
		if err := report(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func report(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var programs []*ast.Program
	for line := range strings.Lines(string(text)) {
		source, _, _ := strings.Cut(line, "\t")
		program, err := grammar.Parse(source, grammar.Options{})
		if err != nil {
			return err
		}
		programs = append(programs, program)
	}
	fmt.Printf("| %s | %d |", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), len(programs))
	for _, measure := range []func([]*ast.Program) (planner.Cost, error){
		calcc(planner.AsWritten), gcc, calcc(planner.Default), calcc(planner.MinimizeRounds), calcc(planner.MinimizeTasks),
	} {
		total, err := measure(programs)
		if err != nil {
			return err
		}
		fmt.Printf(" %d / %d |", total.Tasks, total.Rounds)
	}
	fmt.Println()
	return nil
}

func calcc(mode planner.Mode) func([]*ast.Program) (planner.Cost, error) {
	return func(programs []*ast.Program) (total planner.Cost, err error) {
		for _, program := range programs {
			plan, err := planner.Compile(program, planner.Options{Mode: mode})
			if err != nil {
				return total, fmt.Errorf("%s: %w", program.Source, err)
			}
			total.Tasks += plan.Cost().Tasks
			total.Rounds += plan.Cost().Rounds
		}
		return total, nil
	}
}
