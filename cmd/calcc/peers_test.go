package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

const peers = "../../testdata/peers/"

func needPeers(t *testing.T) {
	if os.Getenv("CALCC_TEST_PEERS") == "" {
		t.Skip("set CALCC_TEST_PEERS=1 once curl and node are installed, and npm ci has run in testdata/peers")
	}
	t.Parallel()
}

func TestPeerClient(t *testing.T) {
	needPeers(t)
	url := newServeProcess(t).listen(t)
	for _, where := range [][]string{{"calcc", "mcp"}, {url + "/mcp?api-key=" + routertest.Key}} {
		assert.Equal(t, "missing tools: 0\n8\n5\nerror: division by zero\n0.3\n4 tasks\nprotocol error -32602",
			succeed(t, "node", append([]string{peers + "client.js"}, where...)...))
	}
}

func TestPeerServers(t *testing.T) {
	needPeers(t)
	routerURL := newServeProcess(t).listen(t)
	const mixed = "10 + 200 * 3 / 2 - 89"
	for _, peer := range []struct{ script, source string }{
		{"server.js pi", mixed}, {"server.js tars", mixed}, {"server.js structured", mixed},
		{"everything.js", "10 + 300.5 - 89.5"},
	} {
		for _, transport := range []string{"stdio", "streamableHttp", "sse"} {
			t.Run(peer.script+" "+transport, func(t *testing.T) {
				args := strings.Fields(peers + peer.script + " " + transport)
				from := []string{"--mcp-command", "node " + strings.Join(args, " ")}
				direct := from
				if transport != "stdio" {
					from = []string{newProcess(t, "node", args...).listen(t)}
					direct = []string{"--mcp", from[0]}
				}
				drafted := writeFile(t, "drafted.yaml", succeed(t, "calcc", append([]string{"target", "from"}, from...)...))
				run := []string{"run", "--target", drafted, peer.source}
				assert.Equal(t, "221", succeed(t, "calcc", append(run, direct...)...))
				if transport != "stdio" {
					id := succeed(t, "calcc", append([]string{"register", "--url", routerURL}, direct...)...)
					assert.Equal(t, "221", succeed(t, "calcc", append(run, "--url", routerURL, "--agent-id", id)...))
				}
			})
		}
	}
}

func TestPeerCalls(t *testing.T) {
	needPeers(t)
	const source = `w = demo.get_structured_content(location="Chicago"); (w.temperature - 32) * 5/9`
	const want = "2.2222222222222223"
	file := writeFile(t, "mcp.json", `{"mcpServers": {"demo": {"command": "node", "args": ["`+peers+`everything.js", "stdio"]}}}`)
	assert.Equal(t, want, succeed(t, "calcc", "eval", "--agents", file, source))
	assert.Equal(t, want, succeed(t, "calcc", "run", "--agents", file, source))

	routerURL := newServeProcess(t).listen(t)
	id := succeed(t, "calcc", "register", "--url", routerURL, "--mcp", newProcess(t, "node", peers+"everything.js", "sse").listen(t))
	assert.Equal(t, want, succeed(t, "calcc", "run", "--url", routerURL, "--agent", "demo="+id, source))
}

// The steps of the platform's tutorial: register an agent, create two tasks, and compose four.
func TestPeerCurl(t *testing.T) {
	needPeers(t)
	server := newServeProcess(t)
	server.Env = append(server.Env, "CALCC_API_KEY=")
	url := server.listen(t)
	curl := func(reply any, path string, args ...string) {
		args = append(args, "-sS", "--fail-with-body", "-H", "Content-Type: application/json", "-H", "X-Api-Key: unused", url+"/v1"+path)
		require.NoError(t, json.Unmarshal([]byte(succeed(t, "curl", args...)), reply))
	}
	type created struct{ ID, TaskID string }
	resultOf := func(task created) any {
		var polled struct{ Result map[string]any }
		curl(new(any), "/tasks/"+task.TaskID+"/execute", "-d", "{}")
		curl(&polled, "/tasks/"+task.TaskID, "-H", "Prefer: wait=30")
		return polled.Result["0"]
	}

	var agent, task created
	curl(&agent, "/agents", "-d", routertest.Registration(url+"/mcp"))
	for call, want := range map[string]int{`add", "params": {"a": 5, "b": 3}`: 8, `addList", "params": {"args": [1, 2, 3, 4, 5]}`: 15} {
		curl(&task, "/tasks", "-d", fmt.Sprintf(`{"agentId": %q, "operation": "tools/%s}`, agent.ID, call))
		assert.EqualValues(t, want, resultOf(task))
	}
	var tasks []created
	curl(&tasks, "/tasks/compose", "-d", routertest.Tutorial(agent.ID))
	assert.EqualValues(t, 45, resultOf(tasks[3]))

	piped := succeed(t, "sh", "-c", `calcc compile "$1" | curl -s -d @- "$2/tasks/compose?wait=true"`, "sh", tutorialSource, url)
	assert.Contains(t, piped[strings.LastIndex(piped, "taskId"):], `"result":{"0":45,`)
}

func peerServer(name string) string {
	return peers + "node_modules/@modelcontextprotocol/server-" + name + "/dist/index.js"
}

func TestPeerFilesystem(t *testing.T) {
	needPeers(t)
	orders := writeFile(t, "orders.json", `[{"qty": 3, "price": 0.1}, {"qty": 1, "price": "1000000.05"}, {"qty": 2, "price": 19.99}]`)
	dir := filepath.Dir(orders)
	file := writeFile(t, "mcp.json", fmt.Sprintf(`{"mcpServers": {"fs": {"command": "node", "args": [%q, %q]}}}`, peerServer("filesystem"), dir))
	total := fmt.Sprintf(`sum(o.qty * o.price for o in fs.read_text_file(path=%q))`, orders)
	assert.Equal(t, "1000040.33", succeed(t, "calcc", "eval", "--agents", file, total))

	saved := filepath.Join(dir, "total.txt")
	assert.Equal(t, "2000080.66", succeed(t, "calcc", "eval", "--agents", file,
		fmt.Sprintf(`fs.write_file(path=%q, content=%s); fs.read_text_file(path=%[1]q).content * 2`, saved, total)))
}

func TestPeerMemory(t *testing.T) {
	needPeers(t)
	file := writeFile(t, "mcp.json", fmt.Sprintf(`{"mcpServers": {"memory": {"command": "node", "args": [%q], "env": {"MEMORY_FILE_PATH": %q}}}}`,
		peerServer("memory"), filepath.Join(t.TempDir(), "memory.jsonl")))
	const program = `memory.create_entities(entities=[{"name": n, "entityType": "bill", "observations": [x]} for n, x in zip(["gas", "water"], [0.1, 0.2])])
sum(e.observations[0] for e in memory.read_graph().entities)`

	stranger := newProcess(t, "calcc", "ask", "--agents", file, program)
	assert.Equal(t, 1, stranger.status(t))
	assert.Contains(t, stranger.stderr.String(), "--allow-writes=memory.create_entities")
	assert.Equal(t, "0", succeed(t, "calcc", "eval", "--agents", file, "len(memory.read_graph().entities)"))
	assert.Equal(t, "0.3", succeed(t, "calcc", "eval", "--agents", file, program))
}
