package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var rowCount = flag.Int("rows", 1_000_000, "the rows in the tables that calcc and DuckDB read")

// peerCommand finds a program that only these benchmarks need.
func peerCommand(b *testing.B, name string) string {
	b.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skip(name, "is not on the PATH")
	}
	return path
}

// against reports how many times faster than a peer calcc is, in wall time and in processor time.
func against(b *testing.B, peer, calcc []string) {
	b.Helper()
	var theirs, ours time.Duration
	out := filepath.Join(b.TempDir(), "out") // DuckDB locks what it writes to, and everyone shares the null device
	ns := race(b, counted(b, &theirs, os.DevNull, out, peer[0], peer[1:]...), counted(b, &ours, os.DevNull, out, calcc[0], calcc[1:]...))
	b.ReportMetric(ns[1]/1e6, "ms")
	b.ReportMetric(ns[0]/ns[1], "wall-x")
	b.ReportMetric(float64(theirs)/float64(ours), "processor-x")
}

// tableKinds write the same columns in three ways.
var tableKinds = []struct {
	name, before, after string // the headings around the columns
	line                func(cells []string) string
}{
	{name: "narrow", line: func(cells []string) string { return strings.Join(cells, ",") }},
	{name: "quoted", before: "name,", line: func(cells []string) string {
		return `"Smith, ` + cells[1] + `","` + strings.Join(cells, `","`) + `"`
	}},
	{name: "wide", before: "day,kind,", after: ",a,b,c,d,e1,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t", line: func(cells []string) string {
		return "2025-06-20," + "DCC"[len(cells[1])-1:][:1] + "," + strings.Join(cells, ",") + strings.Repeat(",north,12.5,2024-01-02,ok,"+cells[5], 4)
	}},
}

func writeTableOfKind(b *testing.B, kind, count int) string {
	b.Helper()
	k := tableKinds[kind]
	return writeRows(b, "table.csv", k.before+strings.Join(columns, ",")+k.after+"\n", count, k.line)
}

func selecting(duckdb, what, table string) []string {
	return []string{duckdb, "-c", fmt.Sprintf("copy (select %s from read_csv('%s')) to '/dev/stdout' (format csv)", what, table)}
}

// BenchmarkRows times eval --rows beside DuckDB, whose answers are float64, on a narrow table.
func BenchmarkRows(b *testing.B) {
	duckdb := peerCommand(b, "duckdb")
	table, calcc := writeTable(b, *rowCount), build(b, "../../cmd/calcc")
	for _, f := range formulas() {
		b.Run(f.name, func(b *testing.B) {
			against(b, selecting(duckdb, f.text, table), []string{calcc, "eval", "--rows", table, f.text})
		})
	}
}

// BenchmarkTables times --rows, --csv and a sum by --vars beside DuckDB, on each kind of table.
func BenchmarkTables(b *testing.B) {
	const invoice = "price * qty * (1 - rate) * 1.0825 + fee"
	duckdb := peerCommand(b, "duckdb")
	calcc := build(b, "../../cmd/calcc")
	for i, kind := range tableKinds {
		b.Run(kind.name, func(b *testing.B) {
			table := writeTableOfKind(b, i, *rowCount)
			run := func(name, query string, args ...string) {
				b.Run(name, func(b *testing.B) {
					against(b, selecting(duckdb, query, table), append([]string{calcc, "eval"}, args...))
				})
			}
			run("rows", invoice, "--rows", table, invoice)
			run("csv", "*, "+invoice, "--rows", table, "--csv", invoice)
			run("sum", "sum(price)", "--vars", table, "sum(price)")
			if kind.name == "wide" {
				run("text", "if(kind = 'D', -price, price)", "--rows", table, `if(kind == "D", -price, price)`)
			}
		})
	}
}

func writeRecords(b *testing.B, count int) string {
	b.Helper()
	id := 0
	return writeRows(b, "orders.json", `{"orders": [`, count, func(cells []string) string {
		end := ","
		if id++; id == count {
			end = "]}"
		}
		return fmt.Sprintf(`{"id": %d, "sku": "A-%s", "qty": %s, "price": %s, "paid": %t, "note": null}%s`, id, cells[5], cells[1], cells[0], id%2 == 0, end)
	})
}

const sumOfRecords = "sum(o.qty * o.price for o in orders)"

// BenchmarkRecords times an exact sum over the 100,000 records of a JSON file beside jq's float64 one.
func BenchmarkRecords(b *testing.B) {
	jq := peerCommand(b, "jq")
	file := writeRecords(b, 100_000)
	against(b, []string{jq, "[.orders[] | .qty * .price] | add", file}, []string{build(b, "../../cmd/calcc"), "eval", "--vars", file, sumOfRecords})
}

// BenchmarkTenfold reports what ten times the rows or records cost in time, and in memory by GNU time.
func BenchmarkTenfold(b *testing.B) {
	gnuTime := peerCommand(b, "time") // a child's own count would start from this process's memory
	calcc := build(b, "../../cmd/calcc")
	tenfold := func(name string, count int, write func(*testing.B, int) string, args ...string) {
		b.Run(name, func(b *testing.B) {
			var jobs []func()
			reports := []string{filepath.Join(b.TempDir(), "small"), filepath.Join(b.TempDir(), "large")}
			for i, file := range []string{write(b, count), write(b, 10*count)} {
				jobs = append(jobs, command(b, os.DevNull, gnuTime, append(append([]string{"-f", "%M", "-o", reports[i], calcc, "eval"}, args...), file)...))
			}
			ns := race(b, jobs...)
			b.ReportMetric(ns[1]/ns[0], "time-x")
			b.ReportMetric(peakKiB(b, reports[1])/peakKiB(b, reports[0]), "memory-x")
			b.ReportMetric(peakKiB(b, reports[1])/1024, "MiB")
		})
	}
	tenfold("rows", *rowCount, writeTable, "price * qty + fee", "--rows")
	tenfold("csv", *rowCount, writeTable, "price * qty + fee", "--csv", "--rows")
	tenfold("records", 30_000, writeRecords, sumOfRecords, "--vars")
}

func peakKiB(b *testing.B, report string) float64 {
	b.Helper()
	text, err := os.ReadFile(report)
	require.NoError(b, err)
	peak, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	require.NoError(b, err)
	return peak
}
