package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/peterh/liner"
)

// Interact takes its lines from the process's terminal, with editing and
// completion. It keeps their history in a file, unless historyFile is empty.
func (s *Session) Interact(ctx context.Context, historyFile string) error {
	s.interactive, s.out = true, bufio.NewWriter(s.Out)
	editor := liner.NewLiner()
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(s.complete)
	past := history(historyFile)
	for _, line := range past.load() {
		editor.AppendHistory(line)
	}

	s.note("Type a calculation, :help for the commands, or Ctrl-D to leave.")
	for {
		prompt := "> "
		if s.entry.lines != nil {
			prompt = ". "
		}
		line, err := editor.Prompt(prompt)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			s.entry = entry{}
			continue
		case errors.Is(err, io.EOF):
			_, err = fmt.Fprintln(s.Out)
			return err
		case err != nil:
			return err
		}
		if strings.TrimSpace(line) != "" {
			editor.AppendHistory(line)
			past.add(line)
		}
		// Ctrl-C gives up on a line, and must not cost the memory.
		working, stop := signal.NotifyContext(ctx, os.Interrupt)
		more, err := s.take(working, 0, line)
		stop()
		if !more {
			return err
		}
	}
}
