package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	portfolio = `total = 0
for h in broker.holdings():
    total += h.qty * broker.quote(symbol=h.symbol).price
`
	payFee = portfolio + `receipt = broker.pay(amount=round(total * 1%, 2))
{"total": total, "receipt": receipt.id}`
	markup = "<img src=x id=injected>"
)

// broker is an agent with holdings, quotes and a payment. It refuses to pay more than 100.
type broker struct {
	mu    sync.Mutex
	paid  []string
	calls int
}

func (b *broker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Operation string
		Params    struct {
			Symbol string
			Amount json.Number
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&call) // what is no call has no operation
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls++
	w.Header().Set("Content-Type", "application/json")
	result := fmt.Sprintf(`{"price": %v, "name": %q}`, map[string]float64{"AAPL": 189.1, "MSFT": 410.2}[call.Params.Symbol], markup)
	switch amount, _ := call.Params.Amount.Float64(); {
	case call.Operation == "": // the router is asking whether this is an MCP server
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"status": "failed", "error": {"message": "no operation"}}`)
		return
	case call.Operation == "tools/holdings":
		result = `[{"symbol": "AAPL", "qty": 3}, {"symbol": "MSFT", "qty": 7}]`
	case call.Operation == "tools/pay" && amount > 100:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"status": "failed", "error": {"message": "over the limit"}}`)
		return
	case call.Operation == "tools/pay":
		b.paid, result = append(b.paid, call.Params.Amount.String()), `{"id": "r-1"}`
	}
	fmt.Fprintf(w, `{"status": "completed", "result": %s}`, result)
}

func (b *broker) payments() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.paid
}

// brokerSite returns a site with a new broker.
func brokerSite(t *testing.T) (http.Handler, *broker) {
	b, s, reply := new(broker), site(""), httptest.NewRecorder()
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	s.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "http://localhost/agents", strings.NewReader(`{
		"name": "Broker", "mcpUrl": "`+server.URL+`", "capabilities": {"tools": [
			{"name": "holdings", "annotations": {"readOnlyHint": true}, "inputSchema": {"type": "object"}},
			{"name": "quote", "annotations": {"readOnlyHint": true}, "inputSchema": {"type": "object"}},
			{"name": "pay", "inputSchema": {"type": "object", "properties": {"amount": {"type": "number"}}}}]}}`)))
	require.Equal(t, http.StatusCreated, reply.Code, reply.Body)
	return s, b
}

func TestARunInStages(t *testing.T) {
	s, _ := brokerSite(t)
	p := open(t, s, portfolio+"total")
	assert.Equal(t, "Stage 1", p.text("#stage"))
	assert.Contains(t, p.text("#stages"), "decides which calls are made")
	assert.Equal(t, 2, p.count("#copy-json:disabled, #copy-curl:disabled"))
	p.screenshot("stages-before")

	p.click("#run")
	p.untilStatus("The agent agrees: 3438.7")
	assert.Equal(t, []string{"Stage 2", "3438.7", "6"}, []string{p.text("#stage"), p.text("#value"), p.text("#tasks")})
	p.screenshot("stages-after")
	p.click("#stages button")
	assert.Equal(t, "Stage 1", p.text("#stage"))
	assert.Contains(t, p.text(`#planned .task[data-state="completed"]`), "AAPL")

	p.enter("6 * 7")
	assert.Equal(t, "Planned", p.text("#stage")+p.text("#stages"))
	assert.Contains(t, p.text("#written"), "42")
}

func TestRunAsksFirstAboutALaterStagesWrite(t *testing.T) {
	for _, target := range []string{"edenlayer", "calcc"} {
		s, b := brokerSite(t)
		p := open(t, s, payFee)
		p.choose("target", target)
		p.click("#run")
		p.until(`consent.open`)
		assert.Equal(t, "later: broker.pay(amount=round(total * 1%, 2))", p.text("#writes"))
		p.screenshot("stages-consent")
		p.click("#decline")
		p.untilIdle()
		b.mu.Lock()
		assert.Zero(t, b.calls, "not even a read")
		b.mu.Unlock()

		p.click("#run")
		p.click("#agree")
		p.untilIdle()
		assert.JSONEq(t, `{"total": 3438.7, "receipt": "r-1"}`, p.text("#value"))
		assert.Equal(t, []string{"34.39"}, b.payments())
		assert.Regexp(t, `^stage \d, t\d = broker.pay\(amount=34.39\): made$`, p.text("#fates"))
		p.screenshot("stages-paid-" + target)
	}
}

func TestEachStagesWritesAreTold(t *testing.T) {
	s, b := brokerSite(t)
	p := open(t, s, "broker.pay(amount=1)\nfor h in broker.holdings():\n    broker.pay(amount=h.qty * 20)\nbroker.pay(amount=2)")
	p.click("#run")
	p.click("#agree")
	p.untilStatus("The run failed")
	assert.Contains(t, p.text("#failures"), "over the limit")
	assert.Equal(t, []string{
		"stage 1, t0 = broker.pay(amount=1): made", "stage 2, t0 = broker.pay(amount=60): made",
		"stage 2, t1 = broker.pay(amount=140): failed", "stage 2, t2 = broker.pay(amount=2): not made",
	}, evaluate[[]string](p, `[...fates.children].map(item => item.textContent)`))
	assert.Equal(t, []string{"1", "60"}, b.payments())
	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	p.screenshot("stages-failed")
}

func TestStagesThatWriteGoOnThroughAnEdit(t *testing.T) {
	s, b := brokerSite(t)
	handler, arrived, release := holding(s, isPoll)
	defer release()
	p := open(t, handler, payFee)
	p.click("#run")
	p.click("#agree")
	<-arrived
	p.enter("6 * 7")
	release()
	p.untilIdle()
	assert.Equal(t, []string{"34.39"}, b.payments())
	assert.Contains(t, p.text("#fates"), "amount=34.39): made")
	assert.Equal(t, []string{"undefined t0 = 42"}, p.boxes())
}

func TestAnExactRun(t *testing.T) {
	s, _ := brokerSite(t)
	p := open(t, s, `q = broker.quote(symbol="AAPL")`+"\n"+`{"cost": q.price * 3 + 0.1, "name": q.name}`)
	p.choose("target", "calcc")
	assert.Equal(t, 2, p.count("#planned .task"))
	p.click("#run")
	p.untilStatus("The agent agrees exactly")
	assert.JSONEq(t, `{"cost": 567.4, "name": "`+markup+`"}`, p.text("#value"))
	assert.Equal(t, 2, p.count(`#planned .task[data-state="completed"]`))
	assert.Zero(t, p.count("#injected"))
	p.screenshot("exact")
}

func TestAValueWithNoPlan(t *testing.T) {
	p := open(t, site(""), tutorial)
	for source, value := range map[string]string{`{"size": "big" if 2^10 > 1000 else "small"}`: `{"size": "big"}`, `"yes"`: `"yes"`, "0.1 + 0.2 == 0.3": "true"} {
		p.enter(source)
		assert.Equal(t, value, p.text("#value"))
		assert.Contains(t, p.text("#notes"), "nothing to run")
		assert.Empty(t, p.text("#problems")+p.text("#plans"))
	}
	p.screenshot("no-plan")
}
