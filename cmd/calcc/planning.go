package main

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/library/yamlfile"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// planFlags chooses the target, and what a plan should be best at.
type planFlags struct {
	target     string
	minimize   string
	asWritten  bool
	precompute bool
	tolerance  float64
	within     float64
	withinFlag *pflag.Flag
}

func (p *planFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&p.target, "target", "t", target.DefaultName, "the agent's tools, as a built-in `NAME` or a YAML file")
	flags.StringVar(&p.minimize, "minimize", "", "the `GOAL`: rounds (at up to 3 times the tasks) or tasks")
	flags.BoolVar(&p.asWritten, "as-written", false, "keep the source's order and rounding")
	flags.BoolVar(&p.precompute, "precompute", false, "evaluate here the parts for which the target has no tool")
	flags.Float64Var(&p.tolerance, "tolerance", planner.DefaultTolerance, "refuse a plan with a relative `ERROR` above this")
	flags.Float64Var(&p.within, "within", 0, "accept an answer with an absolute `ERROR` up to this, such as 0.005")
	cmd.MarkFlagsMutuallyExclusive("minimize", "as-written")
	cmd.MarkFlagsMutuallyExclusive("tolerance", "within")
	p.withinFlag = flags.Lookup("within")
	suggest(cmd, "minimize", "rounds", "tasks")
	_ = cmd.RegisterFlagCompletionFunc("target", completeTarget) // fails only for an unknown flag
}

func (p *planFlags) options() (planner.Options, error) {
	opts := planner.Options{Precompute: p.precompute, Tolerance: p.tolerance, Within: p.within}
	if p.asWritten {
		opts.Mode = planner.AsWritten
	} else if p.minimize != "" {
		if opts.Mode, _ = planner.ParseMode(p.minimize); opts.Mode != planner.MinimizeRounds && opts.Mode != planner.MinimizeTasks {
			return opts, usageErrorf("--minimize takes rounds or tasks, not %q", p.minimize)
		}
	}
	if inRange := 0 < p.within && p.within <= math.MaxFloat64; !inRange && p.withinFlag.Changed {
		return opts, usageErrorf("--within must be above 0, not %v", p.within)
	}
	if inRange := 0 < p.tolerance && p.tolerance < 1; !inRange {
		return opts, usageErrorf("--tolerance must be above 0 and below 1, not %v", p.tolerance)
	}
	var err error
	opts.Target, err = loadTarget(p.target)
	return opts, err
}

// compile plans a subject, and warns if the result will be rounded.
func compile(cmd *cobra.Command, s subject, opts planner.Options) (*planner.Plan, error) {
	plan, err := s.plan(cmd.Context(), opts)
	if err == nil {
		warnIfRounded(cmd, plan, 0)
	}
	return plan, err
}

// warnIfRounded names the line of a batch, unless that is 0.
func warnIfRounded(cmd *cobra.Command, plan *planner.Plan, line int) {
	if plan.Rounded {
		cmd.PrintErrf("warning: %sthe answer is a whole number that float64 cannot hold, so the plan's result is rounded\n", onLine(line))
	}
}

func onLine(line int) string {
	if line == 0 {
		return ""
	}
	return "line " + strconv.Itoa(line) + ": "
}

// loadTarget prefers a built-in target to a file of the same name.
func loadTarget(nameOrPath string) (*target.Target, error) {
	if t, ok := target.Builtin(nameOrPath); ok {
		return t, nil
	}
	text, err := textfile.Read(nameOrPath, yamlfile.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usageErrorf("%q is neither a file nor a built-in target (%s)", nameOrPath, strings.Join(target.Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	t, err := target.Parse(text)
	return t, inFile(nameOrPath, err)
}

func completeTarget(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return target.Names(), cobra.ShellCompDirectiveDefault
}

// suggest gives the shell a flag's values.
func suggest(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
}

// agentFlag names the agent that the tasks are addressed to.
type agentFlag struct{ flag *pflag.Flag }

func (a *agentFlag) register(cmd *cobra.Command) {
	cmd.Flags().String("agent-id", "", "the agent's `UUID` (default $CALCC_AGENT_ID, or the agent inside calcc serve)")
	a.flag = cmd.Flag("agent-id")
}

func (a *agentFlag) id() (string, error) {
	id := cmp.Or(strings.TrimSpace(os.Getenv("CALCC_AGENT_ID")), compose.DefaultAgentID)
	if a.flag.Changed { // even if empty, as from an unset shell variable
		id = a.flag.Value.String()
	}
	if !compose.IsAgentID(id) {
		return "", usageErrorf("the agent id (--agent-id or CALCC_AGENT_ID) must be a UUID such as %s", compose.DefaultAgentID)
	}
	return id, nil
}
