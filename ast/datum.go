package ast

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast/number"
)

// Kind says what a Datum holds.
type Kind uint8

// The kinds of data. Their values are stable, so they may be stored.
const (
	KindNumber Kind = iota
	KindText
	KindBool
	KindList
	KindObject // a record, whose members keep their order
	KindNull
	KindJSON // only in a plan: an argument whose Text is sent as it is
)

// Angle says what is known of a number as an angle, which decides how sin reads it.
type Angle uint8

// The kinds of angle. Their values are stable, so they may be stored.
const (
	AngleNone    Angle = iota // a plain number
	AngleDegrees              // 30°
	AngleRadians              // pi/6, or asin(0.5)
	AngleUnclear              // 30° + 15
)

// Datum is a number, or the lists, text and objects around numbers. N stands
// for a number at each stage: a node in a program, a task in a plan, and a
// number.Value once it is known. Arithmetic never sees a Datum, only its numbers.
type Datum[N any] struct {
	Kind  Kind
	Bool  bool
	Angle Angle
	// Percent says that a number given to a program was written as 12%, so that
	// adding it to an amount is as ambiguous as 250 + 12%.
	Percent bool
	// Column says that a list is a table's column. It is an array, so arithmetic goes
	// item by item, and sum, mean and their kin pass over its missing cells.
	Column bool
	Number N
	// Text is the value of a KindText. For a number, and for a list or an object that
	// came as text, it is how that was written, or empty if that is not known.
	Text  string
	Items []Datum[N] // of a list or an object
	// Name is the key of an object's member or a call's argument. For one of
	// several answers it is the name that the source gave it, if any.
	Name string
}

// Scalar returns the Datum that is the number n.
func Scalar[N any](n N) Datum[N] { return Datum[N]{Number: n} }

// IsNumeric reports whether d is a number, or lists and records that hold nothing else.
func (d Datum[N]) IsNumeric() bool {
	return d.Kind == KindNumber || (d.Kind == KindList || d.Kind == KindObject) &&
		!slices.ContainsFunc(d.Items, func(item Datum[N]) bool { return !item.IsNumeric() })
}

// Numbers yields the numbers in d, in reading order.
func (d Datum[N]) Numbers() iter.Seq[N] {
	return func(yield func(N) bool) { d.each(yield) }
}

func (d *Datum[N]) each(yield func(N) bool) bool {
	if d.Kind == KindNumber {
		return yield(d.Number)
	}
	for i := range d.Items {
		if !d.Items[i].each(yield) {
			return false
		}
	}
	return true
}

// Map returns d with each number replaced by what f makes of it, in reading order.
func Map[N, M any](d Datum[N], f func(N) M) Datum[M] {
	mapped := Datum[M]{Kind: d.Kind, Bool: d.Bool, Angle: d.Angle, Percent: d.Percent, Column: d.Column, Text: d.Text, Name: d.Name}
	if d.Kind == KindNumber {
		mapped.Number = f(d.Number)
	}
	if d.Items != nil {
		mapped.Items = make([]Datum[M], len(d.Items))
		for i := range d.Items {
			mapped.Items[i] = Map(d.Items[i], f)
		}
	}
	return mapped
}

// Append appends d as JSON with a space after each comma, as in [1, 2, 3].
// appendNumber writes each number.
func (d Datum[N]) Append(dst []byte, appendNumber func([]byte, N) []byte) []byte {
	switch d.Kind {
	case KindNumber:
		return appendNumber(dst, d.Number)
	case KindText:
		return AppendQuoted(dst, d.Text)
	case KindJSON:
		return append(dst, d.Text...)
	case KindBool:
		return strconv.AppendBool(dst, d.Bool)
	case KindNull:
		return append(dst, "null"...)
	}
	brackets := "[]"
	if d.Kind == KindObject {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, item := range d.Items {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if d.Kind == KindObject {
			dst = append(AppendQuoted(dst, item.Name), ": "...)
		}
		dst = item.Append(dst, appendNumber)
	}
	return append(dst, brackets[1])
}

// AppendQuoted appends text as a JSON string. It also escapes what JSON allows but a
// terminal or a page would act on, so that text from a tool stays text.
func AppendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t", r); {
		case short >= 0:
			dst = append(dst, '\\', `"\nrt`[short])
		case unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// Data is a Datum whose numbers are known: a variable's value, a tool's reply
// or a program's answer.
type Data = Datum[number.Value]

// FormatData returns d as calcc prints it, which is JSON: 45, or [1, 2.5, 3].
func FormatData(d Data) string {
	if d.Kind == KindNumber {
		return d.Number.String()
	}
	return string(d.Append(nil, func(dst []byte, v number.Value) []byte { return append(dst, v.String()...) }))
}
