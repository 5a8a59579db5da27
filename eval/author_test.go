package eval_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// forms is a grammar of programs that Python reads too. $x is any form of x, and
// what stands between « and » is a literal that a tool could answer in its place.
var forms = map[string][]string{
	"digit":   {"0", "1", "2", "3", "4", "5", "7"},
	"literal": {"«$digit»", "«$digit»", "«-3»", "«2.5»", "«0.1»", "«12»"},
	"n":       {"a", "b", "c"},
	"xs":      {"xs", "ys"},
	"index":   {"0", "1", "-1", "«0»", "«1»"},
	"key":     {`"p"`, `"q"`, `«"p"»`},
	"newKey":  {"$key", `"r"`, `«"s"»`},
	"by":      {"abs", "lambda v: -v", "lambda v: v % 3", "lambda v: (v % 2, -v)", "lambda v: abs(v - $n)"},
	"number": {
		"$literal", "$n", "$n", "$local", "$local", "$xs[$index]", "d[$key]", "grid[$index][$index]", "rows[$index][$key]",
		"($number + $number)", "($number - $number)", "($number * $literal)", "($number / «4»)", "($number // 2)", "($number % «3»)",
		"len($list)", "sum($list)", "max($xs)", "min($number, $number)", "max($xs, key=$by)", "$xs.count($number)", "xs.index(min(xs))",
		"d.get($newKey, $number)", "sum(d.values())", "len(d)", "d[max(d, key=d.get)]", `min(rows, key=lambda r: r["p"])["q"]`,
		"($number if $test else $number)", "($number or $number)", "($number and $number)", "sum(1 for v in $list if v > $number)", "$call",
	},
	"list": {
		"$xs[:]", "[$number, $number]", "«[$digit, $digit, $digit]»", "$xs.copy()", "list($xs)", "$xs[1:] + [$number]", "$xs[::-1]", "sorted($list)",
		"sorted($xs, key=$by)", "sorted($xs, key=$by, reverse=True)", "[v + $number for v in $xs]", "[v for v in $xs if v != $number] + [1, 2]",
		"[u * v for u, v in zip(xs[:2], ys[:2])]", "[v for row in grid for v in row]", "[r[$key] for r in rows]", "list(d.values())", "[$digit] * 3", "list(range(«3»))",
	},
	"held": {"$list", "$list", "$list", "$list", "$list", "$list", "$xs", "grid[$index]", "max(grid, key=len)", "($xs if $test else $list)"},
	"test": {
		"$number < $number", "$number >= $number", "$n == $number", "$n % 2 == 0", "0 < $n <= $number", "$number in $xs", "$n not in $list", "$newKey in d",
		"($test and $test)", "($test or $test)", "not $test", "$n", "$xs[2:]", "xs == ys", "any(v > $number for v in $xs)", "all(v for v in $xs)",
	},
	"simple": {
		"$n = $number", "$n = $number", "$n += $number", "$n -= $number", "$n //= 2", "a, b = $number, $number", "b, c = c, b", "a = c = $number", "a, c = $xs[:2]",
		"$xs = $held", "$xs.append($number)", "$xs.append($number)", "$xs += [$number]", "$xs[$index] = $number", "$xs[$index] += $number", "xs[0], xs[1] = xs[1], xs[0]",
		"xs, ys = ys, xs", "$xs.sort()", "$xs.sort(key=$by, reverse=True)", "d[$newKey] = $number", "d[$key] += $number", `d["r"] = d.get("r", 0) + 1`,
		"d = {k: v + $number for k, v in d.items()}", "grid[$index][$index] = $number", "grid[$index].append($number)", "grid.append($held)", "grid[$index] = $held",
		"rows[$index][$key] = $number", `rows.append({"p": $number, "q": $number})`, `rows.sort(key=lambda r: r["q"])`, "pass",
		"grid = grid[::-1]", "d = rows[$index]", "xs, ys = grid[:2]", "rows = [r for r in rows]",
	},
	"for": { // $i is the loop's new number
		"$i in range(«3»)", "$i in range(1, «6», 2)", "$i in [$number, $number]", "$i in $xs[:4]", "_, $i in enumerate($xs[:3])", "$i, _ in zip(xs[:2], ys[:2])",
		"_, $i in list(d.items())", "$i, _ in enumerate(sorted($xs))", "$i in reversed($xs[:3])", "$i in «[$digit, $digit]»", "$i, ys in enumerate(grid[:2])",
	},
	"data": {`a, b, c = $literal, $literal, $literal
xs = [$literal, $literal, $literal]
ys = «[$digit, $digit, $digit, $digit]»
d = {"p": $literal, "q": $literal}
grid = [[$literal, $literal], «[$digit, $digit]»]
rows = [«{"p": $digit, "q": $digit}», {"p": $literal, "q": $literal}]`},
	"answer": {"[a, b, c, xs, ys, d, grid, rows]", "[a, b, c, xs, ys, d, grid, rows]", "[a, b, c, xs, d]"},
}

var placeholder = regexp.MustCompile(`\$\w+`)

// author writes a program at random. Its loops all end.
type author struct {
	*rand.Rand
	lines []string
	calls []string // the forms that call a function that has been defined
}

// spot is where in a program a statement stands.
type spot struct {
	indent             string
	locals             []string
	inLoop, inFunction bool
}

func generate(seed uint64) string {
	g := author{Rand: rand.New(rand.NewPCG(seed, 0)), calls: []string{"abs($number)"}}
	g.line(spot{}, "$data")
	for i := range g.IntN(3) {
		name, body := fmt.Sprint("f", i), spot{indent: "    ", inFunction: true}
		g.line(spot{}, "def "+name+"(a, xs, b=$digit):")
		g.line(body, `c, ys, d, grid, rows = 1, xs[:], {"p": a, "q": b}, [[a, 1], [2, b]], [{"p": 1, "q": a}, {"p": b, "q": 2}]`)
		g.statements(body)
		g.line(body, "return $number")
		g.calls = append(g.calls, name+"($number, $held)", name+"($n, $list, b=$number)")
	}
	g.statements(spot{})
	g.statements(spot{})
	g.line(spot{}, "$answer")
	return strings.Join(g.lines, "\n")
}

func (g *author) line(at spot, form string) {
	g.lines = append(g.lines, at.indent+g.expand(form, at, 0))
}

func (g *author) expand(form string, at spot, depth int) string {
	return placeholder.ReplaceAllStringFunc(form, func(name string) string {
		choices := forms[name[1:]]
		switch {
		case name == "$local":
			choices = append([]string{"$n"}, at.locals...)
		case name == "$call":
			choices = g.calls
		case name == "$number" && g.IntN(3) < depth:
			choices = choices[:9] // those that hold no other
		}
		return g.expand(choices[g.IntN(len(choices))], at, depth+1)
	})
}

func (g *author) statements(at spot) {
	for range 1 + g.IntN(3) {
		inner, name := at, "i"+strconv.Itoa(len(g.lines))
		inner.indent += "    "
		loop := inner
		loop.inLoop, loop.locals = true, append(slices.Clip(at.locals), name)
		switch g.IntN(6 + 2*len(at.indent)) {
		case 0, 1:
			for _, header := range []string{"if $test:", "elif $test:", "else:"}[:1+g.IntN(3)] {
				g.line(at, header)
				g.statements(inner)
				g.jump(inner)
			}
		case 2:
			g.line(at, "for "+strings.ReplaceAll(forms["for"][g.IntN(len(forms["for"]))], "$i", name)+":")
			g.statements(loop)
		case 3:
			g.line(at, name+" = 0")
			g.line(at, "while "+name+[]string{" < «3»:", " < 3 and $test:"}[g.IntN(2)])
			g.line(loop, name+" += 1")
			g.statements(loop)
		default:
			g.line(at, "$simple")
		}
		if (at.inLoop || at.inFunction) && g.IntN(5) == 0 {
			g.line(at, "if $test:")
			g.line(inner, "$simple")
			g.jump(inner)
		}
	}
}

// jump may leave the loop or the function, if there is one.
func (g *author) jump(at spot) {
	switch n := g.IntN(4); {
	case n < 2 && at.inLoop:
		g.line(at, []string{"break", "continue"}[n])
	case n < 3 && at.inFunction:
		g.line(at, "return $number")
	}
}
