package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/conversation/chat"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/playground"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

func newServeCommand() *cobra.Command {
	var addr string
	var named agentsFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a local router, the calculator agent, chat rooms and the playground",
		Long: `Serve the platform's API on this machine, with calcc's calculator agent already
registered. Agents and tasks are kept in memory, within fixed bounds, and are gone
when the server stops. It listens beyond loopback only if CALCC_API_KEY is set,
and then asks every request for that key.`,
		Example: `  calcc serve &
  calcc compile '(10 + 5) * (20 - 5) / 5' | curl -d @- 'http://127.0.0.1:8080/tasks/compose?wait=true'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd, addr, &named) },
	}
	cmd.Flags().StringVar(&addr, "addr", server.DefaultAddr, "listen on `HOST:PORT`")
	cmd.Flags().StringVar(&named.file, "agents", "", "register the agents of an mcpServers JSON `FILE` that have an agentId, and send its headers to its URLs")
	named.registerReads(cmd)
	named.registerWrites(cmd)
	return cmd
}

func serve(cmd *cobra.Command, addr string, named *agentsFlags) error {
	entries, err := named.entries()
	if err != nil {
		return err
	}
	roster := router.NewRoster(entries, func(err error) { cmd.PrintErrln("warning:", err) })
	defer roster.Close()

	s, g := server.New(server.Key()), gate.New()
	engine := router.NewMemory(g)
	engine.Use(roster)
	router.MountWith(s, engine, g, roster)
	playground.Mount(s, engine, g)
	s.Handle(chat.RoomsPattern, new(chat.Rooms))

	ctx, stop := server.UntilInterrupted(cmd.Context())
	defer stop()
	listener, err := s.Listen(addr)
	if errors.Is(err, server.ErrNeedsKey) {
		return usageErrorf("%w", err)
	}
	if err != nil {
		return err
	}
	roster.Register(ctx, engine)
	cmd.PrintErrf("calcc: serving on http://%s\n", listener.Addr())
	cmd.PrintErrf("calcc: the agent at /mcp is registered as %s; agents and tasks are kept in memory only\n", compose.DefaultAgentID)
	return s.Serve(ctx, listener, engine.Drain)
}
