package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/durable"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

func newServeCommand(temporal *temporalFlags) *cobra.Command {
	var addr, agentsFile string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the router's API, keeping agents and tasks in Temporal",
		Long: `Serve the router's API and the calculator agent. This process keeps nothing, and
runs no task: start a worker too. It listens beyond loopback only if CALCC_API_KEY
is set, and then asks every request for that key.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd, temporal, addr, agentsFile) },
	}
	cmd.Flags().StringVar(&addr, "addr", server.DefaultAddr, "listen on `HOST:PORT`")
	cmd.Flags().StringVar(&agentsFile, "agents", "", "register the agents of an mcpServers JSON `FILE` that have an agentId and a URL")
	return cmd
}

func serve(cmd *cobra.Command, temporal *temporalFlags, addr, agentsFile string) error {
	roster, err := openRoster(cmd, agentsFile)
	if err != nil {
		return err
	}
	defer roster.Close()
	s := server.New(server.Key())
	listener, err := s.Listen(addr)
	if errors.Is(err, server.ErrNeedsKey) {
		return err
	}
	if err != nil {
		return failure{exitLocal, err}
	}
	defer listener.Close()

	queue, err := temporal.connect(cmd)
	if err != nil {
		return err
	}
	defer queue.Client.Close()
	engine := durable.NewEngine(queue)
	if _, err := engine.Agents(cmd.Context()); err != nil { // a wrong namespace shows now, not at the first request
		return failure{exitRemote, err}
	}
	router.Mount(s, engine, gate.New())
	roster.Register(cmd.Context(), engine)

	cmd.PrintErrf("calcc-temporal: serving task queue %q on http://%s\n", queue.Name, listener.Addr())
	if err := s.Serve(cmd.Context(), listener, nil); err != nil {
		return failure{exitLocal, err}
	}
	return nil
}
