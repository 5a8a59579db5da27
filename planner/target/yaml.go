package target

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	syntax "github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/yamlfile"
)

// Version is the newest form of target file, which is the one that YAML writes.
const Version = 1

type file struct {
	Version        int        `yaml:"version"`
	Name           string     `yaml:"name"`
	Description    string     `yaml:"description,omitempty"`
	ListReferences bool       `yaml:"listReferences"`
	IntegersOnly   bool       `yaml:"integersOnly"`
	Result         fileResult `yaml:"result"`
	Calculate      *Calculate `yaml:"calculate,omitempty"`
}

type fileResult struct {
	Field string `yaml:"field"`
	After string `yaml:"after,omitempty"`
}

type fileTool struct {
	Name   string            `yaml:"name"`
	Params []string          `yaml:"params,flow"`
	List   bool              `yaml:"list,omitempty"`
	Fixed  map[string]scalar `yaml:"fixed,omitempty,flow"`
}

// Parse reads a target from YAML. A fault is an *ast.Error that points into the text.
func Parse(text string) (*Target, error) {
	doc, err := yamlfile.Parse(text)
	if err != nil {
		return nil, err
	}
	// The version comes first, since a later one may have keys that we would refuse.
	if version := doc.Find("version"); version == nil || version.Value.GetToken().Value != fmt.Sprint(Version) {
		return nil, doc.ErrorAt(doc.Nearest("version"), fmt.Sprintf("expected a target file with \"version: %d\"", Version),
			"calcc target show prints an example; a higher version needs a newer calcc")
	}
	var f struct {
		Head  file                `yaml:",inline"`
		Tools map[string]fileTool `yaml:"tools"`
	}
	if err := doc.Decode(&f); err != nil {
		return nil, err
	}

	var tools []Tool
	keys := map[string]string{} // an operation's name, to the alias that the file used
	for _, key := range slices.Sorted(maps.Keys(f.Tools)) {
		op, ok := ast.Lookup(key)
		if !ok {
			return nil, doc.ErrorAt(doc.Nearest("tools", key), fmt.Sprintf("%q is not an operation", key),
				"the key is calcc's name for the operation, and the agent's goes under it as name; calcc target show calcc lists them all")
		}
		keys[op.String()] = key
		tools = append(tools, f.Tools[key].tool(op))
	}
	t, err := New(Target{
		Name:           f.Head.Name,
		Description:    f.Head.Description,
		ListReferences: f.Head.ListReferences,
		IntegersOnly:   f.Head.IntegersOnly,
		Result:         Result(f.Head.Result),
		Calculate:      f.Head.Calculate,
	}, tools...)
	if fault, ok := errors.AsType[*fault](err); ok {
		if len(fault.path) > 1 {
			fault.path[1] = keys[fault.path[1]]
		}
		return nil, doc.ErrorAt(doc.Nearest(fault.path...), fault.message, "calcc target show prints an example")
	}
	return t, err
}

func (f fileTool) tool(op ast.Op) Tool {
	tool := Tool{Op: op, Name: f.Name, Params: f.Params, List: f.List}
	if len(f.Fixed) > 0 {
		tool.Fixed = make(map[string]any, len(f.Fixed))
		for name, s := range f.Fixed {
			tool.Fixed[name] = s.value
		}
	}
	return tool
}

// YAML returns the target as a file that Parse reads back.
func (t *Target) YAML() []byte {
	f := struct {
		Head  file          `yaml:",inline"`
		Tools yaml.MapSlice `yaml:"tools"`
	}{Head: file{Version, t.Name, t.Description, t.ListReferences, t.IntegersOnly, fileResult(t.Result), t.Calculate}}
	for tool := range t.Tools() {
		fixed := map[string]scalar{}
		for name, value := range tool.Fixed {
			fixed[name] = scalar{value}
		}
		f.Tools = append(f.Tools, yaml.MapItem{Key: tool.Op.String(), Value: fileTool{tool.Name, tool.Params, tool.List, fixed}})
	}
	// Names may come from a remote agent. As JSON strings they stay names.
	return must(yaml.MarshalWithOptions(f, yaml.CustomMarshaler(quote)))
}

// quote leaves plain words bare, and writes any other text as JSON, which is also YAML.
func quote(s string) ([]byte, error) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if s != "" && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789-_") == "" && !token.IsNeedQuoted(s) {
		return []byte(s), nil
	}
	return json.Marshal(s)
}

// scalar is a fixed argument. A number is held as a json.Number, to keep every digit.
type scalar struct{ value any }

func (s *scalar) UnmarshalYAML(node syntax.Node) error {
	tok := node.GetToken()
	quoted := tok.Type == token.SingleQuoteType || tok.Type == token.DoubleQuoteType
	if _, err := json.Marshal(json.Number(tok.Value)); err == nil && tok.Value != "" && !quoted {
		s.value = json.Number(tok.Value)
		return nil
	}
	return yaml.NodeToValue(node, &s.value)
}

func (s scalar) MarshalYAML() ([]byte, error) {
	if text, ok := s.value.(string); ok {
		return quote(text)
	}
	return json.Marshal(s.value)
}
