package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// expander fills in an entry's variables, and notes what may be a key.
type expander struct {
	workspace string
	// keys are what looks like one, and private is all else that the entry took from a variable.
	keys, private []string
	err           error
}

var (
	braced = pattern(`\$\{(?:env:)?([^{}]+?)(:-[^{}]*)?\}`)
	// bracedOrBare adds $VAR, which in args may be meant for a shell.
	bracedOrBare = pattern(`\$\{(?:env:)?([^{}]+?)(:-[^{}]*)?\}|\$[A-Za-z]\w*`)
	// onlyVariable is "$TOKEN" or "Bearer $TOKEN". Any other $ may be part of a password.
	onlyVariable = pattern(`(^| )\$[A-Z][A-Z\d_]*$`)
)

// expand fills in ${VAR}, ${env:VAR} and ${VAR:-default}.
func (e *expander) expand(text string) string {
	return braced().ReplaceAllStringFunc(text, e.valueOf)
}

// setting expands the value of a header or a variable, which may also use $VAR, and may end in a key: Bearer KEY.
func (e *expander) setting(name string, value scalar) string {
	text := bracedOrBare().ReplaceAllStringFunc(string(value), func(use string) string {
		if use[1] == '{' {
			return e.valueOf(use)
		}
		if _, set := os.LookupEnv(use[1:]); set || onlyVariable().MatchString(string(value)) {
			return e.valueOf("${" + use[1:] + "}")
		}
		return use
	})
	e.note(name, text)
	return text
}

func (e *expander) valueOf(use string) string {
	parts := braced().FindStringSubmatch(use)
	name := parts[1]
	value, set := os.LookupEnv(name)
	switch fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); {
	case value == "" && hasFallback:
		return fallback
	case set:
		e.note(name, value)
	case strings.HasPrefix(name, "input:"):
		e.fail("its entry uses %.40q, for which an editor would prompt and calcc does not; write ${env:VAR} there, and set that variable", use)
	default:
		if value = e.predefined(name); value == "" {
			e.fail("its entry uses the environment variable %.40q, which is not set", name)
		}
	}
	return value
}

// predefined returns a variable that editors set.
func (e *expander) predefined(name string) string {
	home, _ := os.UserHomeDir() // without one, it is not set
	return map[string]string{
		"workspaceFolder": e.workspace, "workspaceFolderBasename": filepath.Base(e.workspace), "userHome": home,
		"pathSeparator": string(filepath.Separator), "/": string(filepath.Separator),
	}[name]
}

func (e *expander) fail(format string, args ...any) {
	e.err = cmp.Or(e.err, fmt.Errorf(format, args...))
}

// assignment is a line of an envFile: NAME=VALUE, perhaps with export, quotes or a comment.
var assignment = pattern(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\r\n]*?))(?:[ \t]+#.*)?[ \t\r]*$`)

// envFile returns the variables that a file sets, each as NAME=VALUE.
func (e *expander) envFile(path string) (env []string) {
	if path = e.expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(e.workspace, path)
	}
	text, err := textfile.Read(path, MaxFile)
	if err != nil {
		e.fail("its envFile: %w", err)
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
	for _, line := range assignment().FindAllStringSubmatch(text, -1) {
		value := unescape.Replace(line[2]) + line[3] + line[4]
		e.note(line[1], value)
		env = append(env, line[1]+"="+value)
	}
	return env
}

// noteArguments finds what may be a key in --token=KEY, --token KEY, "Authorization: Bearer KEY" and KEY alone.
func (e *expander) noteArguments(args []string) {
	for i, arg := range args {
		if named := namedValue().FindStringSubmatch(arg); named != nil {
			e.note(named[1], named[2])
		}
		if i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") && mentionsKey().MatchString(args[i-1]) {
			e.note(args[i-1], arg)
		}
		e.noteKeysIn(arg)
	}
}

// shortestKey passes over such values as DEBUG=1, which would garble messages if they were cut out.
const shortestKey = 6

func (e *expander) note(name, value string) {
	value = strings.TrimSpace(value)
	e.noteKeysIn(value)
	for _, part := range []string{value, value[strings.LastIndex(value, " ")+1:]} {
		switch {
		case len(part) < shortestKey:
		case remote.NamesKey(name):
			e.keys = append(e.keys, part)
		default:
			e.private = append(e.private, part)
		}
	}
}

func (e *expander) noteKeysIn(text string) {
	for _, found := range embeddedKey().FindAllStringSubmatch(text, -1) {
		if found[1] != "" || remote.NamesKey(found[2]) {
			e.keys = append(e.keys, found[1]+found[3])
		}
		e.private = append(e.private, found[1]+found[3])
	}
	for _, word := range longWord().FindAllString(text, -1) {
		if strings.ContainsAny(word, "0123456789") {
			e.private = append(e.private, word)
		}
	}
}

const keyWords = `key|token|secret|pass|pwd|auth|credential|cookie`

var (
	mentionsKey = pattern(`(?i)` + keyWords + `|(\b|_)pat\b`)
	namedValue  = pattern(`(?s)^([\w.-]+)(?:=|: )(.+)`)
	// embeddedKey is the password of a URL, or a key in its query, in a connection string or in JSON.
	embeddedKey = pattern(`(?i)://[^/:@\s]*:([^/\s]{4,})@|((?:` + keyWords + `)\w*)"?\s*[=:]\s*"?(?:bearer )?([^\s"&;,]{6,})`)
	longWord    = pattern(`[\w-]{16,}`)
)

// pattern compiles on first use, so that nothing runs at start-up.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
