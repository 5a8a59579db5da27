package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
)

// Much that people say to each other parses as arithmetic, or nearly does. These
// rules lean towards silence, since "what is" before anything makes it a question.

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) })
}

var (
	idiom = pattern(`^(` + strings.Join([]string{
		`[-+#]?\p{Sc}?[\d.,]+ ?[%°xk]?`, // +1, 100%, 2025!
		`\pL+`,                          // half, double, pi
		`(an?|one|two|three)[ -](half|\pL+(rd|th|ter)s?)|half an? \pL+`, // a quarter, half a million
		`plus (one|1)|24/7|9/11|50[-/]50|20/20|1[01]/10|5/5|9-5`,        // sayings and scores
		`\d{4}[-/]\d\d?[-/]\d\d?`,                                       // dates
		`\d\d?[-/]\d\d?[-/](\d\d|\d{4})`,                                // dates
		`(19|20)\d\d[-/](19|20)?\d\d`,                                   // years
		`(\+?\d{1,3}[- ])?\(?\d{3}\)?[- ]\d{3}-\d{4}`,                   // telephones
		`\d{3}-\d{4}|\+\d{1,3}([- ]\(?\d{2,}\)?){2,}`,                   // telephones
	}, "|") + `)[\s.!?]*$`)

	opening   = pattern(`^(what(['’]?s| is)|how much is|calculate|compute|evaluate)\s`)
	binding   = pattern(`^\pL\w* *=`)
	question  = pattern(`\b(how (many|much|long|far|fast|old)|what(['’]s)?|calculate|compute|work out)\b`)
	quantity  = pattern(`\d|\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|dozen|half|twice)\b`)
	operation = pattern(`[\d)\]%]\s*[-+*/^×÷−]|\d\(|\pL\s*([+*/^×÷−]|- )\s*\d|\pL\(\d`)
	formula   = pattern(`^[\pL\d\s\p{Sc}_.,+*/^×÷−%!?()\[\]-]+$`)
	nameless  = pattern(`^[\d(][^\pL_]*$`)
	word      = pattern(`\pL[\pL\d_]*`)
)

// isIdiom is true of what has the shape of something else: a vote, a date, a lone word.
func isIdiom(text string) bool { return idiom().MatchString(text) }

// asksForQuantity picks the messages that may be sent to a model.
func asksForQuantity(text string) bool {
	return question().MatchString(text) && quantity().MatchString(text)
}

// needsNoMemory is true of a formula of numbers alone. Any name, even a function's, could be bound.
func needsNoMemory(text string) bool {
	return nameless().MatchString(opening().ReplaceAllString(text, ""))
}

// isCalculation is false of a reading that merely mentions a number: "twenty one",
// "what is it". It is false of text too, which the bot must not be made to repeat.
func isCalculation(reading answer.Reading, program *graph.Graph) bool {
	return isNumeric(program.Answer()) && (reading.ByModel || program.EndsInBinding || reading.Calculates() || askedName(program) != "")
}

func isNumeric(d ast.Datum[graph.ID]) bool {
	isOther := func(item ast.Datum[graph.ID]) bool { return !isNumeric(item) }
	return d.Kind == ast.KindNumber || len(d.Items) > 0 && !slices.ContainsFunc(d.Items, isOther)
}

// askedName returns the x of "what is x?", if x is spelt out, and otherwise nothing.
func askedName(program *graph.Graph) string {
	asked := strings.Trim(opening().ReplaceAllString(program.Source, ""), " ?")
	if asked == "pi" || asked == "e" || len(program.Bindings) == 1 && asked == program.Bindings[0].Name {
		return asked
	}
	return ""
}

// isFlawedCalculation picks the refusals that deserve a reply: those of text
// with an operator in it, and no word that a formula would not have.
func isFlawedCalculation(refusal *ast.Error, memory *answer.Memory) bool {
	text := binding().ReplaceAllString(opening().ReplaceAllString(refusal.Source, ""), "")
	if !formula().MatchString(text) || !operation().MatchString(text) {
		return false
	}
	functions := grammar.FunctionNames()
	for _, name := range word().FindAllString(text, -1) {
		isFunction := slices.ContainsFunc(functions, func(f string) bool { return strings.EqualFold(f, name) })
		_, isBound := memory.Lookup(name)
		if !isFunction && !isBound && len(name) > 1 && name != "pi" && name != answer.Ans {
			return false
		}
	}
	return true
}
