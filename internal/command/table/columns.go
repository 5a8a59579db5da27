package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
)

// nameOf returns the name that a title has in a program, but for its case: Unit_Price for "Unit Price ($)".
func nameOf(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !isInName(r) }), "_")
}

func isInName(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.Nd) }

// wordSet holds the words of a program that could name a column.
type wordSet struct {
	names  map[string][]string // by their lower case
	quoted map[string][]string // in backquotes, by what titleKey makes of them
	years  map[string]bool
}

func titleKey(title string) string { return strings.ToLower(strings.Join(strings.Fields(title), " ")) }

// wordsOf finds them in the text, since how that parses depends on which are bound.
func wordsOf(source string, ignore []string) wordSet {
	words := wordSet{names: map[string][]string{}, quoted: map[string][]string{}, years: map[string]bool{}}
	add := func(set map[string][]string, key, word string) {
		if word != "" && !slices.Contains(set[key], word) && !slices.Contains(ignore, word) {
			set[key] = append(set[key], word)
		}
	}
	for _, quoted := range backquoted().FindAllStringSubmatch(source, -1) {
		add(words.quoted, titleKey(quoted[1]), quoted[1])
	}
	for word := range strings.FieldsFuncSeq(backquoted().ReplaceAllString(source, " "), func(r rune) bool { return !isInName(r) }) {
		if len(word) == len("2024") && isDigits(word) {
			words.years[word] = true
		}
		word = strings.TrimLeftFunc(word, unicode.IsDigit) // 2x
		add(words.names, strings.ToLower(word), word)
	}
	return words
}

var backquoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`\n]+)`") })

// like returns the words that may stand for a title.
func (w wordSet) like(title string) []string {
	words := slices.Concat(w.names[strings.ToLower(nameOf(title))], w.quoted[titleKey(title)])
	slices.Sort(words)
	return slices.Compact(words)
}

// everyName returns the words of a program that uses every column, by its name and by its title.
func (h heading) everyName() wordSet {
	words := wordsOf(strings.Join(h.spellings(), " "), nil)
	for _, title := range h.titles {
		if title != "" && !isConstant(title) {
			words.quoted[titleKey(title)] = append(words.quoted[titleKey(title)], title)
		}
	}
	return words
}

// column is a column that a program may use.
type column struct {
	name         string // as the program spells it
	title        string
	index        int
	isText       bool  // the user has said so
	onlyCompared bool  // see usage
	doubt        error // why the name may not mean this column; an error only where the program uses it
}

// spelling returns the name as a program must write it.
func (c *column) spelling() string {
	if nameOf(c.name) != c.name || isDigit(c.name[0]) {
		return "`" + c.name + "`"
	}
	return c.name
}

// columns gives each word its column. Case matters only where it tells two names
// apart, as with M and m.
func (h heading) columns(words wordSet) []column {
	var order []string
	fitting := map[string][]int{}
	for i, title := range h.titles {
		for _, word := range words.like(title) {
			if fitting[word] == nil {
				order = append(order, word)
			}
			fitting[word] = append(fitting[word], i)
		}
	}
	var columns []column
	for _, word := range order {
		rivals := fitting[word]
		title := h.titles[rivals[0]]
		if titled := slices.DeleteFunc(slices.Clone(rivals), func(i int) bool { return h.titles[i] != word }); len(titled) > 0 {
			rivals = titled
		} else if named := slices.DeleteFunc(slices.Clone(rivals), func(i int) bool { return nameOf(h.titles[i]) != word }); len(named) > 0 {
			rivals = named
		} else if name := nameOf(title); strings.EqualFold(word, name) && slices.Contains(words.names[strings.ToLower(name)], name) {
			continue
		}
		columns = append(columns, column{name: word, title: h.titles[rivals[0]], index: rivals[0], doubt: h.doubt(word, rivals)})
	}
	return columns
}

// doubt says why a word cannot be taken for the first of the columns that it fits, if it cannot.
func (h heading) doubt(word string, fitting []int) error {
	var err error
	switch name := nameOf(h.titles[fitting[0]]); {
	case len(fitting) > 1:
		remedy := "rename one"
		if first, second := h.titles[fitting[0]], h.titles[fitting[1]]; first != second {
			remedy = fmt.Sprintf("write `%.40s` or `%.40s`", first, second)
		}
		err = fmt.Errorf("columns %d and %d of the heading are both named %.40s; %s", fitting[0]+1, fitting[1]+1, word, remedy)
	case name != word && isConstant(word):
		err = fmt.Errorf("%s could be the constant or the column %s; write %[2]s for the column, or rename it", word, name)
	default:
		return nil
	}
	return &Error{Row: h.line, Err: err}
}

func isConstant(word string) bool { return word == "e" || word == "pi" }

// spellings returns a name for each column: in lower case unless that would give two
// the same, or a constant, and failing that its title in backquotes.
func (h heading) spellings() []string {
	var names []string
	uses := map[string]int{}
	for _, title := range h.titles {
		uses[strings.ToLower(nameOf(title))]++
	}
	for _, title := range h.titles {
		switch name, lower := nameOf(title), strings.ToLower(nameOf(title)); {
		case title == "":
		case name == "" || unicode.IsDigit(rune(name[0])) || uses[lower] > 1 && name != title:
			names = append(names, "`"+title+"`")
		case uses[lower] == 1 && !isConstant(lower):
			names = append(names, lower)
		default:
			names = append(names, name)
		}
	}
	return names
}

// checkNumbers refuses a number in the program that may be meant for a heading, as in 2024 - 2023.
// One of a digit or two is seldom meant for a heading that it only begins, such as 1 Year Return.
func (h heading) checkNumbers(source string, program *ast.Program) error {
	for _, node := range program.Nodes {
		if node.Kind != ast.NumberLit {
			continue
		}
		typed, after := program.Typed(node.Span), strings.ToLower(nameOf(source[node.Span.End:min(len(source), int(node.Span.End)+40)]))
		for _, title := range h.titles {
			rest, begins := strings.CutPrefix(title, typed)
			if !begins || !isDigits(typed) || rest != "" && (isDigit(rest[0]) || rest[0] == '.' || rest[0] == ',') {
				continue
			}
			if rest = strings.ToLower(nameOf(rest)); rest == "" || len(typed) > 2 || strings.HasPrefix(after, rest) {
				return &ast.Error{
					Code: ast.CodeAmbiguous, Source: source, Span: node.Span,
					Message: fmt.Sprintf("%s could be a number or the column headed %.40q", typed, title),
					Hint:    fmt.Sprintf("write `%s` for the column, or %s.0 for the number", title, typed),
				}
			}
		}
	}
	return nil
}
