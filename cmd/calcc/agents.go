package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// agentsFlags names the agents whose tools a program may call.
type agentsFlags struct {
	named         []string
	file          string
	options       agents.Options
	reads, writes []string // each AGENT or AGENT.PATTERN
}

// register is for a command that only plans, or that has a --timeout of its own.
func (a *agentsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.named, "agent", nil, "name an agent that the program calls, as `NAME=ID` or NAME=URL; may be repeated")
	cmd.Flags().StringVar(&a.file, "agents", "", "read the agents that the program calls from an mcpServers JSON `FILE`")
	a.registerReads(cmd)
}

func (a *agentsFlags) registerReads(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&a.reads, "read-only", nil, "say that the tools of `AGENT[.PATTERN]` change nothing; may be repeated")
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
	a.options.Limited = true
}

func (a *agentsFlags) registerWrites(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&a.writes, "allow-writes", nil, "let a program that you did not write call tools that may change something: all, or those of `AGENT.PATTERN`")
	cmd.Flags().Lookup("allow-writes").NoOptDefVal = "*"
}

// open contacts nobody. The caller closes the set.
func (a *agentsFlags) open() (*agents.Set, error) {
	entries, err := a.entries()
	if err != nil {
		return nil, err
	}
	return agents.New(entries, a.options), nil
}

func (a *agentsFlags) entries() ([]agents.Entry, error) {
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
	return entries, cmp.Or(
		grant("--read-only", a.reads, entries, func(e *agents.Entry) *agents.Patterns { return &e.Reads }),
		grant("--allow-writes", a.writes, entries, func(e *agents.Entry) *agents.Patterns { return &e.Writes }))
}

// grant adds the tools that a flag names to one list of each entry.
func grant(flag string, values []string, entries []agents.Entry, list func(*agents.Entry) *agents.Patterns) error {
	for _, value := range values {
		agent, tools, _ := strings.Cut(strings.TrimSpace(value), ".")
		found := agent == "*"
		for i := range entries {
			if entry := &entries[i]; agent == "*" || entry.Name == agents.Identifier(agent) {
				*list(entry), found = append(*list(entry), cmp.Or(strings.Trim(tools, `"`), "*")), true
			}
		}
		if !found {
			return usageErrorf("%s takes AGENT or AGENT.PATTERN, and there is no agent %.40q", flag, agent)
		}
	}
	return nil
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
	entries, err := agents.ParseFile(path, text)
	return entries, inFile(path, err)
}
