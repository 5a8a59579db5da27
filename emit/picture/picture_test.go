package picture

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

type format func(io.Writer, *planner.Plan) error

var formats = map[string]format{"svg": SVG, "mermaid": Mermaid, "dot": DOT}

func (f format) text(t testing.TB, plan *planner.Plan) string {
	var b strings.Builder
	require.NoError(t, f(&b, plan))
	return b.String()
}

// addTask appends a call on a literal and on the given tasks, and returns its position.
func addTask(plan *planner.Plan, literal float64, parents ...int) int {
	task := planner.Task{Op: ast.Sum, Round: 1, Value: literal}
	for _, p := range parents {
		task.Args = append(task.Args, planner.Operand{Task: p})
		task.Round = max(task.Round, plan.Tasks[p].Round+1)
	}
	for len(task.Args) < 2 {
		task.Args = append(task.Args, planner.Operand{Task: planner.Literal, Value: literal})
	}
	if len(task.Args) == 2 {
		task.Op = ast.Add
	}
	plan.Tasks = append(plan.Tasks, task)
	return len(plan.Tasks) - 1
}

// randomPlan has at least size tasks, and is a tree if sharing is 0.
func randomPlan(seed uint64, size int, sharing float64) *planner.Plan {
	random := rand.New(rand.NewPCG(seed, 0))
	plan := &planner.Plan{Target: target.Default()}
	var unused []int
	for len(plan.Tasks) < size || len(unused) > 1 {
		wanted := []int{0, 0, 0, 0, 1, 2, 2, 3}[random.IntN(8)]
		if len(plan.Tasks) >= size {
			wanted = 2
		}
		var parents []int
		for range min(wanted, len(unused)) {
			i := random.IntN(len(unused))
			parents, unused = append(parents, unused[i]), append(unused[:i], unused[i+1:]...)
		}
		if len(parents) > 0 && random.Float64() < sharing {
			parents = append(parents, random.IntN(len(plan.Tasks)))
		}
		unused = append(unused, addTask(plan, float64(random.IntN(1000))/[]float64{1, 8, 7}[random.IntN(3)], parents...))
	}
	return plan
}

// comb is a*b + c*d + ... as written: the shape that needs the most lanes.
func comb(teeth int) *planner.Plan {
	plan := &planner.Plan{Target: target.Default()}
	spine := addTask(plan, 1)
	for i := 1; i < teeth; i++ {
		spine = addTask(plan, float64(i), spine, addTask(plan, 1))
	}
	return plan
}

func TestNumbersAreShortButHonest(t *testing.T) {
	for x, want := range map[float64]string{
		-0.5:                "-0.5",
		1234567.25:          "1234567.25",
		123456789012345:     "123456789012345",
		0.30000000000000004: "≈0.3",
		2.0 / 3:             "≈0.6666667",
		1 << 60:             "≈1.152922e+18",
		1e20:                "1e+20",
		5e-324:              "5e-324",
	} {
		assert.Equal(t, want, shortNumber(x))
	}
}

func TestALongListIsCounted(t *testing.T) {
	plan := &planner.Plan{Target: target.Default(), Tasks: []planner.Task{{Op: ast.Sum, Round: 1}}}
	for i := range 100_000 {
		plan.Tasks[0].Args = append(plan.Tasks[0].Args, planner.Operand{Task: planner.Literal, Value: float64(100 + i)})
	}
	for name, draw := range formats {
		text := draw.text(t, plan)
		assert.Contains(t, text, "addList(100, 101, 102, 103, 104, … 99,995 more)", name)
		assert.Less(t, len(text), 3000, name)
	}
}

func TestALargePlanIsSummarised(t *testing.T) {
	largest, tooLarge := comb(125), comb(126)
	require.Len(t, newDiagram(largest).nodes, 249)
	assert.Equal(t, "251 tasks in 126 rounds, summarised", newDiagram(tooLarge).caption)

	for _, plan := range []*planner.Plan{tooLarge, comb(20_000), randomPlan(1, 3000, 0.3)} {
		d := newDiagram(plan)
		require.LessOrEqual(t, len(d.nodes), summaryRows+1)
		tasks := 1
		for _, n := range d.nodes[:len(d.nodes)-1] {
			inRow, err := strconv.Atoi(strings.ReplaceAll(strings.Fields(n.value)[0], ",", ""))
			require.NoError(t, err)
			tasks += inRow
		}
		assert.Len(t, plan.Tasks, tasks)
		for name, draw := range formats {
			assert.Contains(t, draw.text(t, plan), taskName(len(plan.Tasks)-1), "the answer, in %s", name)
		}
	}
}

func TestMermaidKeepsToItsLimits(t *testing.T) {
	text := format(Mermaid).text(t, comb(125))
	assert.LessOrEqual(t, len(regexp.MustCompile(`-->|==>|~~~`).FindAllString(text, -1)), 500)
	assert.Less(t, len(text), 50_000)
	assert.Contains(t, text, "t3 ---> t4\n", "a link spans its rounds")
	assert.Contains(t, text, "t247 ~~~ r1\n", "a task whose link cannot is held by an invisible one")
}

func TestMarkupStaysText(t *testing.T) {
	for _, c := range []struct{ name, svg, mermaid, dot string }{
		{`<b>"x"</b>'`, `<b>"x"</b>'`, "#60;b#62;#34;x#34;#60;#47;b#62;#39;", `<b>\"x\"</b>'`},
		{`&lt;\N\`, `&lt;\N\`, "#38;lt#59;#92;N#92;", `&amp;lt;\\N\\`},
		{"`*_$$%%{#1;]", "`*_$$%%{#1;]", "#96;#42;#95;#36;#36;#37;#37;#123;#35;1#59;#93;", "`*_$$%%{#1;]"},
		{"é\x7f\u202e\uffff\xff", "é����", "é#65533;#65533;#65533;#65533;", "é����"},
	} {
		own, err := target.New(target.Target{Name: "own"}, target.Tool{Op: ast.Sqrt, Name: c.name, Params: []string{"a"}})
		require.NoError(t, err)
		plan := &planner.Plan{Target: own, Tasks: []planner.Task{
			{Op: ast.Sqrt, Args: []planner.Operand{{Task: planner.Literal, Value: 9}}, Round: 1, Value: 3},
		}}
		box := readSVG(t, format(SVG).text(t, plan)).Groups[0].Groups[0]
		assert.Equal(t, c.svg+"(9)", box.Texts[0])
		assert.Equal(t, "t0 = "+c.svg+"(9) = 3", box.Title)
		assert.Contains(t, format(Mermaid).text(t, plan), `t0("`+c.mermaid+`(9)<br>t0 = 3")`)
		assert.Contains(t, format(DOT).text(t, plan), `t0 [label="`+c.dot+`(9)\nt0 = 3"`)

		var both strings.Builder
		require.NoError(t, Comparison(&both, c.name+"\x00", plan, plan))
		assert.Equal(t, c.svg+"�", readSVG(t, both.String()).Texts[0])
	}
}

func TestSameBytesEveryTime(t *testing.T) {
	for _, size := range []int{60, 2000} {
		for name, draw := range formats {
			first := draw.text(t, randomPlan(7, size, 0.4))
			assert.Equal(t, first, draw.text(t, randomPlan(7, size, 0.4)), name)
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	closed, err := os.Create(t.TempDir() + "/plan")
	require.NoError(t, err)
	require.NoError(t, closed.Close())
	for name, draw := range formats {
		assert.ErrorIs(t, draw(closed, comb(2)), os.ErrClosed, name)
	}
}

func BenchmarkSVG(b *testing.B) {
	for _, c := range []struct {
		shape string
		plan  *planner.Plan
	}{
		{"tree", randomPlan(1, 50, 0)},
		{"tree", randomPlan(1, 200, 0)},
		{"shared", randomPlan(1, 50, 0.5)},
		{"shared", randomPlan(1, 170, 0.5)},
		{"comb", comb(30)},
		{"comb", comb(125)},
		{"summary", comb(5000)},
		{"summary", comb(500_000)},
	} {
		b.Run(fmt.Sprint(c.shape, "/", len(c.plan.Tasks)), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, SVG(io.Discard, c.plan))
			}
		})
	}
}
