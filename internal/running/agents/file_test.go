package agents

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
)

const file = `// As editors save it.
{"mcpServers": {
	"my-tools": {"command": "node", "args": ["${env:DIR}/a.js", 8080], "env": {"DEBUG": true, "KEY": "${KEY}"}, "cwd": "${UNSET:-/srv}",},
	"market": {"type": "http", "url": "https://market.example/mcp", "headers": {"authorization": "Bearer ${KEY}"},
		"agentId": "` + compose.DefaultAgentID + `"},
	"off": {"command": "x", "disabled": true},
	"keyless": {"url": "https://x.example/${UNSET}", "agentId": "<uuid>"},
}} // the end`

func TestParseFile(t *testing.T) {
	t.Setenv("DIR", "/opt")
	t.Setenv("KEY", "sk-secret")
	entries, err := ParseFile("", file)
	require.NoError(t, err)
	require.Len(t, entries, 3)
	keyless, market, mine := entries[0], entries[1], entries[2]

	assert.Equal(t, "my_tools", mine.Name)
	command := mine.Address.Command()
	assert.Equal(t, []string{"node", "/opt/a.js", "8080"}, command.Args)
	assert.Subset(t, command.Env, []string{"DEBUG=true", "KEY=sk-secret"})
	assert.Equal(t, "/srv", command.Dir)

	assert.Equal(t, compose.DefaultAgentID, market.ID)
	assert.Equal(t, http.Header{"Authorization": {"Bearer sk-secret"}}, market.Address.Header)
	assert.Contains(t, market.Address.Secrets, "sk-secret")

	// One bad entry stops only the programs that use it.
	require.ErrorContains(t, keyless.BadAddress, `variable "UNSET", which is not set`)
	require.ErrorContains(t, keyless.BadID, "not a UUID")
}

func TestAFaultNamesItsCauseAndQuotesNoKey(t *testing.T) {
	for text, want := range map[string]string{
		"{\"mcpServers\": {\n\"a\": {\"env\": {\"KEY\": sk-secret}}}}": "line 2, column 22: this is not valid JSON",
		`{"a": {"command": "sk-secret"}}`:                              `expected {"mcpServers"`,
		`{"servers": {"a": {"args": "sk-secret"}}}`:                    `agent "a": args cannot be a JSON string`,
		`{"servers": {"a": "sk-secret"}}`:                              `agent "a": expected an object`,
		`{"servers": {"a-b": {}, "a_b": {}}}`:                          "would both be called a_b",
		``:                                                             "it is empty",
	} {
		_, err := ParseFile("", text)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func only(t *testing.T, path, text string) Entry {
	entries, err := ParseFile(path, text)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	return entries[0]
}

func TestGeminiFile(t *testing.T) {
	t.Setenv("TOKEN", "sk-secret")
	entry := only(t, "", `{"mcpServers": {"a": {"command": "sh", "args": ["-c", "$TOKEN"], "env": {"TOKEN": "$TOKEN", "PASSWORD": "pa$WORD"},
		"includeTools": ["get_*", "put(x)", "drop"], "excludeTools": ["drop"]}}}`)
	assert.Subset(t, entry.Address.Command().Env, []string{"TOKEN=sk-secret", "PASSWORD=pa$WORD"})
	assert.NotContains(t, entry.Address.Command().Env, "TOKEN=$TOKEN")
	assert.Equal(t, []string{"sh", "-c", "$TOKEN"}, entry.Address.Command().Args)
	for tool, allowed := range map[string]bool{"get-a/b": true, "put": true, "drop": false, "other": false} {
		assert.Equal(t, allowed, entry.excluded(tool) == "", tool)
	}
}

func TestVSCodeFile(t *testing.T) {
	workspace := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(workspace, ".env"),
		[]byte("\ufeffA=1 # one\r\n# B=2\r\nexport API_KEY = \"sk-$ec # ret\"\r\nC='x'\nD=\nE=a#b\nF=file"), 0o600))
	entry := only(t, filepath.Join(workspace, ".vscode", "mcp.json"),
		`{"servers": {"a": {"command": "node", "args": ["${workspaceFolder}/a.js"], "envFile": "${workspaceFolder}/.env", "env": {"F": "entry"}}}}`)
	command := entry.Address.Command()
	assert.Equal(t, workspace+"/a.js", command.Args[1])
	assert.Equal(t, []string{"A=1", "API_KEY=sk-$ec # ret", "C=x", "D=", "E=a#b", "F=file", "F=entry"}, command.Env[len(command.Env)-7:])
	assert.Contains(t, entry.Address.Secrets, "sk-$ec # ret")
}

func TestClaudeCodeFile(t *testing.T) {
	project := t.TempDir()
	text := fmt.Sprintf(`{"projects": {%q: {"mcpServers": {"ours": {"command": "a"}}}, "/other": {"mcpServers": {"theirs": {"command": "b"}}}}}`, filepath.ToSlash(project))
	_, err := ParseFile("", text)
	require.ErrorContains(t, err, "run calcc in the project's folder")

	require.NoError(t, os.Mkdir(filepath.Join(project, "src"), 0o700))
	t.Chdir(filepath.Join(project, "src"))
	assert.Equal(t, "ours", only(t, "", text).Name)
}

func TestAnEntryThatCannotBeUsedSaysWhy(t *testing.T) {
	for keys, want := range map[string]string{
		`"env": {"KEY": "${input:key}"}`: `"${input:key}", for which an editor would prompt`,
		`"env": {"KEY": "$UNSET"}`:       `variable "UNSET", which is not set`,
		`"envFile": "missing.env"`:       "its envFile: ",
		`"excludeTools": "drop"`:         "its excludeTools must be a list",
		`"readOnly": "yes"`:              "its readOnly must be a list",
	} {
		assert.ErrorContains(t, only(t, "", `{"projects": 1, "servers": {"a": {"command": "x", `+keys+`}}}`).BadAddress, want)
	}
}

func TestKeysAmongArgumentsAreHidden(t *testing.T) {
	for _, args := range []string{
		`"--token=hunter22"`, `"--api-key", "hunter22"`, `"-e", "GITHUB_PAT=hunter22"`, `"--header", "Authorization: Bearer hunter22"`,
		`"postgres://me:hunter22@db/shop"`, `"https://x.example/mcp?apiKey=hunter22&v=1"`, `"--config", "{\"token\": \"hunter22\"}"`, `"sk_hunter22_0123456789"`,
	} {
		address := only(t, "", `{"servers": {"a": {"command": "x", "args": ["/srv/data", `+args+`]}}}`).Address
		said := append(address.Private, address.Secrets...).Hide(strings.Join(address.Command().Args, " "))
		assert.NotContains(t, said, "hunter22")
		assert.Contains(t, said, "/srv/data")
	}
}

func TestASettingInAnAnswerIsData(t *testing.T) {
	address := only(t, "", `{"servers": {"a": {"command": "x", "env": {"UNITS": "metric", "AUTHOR": "Tolstoy", "TOKEN_FILE": "/srv/file", "API_KEY": "hunter22"}}}}`).Address
	assert.Equal(t, "metric Tolstoy /srv/file [key]", address.Secrets.Answer("metric Tolstoy /srv/file hunter22"))
}

func FuzzParseFile(f *testing.F) {
	f.Add(file)
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := ParseFile("", text)
		for _, entry := range entries {
			require.Equal(t, Identifier(entry.Name), entry.Name)
			require.NotEqual(t, entry.Address == nil, entry.BadAddress == nil)
		}
	})
}
