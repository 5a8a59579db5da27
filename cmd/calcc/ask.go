package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
)

type askCommand struct {
	input inputFlags
	model modelFlags
}

func newAskCommand() *cobra.Command {
	c := askCommand{input: inputFlags{makesCalls: true}}
	cmd := &cobra.Command{
		Use:   "ask [QUESTION]",
		Short: "Answer a question in words",
		Long: `Answer a question in words: the value on stdout, and how it was read on stderr.

What calcc can read itself goes nowhere. Anything else goes to the language model
that you name, which only writes a program for calcc to compute. The program may
look things up with the read-only tools of the agents that you name.`,
		Example: `  calcc ask 'How much do I get if I add two and seven?'
  calcc ask --llm-url http://localhost:11434/v1 --model llama3.2 \
    'I had 10 apples, I ate 3 and sold 2. How many left?'
  calcc ask --llm-url http://localhost:11434/v1 --model llama3.2 --agents mcp.json \
    'How much warmer is Rome than Oslo?'`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.input.agents.registerWrites(cmd)
	c.model.register(cmd)
	return cmd
}

func (c *askCommand) run(cmd *cobra.Command, args []string) error {
	model, err := c.model.model()
	if err != nil {
		return err
	}
	question, opts, err := c.input.source(cmd, args)
	if err != nil {
		return err
	}
	defer c.input.set.Close()
	if model != nil { // it may use a column that the question does not name
		if err := c.input.vars.addTable(cmd, &opts, ""); err != nil {
			return err
		}
	}

	// A question may be anyone's, so one that is a program has no more rights than the model.
	callable := c.input.set.Limited()
	reader := answer.Reader{Model: model, Agents: callable, ModelAgents: callable, OneOff: true, MaxCalls: c.input.maxCalls}
	var memory answer.Memory
	memory.Bind(opts)
	return untilInterrupted(cmd, func() error {
		reading, err := reader.Read(cmd.Context(), question, &memory)
		if err != nil {
			return explainLine(err)
		}
		show := func(reading answer.Reading) { cmd.PrintErrln(reading.Note()) }
		show(reading)
		result, err := reader.Settle(cmd.Context(), reading, &memory, show)
		if err != nil {
			return explainLine(err)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), ast.FormatData(result.Value))
		for _, note := range result.Notes {
			cmd.PrintErrln("note:", note)
		}
		if result.Advice != "" {
			cmd.PrintErrln("note:", result.Advice)
		}
		return err
	})
}
