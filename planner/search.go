package planner

import "slices"

// pass turns one version of the expression into another of the same value. It
// returns root if it finds nothing to do.
type pass struct {
	name string
	run  func(c *compilation, root ref) ref
	// needsRepeats says that it can do nothing unless a number or value occurs twice.
	needsRepeats bool
}

var (
	flattenPass = pass{name: "flatten", run: (*compilation).flatten}
	cancelPass  = pass{name: "cancel", run: (*compilation).cancel, needsRepeats: true}
	factorPass  = pass{name: "factor", run: (*compilation).factor, needsRepeats: true}
	meanPass    = pass{name: "mean", run: (*compilation).mean}
	squaresPass = pass{name: "squares", run: (*compilation).squares, needsRepeats: true}
	spreadPass  = pass{name: "spread", run: (*compilation).spread}
	shortenPass = pass{name: "shorten", run: (*compilation).shorten}
	sharePass   = pass{name: "share", run: (*compilation).share, needsRepeats: true}

	// usualPasses saves tasks, spends them on rounds, and then saves what that uncovered.
	usualPasses = []*pass{
		&flattenPass,
		&cancelPass, &factorPass, &cancelPass, &meanPass, &squaresPass,
		&spreadPass, &shortenPass,
		&cancelPass, &factorPass, &meanPass, &sharePass,
	}
	// chainPasses regroups long chains before spread has spent anything on them.
	chainPasses = []*pass{&flattenPass, &shortenPass, &spreadPass}
)

// recipe holds the choices that a pass cannot make from where it stands. The
// passes note in doubts when one of them mattered, and search tries the other way.
type recipe struct {
	keepShared bool // flatten: compute a shared sum or product once, rather than merge it into each user
	keepDepth  bool // factor, share: save no task at the price of a round
	thorough   bool // spread: keep more options, and propose them all
	stretch    int  // shorten: the most steps that are regrouped together; 0 is all
}

// doubts counts the places where a choice mattered.
type doubts struct {
	unshared, deepened int
	regrouped          bool
}

// tasksPerDoubt is how rare a doubt must be to be ignored: one place in a large
// graph is not worth doing all the work again.
const tasksPerDoubt = 200

// The passes stop when the graph has grown this much, and the tries after a
// failed check at twice that, so that memory stays in proportion to the input.
const (
	nodesPerTask = 4
	spareNodes   = 200_000
)

// search proposes versions of the plan as written, and keeps the best that passes the check.
func (c *compilation) search(written ref) {
	first := recipe{thorough: c.mode == MinimizeRounds}
	c.sized = c.mode != MinimizeTasks && c.at(written).depth > minChain
	c.doubts, c.room = doubts{}, spareNodes+nodesPerTask*len(c.nodes)
	c.spreader.before, c.spreader.after = zero, zero
	if c.inspect != nil {
		c.inspect("as written", written)
	}
	c.follow(usualPasses, first, written)
	best := c.proposals[0].estimate
	worth := func(doubts int) bool { return doubts > 0 && (doubts*tasksPerDoubt >= best.Tasks || !c.within(best)) }
	if worth(c.doubts.deepened) && c.mode != MinimizeTasks {
		c.follow(usualPasses, recipe{thorough: first.thorough, keepDepth: true}, written)
	}
	if worth(c.doubts.unshared) {
		c.follow(usualPasses, recipe{thorough: first.thorough, keepShared: true}, written)
	}
	if first.thorough && c.at(written).depth >= 2*minChain {
		c.follow(chainPasses, first, written)
	}
	lost := c.choose()
	// A small plan that is still deep, or was lost to the check, is worth a closer look.
	if best = c.proposals[0].estimate; !first.thorough && best.Tasks <= 2*usualRegion && (lost || isDeep(best)) {
		c.follow(usualPasses, recipe{thorough: true, keepDepth: true}, written)
		lost = c.choose() || lost
	}
	// Shorter stretches of a chain round differently, and less.
	for stretch := 512; lost && c.doubts.regrouped && stretch >= minChain; stretch /= 4 {
		if int(c.at(written).depth) > stretch {
			c.follow(usualPasses, recipe{thorough: first.thorough, stretch: stretch}, written)
			lost = c.choose()
		}
	}
}

// follow runs the passes, and proposes each version that they make.
func (c *compilation) follow(passes []*pass, how recipe, root ref) {
	c.recipe = how
	c.refill()
	var idle [8]*pass // those that found nothing to do in this version
	idlers := idle[:0]
	for i, p := range passes {
		if i > 0 && len(c.nodes) > c.room {
			return
		}
		if p.needsRepeats && !c.repeats || slices.Contains(idlers, p) {
			continue
		}
		next := p.run(c, root)
		if c.inspect != nil {
			c.inspect(p.name, next)
		}
		if next == root && i > 0 {
			idlers = append(idlers, p)
			continue
		}
		root, idlers = next, idlers[:0]
		c.propose(root)
		// What spread bought with tasks must not be sold back.
		c.keepDepth = c.keepDepth || p == &spreadPass && c.mode != MinimizeTasks
	}
}
