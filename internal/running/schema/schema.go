// Package schema reads the JSON Schemas with which tools describe their arguments and
// answers. It is the one reader for programs, routers, drafts and models.
//
// It reads as much as it can, since real servers write several drafts and mix them.
// What it cannot read refuses nothing, and is left for the tool to judge.
package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Schema is a schema, or a part of one.
type Schema struct {
	root any
	// options are the alternatives that a value may match. There is at least one.
	options []keywords
}

// keywords is a schema with no reference or alternatives at its top, and at most one type.
type keywords map[string]any

// Read returns a schema. One that is missing or malformed accepts anything.
func Read(text json.RawMessage) *Schema {
	s := &Schema{}
	_ = json.Unmarshal(text, &s.root)
	return s.part(s.root)
}

// maxSteps bounds the unfolding of a schema's alternatives, since it may refer to itself.
const maxSteps = 200

// part returns the schema that allows whatever one of parts does.
func (s *Schema) part(parts ...any) *Schema {
	u := unfolder{root: s.root, steps: maxSteps}
	part := &Schema{root: s.root}
	for _, p := range parts {
		part.options = append(part.options, u.unfold(p)...)
	}
	if u.steps < 0 || part.options == nil {
		part.options = []keywords{nil}
	}
	return part
}

type unfolder struct {
	root  any
	steps int // that are left
}

func (u *unfolder) unfold(part any) (options []keywords) {
	own, _ := part.(map[string]any)
	if u.steps--; own == nil || u.steps < 0 {
		return []keywords{nil}
	}
	for _, typ := range ownTypes(own) {
		options = append(options, merge(own, keywords{"type": typ}))
	}
	if options == nil {
		options = []keywords{own}
	}
	for _, also := range append(list(Follow(u.root, own["$ref"])), list(own["allOf"])...) {
		options = u.combine(options, u.unfold(also))
	}
	var alternatives []keywords
	for _, alternative := range slices.Concat(list(own["anyOf"]), list(own["oneOf"])) {
		alternatives = append(alternatives, u.unfold(alternative)...)
	}
	if alternatives != nil {
		options = u.combine(options, alternatives)
	}
	if own["nullable"] == true { // as OpenAPI writes it
		options = append(options, keywords{"type": "null"})
	}
	return options
}

func (u *unfolder) combine(these, those []keywords) (both []keywords) {
	for _, this := range these {
		for _, that := range those {
			if u.steps--; u.steps >= 0 {
				both = append(both, merge(that, this))
			}
		}
	}
	return both
}

// merge returns the keywords of both. Where they differ, it takes those of over.
func merge(under, over keywords) keywords {
	merged := keywords{}
	maps.Copy(merged, under)
	maps.Copy(merged, over)
	if under["properties"] != nil && over["properties"] != nil {
		properties := map[string]any{}
		maps.Copy(properties, under.properties())
		maps.Copy(properties, over.properties())
		merged["properties"] = properties
	}
	merged["required"] = slices.Concat(list(under["required"]), list(over["required"]))
	return merged
}

// ownTypes returns the types that a schema names, or else those of the values that it lists.
func ownTypes(k keywords) []string {
	types := texts(k["type"])
	if types != nil {
		return types
	}
	for _, choice := range k.choices() {
		if typ := typeOf(choice); !slices.Contains(types, typ) {
			types = append(types, typ)
		}
	}
	return types
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case nil:
		return "null"
	}
	return ""
}

// Follow returns the part of a schema that a reference such as #/$defs/operand names, or nil.
func Follow(root, ref any) any {
	text, _ := ref.(string)
	path := strings.Split(text, "/")
	if path[0] != "#" || strings.ContainsAny(text, "~%") {
		return nil
	}
	for _, name := range path[1:] {
		members, _ := root.(map[string]any)
		root = members[name]
	}
	return root
}

// Member returns the schema of a record's member, such as a tool's parameter.
func (s *Schema) Member(name string) *Schema {
	var parts []any
	for _, k := range s.allowing("object") {
		switch declared, ok := k.properties()[name]; {
		case ok, k["patternProperties"] != nil:
			parts = append(parts, declared)
		case k["additionalProperties"] != false:
			parts = append(parts, k["additionalProperties"])
		}
	}
	return s.part(parts...)
}

// Item returns the schema of a list's items, if they are all alike.
func (s *Schema) Item() *Schema {
	var parts []any
	for _, k := range s.allowing("array") {
		if k["prefixItems"] != nil {
			return s.part()
		}
		parts = append(parts, k["items"])
	}
	return s.part(parts...)
}

func (s *Schema) allowing(typ string) []keywords {
	return slices.DeleteFunc(slices.Clone(s.options), func(k keywords) bool { return k.typ() != typ && k.typ() != "" })
}

// Admits reports whether the schema names a type, such as "integer".
func (s *Schema) Admits(typ string) bool {
	return slices.ContainsFunc(s.options, func(k keywords) bool { return k.typ() == typ })
}

// Typed reports whether the schema names the types that a value may have.
func (s *Schema) Typed() bool { return !s.Admits("") }

// Required returns the members that a record needs, whichever alternative it matches.
func (s *Schema) Required() (names []string) {
	records := s.allowing("object")
	for _, k := range records {
		for _, name := range texts(k["required"]) {
			if !slices.Contains(names, name) && !slices.ContainsFunc(records, func(k keywords) bool { return !slices.Contains(texts(k["required"]), name) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Names returns the members that are declared, with the required ones first.
func (s *Schema) Names() []string {
	optional, required := map[string]any{}, s.Required()
	for _, k := range s.allowing("object") {
		maps.Copy(optional, k.properties())
	}
	for _, name := range required {
		delete(optional, name)
	}
	return append(required, slices.Sorted(maps.Keys(optional))...)
}

// InvitesOthers reports whether a record is meant to have members beside those of Names.
func (s *Schema) InvitesOthers() bool {
	return slices.ContainsFunc(s.allowing("object"), func(k keywords) bool {
		others := k["additionalProperties"]
		return k["patternProperties"] != nil || others != false && (others != nil || k["properties"] == nil)
	})
}

// Forbids reports whether a record surely has no place for a member.
func (s *Schema) Forbids(name string) bool {
	return !slices.ContainsFunc(s.options, func(k keywords) bool {
		_, declared := k.properties()[name]
		return declared || k["patternProperties"] != nil || k["additionalProperties"] != false
	})
}

// Choices returns the texts that the schema lists as values.
func (s *Schema) Choices() (choices []string) {
	for _, k := range s.options {
		choices = append(choices, texts(k.choices())...)
	}
	return choices
}

// Description returns what the schema says in words.
func (s *Schema) Description() string {
	description, _ := s.options[0]["description"].(string)
	return description
}

func (k keywords) typ() string {
	typ, _ := k["type"].(string)
	return typ
}

func (k keywords) properties() map[string]any {
	properties, _ := k["properties"].(map[string]any)
	return properties
}

func (k keywords) choices() []any {
	if only, ok := k["const"]; ok {
		return []any{only}
	}
	return list(k["enum"])
}

// list reads a keyword that holds one value or several.
func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func texts(value any) (found []string) {
	for _, item := range list(value) {
		if text, ok := item.(string); ok {
			found = append(found, text)
		}
	}
	return found
}
