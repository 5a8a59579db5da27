package lower

import "github.com/calcc-dev/calcc/ast"

// With a Caller, lowering first goes through the whole program and makes no call.
// A tool's answer is a future, and so is whatever needs one, even a choice of
// branch. Then the answer is wanted, and through it just the calls that it rests
// on. Each starts once its arguments are there, and each reply resumes the work
// that waited for it. Only the calls themselves leave the lowering goroutine.

// future is work that waits for other futures.
type future struct {
	needs   []value
	missing int // how many of needs are pending
	waiters []*future

	env     env
	resume  func(needs []value) value
	request *request // in place of resume: the tool to call

	isNoList bool // so it can be paired with a list's items before it arrives
	isWanted bool
	isDone   bool
	result   value
}

// schedule is the work that can go ahead.
type schedule struct {
	hasCalls bool
	ready    []*future
	calls    []*future // wanted, and with their arguments
}

// settled returns what v has turned out to be, or v if it is still pending.
func (v value) settled() value {
	if v.kind == kindPending && v.future.isDone {
		return v.future.result
	}
	return v
}

// hasOpenShape reports whether a settled value may yet turn out to be a list.
func (v value) hasOpenShape() bool { return v.kind == kindPending && !v.future.isNoList }

// noList notes that v will not be a list.
func (v value) noList() value {
	if v.kind == kindPending {
		v.future.isNoList = true
	}
	return v
}

// after returns what resume will make of needs, once none of them is pending. It takes over needs.
func (l *lowerer) after(needs []value, resume func([]value) value) value {
	f := &future{env: l.env, resume: resume}
	l.wait(f, needs)
	l.budget.steps += stepsPerFuture
	return value{traits: traits{kind: kindPending}, compound: &compound{future: f}}
}

func (l *lowerer) wait(f *future, needs []value) {
	f.needs = needs
	for _, need := range needs {
		if need = need.settled(); need.kind == kindPending {
			need.future.waiters = append(need.future.waiters, f)
			f.missing++
		}
	}
	if f.missing == 0 {
		l.schedule.ready = append(l.schedule.ready, f)
	}
}

// arrived returns a future for when nothing in values is pending, at any level.
func (l *lowerer) arrived(values []value, span ast.Span) value {
	var pending []value
	for _, leaf := range l.appendLeaves(nil, values, span) {
		if leaf.kind == kindPending {
			// Each by itself, so that a slow one does not hold back the calls inside another.
			if leaf.hasOpenShape() {
				leaf = l.after([]value{leaf}, func(v []value) value { return l.arrived(v, span) })
			}
			pending = append(pending, leaf)
		}
	}
	if pending == nil {
		return truth(true)
	}
	return l.after(pending, func([]value) value { return truth(true) })
}

// want marks v as needed, and all that it waits for.
func (l *lowerer) want(v value) {
	for stack := []value{v}; len(stack) > 0; {
		v, stack = stack[len(stack)-1].settled(), stack[:len(stack)-1]
		if v.kind != kindPending || v.future.isWanted {
			continue
		}
		f := v.future
		f.isWanted = true
		if f.request != nil && f.needs == nil {
			l.schedule.calls = append(l.schedule.calls, f)
		}
		for i := range f.needs { // backwards, so that calls start in the source's order
			stack = append(stack, f.needs[len(f.needs)-1-i])
		}
	}
}

// runReady resumes all the work that waits for nothing, wanted or not, since a fault in it counts.
func (l *lowerer) runReady() {
	for s := &l.schedule; len(s.ready) > 0 && !l.hasFailed(); {
		f := s.ready[0]
		s.ready = s.ready[1:]
		needs := f.needs
		f.needs = nil
		if f.request != nil {
			if f.isWanted {
				s.calls = append(s.calls, f)
			}
			continue
		}
		for i := range needs {
			needs[i] = needs[i].settled()
		}
		l.env = f.env
		l.resolveFuture(f, f.resume(needs))
	}
}

func (l *lowerer) hasFailed() bool { return len(l.mistakes) > 0 || l.stopped != nil }

// resolveFuture gives f its result, which may itself be pending.
func (l *lowerer) resolveFuture(f *future, result value) {
	if result = result.settled(); result.kind == kindPending {
		f.resume = func(v []value) value { return v[0] }
		if l.wait(f, []value{result}); f.isWanted {
			l.want(result)
		}
		return
	}
	waiters := f.waiters
	*f = future{isDone: true, result: result}
	for _, waiter := range waiters {
		if waiter.missing--; waiter.missing == 0 {
			l.schedule.ready = append(l.schedule.ready, waiter)
		}
	}
}
