package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/grammar"
)

// Some slips in a command line surface as a refusal of something else. What is
// here only words a failure better, and never changes how a command line is read.

// hintAtSlip corrects the hint of text that could not be read, if the fault lies
// in how the text was given.
func hintAtSlip(cmd *cobra.Command, args []string, err error) error {
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok || refusal.Code == ast.CodeLimit {
		return err
	}
	slip := ""
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") && cmd.Flags().Lookup(arg[1:]) != nil }
	if i := slices.IndexFunc(args, isFlag); i >= 0 {
		slip = "the flag is -" + args[i] + ", with two dashes"
	} else if holdsDirectory(args) {
		slip = "the shell has put file names in place of *, so quote the expression"
	} else if tasks, _ := compose.Decode([]byte(refusal.Source)); len(tasks) > 0 {
		slip = "this is a compose body, which calcc " + cmd.Name() + " --plan reads"
	}
	if slip != "" {
		refusal.Hint, refusal.Remedies, refusal.Others = slip, nil, nil
	}
	return err
}

// holdsDirectory reports whether args have every name that a shell gives for *, among other words.
func holdsDirectory(args []string) bool {
	entries, _ := os.ReadDir(".")
	given := map[string]bool{}
	for _, arg := range args {
		given[arg] = true
	}
	names := 0
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if names++; !given[entry.Name()] {
			return false
		}
	}
	return names > 0 && names < len(args)
}

// missingCommand rewords the refusal of a command line that is only an expression.
func missingCommand(args []string, err error) error {
	if !isProgram(strings.Join(args, " "), grammar.Options{}) {
		return err
	}
	return errors.New("put a command before the expression: eval for its value, or compile for its JSON")
}
