package repl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
)

type command struct {
	name, argument, summary string
	run                     func(s *Session, ctx context.Context, argument string) error
}

const fileArgument = "[FILE]"

func commands() []command {
	return []command{
		{":plan", "", "list the tasks of the last calculation, by rounds", (*Session).showPlan},
		{":steps", "", "list them with their values", (*Session).showSteps},
		{":json", "", "print them as a compose body", (*Session).showJSON},
		{":vars", "", "list the memory", (*Session).showMemory},
		{":forget", "NAME...", "remove names from the memory", (*Session).forget},
		{":save", fileArgument, "add the memory to a file; FILE defaults to the last one used", (*Session).save},
		{":save!", fileArgument, "replace all that the file holds with the memory", (*Session).overwrite},
		{":load", fileArgument, "add a saved memory's names to this one", (*Session).load},
		{":help", "", "show this", (*Session).help},
		{":quit", "", "leave, as Ctrl-D does", (*Session).quit},
	}
}

// isBareCommand recognises what people type before they know about the colon.
func (s *Session) isBareCommand(text string) bool {
	_, bound := s.Memory.Lookup(text)
	return !bound && (text == "help" || text == "quit" || text == "exit")
}

func (s *Session) command(ctx context.Context, text string) error {
	name := strings.Fields(text)[0]
	argument := strings.TrimSpace(text[len(name):])
	if name == ":exit" || name == ":q" {
		name = ":quit"
	}
	for _, c := range commands() {
		if c.name != name {
			continue
		}
		if c.argument == "" && argument != "" {
			return fmt.Errorf("%s takes nothing after it", name)
		}
		return c.run(s, ctx, argument)
	}
	return fmt.Errorf("there is no command %.40q; :help lists them", name)
}

func (s *Session) help(context.Context, string) error {
	fmt.Fprint(s.out, `Type arithmetic, or say it in words. The last answer is ans.
A line such as "for x in xs:" or "def f(x):" opens a block, and an empty one ends it.

  (10 + 5) * 3     15% of 80        rate = 0.05    now double it    add 5
  xs = [7, 9, 5]   mean(xs), xs*2   f(x) = x^2     sum(f(k) for k in 1..10)

`)
	for _, c := range commands() {
		fmt.Fprintf(s.out, "  %-17s%s\n", c.name+" "+c.argument, c.summary)
	}
	return nil
}

func (s *Session) quit(context.Context, string) error { return errQuit }

// withPlan plans only when asked, so that a line is answered even if no agent could compute it.
func (s *Session) withPlan(ctx context.Context, show func(*planner.Plan) error) error {
	if s.last == nil {
		return errors.New("nothing has been calculated yet")
	}
	plan, err := s.last.Plan(ctx, s.Planning)
	if err != nil {
		return err
	}
	if err := show(plan); err != nil {
		return err
	}
	if plan.Answer.Kind != ast.KindNumber {
		s.note("answers: " + emit.FormatAnswers(plan))
	}
	if plan.Rounded {
		s.note("warning: float64 cannot hold the answer, so the plan's result is rounded")
	}
	return nil
}

func (s *Session) showPlan(ctx context.Context, _ string) error {
	return s.withPlan(ctx, func(plan *planner.Plan) error { return emit.WriteRounds(s.out, plan) })
}

func (s *Session) showSteps(ctx context.Context, _ string) error {
	return s.withPlan(ctx, func(plan *planner.Plan) error { return emit.WriteSteps(s.out, emit.Steps(plan)) })
}

func (s *Session) showJSON(ctx context.Context, _ string) error {
	return s.withPlan(ctx, func(plan *planner.Plan) error { return emit.WriteCompose(s.out, plan, s.AgentID, compose.Indented) })
}

func (s *Session) showMemory(context.Context, string) error {
	if s.Memory.Len() == 0 {
		s.note("the memory is empty")
	}
	s.list(s.Memory.Names())
	return nil
}

func (s *Session) forget(_ context.Context, argument string) error {
	names := strings.Fields(argument)
	if len(names) == 0 {
		return errors.New("say which names to forget")
	}
	for _, name := range names {
		if _, ok := s.Memory.Lookup(name); !ok {
			return fmt.Errorf("%.40q is not in the memory", name)
		}
	}
	for _, name := range names {
		s.Memory.Forget(name)
	}
	return nil
}
