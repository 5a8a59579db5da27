package eval

// instant is a point in the order in which Python would run the program. Work
// that is put off is done out of that order, and keeps its place by its thread.
type instant struct {
	thread *thread // nil for the work that was never put off
	step   int
}

// thread is one resumption of a future. All of it happens at the instant at which that was put off.
type thread struct {
	at    instant
	depth int
	first int // the step outside any thread that it goes back to
}

func (m *Interpreter) now() instant { return instant{m.thread, m.clock} }

// tick returns an instant that nothing else has.
func (m *Interpreter) tick() instant {
	m.clock += 2
	return instant{m.thread, m.clock - 1}
}

func (a instant) resumed() *thread { return &thread{a, a.depth() + 1, a.first()} }

func (a instant) depth() int {
	if a.thread == nil {
		return 0
	}
	return a.thread.depth
}

func (a instant) first() int {
	if a.thread == nil {
		return a.step
	}
	return a.thread.first
}

// isAfter is false both ways for two resumptions of one future, as when a stage has tried it out.
func (a instant) isAfter(b instant) bool {
	if a.first() != b.first() {
		return a.first() > b.first()
	}
	for a.thread != b.thread {
		if a.depth() > b.depth() {
			a = a.thread.at
		} else {
			b = b.thread.at
		}
	}
	return a.step > b.step
}
