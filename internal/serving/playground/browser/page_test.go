package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
)

const tutorial = "(10 + 5) * (20 - 5) / 5"

// invoice is a sum of products, with 2*items - 1 tasks as written.
func invoice(items int) string {
	terms := make([]string, items)
	for i := range terms {
		terms[i] = fmt.Sprintf("%d*%d.25", i+2, 1000+7*i)
	}
	return strings.Join(terms, " + ")
}

// holding delays the first request that matches, and any like it, until release is called.
func holding(next http.Handler, matches func(path string, body []byte) bool) (_ http.Handler, arrived <-chan struct{}, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	reach := sync.OnceFunc(func() { close(reached) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if matches(r.URL.Path, body) {
			reach()
			<-released
		}
		next.ServeHTTP(w, r)
	}), reached, sync.OnceFunc(func() { close(released) })
}

// curl runs a copied command in a shell, and returns the last task's result.
func curl(t *testing.T, command string, env ...string) any {
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir, shell.Env = t.TempDir(), append(append(os.Environ(), "no_proxy=127.0.0.1"), env...)
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	var tasks []struct {
		Result struct {
			Value any `json:"0"`
		}
	}
	require.NoError(t, json.Unmarshal(output, &tasks), "%s", output)
	return tasks[len(tasks)-1].Result.Value
}

func TestTypingShowsTheReport(t *testing.T) {
	p := open(t, site(""), "")
	assert.Equal(t, "112.5", p.text("#value"))
	assert.Equal(t, "7 tasks in 7 rounds", p.text("#written .size"))
	p.screenshot("wide")

	p.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierCtrl)), chromedp.KeyEvent(kb.Backspace))
	p.settle()
	assert.Empty(t, p.text("#value")+p.text("#plans")+p.text("#problems"))

	p.do(chromedp.KeyEvent("1+2+3+4/3"))
	p.settle()
	assert.Equal(t, "1 + 2 + 3 + 4 / 3", p.text("#reading"))
	assert.Equal(t, "= 22/3", p.text("#fraction"))
	assert.Equal(t, "3 → 2", p.text("#rounds"))
	assert.Equal(t, 4, p.count("#written .task"))
	assert.Equal(t, 3, p.count("#planned .task"))

	p.choose("mode", "as-written")
	assert.Equal(t, 4, p.count("#planned .task"))

	p.choose("target", "pi")
	assert.Contains(t, p.text("#notes"), "lacks the tools of pi")
	assert.Equal(t, 1, p.count("#run:disabled"))
	assert.Equal(t, 1, p.count("#copy-curl:disabled"), "the router would refuse it")
	assert.Contains(t, p.copied("#copy-json", "JSON"), "tools/addition-tool")
}

func TestEveryExampleCompiles(t *testing.T) {
	p := open(t, site(""), "")
	examples := evaluate[[]string](p, `[...examples.options].slice(1).map(option => option.value)`)
	require.NotEmpty(t, examples)
	for i, example := range examples {
		p.choose("examples", example)
		assert.Empty(t, p.text("#problems"), example)
		assert.Equal(t, 1, p.count("#run:enabled"), example)
		p.screenshot(fmt.Sprint("example", i))
	}
}

func TestErrorsAreMarkedAtTheirPlace(t *testing.T) {
	p := open(t, site(""), tutorial)
	for _, c := range []struct{ source, place, marked string }{
		{"1 + nought", "1:5", "nought"},
		{"é = 2; é × π + ü", "1:16", "ü"},
		{"\ufeff# 😀 予算\n7 × 8 + 1÷(2−2) + 9", "2:9", "1÷(2−2)"},
	} {
		p.enter(c.source)
		assert.Equal(t, c.place, p.text(".place"))
		assert.Equal(t, c.marked, p.text("mark.error"))
		assert.Empty(t, p.text("#value"), "the value of an earlier expression")
		assert.Equal(t, 3, p.count("main .actions :disabled"))
		p.screenshot("error")

		p.click(".place")
		assert.Equal(t, c.marked, evaluate[string](p, `source.value.slice(source.selectionStart, source.selectionEnd)`))
	}

	p.enter("sqrt(16) + 1")
	assert.Equal(t, "5", p.text("#value"), "a value needs no tool")
	assert.Contains(t, p.text(".message"), "no sqrt tool")
	p.screenshot("missing-tool")
	p.click("#precompute")
	p.settle()
	assert.Empty(t, p.text("#problems"))
}

func TestATaskPointsAtItsSource(t *testing.T) {
	p := open(t, site(""), "2×3 + 4÷5")
	p.click(`#written [data-node="t1"]`)
	assert.Equal(t, "4÷5", p.text("mark.origin"))
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x id=injected></textarea></svg>'"&amp; $(echo no) ` + "`echo no`\x1b[31m\u202e"
	p := open(t, site(""), "1 + "+markup)
	assert.Equal(t, "1 + "+markup+"\n", p.text("#mirror"))
	assert.Contains(t, p.text(".message"), "<")
	assert.Zero(t, p.count("#injected"))

	p.enter("# " + markup + "\nJSON = 6\nJSON * 7")
	assert.Equal(t, "42", p.text("#value"))
	assert.Zero(t, p.count("#injected"))
	assert.Equal(t, 42.0, curl(t, p.copied("#copy-curl", "curl command")))
}

func TestALateAnswerIsNotShown(t *testing.T) {
	handler, arrived, release := holding(site(""), func(_ string, body []byte) bool { return bytes.Contains(body, []byte("111")) })
	defer release()
	p := open(t, handler, tutorial)
	// The worst case: the answer is already on its way, and cannot be called off.
	evaluate[bool](p, `{
		const send = fetch;
		window.fetch = async (path, {signal, ...rest}) => {
			const response = await send(path, rest), text = await response.text();
			setTimeout(() => window.handled ||= JSON.parse(text).value === "112");
			return {ok: true, headers: response.headers, text: async () => text};
		};
		true }`)

	p.paste("111 + 1")
	<-arrived
	p.enter("222 + 2")
	release()
	p.until(`window.handled`)
	assert.Equal(t, "224", p.text("#value"))
	assert.Contains(t, p.text("#planned .task"), "224")
	assert.Contains(t, p.copied("#copy-json", "JSON"), "222")
}

func TestRunLightsTasksAsTheRouterFinishesThem(t *testing.T) {
	handler, arrived, release := holding(site(""), func(path string, _ []byte) bool { return strings.HasSuffix(path, ".2") })
	defer release()
	p := open(t, handler, "1 + 1")
	states := func() []string {
		return evaluate[[]string](p, `[0, 1, 2, 3].map(i => planned.querySelector("[data-node=t" + i + "]").dataset.state)`)
	}

	// With no pause for the report, it is still the new expression that runs.
	p.paste(tutorial)
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	<-arrived
	assert.Equal(t, []string{"completed", "completed", "executing", "pending"}, states())
	p.screenshot("running")

	release()
	p.untilStatus("The agent agrees: 45")
	assert.Equal(t, []string{"completed", "completed", "completed", "completed"}, states())
	p.dark()
	p.screenshot("dark")
}

func TestRunShowsAFailure(t *testing.T) {
	working := site("")
	p := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".1") {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"state":"failed","result":{"error":"<b>no</b>"}}`)
			return
		}
		working.ServeHTTP(w, r)
	}), tutorial)
	p.click("#run")
	p.untilStatus("The run failed")
	assert.Contains(t, p.text("#failures .message"), "task 1 (subtract) failed: <b>no</b>")
	assert.Equal(t, "20 - 5", strings.Trim(p.text("mark.error"), "()"))
	assert.Equal(t, 1, p.count(`.task[data-state="failed"][data-node="t1"]`))
	assert.Zero(t, p.count(`[data-state="executing"]`))

	p.server.Close()
	p.enter("1 + 2")
	assert.Contains(t, p.text(".message"), "does not answer")
	assert.Empty(t, p.text("#value"))
}

func TestALinkRestoresTheForm(t *testing.T) {
	const source = "# a&b=c 100% é\nx = 1 + 2\nx*x"
	p := open(t, site(""), source)
	p.choose("target", "calcc")
	p.choose("mode", "tasks")
	p.click("#precompute")
	p.click("#within")
	p.do(chromedp.KeyEvent("0.005"))
	link := p.copied("#share", "link")

	p.do(chromedp.Navigate(p.server.URL+"/?elsewhere"), chromedp.Navigate(link))
	p.settle()
	assert.Equal(t, []any{source, "calcc", "tasks", "0.005", true}, evaluate[[]any](p, `[source.value, target.value, mode.value, within.value, precompute.checked]`))
	assert.Equal(t, "9", p.text("#value"))

	evaluate[string](p, `location.hash = "source=2*4&mode=written&precompute=0"`)
	p.until(`value.textContent === "8"`)
	assert.Equal(t, []any{"edenlayer", "as-written", false}, evaluate[[]any](p, `[target.value, mode.value, precompute.checked]`))

	evaluate[string](p, `location.hash = "source=2*4&target=mine"`)
	p.until(`!problems.hidden`)
	assert.Contains(t, p.text(".message"), `there is no target "mine"`)
	assert.Empty(t, p.text("#value"))
}

func TestWithoutAClipboard(t *testing.T) {
	p := open(t, site(""), tutorial)
	p.allowClipboard(browser.PermissionSettingDenied)
	p.click("#copy-json")
	p.until(`document.querySelector("dialog").open`)
	tasks, err := compose.Decode([]byte(evaluate[string](p, `(e => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement)`)))
	require.NoError(t, err)
	assert.Len(t, tasks, 4)
}

func TestAServerWithAKey(t *testing.T) {
	const key = "s3cret-clé"
	p := open(t, site(key), tutorial)
	assert.Empty(t, p.text("#value"))
	p.screenshot("key")

	assert.Equal(t, "source", evaluate[string](p, `document.activeElement.id`), "the key's field must not take what is being typed")
	p.click("#key")
	p.do(chromedp.KeyEvent("wrong" + kb.Enter))
	p.settle()
	assert.Equal(t, "The server refused that key.", p.text("#key-help"))

	p.do(chromedp.KeyEvent(key + kb.Enter)) // with no click, as anyone would try again
	p.until(`unlock.hidden && value.textContent === "45" && document.activeElement === source`)
	assert.NotContains(t, evaluate[string](p, `source.value + location.href`), "s3cret")
	p.do(chromedp.Reload())
	p.settle()
	p.click("#run")
	p.untilStatus("The agent agrees: 45")

	command := p.copied("#copy-curl", "curl command")
	assert.NotContains(t, command+p.copied("#share", "link"), "s3cret")
	assert.Equal(t, 45.0, curl(t, command, "CALCC_API_KEY="+key))
}

func TestKeyboardReachesEveryControl(t *testing.T) {
	p := open(t, site(""), tutorial)
	var stops []string
	for range 20 {
		stops = append(stops, evaluate[string](p, `document.activeElement.closest("[id]").id`))
		p.do(chromedp.KeyEvent(kb.Tab))
	}
	assert.Equal(t, "source target mode within precompute examples run copy-json copy-curl share written planned agents json", strings.Join(slices.Compact(stops), " "))
}

func TestLargePlansAndNarrowScreens(t *testing.T) {
	const overflow = `document.documentElement.scrollWidth - document.documentElement.clientWidth`
	p := open(t, site(""), invoice(31))
	assert.Equal(t, 61, p.count("#written .task"))
	assert.Empty(t, evaluate[[]string](p, `[...document.querySelectorAll(".task text")]
		.filter(text => text.getBBox().width > text.parentNode.querySelector("rect").getBBox().width - 8)
		.map(text => text.textContent)`), "text that does not fit its box")
	p.screenshot("sixty")

	p.enter(invoice(400))
	assert.Equal(t, "799 tasks in 400 rounds, summarised", p.text("#written .size"))
	assert.Less(t, p.count("#written .task"), 20)
	p.click("#run")
	p.untilStatus("The agent agrees: " + p.text("#value"))
	p.screenshot("summary")

	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	for _, source := range []string{invoice(31), "2^300", "1 + " + strings.Repeat("z", 200), "(120 + 85 + 240 + 65 - 30) * 1.25 * 0.75 / 4"} {
		p.enter(source)
		assert.Zero(t, evaluate[int](p, overflow), source)
	}
	p.screenshot("narrow")
}
