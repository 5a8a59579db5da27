package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/router"
)

// openRoster reads an agents file, if there is one. The caller closes the roster.
func openRoster(cmd *cobra.Command, path string) (*router.Roster, error) {
	var entries []agents.Entry
	if path != "" {
		text, err := textfile.Read(path, agents.MaxFile)
		if err != nil {
			return nil, failure{exitLocal, err}
		}
		if entries, err = agents.ParseFile(path, text); err != nil {
			return nil, failure{exitLocal, fmt.Errorf("%s: %w", path, err)}
		}
	}
	for i, entry := range entries {
		if entry.Address != nil && entry.Address.URL == "" {
			entries[i].Address, entries[i].BadAddress = nil, errors.New("it is a command, and workers reach agents only by URL")
		}
	}
	return router.NewRoster(entries, func(err error) { cmd.PrintErrln("warning:", err) }), nil
}
