package browser

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// inView is JavaScript that tells whether the middle of one element is within another.
const inView = `((part, frame) => {
	const [p, f] = [part, frame].map(s => document.querySelector(s).getBoundingClientRect());
	const [x, y] = [p.x + p.width / 2, p.y + p.height / 2];
	return f.left < x && x < f.right && f.top < y && y < f.bottom;
})(%s, %s)`

func TestASuspendedServer(t *testing.T) {
	var suspended atomic.Bool
	handler, _, resume := holding(site(""), func(string, []byte) bool { return suspended.Load() })
	defer resume()
	p := open(t, handler, tutorial)
	p.click("#run")
	p.untilStatus("The agent agrees")

	suspended.Store(true)
	// Only the page's long wait is cut short.
	evaluate[bool](p, `{ const set = setTimeout; window.setTimeout = (f, millis) => set(f, millis > 10000 ? 2000 : millis); true }`)
	p.click("#run")
	p.until(`problems.textContent.includes("has not answered")`)

	p.paste("7*8")
	p.until(`getComputedStyle(waiting).visibility === "visible"`)
	p.screenshot("waiting")
	p.settle()
	assert.Contains(t, p.text(".message"), "has not answered")
	assert.Empty(t, p.text("#value")+p.text("#status"))
	p.screenshot("away")

	resume()
	p.until(`value.textContent === "56"`)
}

func TestAServerThatComesBack(t *testing.T) {
	var stopped atomic.Bool
	working := site("")
	p := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stopped.Load() {
			panic(http.ErrAbortHandler)
		}
		working.ServeHTTP(w, r)
	}), tutorial)
	stopped.Store(true)
	p.enter("7*8")
	assert.Equal(t, "Try now", p.text(".place"))
	stopped.Store(false)
	p.until(`value.textContent === "56"`)
	p.click("#run")
	p.untilStatus("The agent agrees: 56")
}

func TestAnExampleDoesNotDestroyTypedText(t *testing.T) {
	p := open(t, site(""), "")
	p.do(chromedp.KeyEvent("12*34"))
	p.until(`value.textContent === "408"`) // typing replaced the opening example
	chooseNext := func() {
		evaluate[bool](p, `examples.focus(), true`)
		p.do(chromedp.KeyEvent(kb.ArrowDown))
		p.until(`value.textContent === "112.5"`)
		assert.Equal(t, "examples", evaluate[string](p, `document.activeElement.id`))
	}

	chooseNext()
	evaluate[bool](p, `history.back(), true`)
	p.until(`source.value === "12*34" && value.textContent === "408"`)

	chooseNext()
	evaluate[bool](p, `source.focus(), true`)
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.until(`source.value === "12*34" && value.textContent === "408"`)
}

func TestUndoTakesBackAnExamplesSettings(t *testing.T) {
	p := open(t, site(""), "12*34")
	p.choose("mode", "tasks")
	p.choose("examples", evaluate[string](p, `examples.querySelector("[value^=sqrt]").value`))
	evaluate[bool](p, `source.focus(), true`)
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.until(`value.textContent === "408" && target.value === "edenlayer" && mode.value === "tasks"`)
	evaluate[bool](p, `document.execCommand("redo")`)
	p.until(`source.value.startsWith("sqrt") && target.value === "calcc" && mode.value === "default"`)
}

func TestTheEditorKeepsIndentation(t *testing.T) {
	p := open(t, site(""), "")
	lines := []string{"n = 0 # note:", "for k in 1..3: # each", `if k != "#":`, "n += k", kb.Backspace + "n *= 2", kb.Backspace + "n"}
	p.do(chromedp.KeyEvent(strings.Join(lines, kb.Enter)))
	assert.Equal(t, "n = 0 # note:\nfor k in 1..3: # each\n    if k != \"#\":\n        n += k\n    n *= 2\nn", evaluate[string](p, `source.value`))
	p.do(chromedp.KeyEvent(kb.Tab))
	assert.Equal(t, "target", evaluate[string](p, `document.activeElement.id`))

	p.paste("if 1:\n    ")
	p.do(chromedp.KeyEvent(strings.Repeat(kb.Enter, 20)))
	p.until(`editor.scrollHeight - editor.scrollTop - editor.clientHeight < 40 && source.scrollTop === 0`) // the caret's line is in view
}

func TestWithin(t *testing.T) {
	p := open(t, site(""), "9007199254740993 - 9000000000000000")
	assert.Contains(t, p.text(".hint"), "float64")
	p.click("#within")
	p.do(chromedp.KeyEvent("2,5"))
	p.until(`problems.textContent.includes("above 0")`)
	p.do(chromedp.KeyEvent(kb.Backspace + kb.Backspace))
	p.until(`problems.hidden`)
	p.click("#run")
	p.untilStatus("The agent agrees: 7199254740993, to within 2: it gave 7199254740992")
}

func TestRunSaysThatTheAgentAgrees(t *testing.T) {
	p := open(t, site(""), "1e-7*1")
	p.click("#run")
	p.untilStatus("The agent agrees")
	assert.Equal(t, "The agent agrees: "+p.text("#value"), p.text("#status"))

	p.enter("0.1+0.2")
	p.click("#run")
	p.untilStatus("The agent agrees: 0.3, but for float64's rounding, which gave 0.30000000000000004")

	p.enter("0.1+0.2-0.3")
	p.click("#run")
	p.untilStatus("The agent agrees: 0")
}

func TestALongChainCanBeSeen(t *testing.T) {
	chain := "1000"
	for i := range 75 {
		chain = fmt.Sprintf("(%s*1.0%d + %d*%d.5)", chain, 1+i%7, i+2, i+100)
	}
	const scale = `(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)(document.querySelector("#written svg"))`
	p := open(t, site(""), chain)
	assert.Greater(t, evaluate[float64](p, scale)*12, 10.0, "the size of a label")
	for _, plan := range []string{"#written", "#planned"} {
		assert.True(t, evaluate[bool](p, script(inView, plan+" .task.chain", plan+" .picture")), plan)
	}
	assert.Less(t, evaluate[float64](p, `json.offsetTop`), 2500.0)
	p.screenshot("chain")

	p.click("#written .fit")
	assert.Zero(t, evaluate[int](p, `(f => f.scrollWidth - f.clientWidth + f.scrollHeight - f.clientHeight)(written.querySelector(".picture"))`))
	fitted := evaluate[float64](p, scale)
	p.click("#planned .fit")
	p.screenshot("chain-fitted")
	p.click("#written .in")
	assert.Greater(t, evaluate[float64](p, scale), fitted)
}

func TestAnErrorInALongPasteIsShown(t *testing.T) {
	p := open(t, site(""), tutorial)
	lines := strings.Repeat("x = 1\n", 100)
	p.enter(lines + "y = nought\n" + lines + "x")
	assert.True(t, evaluate[bool](p, script(inView, "mark.error", "#editor")))
	p.screenshot("long-paste")
}
