package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// After returns the number that ends an answer's sentence, and follows the last occurrence of marker.
func After(text, marker string) (json.Number, error) {
	if d, err := Decode(text); err == nil {
		if d, _ = Unwrap(d); d.Kind == ast.KindText {
			text = d.Text
		}
	}
	if digits := ending(text, marker); digits != "" {
		return json.Number(digits), nil
	}
	return "", fmt.Errorf("the agent answered %.200q, which does not end in %q and a finite number", text, marker)
}

func ending(text, marker string) (digits string) {
	i := strings.LastIndex(text, marker)
	if i < 0 {
		return ""
	}
	// Emphasis and a full stop are no part of the number; but 5! is not 5, nor 0.33... 0.33.
	digits = strings.Trim(strings.TrimSuffix(strings.TrimSpace(text[i+len(marker):]), "."), "*`\" \n")
	if _, err := number.Parse(digits); err != nil || !json.Valid([]byte(digits)) {
		return ""
	}
	return digits
}

// Markers are what a sentence may put before its result.
var Markers = []string{"=", ":", " is ", " equals "}

// maxSentence spares the patterns a whole document.
const maxSentence = 10_000

// sentence returns the number that a sentence calls its result, as "The sum of 1 and 2
// is 3." and "1 + 2 = 3" do, or nothing. Agents also report faults in words, and give
// several facts, so it refuses "Error: 404" and "The sum is 3. The product is 2".
func sentence(text string) (digits string) {
	if len(text) > maxSentence || !namedResult().MatchString(text) && !equation().MatchString(text) {
		return ""
	}
	results := result().FindAllStringIndex(labelledEquation().ReplaceAllString(text, "$1"), 2)
	if len(results) != 1 || complaint().MatchString(text) || otherMarker().MatchString(text) {
		return ""
	}
	for _, marker := range Markers {
		digits = cmp.Or(digits, ending(text, marker))
	}
	return digits
}

// arithmetic matches numbers, with signs, functions and the words for operations among them.
const arithmetic = operator + `*\d(?:\d|e[-+]?\d|` + operator + `)*`

const operator = `(?:[^\pL\d:=;|\n]|\pL\w*\(|\b(?:and|x|add|plus|subtract|minus|multipl(?:y|ied)|times|divided?|by|over|mod|modulo|` +
	`raised|to|the|power|of|squared|cubed)\b)`

// resultEnd matches a marker and the number that ends a sentence.
const resultEnd = `\s*(?:[=:]| is:? | equals )[\s*` + "`" + `]*[-+.\deE]+[.\s*` + "`" + `]*$`

var (
	complaint = pattern(`(?i)error|status|code\b|n't|\b(err|fail\w*|invalid|exception|exceed\w*|denied|unknown|unable|` +
		`unavailable|missing|required|timeout|timed out|retry|limit|must|cannot|not|no|limited|quota|too many|sorry|` +
		`warning|unauthori[sz]ed|forbidden|bad|http|refused|rejected|expired|busy|wait|again|undefined|by zero|insufficient|declined)\b`)
	// result is a marker and the start of a number, which may have a sign, a currency or emphasis.
	result = pattern(`(?:[=:]| is | equals )[^\pL\d=:]*\d`)
	// labelledEquation is "Result: 5 + 3 = 8", whose 5 is no result.
	labelledEquation = pattern(`^[\pL ]+(?::| is )([^,;:=\n]*[^\pL\s]\s*=[^=]*)$`)
	// namedResult ends in "Result: 8" or "the square root of 16 is 4".
	namedResult = pattern(`(?i)\b(?:(?:result|answer|sum|difference|quotient|remainder)|the product|result of [\pL\d ]+|` +
		`(?:result|sum|difference|product|quotient|remainder|addition|subtraction|multiplication|division|root|factorial|` +
		`logarithm|sine|cosine|tangent|absolute value|mean|average) (?:of|between) ` + arithmetic + `(?: numbers)?)\**` + resultEnd)
	// equation ends in "5 add 3 = 8", with nothing but arithmetic on its left.
	equation = pattern(`(?i)(?:^|[:\n]| is )` + arithmetic + resultEnd)
	// otherMarker is in a time, a ratio or a comparison.
	otherMarker = pattern(`\d:\d|[<>!]=`)
)

// pattern compiles on first use, so that nothing runs at start-up.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
