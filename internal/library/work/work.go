// Package work lets whoever started a request watch the effort that the library
// spends on it. Long loops report their steps to a Meter, which stops them once
// their caller has gone, and lets a server make a costly request wait its turn.
package work

import "context"

// Quantum is how many steps pass between looks at the context. A step is about a nanosecond.
const Quantum = 1_000_000

// Pause is told of the steps spent since it was last called, at least a Quantum.
// It may block, and an error from it ends the work.
type Pause func(steps int64) error

type pauseKey struct{}

// WithPause returns a context whose Meters report to pause.
func WithPause(ctx context.Context, pause Pause) context.Context {
	return context.WithValue(ctx, pauseKey{}, pause)
}

// Meter counts the steps of one goroutine. The zero Meter never stops the work.
type Meter struct {
	ctx   context.Context
	steps int64
	err   error
}

// NewMeter returns a Meter for work on behalf of ctx.
func NewMeter(ctx context.Context) Meter { return Meter{ctx: ctx} }

// Reset makes m such a Meter where it stands, which is faster than copying one there.
func (m *Meter) Reset(ctx context.Context) { m.ctx, m.steps, m.err = ctx, 0, nil }

// Spend counts steps, and returns an error, from then on, if the work should stop.
func (m *Meter) Spend(steps int64) error {
	if m.steps += steps; m.steps >= Quantum {
		m.report()
	}
	return m.err
}

// Err returns the error that Spend last gave.
func (m *Meter) Err() error { return m.err }

func (m *Meter) report() {
	steps := m.steps
	m.steps = 0
	if m.ctx == nil || m.err != nil {
		return
	}
	if m.err = m.ctx.Err(); m.err == nil {
		if pause, ok := m.ctx.Value(pauseKey{}).(Pause); ok {
			m.err = pause(steps)
		}
	}
}
