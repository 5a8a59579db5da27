package dispatch

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/emit/compose"
)

// maxSchemaSteps bounds the reading of one parameter's types, since a schema may refer to itself.
const maxSchemaSteps = 200

// Schema is what a tool's inputSchema says of the types of its parameters.
type Schema struct{ root map[string]any }

// NewSchema reads as much as it can. Of a malformed schema, that is nothing.
func NewSchema(inputSchema json.RawMessage) *Schema {
	s := &Schema{}
	_ = json.Unmarshal(inputSchema, &s.root)
	return s
}

// Types returns the types that a parameter may have, or that an item of it may.
// It returns none if the schema leaves the type open.
func (s *Schema) Types(param string, item bool) []compose.Type {
	path := []func(map[string]any) any{func(object map[string]any) any {
		if declared := member(object["properties"], param); declared != nil || object["patternProperties"] != nil {
			return declared
		}
		return object["additionalProperties"]
	}}
	if item {
		path = append(path, func(array map[string]any) any {
			if array["prefixItems"] != nil {
				return nil
			}
			return array["items"]
		})
	}
	reader := typeReader{root: s.root, steps: maxSchemaSteps}
	return reader.types(s.root, path)
}

type typeReader struct {
	root  map[string]any
	steps int // that are left
}

// types follows a path into a schema, through its references and alternatives, and returns the types at the end.
func (r *typeReader) types(part any, path []func(map[string]any) any) []compose.Type {
	schema, _ := part.(map[string]any)
	if r.steps--; schema == nil || r.steps < 0 {
		return nil
	}
	own := ownTypes(schema)
	if len(path) > 0 {
		own = r.types(path[0](schema), path[1:])
	}
	if own != nil {
		return own
	}
	for _, required := range append([]any{Follow(r.root, schema["$ref"])}, list(schema["allOf"])...) {
		if types := r.types(required, path); types != nil {
			return types
		}
	}
	var union []compose.Type
	for _, alternative := range slices.Concat(list(schema["anyOf"]), list(schema["oneOf"])) {
		if len(path) > 0 && member(alternative, "type") == string(compose.TypeNull) {
			continue // as in an optional list, which has no items then
		}
		types := r.types(alternative, path)
		if types == nil {
			return nil
		}
		union = append(union, types...)
	}
	return union
}

// ownTypes returns the types that a schema names, or else those of the values that it lists.
func ownTypes(schema map[string]any) (types []compose.Type) {
	for _, name := range list(schema["type"]) {
		if name == "integer" {
			name = "number"
		}
		if name, ok := name.(string); ok {
			types = append(types, compose.Type(name))
		}
	}
	if types != nil {
		if schema["nullable"] == true { // as OpenAPI writes it
			return append(types, compose.TypeNull)
		}
		return types
	}
	choices := list(schema["enum"])
	if only, ok := schema["const"]; ok {
		choices = []any{only}
	}
	for _, choice := range choices {
		text, _ := json.Marshal(choice) // it was just decoded
		types = append(types, compose.TypeOf(text))
	}
	return types
}

// Follow returns the part of a schema that a reference such as #/$defs/operand names, or nil.
func Follow(root, ref any) any {
	text, _ := ref.(string)
	path := strings.Split(text, "/")
	if path[0] != "#" || strings.ContainsAny(text, "~%") {
		return nil
	}
	for _, name := range path[1:] {
		root = member(root, name)
	}
	return root
}

func member(object any, name string) any {
	members, _ := object.(map[string]any)
	return members[name]
}

// list reads a keyword that holds one value or several.
func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}
