package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/durable"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

func newWorkerCommand(temporal *temporalFlags) *cobra.Command {
	var concurrency int
	var agentsFile string
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run compositions, by calling their agents",
		Long: `Run the compositions of a task queue. Start as many workers as you like: what one
leaves unfinished, another takes up, repeating only calls that are safe to repeat.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return work(cmd, temporal, concurrency, agentsFile) },
	}
	cmd.Flags().IntVar(&concurrency, "concurrency", dispatch.DefaultLimit, "make at most `N` calls to agents at once")
	cmd.Flags().StringVar(&agentsFile, "agents", "", "send the headers in an mcpServers JSON `FILE` to its agents")
	return cmd
}

func work(cmd *cobra.Command, temporal *temporalFlags, concurrency int, agentsFile string) error {
	if concurrency < 1 {
		return errors.New("--concurrency must be at least 1")
	}
	roster, err := openRoster(cmd, agentsFile)
	if err != nil {
		return err
	}
	defer roster.Close()
	queue, err := temporal.connect(cmd)
	if err != nil {
		return err
	}
	defer queue.Client.Close()
	queue.Roster = roster
	started := func() { cmd.PrintErrf("calcc-temporal: working on task queue %q\n", queue.Name) }
	if err := durable.Work(cmd.Context(), queue, concurrency, started); err != nil {
		return failure{exitRemote, err}
	}
	return nil
}
