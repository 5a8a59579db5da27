package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// How much a model is told of the tools, in characters.
const (
	maxOverview  = 16_000
	maxSignature = 16_000
)

// Overview lists the tools that may be used, a line for each where there is room. It contacts every agent.
func (s *Set) Overview(ctx context.Context) string {
	return s.overview(s.Names(), maxOverview, func(a *agent) ([]platform.Tool, error) { return s.list(ctx, a) })
}

// Known is an Overview of about limit characters, from what the agents have said so far. It contacts nobody.
func (s *Set) Known(limit int) string {
	return s.overview(s.Names(), limit, func(a *agent) ([]platform.Tool, error) {
		if a.remote != nil && !a.remote.HasListed() {
			return nil, errNotReady
		}
		return s.list(context.Background(), a)
	})
}

var errNotReady = errors.New("it has not listed its tools yet")

func (s *Set) overview(names []string, limit int, list func(*agent) ([]platform.Tool, error)) string {
	parts := make([]string, len(names))
	var listing sync.WaitGroup
	for i, name := range names {
		listing.Go(func() {
			if tools, err := list(s.byName[name]); err != nil {
				parts[i] = fmt.Sprintf("%s: %v", name, err)
			} else {
				parts[i] = s.summarize(s.byName[name], tools, limit/len(names))
			}
		})
	}
	listing.Wait()
	return strings.Join(parts, "\n")
}

// summarize gives a line for each tool, or else only their names.
func (s *Set) summarize(a *agent, tools []platform.Tool, limit int) string {
	var lines, names []string
	for _, tool := range tools {
		if s.withheld(a, tool) == "" {
			lines, names = append(lines, a.Name+"."+DescribeTool(tool)), append(names, spell(tool.Name))
		}
	}
	if lines == nil {
		return a.Name + " lists no tool that may be used; the user allows tools with --read-only, --allow-writes or the agents file"
	}
	if text := strings.Join(lines, "\n"); len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s has: %s", a.Name, shorten.End(strings.Join(names, ", "), limit))
}

// Describe returns the whole signature of AGENT.TOOL, the overview of an AGENT, or for no name that of all.
func (s *Set) Describe(ctx context.Context, name string) (string, error) {
	name, _, _ = strings.Cut(name, "(")
	agentName, toolName, _ := strings.Cut(strings.TrimSpace(name), ".")
	a := s.agents()[Identifier(agentName)]
	switch {
	case agentName == "":
		return s.Overview(ctx), nil
	case a == nil:
		return "", fmt.Errorf("there is no agent %.40q; the agents are %s", agentName, strings.Join(s.Names(), ", "))
	}
	tools, err := s.list(ctx, a)
	if err != nil {
		return "", fmt.Errorf("%s: %w", a.Name, err)
	}
	if toolName = strings.Trim(toolName, `"'`); toolName == "" {
		return s.summarize(a, tools, maxOverview), nil
	}
	i := slices.IndexFunc(tools, func(tool platform.Tool) bool { return tool.Name == toolName })
	if i < 0 {
		i = slices.IndexFunc(tools, func(tool platform.Tool) bool { return spell(tool.Name) == toolName })
	}
	if i < 0 {
		return "", fmt.Errorf("%s has no tool %.40q\n%s", a.Name, toolName, s.summarize(a, tools, maxOverview))
	}
	if why := s.withheld(a, tools[i]); why != "" {
		return "", fmt.Errorf("%s.%s may not be called: %s", a.Name, spell(tools[i].Name), why)
	}
	return a.Name + "." + wholeSignature(tools[i], a.reads(tools[i])), nil
}

// wholeSignature has nested members, each choice, and all that the tool says of them.
func wholeSignature(tool platform.Tool, reads bool) string {
	const depth = 4
	input, output := schema.Read(tool.InputSchema), schema.Read(tool.OutputSchema)
	lines := []string{heading(tool, depth), tool.Description}
	if !reads {
		lines = append(lines, "It may change something.")
	}
	lines = append(lines, input.Notes(depth)...)
	if len(tool.OutputSchema) == 0 && reads {
		lines = append(lines, "It does not say what it answers: call it alone to see its members.")
	}
	for _, note := range output.Notes(depth) {
		lines = append(lines, "-> "+note)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	for i, line := range lines {
		lines[i] = remote.OneLine(line, maxSignature/2)
	}
	return shorten.End(strings.Join(lines, "\n"), maxSignature)
}

// DescribeTool gives now(city: string, unit?: "C"|"F") -> {high: number} # The weather now.
func DescribeTool(tool platform.Tool) string {
	line := remote.Excerpt(heading(tool, 0))
	if summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n"); summary != "" {
		line += " # " + remote.OneLine(summary, 150)
	}
	return line
}

func heading(tool platform.Tool, depth int) string {
	line := spell(tool.Name) + "(" + schema.Read(tool.InputSchema).Parameters(depth) + ")"
	if output := schema.Read(tool.OutputSchema); len(output.Names()) > 0 {
		line += " -> " + output.Outline(depth+1)
	}
	return line
}

// spell returns a tool's name as a program writes it.
func spell(tool string) string {
	if name := strings.ReplaceAll(tool, "-", "_"); name == Identifier(name) {
		return name
	}
	return string(ast.AppendQuoted(nil, tool))
}
