package compose

import (
	"bytes"
	"encoding/json"
	"iter"
)

// encoding/json checks the syntax, but it matches keys in any case, lets a
// repeated key win and forgets their order. So the decoder walks the checked
// text itself. Everything here takes valid JSON with no space between tokens.

// items yields the parts of an array or object: for an object, keys and values in turn.
func items(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, depth, end := 1, 0, len(text)-1
		for i := start; i < end; i++ {
			switch text[i] {
			case '"':
				for i++; text[i] != '"'; i++ {
					if text[i] == '\\' {
						i++
					}
				}
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			case ',', ':':
				if depth == 0 {
					if !yield(text[start:i:i]) {
						return
					}
					start = i + 1
				}
			}
		}
		if start < end {
			yield(text[start:end:end])
		}
	}
}

// members yields the unquoted keys and the values of an object, and nothing for any other value.
func members(text []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func([]byte, []byte) bool) {
		if typeOf(text) != TypeObject {
			return
		}
		var key []byte
		for item := range items(text) {
			if key == nil {
				key = item
				continue
			}
			if !yield(unquote(key), item) {
				return
			}
			key = nil
		}
	}
}

// unquote copies only a string that has escapes.
func unquote(text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return text[1 : len(text)-1]
	}
	var s string
	_ = json.Unmarshal(text, &s) // the syntax has been checked
	return []byte(s)
}

const typeNull Type = "null"

func typeOf(text []byte) Type {
	switch text[0] {
	case '"':
		return TypeString
	case '{':
		return TypeObject
	case '[':
		return TypeArray
	case 't', 'f':
		return TypeBoolean
	case 'n':
		return typeNull
	default:
		return TypeNumber
	}
}

// compact checks the syntax of text, and returns a copy without its spaces.
func compact(text []byte) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, len(text)))
	err := json.Compact(buffer, text)
	return buffer.Bytes(), err
}
