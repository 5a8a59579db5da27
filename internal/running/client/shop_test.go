package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

// shop is the agent t, whose answers follow from its arguments, and the two routes to it.
type shop struct {
	set    *agents.Set
	api    *routertest.API
	router *Router
	direct *Direct

	mu            sync.Mutex
	reads, writes []string
	hold          func(tool string) // if set, is called before each answer
}

func price(h uint32) string { return fmt.Sprintf("%d.%d5", h%200, h/200%10) }

func item(h uint32) string {
	return fmt.Sprintf(`{"id": "%c", "price": %s, "qty": %d, "tags": ["a", "%d"]}`, 'a'+h%4, price(h), h%3, 10+h%3)
}

var shopReads = map[string]func(h uint32) string{
	"price":   price,
	"count":   func(h uint32) string { return fmt.Sprint(h % 3) },
	"name":    func(h uint32) string { return []string{"a", "Oslo", `"12"`, `b "c"`}[h%4] },
	"flag":    func(h uint32) string { return fmt.Sprint(h%2 == 0) },
	"maybe":   func(h uint32) string { return []string{"null", price(h)}[h%2] },
	"wrapped": func(h uint32) string { return `{"result": ` + price(h) + `}` },
	"numbers": func(h uint32) string { return "[" + price(h) + ", " + price(h/7) + ", 4]" },
	"boxed":   func(h uint32) string { return `{"data": "[` + price(h) + `, 1, 2]"}` },
	"codes":   func(uint32) string { return "[2.50, 7]" },
	"item":    item,
	"items":   func(h uint32) string { return "[" + item(h) + ", " + item(h/5) + ", " + item(h/11) + "]" },
}

var decimal = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]?\d+)?`)

func (s *shop) answer(tool string, args json.RawMessage) (string, error) {
	args = []byte(respelled(string(args)))
	s.mu.Lock()
	read, hold := shopReads[tool], s.hold
	if call := tool + string(args); read == nil {
		s.writes, read = append(s.writes, call), price
	} else {
		s.reads = append(s.reads, call)
	}
	s.mu.Unlock()
	if hold != nil {
		hold(tool)
	}
	if tool == "decline" {
		return "", errors.New("declined")
	}
	h := fnv.New32() // of all but the last digits, which float64 may change in a read's argument
	h.Write(decimal.ReplaceAllFunc(args, func(digits []byte) []byte {
		x, _ := strconv.ParseFloat(string(digits), 64)
		return fmt.Append(nil, float32(x))
	}))
	return read(h.Sum32() >> 4), nil
}

// take returns the calls so far, sorted, and forgets them.
func (s *shop) take() (reads, writes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reads, writes, s.reads, s.writes = s.reads, s.writes, nil, nil
	slices.Sort(reads)
	slices.Sort(writes)
	return reads, writes
}

func (s *shop) parse(t *testing.T, source string) *ast.Program {
	program, err := grammar.Parse(source, s.set.Attach(grammar.Options{}))
	require.NoError(t, err)
	return program
}

func openShop(t *testing.T) *shop {
	s := new(shop)
	registration := platform.Registration{Name: "shop", Description: "shop", DefaultPrompt: "shop"}
	for _, name := range slices.AppendSeq([]string{"put", "pay", "label", "decline"}, maps.Keys(shopReads)) {
		schema := `{"type": "object"}`
		if name == "label" {
			schema = `{"type": "object", "properties": {"text": {"type": "string"}}}`
		}
		annotations := fmt.Appendf(nil, `{"readOnlyHint": %t}`, shopReads[name] != nil)
		registration.Capabilities.Tools = append(registration.Capabilities.Tools,
			platform.Tool{Name: name, Description: name, InputSchema: []byte(schema), Annotations: annotations})
	}
	served := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name      string
				Arguments json.RawMessage
			}
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
			w.WriteHeader(map[bool]int{true: http.StatusAccepted, false: http.StatusMethodNotAllowed}[r.Method == http.MethodPost])
			return
		}
		response := map[string]any{"jsonrpc": "2.0", "id": request.ID}
		switch request.Method {
		case "initialize":
			response["result"] = json.RawMessage(`{"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "t", "version": "1"}}`)
		case "tools/list":
			response["result"] = registration.Capabilities
		case "tools/call":
			response["result"] = platform.NewToolResult(s.answer(request.Params.Name, request.Params.Arguments))
		default:
			response["error"] = map[string]any{"code": -32601, "message": "method not found"}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(response)
	}))
	t.Cleanup(served.Close)

	var err error
	s.api, registration.MCPURL = routertest.Start(t, router.NewMemory(gate.New())), served.URL
	s.router, err = NewRouter(s.api.URL, routertest.Key)
	require.NoError(t, err)
	s.router.pace.lift()
	id, err := s.router.Register(context.Background(), registration)
	require.NoError(t, err)
	s.set = agents.New([]agents.Entry{{Name: "t", ID: id, Address: &remote.Address{URL: served.URL}}}, agents.Options{})
	t.Cleanup(s.set.Close)
	s.direct = &Direct{Calculator: routertest.Calculate, Agents: s.set}
	return s
}

func (s *shop) onCall(hold func(tool string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hold = hold
}
