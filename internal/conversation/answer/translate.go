package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/primer"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

const (
	maxTries    = 5
	maxQuestion = 16 << 10 // bytes; more is a file pasted by mistake, and a bill
	maxShown    = 4000     // characters of the memory's names, or of a diagnostic
	declined    = "NONE"
	describe    = "DESCRIBE"
)

var (
	// ErrNoCalculation is the model's verdict on a question.
	ErrNoCalculation = errors.New("the model found no calculation in that")
	// ErrNoExpression says that every one of the model's replies was refused.
	ErrNoExpression = fmt.Errorf("the model wrote no usable expression in %d tries", maxTries)
)

// words finds two words in a row, or two letters of a script that has no spaces.
var words = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL\pL[\s,]+\pL\pL|\p{Lo}\p{Lo}`) })

// code finds what only a program has: a block, an import, a lambda, or a call of a tool or a method.
var code = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(def \w+\(|for [\w, ()]+ in .*:|(while|if) .*:\s*\n|(from \w+ )?import \w)|\blambda \w.*:|\w\.\pL\w*\(`)
})

// InWords reports whether a line is a phrase rather than a formula or a program.
func InWords(line string) bool { return words().MatchString(line) && !code().MatchString(line) }

// needsModel is false for a formula with a slip in it, or with two readings: a
// model could only guess at what the asker can say for sure.
func needsModel(refusal *ast.Error) bool {
	switch refusal.Code {
	case ast.CodeNotMath:
		return len(refusal.Source) <= maxQuestion
	case ast.CodeSyntax, ast.CodeUnboundName:
		return len(refusal.Source) <= maxQuestion && InWords(refusal.Source)
	}
	return false
}

// isFaultOfForm picks the refusals that go back to the model. Told of a division by
// zero, it would find some other thing to compute.
func isFaultOfForm(refusal *ast.Error) bool {
	return slices.Contains([]ast.Code{ast.CodeSyntax, ast.CodeAmbiguous, ast.CodeUnboundName, ast.CodeNotMath, ast.CodeBadCall}, refusal.Code)
}

// translate has the model write a question as a program. The turns are the question, and any tries so far.
func (r Reader) translate(ctx context.Context, turns []string, memory *Memory) (Reading, error) {
	prompt := instructions(memory, r.ModelAgents.Overview(ctx))
	var diagnostic string
	for len(turns)/2 < maxTries {
		reply, err := r.Model.Reply(ctx, prompt, turns)
		if err != nil {
			return Reading{}, err
		}
		source := unwrap(reply)
		if strings.EqualFold(strings.TrimRight(source, "."), declined) {
			return Reading{}, ErrNoCalculation
		}
		if names, asks := strings.CutPrefix(source, describe+" "); asks {
			diagnostic = "a request to describe " + shorten.End(names, maxShown)
			turns = append(turns, reply, r.signatures(ctx, names)+"Reply with the program alone, or "+declined+".")
			continue
		}
		reading, err := r.parse(ctx, source, memory.options(), memory, r.ModelAgents)
		if reading.ByModel, reading.turns = true, slices.Concat(turns, []string{reply}); err == nil {
			err = showsWork(reading)
		}
		refusal, refused := errors.AsType[*ast.Error](err)
		if !refused || !isFaultOfForm(refusal) {
			return reading, err
		}
		diagnostic = shorten.End(refusal.Report(), maxShown)
		var signatures string
		if refusal.Code == ast.CodeBadCall {
			signatures = r.signatures(ctx, source)
		}
		turns = append(turns, reply, diagnostic+"\n"+signatures+"Reply with the corrected program alone, or "+declined+".")
	}
	return Reading{}, fmt.Errorf("%w; the last was refused at %s", ErrNoExpression, diagnostic)
}

// Settle evaluates a reading. If a model's program misread the shape of a tool's answer, and wrote
// nothing, the model is shown that shape and tries again. Show is told of each new reading before its calls.
func (r Reader) Settle(ctx context.Context, reading Reading, memory *Memory, show func(Reading)) (*Answer, error) {
	for {
		answer, err := reading.Evaluate(ctx, memory)
		misread := misreading(err)
		if misread == "" || !reading.ByModel || len(reading.turns)/2 >= maxTries {
			return answer, err
		}
		mended, unmended := r.translate(ctx, append(reading.turns, misread+"Reply with the corrected program alone, or "+declined+"."), memory)
		if unmended != nil {
			return nil, cmp.Or(ctx.Err(), err) // which says more than that the model gave up
		}
		reading = mended
		show(reading)
	}
}

// misreading gives the place and the shape from an error, or nothing. The rest
// of the error may quote a value, or suggest a default that would hide the mistake.
func misreading(err error) string {
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok || refusal.Code != ast.CodeRemote || len(refusal.Writes) > 0 {
		return ""
	}
	for line := range strings.SplitSeq(refusal.Hint, "\n") {
		if strings.HasPrefix(line, reply.ShapeIntro) {
			place := ast.Error{Source: refusal.Source, Span: refusal.Span, Message: "this does not fit what the tool answered", Hint: line}
			return shorten.End(place.Report(), maxShown) + "\n"
		}
	}
	return ""
}

var toolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d_]+\.([\pL\d_-]+|"[^"\n]+")`) })

// signatures describes in full the first few tools that a text names.
func (r Reader) signatures(ctx context.Context, text string) string {
	const few = 3
	var found []string
	for _, name := range toolName().FindAllString(text, -1) {
		if signature, err := r.ModelAgents.Describe(ctx, name); err == nil && len(found) < few && !slices.Contains(found, signature+"\n") {
			found = append(found, signature+"\n")
		}
	}
	return strings.Join(found, "")
}

// instructions give the names in memory, and keep their values here.
func instructions(memory *Memory, tools string) string {
	text := `Write the user's question as a short program, for a calculator to evaluate.
Reply with the program alone: no words, units or result.
Do none of the arithmetic yourself. Use the question's own numbers. Write 15% as 15/100.
` + primer.Language + `
If the text asks for no calculation, or needs a number that you have no way to get, reply ` + declined + `.

Question: A shelf holds 4 rows of 12 jars, and 7 break. How many are whole?
Reply: 4 * 12 - 7
`
	if tools != "" {
		text += "\n" + primer.Calls + "\nTo see all of a tool's signature first, reply " + describe + " agent.tool. The tools are:\n" + tools + "\n"
	}
	if names := memory.Names(); len(names) > 0 {
		for i, name := range names {
			entry, _ := memory.Lookup(name)
			names[i] = entry.outline(name)
		}
		text += "\nThese names are defined, and you may use them: " + shorten.End(strings.Join(names, ", "), maxShown) + "."
	}
	if memory.previous != "" {
		text += "\nThe previous answer, which the user may call it or that, is " + memory.previous + "."
	}
	return text
}

// outline says how a name is used, and nothing of its value.
func (e Entry) outline(name string) string {
	switch {
	case e.Definition != "":
		return strings.TrimPrefix(definitionHead().FindString(e.Definition), "def ")
	case e.Value.Kind == ast.KindList:
		return name + " (a list)"
	case e.Value.Kind == ast.KindText:
		return name + " (text)"
	case e.Value.Kind == ast.KindObject:
		members := make([]string, len(e.Value.Items))
		for i, member := range e.Value.Items {
			members[i] = reply.Name(member.Name)
		}
		return name + " (with ." + strings.Join(members, " .") + ")"
	}
	return name
}

// unwrap takes off what models put around a reply: their reasoning, and Markdown's marks for code.
func unwrap(reply string) string {
	if _, after, ok := strings.Cut(reply, "</think>"); ok {
		reply = after
	}
	reply = strings.TrimSpace(reply)
	if opening, code, ok := strings.Cut(reply, "\n"); ok && strings.TrimRight(opening, "abcdefghijklmnopqrstuvwxyz \r") == "```" {
		reply = code
	}
	return strings.TrimSpace(strings.Trim(reply, "`"))
}

// showsWork refuses bare numbers, which the model must have worked out for itself.
func showsWork(reading Reading) error {
	isConstant := func(node graph.Node) bool { return node.Op == ast.Pi || node.Op == ast.E }
	isRemembered := func(binding graph.Binding) bool { return binding.Supplied }
	if reading.Calculates() || slices.ContainsFunc(reading.program.Nodes, isConstant) || slices.ContainsFunc(reading.program.Bindings, isRemembered) {
		return nil
	}
	return &ast.Error{
		Code:    ast.CodeNotMath,
		Source:  reading.Source,
		Span:    ast.Span{End: int32(len(reading.Source))},
		Message: "this is a result, not a calculation",
		Hint:    "write the arithmetic that leads to it",
	}
}
