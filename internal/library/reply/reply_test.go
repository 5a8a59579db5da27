package reply

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
)

func cases(t testing.TB) (rows [][]string) {
	text, err := os.ReadFile("testdata/answers.tsv")
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.SplitN(strings.ReplaceAll(line, "⏎", "\n"), "\t", 3))
		}
	}
	return rows
}

func decode(t *testing.T, text string) ast.Data {
	d, err := Decode(text)
	require.NoError(t, err)
	return d
}

func TestDigits(t *testing.T) {
	for _, row := range cases(t) {
		want, field, text := row[0], row[1], row[2]
		got, err := Digits(text, field, "getLastPriceById")
		if want == "-" {
			assert.Error(t, err, "%s gave %s", text, got)
		} else if assert.NoError(t, err, text) {
			assert.Equal(t, want, string(got), text)
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		structured       string
		texts, resources []string
		want             string
	}{
		{`{"result":3.333}`, []string{"3.33"}, nil, `{"result":3.333}`},
		{`{"a":1,"b":2}`, []string{"1 + 2 = 3"}, nil, `{"a":1,"b":2}`},
		{`{}`, []string{"8"}, nil, "8"},
		{"", nil, nil, "null"},
		{"", []string{"0", "this is not proved"}, nil, "0"},
		{"", []string{"8", `{"took": 1}`}, nil, "8"},
		{"", []string{"7", "null", "9"}, nil, "[7,null,9]"},
		{"", []string{`{"a":1}`, `{"a":2}`}, nil, `[{"a":1},{"a":2}]`},
		{"", []string{"Found one row:", `[{"a":1}]`}, nil, `[{"a":1}]`},
		{"", []string{"Oslo", "12"}, nil, "Oslo\n12"},
		{"", []string{"Downloaded."}, []string{"42"}, "42"},
		{"", []string{"8"}, []string{"a log"}, "8"},
	} {
		assert.Equal(t, c.want, Choose([]byte(c.structured), c.texts, c.resources))
	}
}

func TestDecodeAndUnwrap(t *testing.T) {
	for text, want := range map[string][2]string{
		`{"z": "007", "a": [9007199254740993, 1e2, true, null]}`: {`{"z": "007", "a": [9007199254740993, 100, true, null]}`},
		"Payment sent":               {`"Payment sent"`},
		"12e4567890":                 {`"12e4567890"`},
		`{"a": 1} and more`:          {`"{\"a\": 1} and more"`},
		"":                           {`""`},
		"\x1b[2J\u009b\u202e\x7f":    {`"\u001b[2J\u009b\u202e\u007f"`},
		`{"result": null}`:           {"null", "result"},
		`{"result": "[1]"}`:          {"[1]", "result"},
		`{"content": "\ufeff[1]\n"}`: {"[1]", "content"},
		`{"content": "[draft]"}`:     {`{"content": "[draft]"}`},
		`{"rows": [1]}`:              {`{"rows": [1]}`},
	} {
		inner, wrapper := Unwrap(decode(t, text))
		assert.Equal(t, want, [2]string{ast.FormatData(inner), wrapper})
	}
	assert.Equal(t, "1.50", decode(t, "[1.50]").Items[0].Text)
}

func TestParseJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"[1,\n 2,]":                    "line 2, column 3: this is not valid JSON",
		`{"a": 1, "a": 2}`:             `line 1, column 10: a record has the member "a" twice`,
		`[1e9999999999]`:               "large",
		strings.Repeat("[", 1<<20):     "nested more than 200 deep",
		strings.Repeat(" ", MaxSize+1): "larger than 32 MiB",
	} {
		_, err := ParseJSON([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestNumberIn(t *testing.T) {
	for _, c := range [][3]string{
		{"Oslo to Rome is 2,010 km.", "", "2010"},
		{"Temp: 21.5°C\nWind: 12 km/h", "Wind:", "12"},
		{"Temp: −3.5°C, wind 12", "Temp", "-3.5"},
		{"Balance:\n-$1,200.50", "Balance:", "-1200.5"},
		{"Route A-7", "", "7"},
		{"about .5 l", "", "0.5"},
		{"No.5", "", "5"},
		{"Wind: calm\nHumidity: 50", "Wind:", ""},
		{"3 of 4", "", ""},
		{"2,5 kg", "", ""},
		{"0,125 kg", "", ""},
		{"Cost: 1 200 kr", "Cost:", ""},
		{"At: 12:30", "At:", ""},
		{"Wind: 10-15", "Wind:", ""},
		{"1.5 million", "", ""},
		{"12", "Wind:", ""},
	} {
		got, err := NumberIn(c[0], c[1])
		if c[2] == "" {
			assert.Error(t, err, "%s gave %s", c[0], got)
		} else if assert.NoError(t, err, c[0]) {
			assert.Equal(t, c[2], got.String(), c[0])
		}
	}
}

func TestShape(t *testing.T) {
	assert.Equal(t, `{base: text, "a b": null, days: [2 of {high: number, dry: boolean}], tags: []}`,
		Shape(decode(t, `{"base": "USD", "a b": null, "days": [{"high": 1, "dry": true}, {}], "tags": []}`)))
	wide := ast.Data{}
	for range 6 {
		outer := ast.Data{Kind: ast.KindObject}
		for i := range 100 {
			wide.Name = fmt.Sprint("member", i)
			outer.Items = append(outer.Items, wide)
		}
		wide = outer
	}
	assert.Less(t, len(Shape(wide)), shownLength)
}

// Whatever is read as a number is JSON, and ParseJSON agrees with the standard library on what is.
func FuzzDigits(f *testing.F) {
	for _, row := range cases(f) {
		f.Add(row[2], row[1])
	}
	f.Fuzz(func(t *testing.T, text, field string) {
		_, _ = NumberIn(text, field)
		if d, err := ParseJSON([]byte(text)); err == nil {
			require.True(t, json.Valid([]byte(strings.TrimPrefix(text, byteOrderMark))))
			require.True(t, json.Valid(asWritten(d)))
		}
		if got, err := Digits(text, field, ""); err == nil {
			require.True(t, json.Valid([]byte(got)))
		}
	})
}

func BenchmarkParseJSON(b *testing.B) {
	text := []byte("[" + strings.Repeat(`{"id": 12345, "sku": "DESK-7", "price": 149.73, "qty": 2},`, 100_000) + "{}]")
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := ParseJSON(text)
		require.NoError(b, err)
	}
}
