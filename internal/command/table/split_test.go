package table

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Rows end and cells are cut just where package csv has them, wherever the marks fall in a block.
func TestRowsAreCutAsPackageCSVDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	cells := []string{"", "1", "12.50", `""`, `"a,b"`, `"5"`, `"say ""hi"""`, "\"two\nlines\"", ` "x,y"`, "a longer cell", `"a longer, quoted cell"`}
	faults := []string{`"x" y`, `"`, `""x`}
	var s splitter
	for range 20_000 {
		row := make([]string, 2+r.IntN(24))
		some := cells[:1+r.IntN(len(cells))]
		for i := range row {
			row[i] = some[r.IntN(len(some))]
		}
		if r.IntN(10) == 0 {
			row[len(row)-1] = faults[r.IntN(len(faults))]
		}
		text := strings.Join(row, ",")
		reference := csv.NewReader(strings.NewReader(text))
		reference.TrimLeadingSpace = true
		want, wantErr := reference.Read()

		records := records{text: text + "\n", err: errLongRecord, separators: ","}
		first, _ := records.one()
		got, count, err := s.split(&Row{text: text, hasQuotes: strings.Contains(text, `"`)}, ',', math.MaxInt)
		if require.Equal(t, wantErr == nil, err == nil, text); err == nil {
			require.Equal(t, text, first.text)
			require.Equal(t, want, got, text)
			require.Len(t, want, count)
		}
	}
}
