package planner

import (
	. "github.com/calcc-dev/calcc/planner/internal/rewrite" //nolint:revive,staticcheck // so that a strategy reads as a list of passes
)

// strategy is a sequence of passes. Every version on the way is a candidate for every
// mode, and strategies that start alike share that work.
type strategy struct {
	name string
	// forChains says that a large program spends its effort on it only while its best plan is deep.
	forChains bool
	passes    []*Pass
}

var (
	shortenSome  = Shorten("shorten", Regrouping{Allowance: DefaultAllowance})
	shortenFar   = Shorten("shorten far", Regrouping{Allowance: RoundsAllowance})
	nearOne      = Shorten("shorten near one", Regrouping{Allowance: RoundsAllowance, NearOne: MaxTasks})
	firstNearOne = Shorten("shorten first near one", Regrouping{Allowance: RoundsAllowance, NearOne: 32})
)

// strategies are in order of promise, since a large program's effort runs out before the last.
var strategies = []strategy{
	{name: "usual", passes: []*Pass{Flatten, Cancel, Group, FactorInTime, Cancel, Mean, Spread, Cancel, FactorInTime, Mean, Squares, ShareInTime}},
	{name: "recurrence", forChains: true, passes: []*Pass{Flatten, Squares, shortenSome, Spread, ShareInTime}},
	{name: "near one", passes: []*Pass{Flatten, Collect, Squares, nearOne}},
	{name: "first near one", passes: []*Pass{Flatten, Collect, Squares, firstNearOne}},
	{name: "far recurrence", forChains: true, passes: []*Pass{Flatten, Collect, Squares, shortenFar, FactorInTime, SpreadFar, ShareInTime}},
	{name: "running total", forChains: true, passes: []*Pass{FlattenProducts, shortenSome}},
	{name: "few tasks", passes: []*Pass{Inline, Cancel, Factor, Cancel, Mean, Spread, Cancel, Factor, Mean, Share, Chains}},
	{name: "horner", forChains: true, passes: []*Pass{Inline, Cancel, Factor, Squares, shortenSome, Spread}},
	{name: "one fraction", passes: []*Pass{Flatten, Fraction, Expand, Group, FactorInTime, Mean, Spread, FactorInTime}},
	{name: "lowest terms", passes: []*Pass{Flatten, Fraction, Mean, Expand, Factor, Cancel, Mean, Spread, Mean}},
	{name: "like terms", passes: []*Pass{Flatten, Expand, Group, ShareInTime}},
	{name: "like results", passes: []*Pass{Flatten, ExpandResults, Group, Squares, ShareInTime}},
	{name: "polynomials", passes: []*Pass{Inline, Polynomials, SpreadFar, Group, Spread, ShareInTime}},
	{name: "expanded polynomials", passes: []*Pass{Inline, ExpandResults, Polynomials}},
}

// again starts from each mode's best candidate, where the others start from as written.
var again = strategy{name: "again", passes: []*Pass{Inline, Cancel, SpreadFar, Group, shortenSome, Spread}}
