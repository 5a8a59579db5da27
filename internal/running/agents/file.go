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
	"regexp"
	"slices"
	"strings"
	"sync"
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
	ReadOnly readOnly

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

// readOnly is true for every tool, false for none, or a list of names and patterns.
type readOnly Patterns

func (r *readOnly) UnmarshalJSON(value []byte) error {
	switch string(value) {
	case "true":
		*r = readOnly{"*"}
	case "false":
		*r = readOnly{}
	default:
		return json.Unmarshal(value, (*[]string)(r))
	}
	return nil
}

// ParseFile reads the mcpServers JSON of MCP clients, in which comments and
// trailing commas are allowed. The file may hold keys, so no error quotes it.
func ParseFile(text string) ([]Entry, error) {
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
	var file struct{ MCPServers, Servers map[string]json.RawMessage }
	if json.Unmarshal(standard, &file) != nil || file.MCPServers == nil && file.Servers == nil {
		return nil, errors.New(`expected {"mcpServers": {"NAME": {"command": …}}}, with "command", "url" or "agentId" for each agent`)
	}
	servers := file.MCPServers
	if servers == nil {
		servers = file.Servers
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
		entries = append(entries, s.entry(name))
	}
	return entries, nil
}

func (s server) entry(name string) Entry {
	entry := Entry{Name: name, Reads: Patterns(s.ReadOnly)}
	var ids expander
	switch id := strings.TrimSpace(ids.expand(s.AgentID)); {
	case ids.err != nil:
		entry.BadID = ids.err
	case id != "" && !compose.IsAgentID(id):
		entry.BadID = errors.New("its agentId is not a UUID")
	default:
		entry.ID = id
	}
	entry.Address, entry.BadAddress = s.address()
	return entry
}

func (s server) address() (*remote.Address, error) {
	var e expander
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
		for key, value := range s.Env {
			env = append(env, key+"="+e.secret(value))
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
			address.Header.Set(key, strings.TrimSpace(e.secret(value)))
		}
	default:
		return nil, errors.New(`a direct call needs "command" or "url" in its entry`)
	}
	if e.err != nil {
		return nil, e.err
	}
	address.Secrets = e.secrets
	return &address, nil
}

// expander fills in ${VAR}, ${env:VAR} and ${VAR:-default}, and notes what may be a key.
type expander struct {
	secrets []string
	err     error
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(?:env:)?([^{}]+?)(:-[^{}]*)?\}`) })

func (e *expander) expand(text string) string {
	return variable().ReplaceAllStringFunc(text, func(use string) string {
		parts := variable().FindStringSubmatch(use)
		value, set := os.LookupEnv(parts[1])
		switch fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); {
		case value == "" && hasFallback:
			return fallback
		case !set:
			e.err = cmp.Or(e.err, fmt.Errorf("its entry uses the environment variable %.40q, which is not set", parts[1]))
		}
		e.hide(value)
		return value
	})
}

// secret expands the value of a header or a variable, which may end in a key: Bearer KEY.
func (e *expander) secret(value scalar) string {
	text := e.expand(string(value))
	e.hide(text[strings.LastIndex(strings.TrimSpace(text), " ")+1:])
	return text
}

// hide passes over what is too short for a key, such as DEBUG=1, which would garble messages.
func (e *expander) hide(value string) {
	const shortestKey = 6
	if value = strings.TrimSpace(value); len(value) >= shortestKey {
		e.secrets = append(e.secrets, value)
	}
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
