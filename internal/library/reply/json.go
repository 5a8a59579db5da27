package reply

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// The limits on JSON. MaxValues bounds memory, since a value may take two bytes to write and ninety to hold.
const (
	MaxSize   = 32 << 20
	MaxDepth  = 200
	MaxValues = 4_000_000
)

// ErrSyntax is wrapped by the error for text that is not JSON. Any other error is about JSON that cannot be used.
var ErrSyntax = errors.New("this is not valid JSON")

// ParseJSON reads one JSON value. A record keeps its order, a number keeps every
// digit and how it was written, and a string stays text.
func ParseJSON(text []byte) (ast.Data, error) {
	if len(text) > MaxSize {
		return ast.Data{}, fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	}
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	b := builder{source: string(text), tokens: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))}
	var d ast.Data
	err := b.value(&d, 0)
	if err == nil {
		rest := strings.TrimLeft(b.source[b.tokens.InputOffset():], " \t\r\n")
		if rest == "" {
			return d, nil
		}
		return ast.Data{}, b.errorAt(len(text)-len(rest), ErrSyntax)
	}
	switch syntax, ok := errors.AsType[*jsontext.SyntacticError](err); {
	case errors.Is(err, jsontext.ErrDuplicateName):
		err = b.errorAt(int(syntax.ByteOffset), fmt.Errorf("a record has the member %.40q twice", syntax.JSONPointer.LastToken()))
	case ok:
		err = b.errorAt(int(syntax.ByteOffset), ErrSyntax)
	case errors.Is(err, io.EOF):
		err = b.errorAt(len(text), ErrSyntax)
	}
	return ast.Data{}, err
}

const byteOrderMark = "\uFEFF"

// builder makes Data of tokens. Its names and texts are parts of source, and so cost no memory of their own.
type builder struct {
	source string
	tokens *jsontext.Decoder
	values int
	open   [][]ast.Data // for each depth, room in which to gather items
}

func (b *builder) value(d *ast.Data, depth int) (err error) {
	if b.values++; b.values > MaxValues {
		return fmt.Errorf("it holds more than %d values", MaxValues)
	}
	switch kind := b.tokens.PeekKind(); kind {
	case '[':
		d.Kind = ast.KindList
		return b.items(d, depth, ']')
	case '{':
		d.Kind = ast.KindObject
		return b.items(d, depth, '}')
	case '"':
		d.Kind = ast.KindText
		d.Text, err = b.text()
	case '0':
		if d.Text, err = b.written(); err == nil {
			d.Number, err = number.Parse(d.Text)
		}
	default:
		if d.Kind, d.Bool = ast.KindBool, kind == 't'; kind == 'n' {
			d.Kind = ast.KindNull
		}
		_, err = b.written()
	}
	return err
}

func (b *builder) items(d *ast.Data, depth int, end jsontext.Kind) error {
	if depth == MaxDepth {
		return fmt.Errorf("it is nested more than %d deep", MaxDepth)
	}
	if depth == len(b.open) {
		b.open = append(b.open, nil)
	}
	items := b.open[depth][:0]
	_, err := b.tokens.ReadToken()
	for err == nil && b.tokens.PeekKind() != end {
		if len(items) == cap(items) {
			items = slices.Grow(items, len(items)) // append would copy a long list five times over
		}
		items = append(items, ast.Data{})
		item := &items[len(items)-1]
		if d.Kind == ast.KindObject {
			item.Name, err = b.text()
		}
		if err == nil {
			err = b.value(item, depth+1)
		}
	}
	if err != nil {
		return err
	}
	const worthCopying = 1024
	if d.Items, b.open[depth] = slices.Clip(items), nil; len(items) < worthCopying {
		d.Items, b.open[depth] = append([]ast.Data(nil), items...), items
	}
	_, err = b.tokens.ReadToken()
	return err
}

// written returns the next value as the source spells it.
func (b *builder) written() (string, error) {
	raw, err := b.tokens.ReadValue()
	end := int(b.tokens.InputOffset())
	return b.source[end-len(raw) : end], err
}

func (b *builder) text() (string, error) {
	quoted, err := b.written()
	if err != nil {
		return "", err
	}
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1], nil
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // it has replaced what is not Unicode
	return string(text), nil
}

func (b *builder) errorAt(offset int, err error) error {
	before := b.source[:min(offset, len(b.source))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fmt.Errorf("line %d, column %d: %w", 1+strings.Count(before, "\n"), 1+len([]rune(line)), err)
}
