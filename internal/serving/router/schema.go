package router

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// maxSchemaParts bounds a schema once its references are followed.
const maxSchemaParts = 2000

// signature checks the parameters of one tool. What it cannot check, because the
// library cannot compile the schema or a value is not known yet, the agent judges.
type signature struct {
	reads  bool
	schema *schema.Schema
	whole  *jsonschema.Resolved
	// each judges parameters one by one, for a task of which only some are known.
	each *jsonschema.Resolved
}

func newSignature(inputSchema json.RawMessage) *signature {
	s := &signature{schema: schema.Read(inputSchema)}
	var whole jsonschema.Schema
	if json.Unmarshal(inputSchema, &whole) != nil {
		return s
	}
	whole.ID = "" // so that any that remains is nested
	if !strings.Contains(whole.Schema, "2020-12") && whole.Schema != "" {
		// The library knows two drafts, and the older ones are nearest to this.
		whole.Schema = "http://json-schema.org/draft-07/schema#"
	}
	s.whole = compile(&whole)
	s.each = compile(&jsonschema.Schema{
		Schema: whole.Schema, Defs: whole.Defs, Definitions: whole.Definitions,
		Properties: whole.Properties, PatternProperties: whole.PatternProperties, AdditionalProperties: whole.AdditionalProperties,
	})
	return s
}

// compile returns nil for a schema that cannot be used, as when a pattern has a lookahead.
func compile(s *jsonschema.Schema) *jsonschema.Resolved {
	if !isFinite(s) {
		return nil
	}
	resolved, _ := s.Resolve(nil)
	return resolved
}

// isFinite is false for a schema that may refer to itself, or unfolds to too many
// parts. The validator follows references without counting, and {"$ref": "#"}
// would overflow its stack, which nothing can recover from.
func isFinite(s *jsonschema.Schema) bool {
	// The schema is written out afresh, to be walked just as the library read it.
	var root any
	if text, err := json.Marshal(s); err != nil || json.Unmarshal(text, &root) != nil {
		return false
	}
	parts := []any{root}
	for i := 0; i < len(parts) && len(parts) <= maxSchemaParts; i++ {
		switch part := parts[i].(type) {
		case []any:
			parts = append(parts, part...)
		case map[string]any:
			for keyword, value := range part {
				switch text, isText := value.(string); {
				case isText && keyword == "$ref":
					if value = schema.Follow(root, text); value == nil {
						return false
					}
				case isText && (keyword == "$dynamicRef" || keyword == "$id"):
					return false
				}
				parts = append(parts, value)
			}
		}
	}
	return len(parts) <= maxSchemaParts
}

// check validates a task's parameters. Of one that holds a reference, only the name is known.
func (s *signature) check(task *compose.Task) error {
	judge, params := s.whole, make(map[string]any, len(task.Params))
	awaited := map[string]bool{}
	for name := range task.References() {
		judge, awaited[name] = s.each, true
	}
	for _, param := range task.Params {
		if awaited[param.Name] {
			if s.schema.Forbids(param.Name) {
				return fmt.Errorf("unexpected additional properties [%.40q]", param.Name)
			}
			continue
		}
		value, err := decode(param.Value)
		// A number beyond float64 is for the agent to judge only where it asks for no type.
		if err != nil && s.schema.Member(param.Name).Typed() {
			return err
		}
		params[param.Name] = value
	}
	for _, name := range s.schema.Required() {
		if _, given := params[name]; !given && !awaited[name] {
			return fmt.Errorf("required: missing properties: [%.40q]", name)
		}
	}
	if judge == nil {
		return nil
	}
	return judge.Validate(params)
}

func decode(literal compose.Value) (value any, err error) {
	if literal.Literal != nil {
		err = json.Unmarshal(literal.Literal, &value)
		return value, err
	}
	items := make([]any, len(literal.List))
	for i, item := range literal.List {
		err = cmp.Or(err, json.Unmarshal(item.Literal, &items[i]))
	}
	return items, err
}
