package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
)

func TestTotalsAreLeftOutOrNamed(t *testing.T) {
	const abc = "Item,x\nA,10.5\nB,20\nC,4\n"
	for text, want := range map[string]string{
		abc + "Total,34.5\n":                           "[10.5, 20, 4]",
		abc + "\nEast Total,34.5\n":                    "[10.5, 20, 4]",
		abc + "Summe,34.5\n":                           "[10.5, 20, 4]",
		abc + ",34.5\n":                                "[10.5, 20, 4]",
		abc + "Total,\n":                               "[10.5, 20, 4]",
		abc + "Total,34.5\nD,1\n":                      "[10.5, 20, 4, 1]",
		abc + "D,34.5\nE,1\n":                          "[10.5, 20, 4, 34.5, 1]",
		abc + "Total Wine & More,25\n":                 "[10.5, 20, 4, 25]",
		abc + "Dim Sum,25\n":                           "[10.5, 20, 4, 25]",
		abc + ",25\n":                                  "[10.5, 20, 4, 25]",
		abc + "\nD,1\n":                                "[10.5, 20, 4, 1]",
		"Item,x\nA,10\nTotal Wine,10\n":                "[10, 10]",
		"Item,x\nA,10\nB,20\nC,30\n":                   "[10, 20, 30]",
		"x\n10\n20\n30\n5\n":                           "[10, 20, 30, 5]",
		"x,Item\n1,A\n2,B\n3,Total\n":                  "[1, 2]",
		"Day,x,Cur\n1,5,EUR\n2,7,EUR\n,12,EUR\n":       "[5, 7]",
		"Day,x,Memo\nMon,5,a\nTue,7,\nWed,12,\n":       "[5, 7, 12]",
		"Item,n,x\nA,1,5\nB,2,7\nTotal,3,6\n":          "[5, 7]", // an average
		"Fund,n,x\nA,1,5\nB,2,7\nBig Total Bond,3,9\n": "[5, 7, 9]",
		"Item,x\nA,1\nB,2\nSubtotal,3\nC,4\nSubtotal,4\nGrand total,7\n": "[1, 2, 4]",

		abc + "All items,34.5\nExported by a bank,\n":                       "row 5: it is the last",
		"Date,Text,x\n2027-01-01,A,5\n2027-01-02,B,6\nTotal debits,all,6\n": `row 4: it is labelled "Total debits"`,
		"Area,Item,x\nE,A,5\nE,B,6\nE,,11\nW,A,1\n":                         "row 4: it has no label",
		abc + "Total,35\n":                     `row 5: it is labelled "Total", but is not the sum`,
		abc + "East Total,35\n":                `row 5: it is labelled "East Total", but is not the sum`,
		abc + "Total East,34.51\n":             `row 5: it is labelled "Total East", but is not the sum`,
		abc + "Closing balance,134.5\n":        `row 5: it is labelled "Closing balance"`,
		abc + ",34.51\n":                       "row 5: it has no label, and may hold totals",
		abc + "Yhteensä,34.5\n":                "row 5: it is the last, and adds up the 3 rows above",
		abc + "Yhteensä,34.5\n\nA note\n":      "row 5: it is the last",
		"Item,x\nTotal,3\nA,1\nB,2\n":          `row 2: it is labelled "Total"`,
		"Day,x\n1,5\n\nSource: a bank, 2024\n": "row 4: it stands apart below the table",
	} {
		var got string
		columns, err := table.Lists(t.Context(), strings.NewReader(text), table.Options{}, "x", grammar.Options{})
		if err == nil {
			got = ast.FormatData(columns.Lists["x"])
		} else {
			got = err.Error()
		}
		assert.Contains(t, got, want, text)
	}
}
