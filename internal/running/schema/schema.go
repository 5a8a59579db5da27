// Package schema reads the JSON Schemas with which tools describe their arguments and answers.
package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a schema, or a part of one, with its reference followed.
type Schema struct {
	*jsonschema.Schema
	root *jsonschema.Schema
}

// Read returns a schema. One that is missing or malformed accepts anything.
func Read(text json.RawMessage) Schema {
	root := &jsonschema.Schema{}
	if json.Unmarshal(text, root) != nil {
		root = &jsonschema.Schema{}
	}
	return Schema{root: root}.part(root)
}

// maxHops ends a chain of references that goes round.
const maxHops = 8

// part returns a part of the same schema, or what it refers to. Older versions of Pydantic put a reference in an allOf.
func (s Schema) part(p *jsonschema.Schema) Schema {
	for hops := 0; p != nil && hops < maxHops; hops++ {
		switch {
		case p.Ref != "":
			p = s.referent(p.Ref)
		case len(p.AllOf) == 1 && p.Properties == nil:
			p = p.AllOf[0]
		default:
			return Schema{p, s.root}
		}
	}
	return Schema{&jsonschema.Schema{}, s.root}
}

// referent follows a path such as #/$defs/operand or #/properties/from/items, or returns nil.
func (s Schema) referent(ref string) *jsonschema.Schema {
	at, path := s.root, strings.Split(ref, "/")
	if path[0] != "#" {
		return nil
	}
	for path = path[1:]; len(path) > 0 && at != nil; path = path[1:] {
		named := map[string]map[string]*jsonschema.Schema{"$defs": at.Defs, "definitions": at.Definitions, "properties": at.Properties}[path[0]]
		switch {
		case path[0] == "items":
			at = at.Items
		case len(path) > 1:
			path = path[1:]
			at = named[path[0]]
		default:
			return nil
		}
	}
	return at
}

// Member returns the schema of a record's member.
func (s Schema) Member(name string) Schema {
	if s.PatternProperties != nil {
		return s.part(s.Properties[name])
	}
	return s.part(cmp.Or(s.Properties[name], s.AdditionalProperties))
}

// Item returns the schema of a list's items, if they are all alike.
func (s Schema) Item() Schema {
	if s.PrefixItems != nil {
		return s.part(nil)
	}
	return s.part(s.Items)
}

// Typed reports whether the schema names the types that a value may have.
func (s Schema) Typed() bool {
	return s.Type != "" || !slices.ContainsFunc(s.options(), func(option Schema) bool { return option.Type == "" })
}

// maxOptions bounds the alternatives of a schema, which may refer to itself.
const maxOptions = 200

// options returns the alternatives that a value may match, each of one type or of any.
func (s Schema) options() (options []Schema) {
	pending := []Schema{s}
	for i := 0; i < len(pending); i++ {
		switch next := pending[i]; {
		case len(pending) > maxOptions:
			return []Schema{s.part(nil)}
		case len(next.Types) > 0:
			for _, typ := range next.Types {
				one := *next.Schema
				one.Type, one.Types = typ, nil
				options = append(options, Schema{&one, s.root})
			}
		case next.Type == "" && len(next.AnyOf)+len(next.OneOf) > 0:
			for _, option := range slices.Concat(next.AnyOf, next.OneOf) {
				pending = append(pending, s.part(option))
			}
		default:
			options = append(options, next)
		}
	}
	if s.Extra["nullable"] == true { // as OpenAPI says it
		options = append(options, Schema{&jsonschema.Schema{Type: "null"}, s.root})
	}
	if options == nil {
		return []Schema{s.part(nil)}
	}
	return options
}
