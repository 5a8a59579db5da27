package browser

import (
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestCallsAndSeveralAnswers(t *testing.T) {
	p := open(t, newMarket(t).register(site("")), `q = market_data.get_quote(symbol="AAPL"); spread = q.ask - q.bid; cost = 10*q.ask; spread, cost`)
	assert.Contains(t, p.text("#value"), "not known")
	assert.Equal(t, 2, p.count("#answers li"))
	p.click("#agents summary")
	p.until(`tools.textContent.includes("market_data.get_quote(symbol: string) # <b>A quote</b>")`)

	p.click("#run")
	p.untilStatus("The agent agrees: [0.5, 45]")
	assert.Equal(t, "[0.5, 45]", p.text("#value"))
	assert.Contains(t, p.text("#answers"), "cost = 45, from t")
	assert.Contains(t, p.text("#planned .picture"), "45")
	assert.Equal(t, p.count("#planned .task"), p.count(`#planned .task[data-state="completed"]`))
	p.screenshot("calls")
	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile), chromedp.Reload())
	p.settle()
	p.screenshot("calls-narrow")

	p.enter(`1 + market_data.get_quote(symbol="").bid`)
	p.click("#run")
	p.untilStatus("The run failed")
	assert.Contains(t, p.text("#failures"), "no such symbol")
	assert.Contains(t, p.text("mark.error"), "get_quote")
}

func TestACallsTextStaysText(t *testing.T) {
	const symbol = "'\"\nJSON\n$(echo no) `echo no` $HOME \\ <img src=x id=injected>"
	p := open(t, newMarket(t).register(site("")), "market_data.get_quote(symbol="+strconv.Quote(symbol)+").bid * 2")
	assert.Zero(t, p.count("#injected"))
	assert.EqualValues(t, 2*len(symbol), curl(t, p.copied("#copy-curl", "curl command")))
}
