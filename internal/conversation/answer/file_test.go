package answer_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/calcc-dev/calcc/internal/conversation/answer"
)

// Releases saved these. Every later one must load them, so never change them.
const (
	sample         = "testdata/version1.json"
	sample2        = "testdata/version2.json"
	sample2Answers = "testdata/version2-answers.json"
	sample3        = "testdata/version3.json"
)

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func write(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "memory.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestLoadVersion1(t *testing.T) {
	text := read(t, sample)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, text := range []string{text, utf16, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		memory := new(answer.Memory)
		enter(t, memory, "mine = 7", "third = 7")
		count, err := memory.Load(write(t, text))
		require.NoError(t, err)
		assert.Equal(t, 7, count)
		assert.Equal(t, "-0.1", enter(t, memory, "double it"))
		for line, want := range map[string]string{
			"mine": "7", "third * 3": "1", "big - 2^100": "1", "tiny * 10^30000": "15",
			"(circle / pi)^2": "8", "wave": "0.8414709848078965",
		} {
			assert.Equal(t, want, enter(t, memory, line), line)
		}
	}
}

func TestLoadVersion2(t *testing.T) {
	memory := load(t, sample2)
	assert.Equal(t, "[[2, 0.6666666666666666], [], [-4]]", enter(t, memory, "* 2"))
	for line, want := range map[string]string{
		"city": `"Tromsø \"N\""`, "sin(slope), sin(half)": "[0.5, 0.5]", "if(metric, 1, 2)": "1",
		"w.high + w.wind.speed": "25.5", "grow(400, 2)": "441",
	} {
		assert.Equal(t, want, enter(t, memory, line), line)
	}
}

func TestDamagedFunctionFailsOnlyWhenUsed(t *testing.T) {
	for _, definition := range []string{"f(x) = x +", "f(x)", "f(x) = x; 5", "f(x) = y"} {
		memory := load(t, write(t, `{"format": "calcc memory", "version": 2, "functions": {"f": "`+definition+`"}}`))
		assert.Equal(t, "2", enter(t, memory, "1 + 1"))
		_, err := answer.Reader{}.Line(t.Context(), "f(1)", memory)
		assert.Error(t, err, definition)
	}
}

func save(t testing.TB, memory *answer.Memory, path string) (kept int) {
	t.Helper()
	kept, err := memory.Save(path)
	require.NoError(t, err)
	return kept
}

func load(t testing.TB, path string) *answer.Memory {
	t.Helper()
	memory := new(answer.Memory)
	_, err := memory.Load(path)
	require.NoError(t, err)
	return memory
}

// listed returns what a file holds, on one line.
func listed(t testing.TB, path string) string {
	t.Helper()
	memory := load(t, path)
	var lines []string
	for _, name := range memory.Names() {
		entry, _ := memory.Lookup(name)
		lines = append(lines, entry.Line(name))
	}
	return strings.Join(lines, "; ")
}

func TestLoadAnswersOfVersion2(t *testing.T) {
	memory := load(t, sample2Answers)
	for line, want := range map[string]string{
		"due * 2, due.amount": "[16, 8]", "added + 1, added": `[4, {"result": 3, "unit": "kg"}]`,
		"byday": `{"0": 5, "1": 5}`, "stock.left * tax": "0.96",
	} {
		assert.Equal(t, want, enter(t, memory, line), line)
	}
}

func TestLoadVersion3(t *testing.T) {
	memory := load(t, sample3)
	for line, want := range map[string]string{
		"order": `{"z": null, "a": [{"y": 1, "b": {}}], "0": 2, "n": 2}`, "mean(qty), qty[0] + 1": "[3, 3]",
		"quote * 2": "25", "clip(12), half(3)": "[10, 1.5]", "print(v + v)": "[2, 4]",
	} {
		assert.Equal(t, want, enter(t, memory, line), line)
	}
}

func TestSaveLosesNothing(t *testing.T) {
	for _, recorded := range []string{sample, sample2, sample2Answers, sample3} {
		path, before := write(t, ""), load(t, recorded)
		save(t, before, path)
		after := load(t, path)
		require.Equal(t, before.Names(), after.Names())
		for _, name := range before.Names() {
			want, _ := before.Lookup(name)
			got, _ := after.Lookup(name)
			assert.Equal(t, want, got, name)
		}
		if recorded == sample3 {
			assert.JSONEq(t, read(t, recorded), read(t, path))
		}
	}
}

func TestSaveKeepsWhatItDidNotLoad(t *testing.T) {
	path := write(t, read(t, sample))
	before := listed(t, path)
	fresh := new(answer.Memory)
	assert.Equal(t, 7, save(t, fresh, path))
	assert.Equal(t, before, listed(t, path))
	assert.Equal(t, "-0.1", enter(t, load(t, path), "double it"))

	enter(t, fresh, "zero = 0", "third = 1/3", "1 + 1")
	assert.Equal(t, 5, save(t, fresh, path))
	assert.Equal(t, 5, save(t, fresh, path), "saving is not loading")
	assert.Equal(t, strings.Replace(before, "ans = 45", "ans = 2", 1)+"; zero = 0", listed(t, path))

	enter(t, fresh, "big = 1")
	before = read(t, path)
	_, err := fresh.Save(path)
	assert.ErrorIs(t, err, answer.ErrConflict)
	assert.ErrorContains(t, err, "another value for big")
	assert.Equal(t, before, read(t, path))

	require.NoError(t, fresh.Overwrite(path))
	assert.Equal(t, "ans = 2; big = 1; third = 0.3333333333333333; zero = 0", listed(t, path))
}

func TestTwoMemoriesShareAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ann := new(answer.Memory)
	enter(t, ann, "a = 1", "b = 1", "c = 1", "d = 1")
	save(t, ann, "m.json")
	bob := load(t, "./m.json")

	enter(t, ann, "a = 2", "d = 2", "mine = 2")
	save(t, ann, "m.json")
	enter(t, bob, "b = 3", "his = 3")
	bob.Forget("c")
	bob.Forget("d") // but not the d that he has never seen
	assert.Equal(t, 3, save(t, bob, "m.json"))
	assert.Equal(t, "a = 2; b = 3; d = 2; his = 3; mine = 2", listed(t, "m.json"))

	enter(t, bob, "a = 3")
	_, err := bob.Save("m.json")
	assert.ErrorIs(t, err, answer.ErrConflict)
}

func TestSavesAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.json")
	var saving sync.WaitGroup
	for _, line := range []string{"a = 1", "b = 2", "c = 3", "d = 4"} {
		memory := new(answer.Memory)
		enter(t, memory, line)
		saving.Go(func() {
			_, err := memory.Save(path)
			assert.NoError(t, err)
		})
	}
	saving.Wait()
	assert.Equal(t, "a = 1; b = 2; c = 3; d = 4", listed(t, path))
}

func TestBadFileIsNeitherLoadedNorOverwritten(t *testing.T) {
	good := read(t, sample)
	for want, text := range map[string]string{
		"not a saved memory":     `{"version": 1, "values": {}}`,
		"damaged: line 1":        "x = 1",
		"unexpected end":         good[:len(good)-5],
		"after top-level value":  good + good,
		"needs a newer calcc":    strings.Replace(good, `"version": 1`, `"version": 4, "more": []`, 1),
		"must be a whole number": strings.Replace(good, `"version": 1`, `"version": "1"`, 1),
		`unknown field "valeus"`: strings.Replace(good, "values", "valeus", 1),
		"expected a number such": strings.Replace(good, `"1/3"`, `["1", {"txet": "a"}]`, 1),
		"out of place in":        strings.Replace(good, `"values"`, `"functions": [], "values"`, 1),
		"its whole definition":   strings.Replace(good, `"values"`, `"functions": {"f": "x^2"}, "values"`, 1),
		"value and a function":   strings.Replace(good, `"values"`, `"functions": {"big": "big(x) = x"}, "values"`, 1),
		`the value of "third"`:   strings.Replace(good, `"1/3"`, "{}", 1),
		"a name and a value":     strings.Replace(good, `"1/3"`, `{"record": [["a"]]}`, 1),
		`member "a" twice`:       strings.Replace(good, `"1/3"`, `{"record": [["a", "1"], ["a", "2"]]}`, 1),
		"division by zero":       strings.Replace(good, `"1/3"`, `"1/0"`, 1),
		"which has no value":     strings.Replace(good, `"previous": "`, `"previous": "no`, 1),
	} {
		memory, path := new(answer.Memory), write(t, text)
		enter(t, memory, "big = 7")
		_, err := memory.Load(path)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, []string{"big"}, memory.Names())
		assert.Equal(t, "14", enter(t, memory, "double it"))

		_, err = memory.Save(path)
		assert.ErrorContains(t, err, "will not overwrite")
		assert.ErrorContains(t, memory.Overwrite(path), "will not overwrite")
		assert.Equal(t, text, read(t, path))
	}
}

func TestSaveKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	path := write(t, read(t, sample))
	link := filepath.Join(filepath.Dir(path), "link")
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, os.Chmod(path, 0o640))
	memory := new(answer.Memory)
	enter(t, memory, "fresh = 1")
	save(t, memory, link)

	assert.Contains(t, read(t, path), "fresh")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o640, info.Mode())
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 2, "no temporary file is left")
	assert.ErrorContains(t, memory.Overwrite(filepath.Dir(path)), "not a plain file")
}

// Whatever loads can be saved, and loads again.
func FuzzLoad(f *testing.F) {
	f.Add(read(f, sample))
	f.Add(read(f, sample2))
	f.Add(`{"format":"calcc memory","version":1,"previous":"x","values":{"x":"-1/3"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		memory, path := new(answer.Memory), write(t, text)
		count, err := memory.Load(path)
		if err != nil {
			require.Zero(t, memory.Len())
			return
		}
		save(t, memory, path)
		again, err := new(answer.Memory).Load(path)
		require.NoError(t, err)
		require.Equal(t, count, again)
	})
}
