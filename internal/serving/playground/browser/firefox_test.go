package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
)

// offline keeps Firefox from reaching any host by name.
const offline = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

type object = map[string]any

// firefox is a tab that is driven over WebDriver BiDi.
type firefox struct {
	t      *testing.T
	ctx    context.Context
	socket *websocket.Conn
	tab    string
	sent   int
}

func startFirefox(t *testing.T) *firefox {
	profile := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o644))
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	command := exec.CommandContext(ctx, "firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	command.Env = append(os.Environ(), "HOME="+profile)
	// Its helper processes must end too, before the profile is removed.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	stderr, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		cancel()
		_ = command.Wait() // it was killed
	})

	var address string
	for lines, found := bufio.NewScanner(stderr), false; !found; {
		require.True(t, lines.Scan(), "Firefox ended before it listened")
		_, address, found = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()

	f := &firefox{t: t, ctx: ctx}
	f.socket, _, err = websocket.Dial(ctx, address+"/session", nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	f.socket.SetReadLimit(-1)
	f.send("session.new", object{"capabilities": object{}}, nil)
	var created struct{ Context string }
	f.send("browsingContext.create", object{"type": "tab"}, &created)
	f.tab = created.Context
	return f
}

func (f *firefox) send(method string, params object, result any) {
	f.t.Helper()
	f.sent++
	require.NoError(f.t, wsjson.Write(f.ctx, f.socket, object{"id": f.sent, "method": method, "params": params}))
	var reply struct {
		Type, Message string
		Result        json.RawMessage
	}
	require.NoError(f.t, wsjson.Read(f.ctx, f.socket, &reply))
	require.Equal(f.t, "success", reply.Type, reply.Message)
	if result != nil {
		require.NoError(f.t, json.Unmarshal(reply.Result, result))
	}
}

// until runs JavaScript until it gives true.
func (f *firefox) until(js string) {
	f.t.Helper()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		var evaluated struct{ Result struct{ Value any } }
		f.send("script.evaluate", object{"expression": js, "target": object{"context": f.tab}, "awaitPromise": false}, &evaluated)
		if evaluated.Result.Value == true {
			return
		}
		require.Less(f.t, time.Since(start), patience, js)
	}
}

// The keys that WebDriver gives a code.
const (
	keyBackspace = "\ue003"
	keyTab       = "\ue004"
	keyEnter     = "\ue007"
	keyControl   = "\ue009"
	keyDown      = "\ue015"
)

// press types each chord, whose keys are held together.
func (f *firefox) press(chords ...string) {
	f.t.Helper()
	var actions []object
	for _, chord := range chords {
		for _, action := range []string{"keyDown", "keyUp"} {
			for _, key := range chord {
				actions = append(actions, object{"type": action, "value": string(key)})
			}
		}
	}
	f.send("input.performActions", object{"context": f.tab, "actions": []object{{"type": "key", "id": "keys", "actions": actions}}}, nil)
}

func TestInFirefox(t *testing.T) {
	m := newMarket(t)
	server := httptest.NewServer(m.register(site("")))
	t.Cleanup(server.Close)
	f := startFirefox(t)
	f.send("browsingContext.navigate", object{"context": f.tab, "url": server.URL, "wait": "complete"}, nil)
	f.until(`value.textContent === "112.5"`)

	f.press(strings.Split("(1+2)*(3+4)", "")...)
	f.until(`value.textContent === "21" && planned.querySelectorAll(".task").length === 3`)
	f.press(keyControl + keyEnter)
	f.until(`document.getElementById("status").textContent === "The agent agrees: 21"`)
	if *screenshots != "" {
		var shot struct{ Data []byte }
		f.send("browsingContext.captureScreenshot", object{"context": f.tab, "origin": "document"}, &shot)
		require.NoError(t, os.WriteFile(filepath.Join(*screenshots, "firefox.png"), shot.Data, 0o644))
	}

	chooseExample := func() {
		f.until(`examples.focus(), true`)
		f.press(keyDown)
		f.until(`value.textContent === "112.5"`)
	}
	chooseExample()
	f.until(`source.focus(), true`)
	f.press(keyControl + "z")
	f.until(`source.value === "(1+2)*(3+4)" && value.textContent === "21"`)
	chooseExample()
	f.until(`history.back(), true`)
	f.until(`source.value === "(1+2)*(3+4)" && value.textContent === "21"`)

	f.until(`source.focus(), source.setSelectionRange(11, 11), true`)
	f.press("/", "0")
	f.until(`document.querySelector(".message")?.textContent.includes("zero") && document.querySelector("mark.error") !== null`)

	f.press(keyControl+"a", "a", ":", keyEnter, "b", keyEnter, keyBackspace, "c")
	f.until(`source.value === "a:\n    b\nc"`)

	f.until(script(`source.select(), document.execCommand("insertText", false, %s)`, purchase))
	f.press(keyControl + keyEnter)
	f.until(`consent.open && document.activeElement === decline`)
	f.press(keyTab, keyEnter)
	f.until(`fates.textContent.endsWith(": made")`)
	require.Equal(t, 1, m.calls("buy"))
}
