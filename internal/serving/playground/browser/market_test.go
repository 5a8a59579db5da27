package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	quote    = `10 * market_data.get_quote(symbol="AAPL").ask`
	purchase = `market_data.buy(symbol="AAPL", shares=3).bid * 3`
)

// market is an agent with a read, get-quote, and a write, buy. A symbol's price
// is its length unless another is set, and at a price of 0 a call fails.
type market struct {
	t   *testing.T
	url string

	mu     sync.Mutex
	prices map[string]int
	called map[string]int // by tool
}

func newMarket(t *testing.T) *market {
	m := &market{t: t, prices: map[string]int{}, called: map[string]int{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *market) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Operation string
		Params    struct{ Symbol string }
	}
	_ = json.NewDecoder(r.Body).Decode(&call) // what is no call has no symbol
	m.mu.Lock()
	defer m.mu.Unlock()
	m.called[strings.TrimPrefix(call.Operation, "tools/")]++
	price, set := m.prices[call.Params.Symbol]
	if !set {
		price = len(call.Params.Symbol)
	}
	w.Header().Set("Content-Type", "application/json")
	if price == 0 {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"status": "failed", "error": {"message": "no such symbol"}}`)
		return
	}
	fmt.Fprintf(w, `{"status": "completed", "result": {"bid": %d, "ask": %[1]d.5}}`, price)
}

// setPrice sets that of AAPL.
func (m *market) setPrice(price int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.prices["AAPL"] = price
}

func (m *market) calls(tool string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.called[tool]
}

// register adds the market to a site that has no key, and returns that site.
func (m *market) register(site http.Handler) http.Handler {
	reply := httptest.NewRecorder()
	site.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "http://localhost/agents", strings.NewReader(`{
		"name": "Market Data", "mcpUrl": "`+m.url+`", "capabilities": {"tools": [
			{"name": "get-quote", "description": "<b>A quote</b>", "annotations": {"readOnlyHint": true},
			 "inputSchema": {"type": "object", "properties": {"symbol": {"type": "string"}}, "required": ["symbol"]}},
			{"name": "buy", "inputSchema": {"type": "object"}}]}}`)))
	require.Equal(m.t, http.StatusCreated, reply.Code, reply.Body)
	return site
}
