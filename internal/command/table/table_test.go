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
)

// apply returns each row's answer or error, and any error that ends the table.
func apply(r io.Reader, opts table.Options, source string, program grammar.Options) (lines []string) {
	ctx := context.Background()
	formula, err := table.NewFormula(ctx, r, opts, source, program)
	for err == nil {
		var rows []table.Row
		rows, err = formula.Next()
		for _, row := range rows {
			var answer ast.Data
			var room table.Room
			p, err := formula.Program(ctx, &room, &row)
			if err == nil {
				answer, err = eval.Answer(ctx, p)
			}
			if err != nil {
				lines = append(lines, formula.InRow(&room, &row, err).Error())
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
	"units":             "unit_price,qty\n$,-\n1.5,2\n10,3\n",
	"bars":              "unit_price|qty\n1.5|2\n10|3\n",
	"Markdown's bars":   "| Unit Price | Qty |\n| ---: | :-: |\n| 1.5 | 2 |\n| 10 | 3 |\n",
	"spare separators":  "x,unit_price,qty\na,1.5,2,\nb,10,3,\n",
	"a note below":      "unit_price,qty\n1.5,2\n10,3\n,\n\"Prices may change, and do\"\n\nExported on 2025-06-20, by the shop\n",
	"decimal commas":    "unit_price;qty\n1,50 €;2\n10,00 €;3\n",
	"named currencies":  "unit_price,qty\nCHF 1.50,2\n10 CHF,3\n",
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
		{"a,b\n\"1,5\",1\n2.5,1\n", "a + b", []string{`row 2, column "a": "1,5" seems to have a decimal comma, where other`, "3.5"}},
		{"a,b\n$1,1\n2,1\n€3,1\n", "a + b", []string{"2", "3", `row 4, column "a": "€3" is not in the currency of "$1" in row 2`}},
		{"a,b\n1,2,\n3,4\n5,6\n", "a + b", []string{"row 2: it has 3 cells", "7", "11"}},
		{"Name,2023,2024\nA,3,5\n", "2024 - 2023", []string{`2024 could be a number or the column headed "2024"`}},
		{"Sales by year\nName,2023 ($),2024 ($)\nA,3,5\n", "2024 - 2023", []string{`column headed "2024 ($)"`}},
		{"Sales,2024 Sales\n3,5\n", "2024 Sales", []string{`column headed "2024 Sales"`}},
		{"Sales,1 Year,2024\n3,5,7\n", "sales + 1 + 2024.0", []string{"2028"}},
		{"a,Total\n3,\"1,5\"\n4,2.5\n", "total = 2 * a; total", []string{"6", "8"}},
		{"a;b\n1,500;1\n1.500;0.5\n", "a + b", []string{`"1,500" could have thousands or decimals`, "2"}},
		{"a;item\n1.500;1.1\n750;1.2\n", "a", []string{`"1.500" could have thousands or decimals`, "750"}},
		{"a\tb\n1.500\t1\n2\t1.250.000\n", "a", []string{"could have", "2"}},
		{"a,b\n\"1,789 €\",1\n€1.500,1\n\xa35,1\n", "a", []string{"could have", "could have", "is not UTF-8"}},
		{"price,tax\n100,8%\n100,8\n", "price + tax", []string{"can be read in two ways", "108"}},
		{"rate\n8%\n8\n", "rate + 1%", []string{"0.09", "can be read in two ways"}},
		{"A,E\n2,5\n", "A * e", []string{"row 1: e could be the constant or the column E"}},
		{"A,E\n2,5\n0,5\n", "if(A > 0, e, 1)", []string{"e could be the constant"}},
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
		{"e,x\n,1\n", "if(x > 0, 2 * e, 0)", []string{`column "e": the cell is empty`}},
		{"k,x\nGeb\xfchr,1\n", `if(k == "Gebühr", x, 0)`, []string{"is not UTF-8"}},
		{"k,x\nGeb\xfchr,1\n", `if(k == "Zins", x, 0)`, []string{"0"}},
		{"k,x\nNA,1\nEU,n/a\n", `k == "NA", x is None`, []string{"[true, false]", "[false, true]"}},
		{"\n,,\n", "a", []string{"the table is empty"}},
	} {
		got := apply(strings.NewReader(c.text), table.Options{}, c.source, grammar.Options{})
		require.Len(t, got, len(c.want), "%.40q: %v", c.text, got)
		for i, want := range c.want {
			assert.Contains(t, got[i], want)
		}
	}
}

// pipe hides that a reader could be read twice.
type pipe struct{ io.Reader }

func TestALateCellSettlesTheMark(t *testing.T) {
	text := "a,b\n1.500,1\n" + strings.Repeat("2,1\n", 50_000) + "1.250.000,1\n4.500,1\n"
	got := apply(strings.NewReader(text), table.Options{}, "a", grammar.Options{})
	require.Len(t, got, 50_003)
	assert.Equal(t, []string{"1500", "1250000", "4500"}, []string{got[0], got[50_001], got[50_002]})

	// From a pipe the first row has been answered by then, so the table ends.
	got = apply(pipe{strings.NewReader(text)}, table.Options{}, "a", grammar.Options{})
	assert.Contains(t, got[len(got)-1], `has another decimal mark, so "1.500" in row 2 could have thousands or decimals`)
}

// A variable's number must be nothing that a program could not hold.
func TestCellsReadAsProgramsDo(t *testing.T) {
	r, parts := rand.New(rand.NewPCG(1, 2)), []string{"$", "-", "%", ",", ",", ".", "0", "1", "25", "300", "300"}
	for range 20_000 {
		var cell string
		for range 1 + r.IntN(6) {
			cell += parts[r.IntN(len(parts))]
		}
		if got, ok := table.Scalar(cell); ok {
			p, err := grammar.Parse(cell, grammar.Options{})
			require.NoError(t, err, cell)
			require.Equal(t, outcome(eval.Answer(t.Context(), p)), got.Number.String(), cell)
		}
	}
}

// Cells are written by encoding/csv, with line ends and quotation marks that fall across every buffer.
func TestEveryCellComesBackInOrder(t *testing.T) {
	r, notes := rand.New(rand.NewPCG(1, 2)), []string{"", "", "plain", "a,b;c", `5" nail`, "two\nlines", "\n\n", strings.Repeat("long ", 15_000)}
	for _, separator := range ",;\t|" {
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
		columns, err := table.Lists(t.Context(), strings.NewReader(text.String()), table.Options{AllRows: true}, "n", grammar.Options{})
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
	text := "sku,id,n,by\nA-1,7,5%,02\n00501,8,3,1\nB,9,\"1,5\",1\nC,9,0.5,1\n1E5,9,4000123412341234,1\nTotal,,,\n"
	got := apply(strings.NewReader(text), table.Options{Text: []string{"ID"}}, "shop.get(sku=sku, id=id, n=n) * by", program)
	assert.Equal(t, []string{
		`{"sku":"A-1","id":"7","n":0.05}`, `{"sku":"00501","id":"8","n":3}`, `{"sku":"C","id":"9","n":0.5}`,
		`{"sku":"1E5","id":"9","n":"4000123412341234"}`,
	}, sent)
	require.Len(t, got, 6)
	assert.Equal(t, []string{"20", "10"}, got[:2])
	assert.Contains(t, got[2], "decimal comma")
	assert.Contains(t, got[5], "row 7: it holds totals, so it makes no call")
}

// lone returns what a program makes of a table's only cell.
func lone(cell string, mark table.Decimal) string {
	return apply(strings.NewReader("n\tx\n1\t"+cell+"\n"), table.Options{Decimal: mark}, "x + 0", grammar.Options{})[0]
}

func TestAmounts(t *testing.T) {
	for cell, want := range map[string]string{
		"$1,200.50": "1200.5", "-$5": "-5", "$-5": "-5", "−4": "-4", "5 €": "5", "1.5 million": "1500000", "1E3": "1000",
		"9007199254740993": "9007199254740993", "($42.10)": "-42.1", "$(42.10)": "-42.1", "(450)": "-450", "42.10-": "-42.1",
		"1'200.50": "1200.5", "1,20,000.5": "120000.5", "1 200": "1200", "R$ 1.200,50": "1200.5", "-,5": "-0.5", "1,5E+03": "1500",
		"1\u00a0200,500": "1200.5", "1.250.000": "1250000", "-12.00 USD": "-12", "１，２００．５": "1200.5",
	} {
		assert.Equal(t, want, lone(cell, table.Unsaid), cell)
	}
	for cell, want := range map[string]string{"1,200": "1.2", "1.200": "1200", "1,789 €": "1.789", "€ 1.500": "1500"} {
		assert.Equal(t, want, lone(cell, table.Comma), cell)
	}
	for _, cell := range []string{
		"", "-", "NA", "2025-06-20", "20.06.2025", "1/2", "12:30", "(-450)", "(450", "-450-", "5+", "30°", "5¢", "5 kg", "5 DR", "about 5", "5 # note",
		"e", "2e", "NaN", "1 2", "555 1234", "(555) 123", "1,2,3", "1,200,30", "120,00,000", "$5 €", "1e9999999",
	} {
		assert.Contains(t, lone(cell, table.Unsaid), `row 2, column "x": `, cell)
	}
	assert.Contains(t, lone("1.5", table.Comma), "with --decimal comma")
	assert.Contains(t, lone("1,5", table.Point), "write a point")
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
				if shape, _ := formula.Shape(t.Context(), new(table.Room), &row, true); shape != nil {
					_, err := formula.Program(t.Context(), new(table.Room), &row)
					require.NoError(t, err)
				}
			}
		}
		require.LessOrEqual(t, last, 1+strings.Count(text, "\n")+strings.Count(text, "\r"))
	})
}
