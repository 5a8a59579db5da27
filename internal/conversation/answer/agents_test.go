package answer_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
	"github.com/calcc-dev/calcc/internal/conversation/llm/llmtest"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/planner"
)

// shop is an agent whose price goes up by 1 with each call, so that a call made again shows.
type shop struct {
	answer.Reader
	calls  atomic.Int32
	onCall func()
	url    string
}

func startShop(t *testing.T) *shop {
	type item struct {
		Item string `json:"item"`
	}
	type quote struct {
		Price int32  `json:"price"`
		Unit  string `json:"unit"`
	}
	s := &shop{onCall: func() {}}
	handle := func(context.Context, *mcp.CallToolRequest, item) (*mcp.CallToolResult, quote, error) {
		s.onCall()
		return nil, quote{s.calls.Add(1), "kg"}, nil
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "quote", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, handle)
	mcp.AddTool(server, &mcp.Tool{Name: "order"}, handle)
	listening := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(listening.Close)
	s.url = listening.URL

	s.Agents = agents.New([]agents.Entry{{Name: "shop", Address: &remote.Address{URL: listening.URL}}}, agents.Options{})
	s.ModelAgents = s.Agents.Limited()
	t.Cleanup(s.Agents.Close)
	return s
}

func TestRememberedCallIsNotMadeAgain(t *testing.T) {
	s, memory := startShop(t), new(answer.Memory)
	enterWith(t, s.Reader, memory, `tea = shop.quote(item="tea")`, `jam = shop.order(item=tea.unit).price; 0`)
	assert.Equal(t, "[1, 2]", enterWith(t, s.Reader, memory, "tea.price, jam"))

	assert.JSONEq(t, `{"price": 1, "unit": "kg"}`, enterWith(t, s.Reader, memory, "tea"))

	path := write(t, "")
	save(t, memory, path)
	assert.Equal(t, "3", enter(t, load(t, path), "tea.price + jam"), "with no agent at all")
	assert.EqualValues(t, 2, s.calls.Load())
}

func TestOneOffMakesEveryCall(t *testing.T) {
	s := startShop(t)
	s.OneOff = true
	assert.Equal(t, "2", enterWith(t, s.Reader, new(answer.Memory), `jam = shop.order(item="jam"); tea = shop.quote(item="tea").price`))
	assert.EqualValues(t, 2, s.calls.Load())
}

func TestFunctionCallsAtEachUse(t *testing.T) {
	s, memory := startShop(t), new(answer.Memory)
	enterWith(t, s.Reader, memory, `cost(what) = shop.quote(item=what).price`)
	assert.Zero(t, s.calls.Load())
	assert.Equal(t, "2", enterWith(t, s.Reader, memory, `cost("tea")`, `cost("tea")`))
}

func TestReadingKeepsItsCalls(t *testing.T) {
	s := startShop(t)
	result, err := s.Line(t.Context(), `shop.quote(item="tea").price * 10`, new(answer.Memory))
	require.NoError(t, err)
	plan, err := result.Plan(t.Context(), planner.Options{})
	require.NoError(t, err)
	assert.NotNil(t, plan.Tasks[0].Call)

	result, err = s.Line(t.Context(), `sum(1..shop.quote(item="tea").price)`, new(answer.Memory))
	require.NoError(t, err)
	assert.Equal(t, "3", ast.FormatData(result.Value))
	_, err = result.Plan(t.Context(), planner.Options{})
	assert.ErrorAs(t, err, new(*ast.Error), "a call decides its shape")
	assert.EqualValues(t, 2, s.calls.Load())
}

func TestModelCallsOnlyReadOnlyToolsAndOnlyOnceItIsRight(t *testing.T) {
	s, memory := startShop(t), new(answer.Memory)
	enterWith(t, s.Reader, memory, `buy(what) = shop.order(item=what).price`)
	endpoint := llmtest.Start(t,
		`shop.order(item="tea").price`,
		`buy("tea")`,
		`shop.quote(item="tea").price * kilos`,
		`shop.quote(item="tea").price * 10`)
	s.Model = endpoint.Model
	assert.Equal(t, "10", enterWith(t, s.Reader, memory, "How much would ten kilos of tea cost me today?"))
	assert.EqualValues(t, 1, s.calls.Load())

	messages := endpoint.Requests()[3].Messages
	assert.Contains(t, messages[0].Content, "shop.quote(item: string) -> {price: integer, unit: string}")
	assert.NotContains(t, messages[0].Content, "order")
	assert.Contains(t, fmt.Sprint(messages[3]), "read-only")
}

func TestInterruptedCallChangesNothing(t *testing.T) {
	s, memory := startShop(t), new(answer.Memory)
	ctx, interrupt := context.WithCancel(t.Context())
	returned := make(chan struct{})
	defer close(returned)
	s.onCall = func() { interrupt(); <-returned }
	_, err := s.Line(ctx, `tea = shop.quote(item="tea").price`, memory)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, memory.Len())
}

func TestModelIsGivenAWholeSignature(t *testing.T) {
	s := startShop(t)
	endpoint := llmtest.Start(t, "DESCRIBE shop.quote", `shop.quote(name="tea").price * 10`, `shop.quote(item="tea").price * 10`)
	s.Model = endpoint.Model
	assert.Equal(t, "10", enterWith(t, s.Reader, new(answer.Memory), "How much would ten kilos of tea cost me today?"))
	messages := endpoint.Requests()[2].Messages
	assert.Contains(t, messages[3].Content, "shop.quote(item: string)", "when it asks")
	assert.Contains(t, messages[5].Content, "shop.quote(item: string)", "when it calls the tool wrongly")
}

func TestModelIsShownTheShapeOfAnAnswerThatItMisread(t *testing.T) {
	const question = "How much would ten kilos of tea cost me today?"
	settle := func(s *shop, replies ...string) (*answer.Answer, *llmtest.Endpoint, error) {
		endpoint, memory := llmtest.Start(t, replies...), new(answer.Memory)
		s.Model = endpoint.Model
		reading, err := s.Read(t.Context(), question, memory)
		require.NoError(t, err)
		result, err := s.Settle(t.Context(), reading, memory, func(answer.Reading) {})
		return result, endpoint, err
	}
	result, endpoint, err := settle(startShop(t), `shop.quote(item="tea").cost * 10`, `shop.quote(item="tea").price * 10`)
	require.NoError(t, err)
	assert.Equal(t, "20", ast.FormatData(result.Value))
	told := endpoint.Requests()[1].Messages[3].Content
	assert.Contains(t, told, "{price: number, unit: text}")
	assert.NotContains(t, told, "kg")

	s := startShop(t)
	s.ModelAgents = s.Agents
	_, _, err = settle(s, `shop.order(item="tea").cost * 10`)
	require.ErrorContains(t, err, "no member cost")
	assert.EqualValues(t, 1, s.calls.Load(), "a write is not made again")
}

func TestModelsProgramMakesFewWrites(t *testing.T) {
	s := startShop(t)
	entry := agents.Entry{Name: "shop", Address: &remote.Address{URL: s.url}}
	entry.Writes = agents.Patterns{"*"}
	s.ModelAgents = agents.New([]agents.Entry{entry}, agents.Options{Limited: true})
	defer s.ModelAgents.Close()
	s.Model = llmtest.Start(t, "```python\nfor day in range(26):\n    shop.order(item='tea')\n```").Model
	_, err := s.Line(t.Context(), "Please order tea on each of the next days", new(answer.Memory))
	require.ErrorContains(t, err, "25")
	assert.Zero(t, s.calls.Load())
}

func TestNoteLeavesOutNoCall(t *testing.T) {
	const line = `shop.order(item="jam"); shop.order(item="tea").price`
	reading, err := startShop(t).Read(t.Context(), line, new(answer.Memory))
	require.NoError(t, err)
	assert.Equal(t, "read as: "+line, reading.Note())
}

func TestModelsBlockIsShownOnItsLines(t *testing.T) {
	s := startShop(t)
	s.Model = llmtest.Start(t, "n = 0\nwhile shop.quote(item='tea').price < 3:\n    n += 1").Model
	result, err := s.Line(t.Context(), "How long until tea is dear?", new(answer.Memory))
	require.NoError(t, err)
	assert.Equal(t, "the model read it as:\n  n = 0\n  while shop.quote(item='tea').price < 3:\n      n += 1", result.Note())
	assert.Equal(t, "2", ast.FormatData(result.Value))
}
