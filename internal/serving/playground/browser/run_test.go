package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// restartable is a server that can be stopped, and started as another at the same address.
type restartable struct{ site atomic.Pointer[http.Handler] }

func (r *restartable) start(site http.Handler) http.Handler {
	r.site.Store(&site)
	return r
}

func (r *restartable) stop() { r.site.Store(nil) }

func (r *restartable) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	site := r.site.Load()
	if site == nil {
		panic(http.ErrAbortHandler)
	}
	(*site).ServeHTTP(w, request)
}

func isPoll(path string, _ []byte) bool { return strings.HasPrefix(path, "/tasks/") }

func isRun(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/playground/run/") }

// boxes gives each planned box's state and second line, by task.
func (p *tab) boxes() []string {
	p.t.Helper()
	return evaluate[[]string](p, `[...planned.querySelectorAll(".task")]
		.sort((a, b) => a.dataset.node.localeCompare(b.dataset.node))
		.map(box => box.dataset.state + " " + box.querySelector("text:last-of-type").textContent)`)
}

func (p *tab) untilIdle() {
	p.t.Helper()
	p.until(`run.getAttribute("aria-disabled") === "false"`)
}

// mouse sends an event at the middle of an element, whatever covers it.
func (p *tab) mouse(selector string, event input.DispatchMouseEventParams) {
	p.t.Helper()
	at := evaluate[[]float64](p, script(`(e => (e.scrollIntoView({block: "nearest"}), (r => [r.x + r.width/2, r.y + r.height/2])(e.getBoundingClientRect())))(document.querySelector(%s))`, selector))
	event.X, event.Y = at[0], at[1]
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, event)
	require.NoError(p.t, err)
}

// clickAgain is the second click of a double click.
func (p *tab) clickAgain(selector string) {
	p.t.Helper()
	p.mouse(selector, input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", ClickCount: 2})
	p.mouse(selector, input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 2})
}

// repeatEnter is what a keyboard sends while Enter is held.
func (p *tab) repeatEnter(modifiers int64) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: new(true), Modifiers: modifiers,
	})
	require.NoError(p.t, err)
}

func TestASecondRunShowsOnlyItsOwnResults(t *testing.T) {
	m := newMarket(t)
	var second atomic.Bool
	handler, arrived, release := holding(m.register(site("")), func(path string, body []byte) bool { return second.Load() && isPoll(path, body) })
	defer release()
	p := open(t, handler, quote)
	p.click("#run")
	p.untilStatus("The agent agrees: 45")
	assert.Equal(t, []string{`completed t0 = {"ask": 4.5}`, "completed t1 = 45"}, p.boxes())

	m.setPrice(7)
	second.Store(true)
	p.click("#run")
	<-arrived
	assert.Equal(t, []string{"executing t0 = ?", "pending t1 = ?"}, p.boxes())
	assert.Contains(t, p.text("#value"), "not known")
	release()
	p.untilStatus("The agent agrees: 75")
	assert.Equal(t, []string{`completed t0 = {"ask": 7.5}`, "completed t1 = 75"}, p.boxes())

	m.setPrice(0)
	p.click("#run")
	p.untilStatus("The run failed")
	assert.Equal(t, []string{"failed t0: failed", "skipped t1: not run"}, p.boxes())
	assert.Contains(t, p.text("#value"), "not known")

	m.setPrice(1)
	p.click("#run")
	p.untilStatus("The agent agrees: 15")
	assert.Empty(t, p.text("#failures")+p.text("mark.error"))
}

func TestOnePressIsOneRun(t *testing.T) {
	m := newMarket(t)
	handler, arrived, release := holding(m.register(site("")), isPoll)
	defer release()
	p := open(t, handler, quote)
	p.click("#run")
	<-arrived
	p.clickAgain("#run")
	p.click("#run")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	release()
	p.untilIdle()

	// Nor is there another when the first is over before the button or key is let go.
	for _, again := range []func(){func() { p.clickAgain("#run") }, func() { p.repeatEnter(int64(kb.ModifierCtrl)) }, func() { p.repeatEnter(0) }} {
		again()
		p.untilIdle()
		assert.Equal(t, 1, m.calls("get-quote"))
	}
	assert.Equal(t, "The agent agrees: 45", p.text("#status"))
}

func TestRunAsksBeforeAWrite(t *testing.T) {
	m := newMarket(t)
	p := open(t, m.register(site("")), purchase+" + 45")
	p.click("#run")
	p.until(`consent.open`)
	assert.Equal(t, `t0 = market_data.buy(symbol="AAPL", shares=3)`, p.text("#writes"))
	p.clickAgain("#agree")
	p.repeatEnter(0)
	p.screenshot("consent")
	p.click("#decline")
	p.untilIdle()
	assert.Zero(t, m.calls("buy"))

	p.click("#run")
	p.click("#agree")
	p.untilStatus("The agent agrees: 57")
	assert.Equal(t, `t0 = market_data.buy(symbol="AAPL", shares=3): made`, p.text("#fates"))

	p.click("#run")
	p.until(`consent.open`)
	p.do(chromedp.KeyEvent(kb.Escape))
	p.untilIdle()
	assert.Equal(t, 1, m.calls("buy"))
}

func TestAWriteIsFollowedThroughAnEdit(t *testing.T) {
	m := newMarket(t)
	handler, arrived, release := holding(m.register(site("")), isPoll)
	defer release()
	p := open(t, handler, purchase)
	p.click("#run")
	p.click("#agree")
	<-arrived
	p.enter("6 * 7")
	release()
	p.until(`fates.textContent.endsWith(": made")`)
	assert.Equal(t, []string{"undefined t0 = 42"}, p.boxes())
	assert.Empty(t, p.text("#status"))
}

func TestAFailingCallBesideOthers(t *testing.T) {
	p := open(t, newMarket(t).register(site("")), `a = market_data.get_quote(symbol="").bid
b = market_data.get_quote(symbol="AAPL").ask
a + calc.sqrt(x=b) * 2`)
	p.click("#run")
	p.untilStatus("The run failed")
	assert.ElementsMatch(t, []string{"failed", "completed", "completed", "completed", "skipped"},
		evaluate[[]string](p, `[...planned.querySelectorAll(".task")].map(box => box.dataset.state)`))
	assert.NotContains(t, strings.Join(p.boxes(), " "), "?")
	assert.Contains(t, p.text(`[data-state="failed"].task`), `symbol=""`)

	p.mouse(`#planned .task[data-state="completed"]`, input.DispatchMouseEventParams{Type: "mouseMoved"})
	p.until(`document.querySelector("mark.origin")`)
	p.mouse("#share", input.DispatchMouseEventParams{Type: "mouseMoved"})
	p.until(`document.querySelector("mark.error")?.textContent.includes('symbol=""')`)
	p.screenshot("failure")
}

func TestARestartWithARegisteredAgent(t *testing.T) {
	m := newMarket(t)
	var server restartable
	p := open(t, server.start(m.register(site(""))), quote)
	p.click("#run")
	p.untilStatus("The agent agrees: 45")

	m.setPrice(7)
	server.start(m.register(site("")))
	p.click("#run")
	p.untilStatus("The agent agrees: 75")

	// With nobody at the page, it sees the agent go and come back.
	bare := site("")
	server.start(bare)
	p.until(`problems.textContent.includes("market_data") && run.disabled`)
	m.register(bare)
	p.until(`problems.hidden && !run.disabled && tools.textContent.includes("get_quote")`)
	assert.Equal(t, 2, m.calls("get-quote"))
}

func TestARunOutlastsAnOutage(t *testing.T) {
	m := newMarket(t)
	var server restartable
	working := m.register(site(""))
	stopping := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if working.ServeHTTP(w, r); isRun(r) {
			server.stop()
		}
	})
	p := open(t, server.start(stopping), purchase)
	runUntilOutage := func() {
		server.start(stopping)
		p.click("#run")
		p.click("#agree")
		p.untilStatus("The server does not answer")
	}
	runUntilOutage()
	server.start(working)
	p.untilStatus("The agent agrees: 12")

	runUntilOutage()
	server.start(m.register(site(""))) // which knows nothing of the run
	p.until(`fates.textContent.endsWith(": may have been made")`)
	assert.Equal(t, 2, m.calls("buy"))
}

// A browser sends a request again by itself when a kept connection closes with no answer.
func TestALostAnswerRepeatsNoWrite(t *testing.T) {
	m := newMarket(t)
	working := m.register(site(""))
	var dropped atomic.Bool
	p := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isRun(r) && !dropped.Swap(true) {
			working.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		working.ServeHTTP(w, r)
	}), purchase)
	p.click("#run")
	p.click("#agree")
	p.untilIdle()
	assert.Contains(t, p.text("#failures"), "not run again")
	assert.Contains(t, p.text("#fates"), "may have been made")

	p.click("#run")
	p.click("#agree")
	p.untilStatus("The agent agrees: 12")
	assert.Equal(t, 2, m.calls("buy"), "one for each press")
}

func TestTheVerdictIsInViewOnAPhone(t *testing.T) {
	p := open(t, newMarket(t).register(site("")), `0.1 + 0.2, 2/3, market_data.buy(symbol="AAPL", shares=`+quote+`).ask / 7`)
	p.do(chromedp.EmulateViewport(360, 640, chromedp.EmulateMobile), chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.click("#agree")
	p.untilIdle()
	assert.Contains(t, p.text("#status"), "The agent agrees")
	assert.True(t, evaluate[bool](p, `(r => r.top >= 0 && r.bottom <= innerHeight && r.right <= 360)(document.getElementById("status").getBoundingClientRect())`))
	assert.Contains(t, p.text("#fates"), "shares=45): made")
}

func TestAKeyIsAskedForOnlyWhileItIsNeeded(t *testing.T) {
	var server restartable
	p := open(t, server.start(site("")), tutorial)
	server.start(site("s3cret"))
	p.click("#run")
	p.until(`document.activeElement === key`)
	server.start(site(""))
	p.until(`unlock.hidden && problems.hidden && value.textContent === "45"`)
	assert.Empty(t, p.text("#status"))
}
