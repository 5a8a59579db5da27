package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/planner/target"
)

func newTargetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "target",
		Short: "List, show or derive descriptions of an agent's tools",
		Example: `  calcc target list
  calcc target show pi > mine.yaml
  calcc compile --target mine.yaml '1 + 2'`,
		Args: cobra.NoArgs,
		RunE: listTargets,
	}
	cmd.AddCommand(
		newTargetFromCommand(),
		&cobra.Command{
			Use:   "list",
			Short: "List the built-in targets",
			Args:  cobra.NoArgs,
			RunE:  listTargets,
		},
		&cobra.Command{
			Use:               "show [NAME|FILE]",
			Short:             "Check a target and print it as YAML",
			Args:              cobra.MaximumNArgs(1),
			ValidArgsFunction: completeTarget,
			RunE:              showTarget,
		},
	)
	return cmd
}

func listTargets(cmd *cobra.Command, _ []string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, name := range target.Names() {
		t, _ := target.Builtin(name)
		fmt.Fprintf(table, "%s\t%s\n", name, t.Description)
	}
	return table.Flush()
}

func showTarget(cmd *cobra.Command, args []string) error {
	name := target.DefaultName
	if len(args) > 0 {
		name = args[0]
	}
	t, err := loadTarget(name)
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(t.YAML())
	return err
}
