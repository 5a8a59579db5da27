package playground

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/server"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

func mounted(key string) *server.Server {
	s := server.New(key)
	g := gate.New()
	Mount(s, router.NewMemory(g), g)
	return s
}

func send(s *server.Server, method, path, body string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
	return answer
}

func compile(t *testing.T, req request) report { return ask(t, "compile", req) }

func ask(t *testing.T, what string, req request) (rep report) {
	body, err := json.Marshal(req)
	require.NoError(t, err)
	answer := send(mounted(""), http.MethodPost, "/playground/"+what, string(body))
	require.Equal(t, http.StatusOK, answer.Code, answer.Body)
	assert.Less(t, answer.Body.Len(), 1<<20)
	require.NoError(t, json.Unmarshal(answer.Body.Bytes(), &rep))
	return rep
}

// chain has the given number of operators, which it takes in turn.
func chain(operators int, signs string) string {
	var source strings.Builder
	for i := range operators {
		fmt.Fprintf(&source, "%d.5 %c ", 2+i, signs[i%len(signs)])
	}
	return source.String() + "1.25"
}

func TestOnlyThePageIsPublic(t *testing.T) {
	s := mounted("key")
	page := send(s, http.MethodGet, "/", "")
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'")
	for _, name := range target.Names() {
		assert.Contains(t, page.Body.String(), ">"+name+"</option>")
	}
	files, err := fs.Glob(assets, "assets/*")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.Equal(t, http.StatusOK, send(s, http.MethodGet, "/playground/"+file, "").Code, file)
	}
	assert.Equal(t, http.StatusNotFound, send(s, http.MethodGet, "/elsewhere", "").Code)
	assert.Equal(t, http.StatusUnauthorized, send(s, http.MethodPost, "/playground/compile", `{"source":"1"}`).Code)
}

func TestReport(t *testing.T) {
	rep := compile(t, request{Source: "(1+2+3+4)/3"})
	assert.Equal(t, "(1 + 2 + 3 + 4) / 3", rep.Reading)
	assert.Equal(t, []int{4, 4, 2, 2}, []int{rep.Written.Tasks, rep.Written.Rounds, rep.Planned.Tasks, rep.Planned.Rounds})
	assert.Equal(t, box{Round: 1, Start: 1, End: 4}, rep.Written.Boxes[0])
	assert.True(t, rep.Runs)

	tasks, err := compose.Decode([]byte(rep.Body))
	require.NoError(t, err)
	steps, err := emit.Run(tasks, target.Default())
	require.NoError(t, err)
	assert.Equal(t, rep.Value, fmt.Sprint(steps[len(steps)-1].Value))
}

func TestAFractionIsShownWhereTheValueIsRounded(t *testing.T) {
	for source, want := range map[string]string{"10/3": "10/3", "-1/7": "-1/7", "-5/4": "", "12": "", "0": "", "pi": ""} {
		assert.Equal(t, want, compile(t, request{Source: source}).Fraction, source)
	}
}

func TestWhatIsSaidBesideTheValue(t *testing.T) {
	assert.Equal(t, []string{"Worked out here, for want of a tool: sqrt(7 + 9) = 4; ln(1) = 0."},
		compile(t, request{Source: "3 * sqrt(7 + 9) + ln(1)", Precompute: true}).Notes)
	assert.Equal(t, []string{"sub = 12, from t0", "answer 2 = 1.5, from t1"}, compile(t, request{Source: "sub = 3*4; sub, sub/8"}).Answers)
	assert.Regexp(t, `^Accuracy rules out .* into Within`, compile(t, request{Source: "b(n) = if(n == 0, 1234567890123, b(n-1)*3 - 2469135780246); b(20)"}).Notes[0])
	assert.Equal(t, "and 88 more", compile(t, request{Source: "(1..100) * 1.5"}).Answers[maxListed])
	assert.Contains(t, compile(t, request{Source: "sin(2)^2 + cos(2)^2 - 1"}).Doubt, "not proved")
}

func TestRefusals(t *testing.T) {
	for source, code := range map[string]ast.Code{
		"1 +":                                 ast.CodeSyntax,
		"1/0":                                 ast.CodeDivisionByZero,
		"sqrt(2)":                             ast.CodeMissingTool,
		strings.Repeat("1", gate.MaxSource+1): ast.CodeLimit,
	} {
		rep := compile(t, request{Source: source})
		require.NotNil(t, rep.Error)
		assert.Equal(t, code, rep.Error.Code)
		assert.NotContains(t, rep.Error.Hint, "--")
		assert.Nil(t, rep.Planned)
	}

	rep := compile(t, request{Source: "1e16 + 1 - 1e16"})
	assert.NotEmpty(t, rep.Written.Refusal)
	assert.NotEmpty(t, rep.Planned.SVG)

	for _, body := range []string{"", "[]", `{"mode":"fast"}`, `{"target":"mine.yaml"}`, `{"within":"0"}`, `{"within":"0,5"}`, `{"within":"NaN"}`, `{"within":"inf"}`} {
		assert.Equal(t, http.StatusBadRequest, send(mounted(""), http.MethodPost, "/playground/compile", body).Code, body)
	}
}

func TestWhichTargetsRun(t *testing.T) {
	var running []string
	for _, name := range target.Names() {
		rep := compile(t, request{Source: "1 + 2", Target: name})
		assert.Equal(t, rep.Runs, len(rep.Notes) == 0, name)
		assert.Equal(t, name == "agent-tars", rep.Body == "", name)
		if rep.Runs {
			running = append(running, name)
		}
	}
	assert.Equal(t, []string{"edenlayer", "calcc", "edenlayer-sample", "toolfuse"}, running)
}

func TestALargeProgramGetsASmallReport(t *testing.T) {
	rep := compile(t, request{Source: chain(10_000, "*+")})
	assert.Contains(t, rep.Planned.SVG, "summarised")
	assert.Contains(t, rep.Reading, "more characters")
	assert.Empty(t, rep.Body)
	assert.Contains(t, rep.Notes[0], "at most 2000 tasks")

	assert.Contains(t, compile(t, request{Source: "10^5000"}).Value, "0 (abridged from 5001 digits)")
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkRequest gives the median time of a keystroke's request over loopback,
// also as a multiple of the time to compile the same text.
func BenchmarkRequest(b *testing.B) {
	listening := httptest.NewServer(mounted(""))
	defer listening.Close()
	for _, c := range []struct{ name, source string }{
		{"4 operators", "(10 + 5) * (20 - 5) / 5"},
		{"100 products and sums", chain(100, "*+")},
		{"100 mixed", chain(100, "+*-/+/*")},
		{"100 nested", strings.Repeat("(", 50) + "1" + strings.Repeat(" + 3) / 1.5", 50)},
		{"10000 mixed", chain(10_000, "+*-/+/*")},
	} {
		body, err := json.Marshal(request{Source: c.source})
		require.NoError(b, err)
		b.Run(c.name, func(b *testing.B) {
			var requests, compiles []time.Duration
			for b.Loop() {
				start := time.Now()
				answer, err := http.Post(listening.URL+"/playground/compile", "application/json", strings.NewReader(string(body)))
				require.NoError(b, err)
				_, err = io.Copy(io.Discard, answer.Body)
				require.NoError(b, err)
				require.NoError(b, answer.Body.Close())
				requests = append(requests, time.Since(start))

				start = time.Now()
				program, err := grammar.ParseContext(context.Background(), c.source, grammar.Options{})
				require.NoError(b, err)
				_, err = planner.CompileContext(context.Background(), program, planner.Options{})
				require.NoError(b, err)
				compiles = append(compiles, time.Since(start))
			}
			b.ReportMetric(median(requests), "ns/op")
			b.ReportMetric(median(requests)/median(compiles), "compiles/op")
		})
	}
}
