package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// agentsFlags names the agents whose tools a program may call.
type agentsFlags struct {
	named       []string
	file        string
	options     agents.Options
	allowWrites bool
}

// register is for a command that only plans, or that has a --timeout of its own.
func (a *agentsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.named, "agent", nil, "name an agent that the program calls, as `NAME=ID` or NAME=URL; may be repeated")
	cmd.Flags().StringVar(&a.file, "agents", "", "read the agents that the program calls from an mcpServers JSON `FILE`")
}

// registerCalling is for a command that makes the user's calls.
func (a *agentsFlags) registerCalling(cmd *cobra.Command) {
	a.register(cmd)
	if cmd.Flags().Lookup("timeout") == nil {
		cmd.Flags().DurationVar(&a.options.Timeout, "timeout", remote.CallTimeout, "give up on a call to an agent after this `DURATION`")
	}
}

// registerForModel is for a command whose programs are not written by its user.
func (a *agentsFlags) registerForModel(cmd *cobra.Command) {
	a.registerCalling(cmd)
	a.registerWrites(cmd)
	a.options.ReadOnly = true
}

func (a *agentsFlags) registerWrites(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.allowWrites, "allow-writes", false, "also allow the agents' tools that do not declare themselves read-only")
}

// open contacts nobody. The caller closes the set.
func (a *agentsFlags) open() (*agents.Set, error) {
	if a.options.Timeout < 0 {
		return nil, usageErrorf("--timeout must be above zero")
	}
	entries, err := readAgents(a.file)
	if err != nil {
		return nil, err
	}
	for _, named := range a.named {
		name, value, _ := strings.Cut(named, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		entry := agents.Entry{Name: agents.Identifier(name)}
		switch _, notURL := remote.ParseURL(value); {
		case name != "" && compose.IsAgentID(value):
			entry.ID = value
		case name != "" && notURL == nil:
			entry.Address = &remote.Address{URL: value, KeyAdvice: "name an agent that needs a key in a file, with --agents"}
		default:
			return nil, usageErrorf("--agent takes NAME=ID, with a UUID such as %s, or NAME=URL", compose.DefaultAgentID)
		}
		entries = append(entries, entry)
	}
	options := a.options
	options.ReadOnly = options.ReadOnly && !a.allowWrites
	return agents.New(entries, options), nil
}

// readAgents reads an agents file, if there is one.
func readAgents(path string) ([]agents.Entry, error) {
	if path == "" {
		return nil, nil
	}
	text, err := textfile.Read(path, agents.MaxFile)
	if err != nil {
		return nil, err
	}
	entries, err := agents.ParseFile(text)
	return entries, inFile(path, err)
}
