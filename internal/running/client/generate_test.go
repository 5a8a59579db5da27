package client

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes programs for the agent of shop_test.go. In a form, $n stands for an
// expression of type n, and so on for the types below. Few of its programs have faults.
type generator struct {
	*rand.Rand
	names  map[byte][]string // that are bound, by type
	made   int
	depth  int
	writes bool // may be called here
	// hoisted programs make their reads first, and so leave all their blocks to exact tasks.
	hoisted bool
	isPlain bool // it is no Python, and so has no blocks
}

// The types are number, integer, text, condition, list of numbers, record, list of records, and anything;
// d is a record of numbers, and w a number that a write answers.
var leaves = map[byte][]string{
	'n': {"2", "0.1", "19.99", "100", "(-3)", "7", "t.price(k=1)", "(1/3)", "t.item(k=3).price", "t.price(k=2)", "t.wrapped(k=1)"},
	'i': {"0", "1", "2", "t.count(k=1)", "t.item(k=1).qty"},
	't': {`"a"`, `"12"`, `"it's \"x\""`, `"[1]"`, "t.name(k=1)", "t.item(k=2).id"},
	'c': {"True", "False", "t.flag(k=1)", "t.flag(k=2)"},
	'l': {"[1, 2.5, 4]", "t.boxed(k=1)", "t.numbers(k=2)", "t.numbers(k=1)", "t.boxed(k=2).data"},
	'r': {"t.item(k=1)", "t.item(k=4)"},
	's': {"t.items(k=1)", "t.items(k=2)"},
	'a': {"None", "t.maybe(k=1)", "t.maybe(k=2)"},
}

var forms = map[byte][]string{
	'n': {
		"($n + $n)", "($n - $n)", "($n * $n)", "($n / 8)", "($n / (1 + abs($n)))", "(-$n)", "($n)**2", "round($n, 2)", "floor($n)", "($n // 3)", "($n % 7)",
		"max($n, $n)", "min($l)", "sum($l)", "mean($l)", "median($l)", "$l[0]", "$l[-1]", "$l[$i]", "$r.price", `$r["qty"]`, `$r.get("tax", $n)`, "$i",
		"($n if $c else $n)", "t.price(k=$a)", "t.wrapped(k=$t).result", "(t.maybe(k=$i) or $n)", "sum(@r.price * @r.qty for @r in $s)",
		"sum($c for @n in $l)", "sum($n for @n in $l if $c)", "max($s, key=lambda @r: $n).price", "sum($d.values())", "$d.get($t, 0)", "#f($n, $n)", "#g($l)", "$w",
		"sum(@n * @i for @i, @n in enumerate($l))", "sum($n for @n, @r in zip($l, $s))",
	},
	'i': {"(len($l) - 3)", "t.count(k=$a)", "$r.qty", "($i if $c else $i)", "min($i, $i)"},
	't': {"$r.id", "t.name(k=$a)", "($t if $c else $t)", "$r.tags[0]", "max($d, key=lambda @t: $n)", "($t or $t)", "str($t)", "list($d.keys())[0]"},
	'c': {
		"($n < $n)", "($n <= $n < $n)", "($t == $t)", "($a != $a)", "(not $c)", "($c and $c)", "($c or $c)", "($t in $r.tags)", "($n not in $l)",
		"($a is None)", "t.flag(k=$a)", "any($c for @n in $l)", "all($c for @r in $s)", "($t in $d)",
	},
	'l': {
		"[$n, $n, $n]", "[$n for @n in $l]", "[$n for @r in $s]", "sorted($l)", "sorted($l, reverse=$c)", "sorted($l, key=lambda @n: $n)", "$l[::-1]", "$l[:3]",
		"t.numbers(k=$a)", "($l if $c else $l)", "concat($l, $l)", "cumsum($l)", "list(reversed($l))", "[$n for @i in range(3) for @n in [1, 2]]",
		"concat([$n for @n in $l if $c], $l)",
	},
	'r': {"$s[0]", "$s[$i]", "t.item(k=$a)", `{"id": $t, "price": $n, "qty": $i, "tags": [$t, $t]}`, "($r if $c else $r)", "min($s, key=lambda @r: $n)"},
	's': {"t.items(k=$a)", "[$r, $r, $r]", "sorted($s, key=lambda @r: $n)", "[$r for @n in $l]"},
	'd': {"{@r.id: $n for @r in $s}", `{"a": $n, "b c": $n}`},
	'a': {"$n", "$n", "$t", "$c", "$l", "$r", "$d", "[$a, $a]", `{"result": $a}`, `{"x": $a, "y": $a}`},
	'w': {"t.pay(cents=$n)"},
}

// plainForms mean something else in Python, or nothing.
var plainForms = map[byte][]string{
	'n': {"($n * 12%)", "sum(1..$i + 2)", "sin(($i * 30)°)", "sqrt(abs($n))", "2**$i", "10**$i", "if($c, $n, $n)", "(2 * pi * $n)", "dot([1, 2, 3], $l[:3])"},
	'l': {"($l * 2)", "($l / 4 + $n)", "(-$l)"},
}

// statements may bind a name, as ^n does, or change one of the three that each program starts with. A tab opens a block.
var statements = []string{
	"^n = $n", "^n = $n", "^l = $l", "^r = $r", "^s = $s", "^t = $t", "^c = $c", "^n, ^t = $n, $t", "^n, ^n = $l[:2]",
	"total += $n", "total = $n", "total *= $n", "found.append($n)", "found[0] = $n", "found[$i] += $n", "found.sort()", "found += [$n, $n]",
	"byid[$t] = $n", "byid[$t] = byid.get($t, 0) + $n",
	"t.put(v=$a)", "t.pay(cents=round(100 * $n))", "t.put(v=$t, w=$n)", "[t.put(v=$n) for @n in $l]", "t.price(k=$n)",
	"if $c:\t", "if $c:\t\nelse:\t", "if $c:\t\nelif $c:\t\nelse:\t", "for @n in $l:\t", "for @r in $s:\t", "for @i in range(3):\t",
	"for @i, @r in enumerate($s):\t", "~i = 0\nwhile ~i < $i + 1:\n    ~i += 1\t",
}

func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), names: map[byte][]string{}}
	g.isPlain = seed%5 == 0
	var lines []string
	for _, t := range []byte("nnitclrsa") {
		if seed%3 > 0 {
			lines = append(lines, g.fill(fmt.Sprintf("^%c = %s", t, leaves[t][len(leaves[t])-1-g.IntN(2)])))
		}
	}
	g.hoisted = seed%3 > 0
	definitions := []string{
		"def f(@n, @n=2):\n    if $c:\n        return $n\n    return $n",
		"def g(@l):\n    acc = 0\n    for @n in $l:\n        if $c:\n            " + pick(g, []string{"return $n", "break", "continue"}) + "\n        acc += $n\n    return acc",
	}
	if g.isPlain {
		definitions = []string{"f(@n, @n) = if($c, $n, $n)", "g(@l) = $n"}
	}
	for _, form := range definitions {
		lines = append(lines, g.scoped(func() string { return g.fill(form) }))
	}
	lines = append(lines, "total = 0", "found = [1, 2, 3]", `byid = {"a": 1}`)
	g.names['n'], g.names['#'], g.writes = append(g.names['n'], "total", "found[-1]", "sum(found)", "sum(byid.values())"), []string{"f"}, true
	for range 1 + g.IntN(6) {
		lines = append(lines, g.statement(0, false))
	}
	return strings.Join(append(lines, g.fill(pick(g, []string{"$a", "$n", "total", "[total, found, byid]", "[total, found, byid, $a]"}))), "\n")
}

func pick(g *generator, from []string) string { return from[g.IntN(len(from))] }

// scoped forgets the names that some text binds.
func (g *generator) scoped(write func() string) string {
	before := map[byte][]string{}
	for t, names := range g.names {
		before[t] = slices.Clip(names)
	}
	defer func() { g.names = before }()
	return write()
}

func (g *generator) statement(nesting int, inLoop bool) string {
	form := pick(g, statements)
	if g.IntN(3) == 0 {
		form = pick(g, statements[len(statements)-8:])
	}
	switch isBlock := strings.Contains(form, "\t"); {
	case inLoop && g.IntN(5) == 0:
		return g.fill("if $c:\n    " + pick(g, []string{"break", "continue"}))
	case isBlock && (nesting == 2 || g.isPlain), g.hoisted && nesting > 0 && strings.Contains(form, "t."):
		return g.fill("total += $n")
	case !isBlock:
		return g.fill(form)
	}
	return g.scoped(func() (text string) {
		for header := range strings.SplitSeq(strings.TrimSuffix(form, "\t"), "\t") {
			text += g.fill(header) + g.scoped(func() (body string) {
				for range 1 + g.IntN(2) {
					body += "\n" + g.statement(nesting+1, inLoop || !strings.HasPrefix(form, "if"))
				}
				return strings.ReplaceAll(body, "\n", "\n    ")
			})
		}
		return text
	})
}

// fill writes a form out. A counter is ~i. Its own variables, as in @n, are in reach of all its expressions but the list that they run over.
func (g *generator) fill(form string) string {
	g.made++
	id, isDef := g.made, strings.HasPrefix(form, "def ") || strings.HasPrefix(form[1:], "(@")
	own := map[byte][]string{}
	var text strings.Builder
	var later []func()
	for i := 0; i < len(form); i++ {
		switch c := form[i]; c {
		case '@', '^', '~':
			i++
			t, name := form[i], fmt.Sprintf("%c_%d", form[i], id)
			if c == '^' || isDef {
				name += fmt.Sprint("_", i)
			}
			if text.WriteString(name); c == '^' {
				later = append(later, func() { g.names[t] = append(g.names[t], name) })
			} else if c == '@' {
				own[t] = append(own[t], name)
			}
		case '#':
			i++
			text.WriteString(map[bool]string{true: string(form[i]), false: "max"}[g.names['#'] != nil])
		case '$':
			i++
			text.WriteString(g.scoped(func() string {
				isSubject := strings.HasSuffix(form[:i], " in $") && !isDef || strings.ContainsRune("lsd", rune(form[i])) && !isDef
				for j := range len(form) {
					if form[j] == '@' && !isSubject && !isDef {
						g.names[form[j+1]] = append(g.names[form[j+1]], fmt.Sprintf("%c_%d", form[j+1], id))
					}
				}
				for t, names := range own {
					if isDef && (t != 'n' || form[i] != 'l') {
						g.names[t] = append(g.names[t], names...)
					}
				}
				return g.expression(form[i])
			}))
		default:
			text.WriteByte(c)
		}
	}
	for _, bind := range later {
		bind()
	}
	if strings.HasPrefix(form, "for ") {
		for t, names := range own {
			g.names[t] = append(g.names[t], names...)
		}
	}
	return text.String()
}

func (g *generator) expression(t byte) string {
	if t == 'w' && !g.writes {
		t = 'n'
	}
	if names := g.names[t]; leaves[t] != nil && g.IntN(4) <= g.depth+1 {
		if len(names) > 0 && g.IntN(3) > 0 {
			return names[max(g.IntN(len(names)), g.IntN(len(names)))]
		}
		if leaf := pick(g, leaves[t]); !g.hoisted || !strings.HasPrefix(leaf, "t.") {
			return leaf
		}
		return pick(g, names)
	}
	g.depth++
	defer func() { g.depth-- }()
	form := pick(g, forms[t])
	if g.isPlain && plainForms[t] != nil && g.IntN(3) == 0 {
		form = pick(g, plainForms[t])
	}
	if g.hoisted && (strings.Contains(form, "t.") || form == "$w") {
		return g.expression(t)
	}
	return g.fill(form)
}
