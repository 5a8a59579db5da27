// Package variables reads the values that a user gives to names outside a
// program: any JSON value, in JSON or YAML. A number is read as a program would
// spell it, and keeps every digit.
package variables

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/yamlfile"
)

// NameHint says what IsName accepts.
const NameHint = "use letters, digits and _, as in tax_rate"

// ErrAmbiguous is wrapped by the error for a value that is well formed, but has two readings.
var ErrAmbiguous = errors.New("the list can be read in two ways")

// IsName reports whether a program can refer to name. One that wrote tax-rate would subtract.
// A keyword passes, since backquotes can spell it.
func IsName(name string) bool {
	if name != "" && strings.TrimFunc(name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) == "" {
		return true
	}
	p, err := grammar.Parse(name, grammar.Options{Vars: map[string]number.Value{name: number.Int(1)}})
	return err == nil && len(p.Statements) == 1 && p.Nodes[p.Statements[0]].Kind == ast.NameExpr && p.Text(p.Statements[0]) == name
}

// Read reads a file of names and their values. JSON that is one list takes the name of its file.
func Read(path string) (map[string]ast.Data, error) {
	text, err := textfile.ReadBytes(path, reply.MaxSize)
	if err != nil {
		return nil, err
	}
	root, err := reply.ParseJSON(text)
	switch isJSON := strings.EqualFold(filepath.Ext(path), ".json"); {
	case err != nil && len(text) <= yamlfile.MaxBytes && (errors.Is(err, reply.ErrSyntax) || !isJSON),
		err == nil && root.Kind != ast.KindObject && root.Kind != ast.KindList:
		return parseYAML(string(text))
	case errors.Is(err, reply.ErrSyntax) && !isJSON:
		return nil, fmt.Errorf("it is not JSON, and YAML may be only %d KiB long; save it as JSON, which may be %d MiB", yamlfile.MaxBytes>>10, reply.MaxSize>>20)
	case err != nil:
		return nil, err
	case root.Kind == ast.KindList:
		if root.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)); !IsName(root.Name) {
			return nil, fmt.Errorf("it is one list, which takes its file's name, but %.40q is not a name; %s", root.Name, NameHint)
		}
		root = ast.Data{Items: []ast.Data{root}}
	}
	values := make(map[string]ast.Data, len(root.Items))
	for _, member := range root.Items {
		name := member.Name
		if !IsName(name) {
			return nil, fmt.Errorf("%.40q is not a name; %s", name, NameHint)
		}
		member.Name = ""
		readQuoted(&member)
		values[name] = member
	}
	return values, nil
}

// readQuoted makes a number of text such as "19.99" or "5%", alone or in lists. In a record text stays text, as in a tool's answer.
func readQuoted(d *ast.Data) {
	switch {
	case d.Kind == ast.KindList:
		for i := range d.Items {
			readQuoted(&d.Items[i])
		}
	case d.Kind == ast.KindText && !table.IsCode(d.Text) && strings.Trim(d.Text, "0123456789") != "": // bare digits may be an id
		if v, ok := table.Scalar(d.Text); ok {
			*d = v
		}
	}
}

// ParseValue reads a number, text in quotation marks, true, false, null, a list or a record.
func ParseValue(text string) (ast.Data, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return ast.Data{}, errors.New("there is no value after the =")
	case strings.IndexByte(`[{"`, text[0]) < 0 && text != "true" && text != "false" && text != "null":
		if v, ok := table.Scalar(text); ok {
			return v, nil
		}
		return ast.Data{}, table.WhyNoScalar(text)
	}
	values, err := parseYAML("value: " + text)
	if refusal, ok := errors.AsType[*ast.Error](err); ok { // whose place would count the key
		if refusal.Code == ast.CodeAmbiguous {
			return ast.Data{}, fmt.Errorf("%w: %s; %s", ErrAmbiguous, refusal.Message, refusal.Hint)
		}
		if d, err := reply.ParseJSON([]byte(text)); err == nil { // it is only too long for YAML
			readQuoted(&d)
			return d, nil
		}
		return ast.Data{}, errors.New(refusal.Message)
	}
	return values["value"], err
}
