package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// maxParts bounds the parts of a schema that are written out.
const maxParts = 400

// Outline writes a schema as a type, {from: string, legs?: ["air"|"sea"]}, with records within records to some depth.
func (s *Schema) Outline(depth int) string {
	parts := 0
	return s.outline(depth, &parts)
}

// Parameters writes a tool's inputSchema as Outline does, but with no braces.
func (s *Schema) Parameters(depth int) string {
	parts := 0
	return s.members(depth+1, &parts)
}

func (s *Schema) outline(depth int, parts *int) string {
	var types []string
	for _, k := range s.options {
		one, typ := &Schema{s.root, []keywords{k}}, cmp.Or(k.typ(), "any")
		*parts++
		switch choices := k.printedChoices(); {
		case choices != nil:
			typ = strings.Join(choices, "|")
		case *parts > maxParts:
			typ = "…"
		case typ == "array":
			typ = "[" + one.Item().outline(depth, parts) + "]"
		case len(k.properties()) > 0 && depth == 0:
			typ = "{…}"
		case len(k.properties()) > 0:
			typ = "{" + one.members(depth, parts) + "}"
		default:
			typ = reply.Name(typ)
		}
		if !slices.Contains(types, typ) {
			types = append(types, typ)
		}
	}
	return strings.Join(types, "|")
}

func (s *Schema) members(depth int, parts *int) string {
	var members []string
	required := len(s.Required())
	for i, name := range s.Names() {
		mark := ": "
		if i >= required {
			mark = "?: "
		}
		members = append(members, reply.Name(name)+mark+s.Member(name).outline(depth-1, parts))
	}
	return strings.Join(members, ", ")
}

// Notes returns a line for each member, to some depth, of which the schema says more
// than its type: "trip.days: How long. (at least 1, default 7)".
func (s *Schema) Notes(depth int) (lines []string) {
	type place struct {
		path  string
		depth int
		*Schema
	}
	places := []place{{"", 0, s}}
	for i := 0; i < len(places) && i < maxParts; i++ {
		p := places[i]
		if note := p.note(); note != "" && p.path != "" {
			lines = append(lines, strings.TrimPrefix(p.path, ".")+": "+note)
		}
		if p.Admits("array") {
			places = append(places, place{p.path + "[]", p.depth, p.Item()})
		}
		for _, name := range p.Names() {
			if p.depth <= depth {
				places = append(places, place{p.path + "." + reply.Name(name), p.depth + 1, p.Member(name)})
			}
		}
	}
	return lines
}

func (s *Schema) note() string {
	const vast = 1 << 52 // Zod bounds every integer by what JavaScript can hold
	k := s.options[0]
	var facts []string
	for _, b := range bounds {
		if limit, ok := k[b.keyword].(float64); ok && b.beyond != 0 && max(limit, -limit) < vast {
			facts = append(facts, fmt.Sprintf(b.words, limit))
		}
	}
	for _, keyword := range []string{"format", "pattern", "default"} {
		if k[keyword] != nil {
			facts = append(facts, keyword+" "+shorten.End(printed(k[keyword]), 80))
		}
	}
	if facts == nil {
		return s.Description()
	}
	return strings.TrimSpace(s.Description() + " (" + strings.Join(facts, ", ") + ")")
}
