package eval

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/library/prelude"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata, and the library's tables in the manual")

func TestManualListsTheLibrary(t *testing.T) {
	const path, opening, closing = "../docs/functions.md", "\n### ", "\n## "
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(data), opening)
	_, after, _ := strings.Cut(rest, closing)
	want := before + libraryTables() + closing + after
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o600))
		return
	}
	assert.Equal(t, want, string(data), "run this test with -update")
}

func libraryTables() string {
	functions, renamed := prelude.Contents()
	var out strings.Builder
	section, described := "", map[string]bool{}
	for _, e := range functions {
		if e.IsHelper || e.Summary == "" || strings.HasPrefix(e.Summary, "refused") { // those say what to write instead
			continue
		}
		if e.Section != section {
			section = e.Section
			fmt.Fprintf(&out, "\n### %s\n\n| Function, and its other names | Gives |\n| --- | --- |\n", section)
		}
		aliases := ""
		for _, alias := range renamed {
			if prelude.Key(alias[1]) == prelude.Key(e.Name) && !described[e.Name] {
				aliases += ", `" + spelled(alias[0]) + "`"
			}
		}
		described[e.Name] = true
		params := strings.Join(withOptional(e), ", ")
		if e.Rest != "" {
			params += "..."
		}
		fmt.Fprintf(&out, "| `%s(%s)`%s | %s |\n", spelled(e.Name), params, aliases, e.Summary)
	}
	var others []string
	for _, alias := range renamed {
		if slices.ContainsFunc(prelude.Lookup(prelude.Key(alias[1])), func(f *prelude.Function) bool { return f.IsOperation }) && !described[alias[1]] {
			others = append(others, fmt.Sprintf("`%s` (`%s`)", spelled(alias[0]), spelled(alias[1])))
		}
	}
	return out.String() + "\nThese are other names for the functions in brackets: " + strings.Join(others, ", ") + ".\n"
}

// withOptional marks with ? each parameter that some form with no summary of its own lacks.
func withOptional(f *prelude.Function) []string {
	params := slices.Clone(f.Params)
	for _, form := range prelude.Lookup(prelude.Key(strings.Replace(f.Name, ".", "_", 1))) {
		for i, param := range f.Params {
			if form.Summary == "" && !form.IsOperation && form.Rest == "" && !slices.Contains(form.Params, param) {
				params[i] = param + "?"
			}
		}
	}
	return params
}

// spelled returns a name of the prelude as a user writes it.
func spelled(name string) string {
	name = strings.Replace(name, "_", ".", 1)
	if bare, ok := strings.CutPrefix(name, "sheet."); ok {
		return "=" + strings.ToUpper(bare)
	}
	return strings.Replace(name, "js.", "Math.", 1)
}

func TestEveryFunctionIsDescribed(t *testing.T) {
	functions, renamed := prelude.Contents()
	for i, e := range functions {
		assert.True(t, e.IsHelper || e.Summary != "" || e.Name == functions[i-1].Name, e.Name)
	}
	for _, alias := range renamed {
		assert.NotEmpty(t, prelude.Lookup(prelude.Key(alias[1])), alias[0])
	}
}

// Signatures returns the parameters of each function of the prelude that a user can call.
func Signatures() map[string][][]string {
	byName := map[string][][]string{}
	functions, _ := prelude.Contents()
	for _, e := range functions {
		if !e.IsHelper {
			byName[spelled(e.Name)] = append(byName[spelled(e.Name)], e.Params)
		}
	}
	return byName
}
