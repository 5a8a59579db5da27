package main

import (
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

// exitInterrupted is what a shell reports of any command that Ctrl-C ends.
const exitInterrupted = 130

var errInterrupted = statusError{exitInterrupted, errors.New("interrupted")}

// interruption takes the place of the error of work that was interrupted, but keeps the writes that it lists.
func interruption(err error) error {
	if stopped, ok := errors.AsType[*ast.Error](err); ok {
		return ast.AfterWrites(errInterrupted, stopped.Writes)
	}
	return errInterrupted
}

// untilInterrupted ends the command's context at Ctrl-C or SIGTERM, and returns even if
// work is waiting for its input. The signal does not reach the agents' commands, so the
// caller must live to end them.
func untilInterrupted(cmd *cobra.Command, work func() error) error {
	return untilInterruptedAfter(cmd, new(sync.Mutex), work)
}

// untilInterruptedAfter is untilInterrupted for work that must not be left while it holds busy.
func untilInterruptedAfter(cmd *cobra.Command, busy sync.Locker, work func() error) error {
	outer := cmd.Context()
	ctx, stop := server.UntilInterrupted(outer)
	defer stop()
	cmd.SetContext(ctx)
	done := make(chan error, 1)
	go func() { done <- work() }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		const lastWords = 500 * time.Millisecond // in which work may say which writes it made
		busy.Lock()
		wait := time.After(lastWords)
		busy.Unlock()
		select {
		case err = <-done:
		case <-wait:
		}
	}
	if ctx.Err() != nil {
		return interruption(err)
	}
	if err == nil { // work that fails may leave goroutines that still read it
		cmd.SetContext(outer)
	}
	return err
}
