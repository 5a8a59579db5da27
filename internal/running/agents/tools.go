package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// Signature returns what a program's call of a tool is checked against. Servers drop
// an argument that they do not know, so one is refused unless the schema invites it.
func Signature(tool platform.Tool) ast.Tool {
	fit := schema.Read(tool.InputSchema).Fit
	schema := schemaOf(tool.InputSchema)
	signature := ast.Tool{Name: tool.Name, Required: schema.Required, ReadOnly: tool.Reads(), Fit: fit}
	others, _ := json.Marshal(schema.AdditionalProperties) // it was just decoded
	closed := string(others) == "false"
	if closed || schema.Properties != nil && schema.AdditionalProperties == nil && schema.PatternProperties == nil {
		signature.Params = append([]string{}, propertyNames(schema)...)
	}
	return signature
}

// schemaOf returns an empty schema, which accepts anything, for a malformed one.
func schemaOf(text json.RawMessage) *jsonschema.Schema {
	var schema jsonschema.Schema
	if json.Unmarshal(text, &schema) != nil {
		return &jsonschema.Schema{}
	}
	return &schema
}

// propertyNames puts the required ones first.
func propertyNames(schema *jsonschema.Schema) []string {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.Properties)), func(name string) bool { return slices.Contains(schema.Required, name) })
	return slices.Concat(schema.Required, optional)
}

// maxDescribed bounds the tools of one agent that a model is told of.
const maxDescribed = 60

// Describe tells a model how to call the tools that it may use, with a line for
// each. It contacts every agent, and is empty if there are none.
func (s *Set) Describe(ctx context.Context) string {
	names := s.Names()
	if len(names) == 0 {
		return ""
	}
	parts := make([]string, len(names))
	var listing sync.WaitGroup
	for i, name := range names {
		listing.Go(func() { parts[i] = s.describe(ctx, s.byName[name]) })
	}
	listing.Wait()
	return `A program may call the tools below, with named arguments, as in agent.tool(name="text", n=2) * 3. ` +
		"A call gives a number; .member picks one from an answer that has members.\n" + strings.Join(parts, "")
}

func (s *Set) describe(ctx context.Context, a *agent) string {
	tools, err := s.list(ctx, a)
	if err != nil {
		return fmt.Sprintf("%s is not available: %v\n", a.Name, err)
	}
	tools = slices.DeleteFunc(slices.Clone(tools), func(tool platform.Tool) bool { return s.withheld(tool) != "" })
	if len(tools) == 0 {
		return a.Name + " lists no tool that may be used\n"
	}
	var lines strings.Builder
	for _, tool := range tools[:min(len(tools), maxDescribed)] {
		fmt.Fprintf(&lines, "%s.%s\n", a.Name, DescribeTool(tool))
	}
	if more := len(tools) - maxDescribed; more > 0 {
		fmt.Fprintf(&lines, "%s has %d more\n", a.Name, more)
	}
	return lines.String()
}

// DescribeTool gives now(city: string, unit?: "C"|"F") -> .high .low # The weather now.
func DescribeTool(tool platform.Tool) string {
	input := schemaOf(tool.InputSchema)
	var params []string
	for i, name := range propertyNames(input) {
		if i >= len(input.Required) {
			params = append(params, name+"?"+describeType(input.Properties[name]))
		} else {
			params = append(params, name+describeType(input.Properties[name]))
		}
	}
	name := strings.ReplaceAll(tool.Name, "-", "_")
	if name != Identifier(name) {
		name = strconv.Quote(tool.Name)
	}
	line := name + "(" + strings.Join(params, ", ") + ")"
	if members := propertyNames(schemaOf(tool.OutputSchema)); len(members) > 0 {
		line += " -> ." + strings.Join(members, " .")
	}
	if summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n"); summary != "" {
		line += " # " + summary
	}
	return remote.Excerpt(line)
}

func describeType(schema *jsonschema.Schema) string {
	switch {
	case schema == nil:
	case len(schema.Enum) > 0:
		choices := make([]string, len(schema.Enum))
		for i, choice := range schema.Enum {
			text, _ := json.Marshal(choice) // it was just decoded
			choices[i] = string(text)
		}
		return ": " + strings.Join(choices, "|")
	case schema.Type != "":
		return ": " + schema.Type
	}
	return ""
}
