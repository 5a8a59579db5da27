package table_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// apply returns each row's answer or error, and any error that ends the table.
func apply(r io.Reader, opts table.Options, source string, program grammar.Options) (lines []string) {
	ctx := context.Background()
	formula, err := table.NewFormula(ctx, textfile.NewReader(r), opts, source, program)
	for err == nil {
		var rows []table.Row
		rows, err = formula.Next()
		for _, row := range rows {
			var answer ast.Data
			p, err := formula.Program(ctx, row)
			if err == nil {
				answer, err = evaluator.Answer(ctx, p)
			}
			if err != nil {
				lines = append(lines, err.Error())
			} else {
				lines = append(lines, ast.FormatData(answer))
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		lines = append(lines, err.Error())
	}
	return lines
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var sameTable = map[string]string{
	"plain":             "unit_price,qty\n1.5,2\n10,3\n",
	"no last line end":  "unit_price,qty\n1.5,2\n10,3",
	"mark and CRLF":     "\ufeffunit_price,qty\r\n1.5,2\r\n10,3\r\n",
	"CR":                "unit_price,qty\r1.5,2\r10,3\r",
	"UTF-16 with tabs":  utf16("Note\tUnit Price\tQty\r\n\t1.5\t2\r\n\t10\t3\r\n"),
	"semicolons":        "sep=;\nNote, short;UNIT PRICE ($);Qty\na, b;1.5;2\nc;10;3\n",
	"quotes and spaces": "\"Unit-Price\",x,Qty \n\"1.5\", \"a,b\", 2\n 10 ,\"say \"\"hi\"\"\",3\n",
	"wrapped cells":     "\"Unit\nPrice\",qty,note\n1.5,2,\"one\n\ntwo\"\n10,3,\n",
	"inches":            "12\" pipes\nsize,unit_price,qty\n5\" x 2\",1.5,2\n6\",10,3\n",
	"empty rows":        "\n\nunit_price,qty\n\n1.5,2\n  \n,\n10,3\n,,,\n",
	"empty first row":   "unit_price,qty\n,\n1.5,2\n10,3\n",
	"lines above":       "Qty\nQty,5\nExported,2025-06-20\n,Sales,\n,unit_price,qty\n0,1.5,2\n1,10,3\n",
	"other columns":     "x,qty,x,2024,unit_price,\n?,2,,1,1.5,\n#N/A,3,,2,10\n",
	"Markdown":          "```csv\nunit_price,qty\n1.5,2\n10,3\n```\n",
	"amounts":           "unit_price,qty\n$1.50,200%\n１０,3e0\n",
}

func TestEveryFormReadsAlike(t *testing.T) {
	for name, text := range sameTable {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			assert.Equal(t, []string{"3", "30"}, apply(r, table.Options{}, "unit_price * qty", grammar.Options{}), name)
		}
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for _, c := range []struct {
		text, source string
		want         []string // a part of each line
	}{
		{"a,b\n\n1,\n\n2\n3,4\n", "a + b", []string{`row 3, column "b": the cell is empty`, `row 5, column "b"`, "7"}},
		{"a,b\n\"1,5\",1\n", "a + b", []string{`row 2, column "a": "1,5" seems to have a decimal comma; if so, pass --decimal comma`}},
		{"a;b\n1,500;1\n1.500;0.5\n", "a + b", []string{`"1,500" could have thousands or decimals`, "2"}},
		{"a;item\n1.500;1.1\n750;1.2\n", "a", []string{`"1.500" could have thousands or decimals`, "750"}},
		{"a\tb\n1.500\t1\n2\t1.250.000\n", "a", []string{"could have", "2"}},
		{"a,b\n\"1,789 €\",1\n€1.500,1\n\xa35,1\n", "a", []string{"could have", "could have", "is not UTF-8"}},
		{"price,tax\n100,8%\n100,8\n", "price + tax", []string{"can be read in two ways", "108"}},
		{"A,E\n2,5\n", "A * e", []string{"row 1: e could be the constant or the column E"}},
		{"A,E\n2,5\n0,5\n", "if(A > 0, e, 1)", []string{"e could be the constant", "1"}},
		{"A,E,net,Net %\n2,5,1,1\n", "A * E * 1e-1 # not NET", []string{"1"}},
		{"a\tb\n1,500\t1\n1.500\t1\n1\t0,125\n", "a", []string{"could have", "could have", "1"}},
		{"a\n1,200\n", "a", []string{"1200"}},
		{"a,b,c\n1,200,5,\n", "a + b", []string{"row 2: it has 4 cells under 3 headings"}},
		{"a,b\n\"x\" y,1\nz,2\n", "b", []string{"row 2: a quoted cell does not end", "2"}},
		{"a,b\nw,0\n\"x,1\ny,2\n", "b", []string{"0", "row 3: a quotation mark is not closed, so the lines up to 4"}},
		{"a,b\nw,0\n\"" + strings.Repeat("x,1\n", 1<<20+1), "b", []string{"0", "row 3: the row is longer than 4 MiB"}},
		{"title\nA,b,A\n1,2,3\n", "a + b", []string{"row 2: columns 1 and 3 of the heading are both named a; rename one"}},
		{"Price\nExported 2025\nitem,price\na,2\n", "price", []string{"2"}},
		{"M,m\n6,2\n", "M / m", []string{"3"}},
		{"M,r\n6,2\n", "M * m / r", []string{"m has no value"}},
		{"e,x\n,1\n", "if(x > 0, e, 0)", []string{`column "e": the cell is empty`}},
		{"\n,,\n", "a", []string{"the table is empty"}},
	} {
		got := apply(strings.NewReader(c.text), table.Options{}, c.source, grammar.Options{})
		require.Len(t, got, len(c.want), "%.40q: %v", c.text, got)
		for i, want := range c.want {
			assert.Contains(t, got[i], want)
		}
	}
}

func TestALateDecimalCommaPutsOtherRowsInDoubt(t *testing.T) {
	text := "a,b\n1.500,1\n" + strings.Repeat("2,1\n", 1000) + "3,\"0,5\"\n4.500,1\n5,1\n"
	got := apply(strings.NewReader(text), table.Options{}, "a", grammar.Options{})
	require.Len(t, got, 1004)
	assert.Contains(t, got[1001], `row 1003: "0,5" suggests a decimal comma, so "1.500" in row 2 could have`)
	assert.Contains(t, got[1002], `"4.500" could have thousands or decimals`)
	assert.Equal(t, "5", got[1003])
}

// The shortcut for everyday amounts must read nothing that a program could not hold.
func TestCellsReadAsProgramsDo(t *testing.T) {
	r, parts := rand.New(rand.NewPCG(1, 2)), []string{"$", "-", "%", ",", ",", ".", "0", "1", "25", "300", "300"}
	for range 20_000 {
		var cell string
		for range 1 + r.IntN(6) {
			cell += parts[r.IntN(len(parts))]
		}
		if got, err := table.Number(cell, table.Point); err == nil {
			p, err := eval.Load(context.Background(), cell, grammar.Options{})
			require.NoError(t, err, cell)
			require.Equal(t, outcome(evaluator.Answer(t.Context(), p)), got.String(), cell)
		}
	}
}

// Cells are written by encoding/csv, with line ends and quotation marks that fall across every buffer.
func TestEveryCellComesBackInOrder(t *testing.T) {
	r, notes := rand.New(rand.NewPCG(1, 2)), []string{"", "", "plain", "a,b;c", `5" nail`, "two\nlines", "\n\n", strings.Repeat("long ", 15_000)}
	for _, separator := range ",;\t" {
		var text strings.Builder
		var want []string
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = separator, separator == ';'
		require.NoError(t, w.Write([]string{"note", "n"}))
		for range 700 {
			want = append(want, strconv.Itoa(r.IntN(1<<r.IntN(30))))
			require.NoError(t, w.Write([]string{notes[r.IntN(len(notes))], want[len(want)-1]}))
		}
		w.Flush()
		assert.Equal(t, want, apply(strings.NewReader(text.String()), table.Options{}, "n", grammar.Options{}))
		columns, err := table.Lists(t.Context(), strings.NewReader(text.String()), table.Options{}, "n", grammar.Options{})
		require.NoError(t, err)
		assert.Equal(t, "["+strings.Join(want, ", ")+"]", ast.FormatData(columns.Lists["n"]))
	}
}

func TestCallsTakeText(t *testing.T) {
	var sent []string
	program := grammar.Options{
		Agents: map[string]ast.Agent{"shop": {}},
		Caller: func(_ context.Context, _, _ string, args json.RawMessage) (ast.Data, error) {
			sent = append(sent, strings.ReplaceAll(string(args), " ", ""))
			return ast.Scalar(number.Int(10)), nil
		},
	}
	text := "sku,id,n,by\nA-1,7,5%,02\n00501,8,3,1\nB,9,\"1,5\",1\n,9,1,1\n1E5,9,4000123412341234,1\n"
	got := apply(strings.NewReader(text), table.Options{Text: []string{"ID"}}, "shop.get(sku=sku, id=id, n=n) * by", program)
	assert.Equal(t, []string{
		`{"sku":"A-1","id":"7","n":0.05}`, `{"sku":"00501","id":"8","n":3}`, `{"sku":"1E5","id":"9","n":"4000123412341234"}`,
	}, sent)
	require.Len(t, got, 5)
	assert.Equal(t, []string{"20", "10"}, got[:2])
	assert.Contains(t, got[2], "decimal comma")
	assert.Contains(t, got[3], "the cell is empty")
}

func TestNumber(t *testing.T) {
	for cell, want := range map[string]string{
		"$1,200.50": "1200.5", "-$5": "-5", "12%": "0.12", "−4": "-4", "5 €": "5", "1.5 million": "1500000", "1E3": "1000",
		"9007199254740993": "9007199254740993",
	} {
		v, err := table.Number(cell, table.Unsaid)
		require.NoError(t, err)
		assert.Equal(t, want, v.String())
	}
	for cell, want := range map[string]string{
		"1.200,5": "1200.5", "1\u00a0200,5 €": "1200.5", "1,200": "1.2", "1.200": "1200",
		"1 200,5": "1200.5", "1,789 €": "1.789", "€ 1.500": "1500",
	} {
		v, err := table.Number(cell, table.Comma)
		require.NoError(t, err)
		assert.Equal(t, want, v.String())
	}
	for _, cell := range []string{
		"", "-", "2025-06-20", "1/2", "12:30", "(450)", "450-", "1,5", "30°", "5¢", "5 kg", "about 5", "5 # note", "e", "2e", "NaN", "1 2", "1\u00a0200,500", "555 1234", "1e9999999",
	} {
		_, err := table.Number(cell, table.Unsaid)
		assert.Error(t, err, cell)
	}
}

// Whatever the bytes, a row that is answered has a line of its own, in order.
func FuzzTable(f *testing.F) {
	for _, text := range sameTable {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := table.NewFormula(t.Context(), strings.NewReader(text), table.Options{}, "unit_price * qty", grammar.Options{})
		last := 1
		for err == nil {
			var rows []table.Row
			rows, err = formula.Next()
			for _, row := range rows {
				require.Greater(t, row.Line, last)
				last = row.Line
				_, ok := formula.Numbers(t.Context(), nil, &row)
				_, programErr := formula.Program(t.Context(), row)
				require.Equal(t, ok, programErr == nil)
			}
		}
		require.LessOrEqual(t, last, 1+strings.Count(text, "\n")+strings.Count(text, "\r"))
	})
}
