// Calcc compiles arithmetic into a minimal parallel graph of calculator-tool
// calls. Run calcc help, or see docs/commands.md.
//
// This package holds flags and wiring only: a file for each command, and one for
// each group of flags that commands share.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/internal/running/remote"
)

// memoryGoal makes the collector work harder before the largest programs take
// 1 GiB, where it would otherwise let the heap double.
const memoryGoal = 800 << 20

func main() {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe becomes an error from Write
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryGoal)
	}
	os.Exit(execute(newRootCommand(), os.Args[1:]))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "calcc",
		Short: "Compile arithmetic into a minimal parallel graph of calculator-tool calls",
		Long: `calcc does exact mathematics on what agents' tools answer, in the fewest round trips.
eval makes a program's calls itself, compile writes them as a small, shallow graph
for Edenlayer's compose, and run sends such graphs to a router and checks the answer.

Exit status: 0 success, 1 bad input or arithmetic, 2 usage, 3 a remote failure.`,
		Example: `  calcc compile '(10 + 5) * (20 - 5) / 5' > compose.json
  calcc eval '0.1 + 0.2'
  calcc explain 'r = 0.05; 1000*(1+r)^10'`,
		Version:       remote.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "report errors as JSON")
	root.AddCommand(
		newCompileCommand(),
		newEvalCommand(),
		newExplainCommand(),
		newRunCommand(),
		newServeCommand(),
		newMCPCommand(),
		newRegisterCommand(),
		newTargetCommand(),
		newREPLCommand(),
		newAskCommand(),
		newChatCommand(),
	)
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = namesCommand
	}
	return root
}

// namesCommand refuses an unknown topic, which cobra's help command would answer with status 0.
func namesCommand(help *cobra.Command, args []string) error {
	cmd, rest, err := help.Root().Find(args)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("unknown command %q for %q", rest[0], cmd.CommandPath())
	}
	return err
}

// execute runs a command line, reports any error, and returns the exit status.
func execute(root *cobra.Command, args []string) int {
	started := false
	if cmd, rest, err := root.Find(args); err == nil && cmd.RunE != nil {
		if takesExpression(cmd) {
			args = separateExpression(cmd, rest)
		}
		run := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return run(cmd, args)
		}
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !started { // cobra itself refused the command line
		if cmd == root {
			err = missingCommand(args, err)
		}
		err = usageErrorf("%w", err)
	}
	return report(cmd, err)
}
