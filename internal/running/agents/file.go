package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// MaxFile is the size in bytes of the largest agents file.
const MaxFile = 16 << 20

// server is an entry as MCP clients write it. Keys that only they know are ignored.
type server struct {
	AgentID  string
	Disabled bool
	// These are read apart, so that a mistake in one stops only this agent.
	ReadOnly, IncludeTools, ExcludeTools, DisabledTools, EnvFile json.RawMessage

	Command string
	Args    []scalar
	Env     map[string]scalar
	Cwd     string

	URL, ServerURL, HTTPURL string
	Headers                 map[string]scalar
}

// scalar is text, which people also write as a bare number or true.
type scalar string

func (s *scalar) UnmarshalJSON(value []byte) error {
	if strings.ContainsRune(`"[{n`, rune(value[0])) {
		return json.Unmarshal(value, (*string)(s))
	}
	*s = scalar(value)
	return nil
}

// ParseFile reads the mcpServers JSON of MCP clients, in which comments and
// trailing commas are allowed. The file may hold keys, so no error quotes it.
// Its path says which folder an editor would have open.
func ParseFile(path, text string) ([]Entry, error) {
	if len(text) > MaxFile {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFile>>20)
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	standard, err := hujson.Standardize([]byte(text + "\n")) // a last comment needs its line end
	if err != nil {
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf("%s: this is not valid JSON", place)
	}
	servers, err := serversIn(standard)
	if err != nil {
		return nil, err
	}
	workspace, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{".vscode", ".cursor", ".gemini"}, filepath.Base(workspace)) {
		workspace = filepath.Dir(workspace)
	}

	var entries []Entry
	keys := map[string]string{} // a name in programs, to the key that it stands for
	for _, key := range slices.Sorted(maps.Keys(servers)) {
		var s server
		if err := json.Unmarshal(servers[key], &s); err != nil {
			if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
				return nil, fmt.Errorf("agent %.40q: %s cannot be a JSON %s", key, strings.ToLower(mismatch.Field), mismatch.Value)
			}
			return nil, fmt.Errorf("agent %.40q: expected an object", key)
		}
		if s.Disabled {
			continue
		}
		name := Identifier(key)
		if other, taken := keys[name]; taken {
			return nil, fmt.Errorf("the agents %.40q and %.40q would both be called %s", other, key, name)
		}
		keys[name] = key
		entries = append(entries, s.entry(name, workspace))
	}
	return entries, nil
}

// serversIn returns a file's entries. Claude Code keeps some under each project's
// folder, and those of the folder that we are in, or else of one above it, count too.
func serversIn(text []byte) (map[string]json.RawMessage, error) {
	var file struct {
		MCPServers, Servers map[string]json.RawMessage
		Projects            json.RawMessage
	}
	malformed := json.Unmarshal(text, &file) != nil
	servers := file.MCPServers
	if servers == nil {
		servers = file.Servers
	}
	var projects map[string]struct{ MCPServers map[string]json.RawMessage }
	_ = json.Unmarshal(file.Projects, &projects) // another client may mean something else by it
	dir, _ := os.Getwd()                         // without one, no project is ours
	for ; !malformed && projects != nil; dir = filepath.Dir(dir) {
		if own := projects[filepath.ToSlash(dir)].MCPServers; len(own) > 0 {
			all := map[string]json.RawMessage{}
			maps.Copy(all, servers)
			maps.Copy(all, own)
			return all, nil
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	switch {
	case !malformed && servers != nil:
		return servers, nil
	case !malformed && projects != nil:
		return nil, errors.New(`it has no "mcpServers" for this folder under "projects", so run calcc in the project's folder`)
	}
	return nil, errors.New(`expected {"mcpServers": {"NAME": {"command": …}}}, with "command", "url" or "agentId" for each agent`)
}

func (s server) entry(name, workspace string) Entry {
	entry := Entry{Name: name}
	var ids expander
	switch id := strings.TrimSpace(ids.expand(s.AgentID)); {
	case ids.err != nil:
		entry.BadID = ids.err
	case id != "" && !compose.IsAgentID(id):
		entry.BadID = errors.New("its agentId is not a UUID")
	default:
		entry.ID = id
	}
	if entry.Permissions, entry.BadAddress = s.permissions(); entry.BadAddress == nil {
		entry.Address, entry.BadAddress = s.address(&expander{workspace: workspace})
	}
	return entry
}

func (s server) permissions() (p Permissions, err error) {
	read := func(key string, value json.RawMessage) (tools Patterns) {
		switch text := string(value); {
		case text == "":
		case text == "true" && key == "readOnly":
			return Patterns{"*"}
		case text == "false" && key == "readOnly":
			return Patterns{}
		case json.Unmarshal(value, &tools) != nil:
			err = fmt.Errorf("its %s must be a list of the names of tools", key)
		}
		for i, tool := range tools {
			tools[i], _, _ = strings.Cut(tool, "(") // Gemini CLI allows name(…)
		}
		return tools
	}
	p.Reads, p.Include = read("readOnly", s.ReadOnly), read("includeTools", s.IncludeTools)
	p.Exclude = append(read("excludeTools", s.ExcludeTools), read("disabledTools", s.DisabledTools)...)
	return p, err
}

func (s server) address(e *expander) (*remote.Address, error) {
	var address remote.Address
	switch url := cmp.Or(s.URL, s.ServerURL, s.HTTPURL); {
	case s.Command != "" && url != "":
		return nil, errors.New(`its entry has both "command" and "url"`)
	case s.Command != "":
		name, dir := e.expand(s.Command), e.expand(s.Cwd)
		var args, env []string
		for _, arg := range s.Args {
			args = append(args, e.expand(string(arg)))
		}
		e.noteArguments(args)
		if path := ""; json.Unmarshal(s.EnvFile, &path) == nil && path != "" {
			env = e.envFile(path)
		}
		for key, value := range s.Env {
			env = append(env, key+"="+e.setting(key, value))
		}
		address.Command = func() *exec.Cmd {
			command := remote.Command(name, args...)
			command.Env, command.Dir = append(command.Env, env...), dir
			return command
		}
	case url != "":
		address.URL, address.Header = strings.TrimSpace(e.expand(url)), http.Header{}
		if _, err := remote.ParseURL(address.URL); err != nil {
			return nil, cmp.Or(e.err, fmt.Errorf("its url: %w", err))
		}
		address.KeyAdvice = `its key goes in the agents file, as "headers": {"Authorization": "Bearer ${VAR}"}`
		for key, value := range s.Headers {
			address.Header.Set(key, strings.TrimSpace(e.setting(key, value)))
		}
	default:
		return nil, errors.New(`a direct call needs "command" or "url" in its entry`)
	}
	if e.err != nil {
		return nil, e.err
	}
	address.Secrets, address.Private = e.keys, e.private
	return &address, nil
}

// Identifier returns the name by which a program calls an agent: my-server is my_server.
func Identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}
