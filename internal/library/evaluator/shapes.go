package evaluator

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/work"
)

const (
	// maxShapes keeps the search for a shape cheaper than reading the source again.
	maxShapes = 64
	// maxTrials is how often a new shape is sought, whether or not one is found.
	maxTrials = 4 * maxShapes
	// trialSteps is what all trials together may spend. On trial, a recursion
	// shares none of its calls, so it can be far dearer than with values.
	trialSteps = 50 * work.Quantum
)

// Shapes keeps a prepared program for each way in which the inputs decide a
// source's conditions, ranges and indexes. It is safe for concurrent use.
type Shapes struct {
	names []string
	read  func(context.Context, *Trial) (*graph.Graph, error)
	known atomic.Pointer[[]*Prepared]

	mu     sync.Mutex // over trials
	trials int
	steps  int64
}

// NewShapes takes a function that parses the source with these inputs, and hands
// the trial, which may be nil, to [NewIncremental]. It refuses a source that is at fault whatever they are.
func NewShapes(ctx context.Context, names []string, read func(context.Context, *Trial) (*graph.Graph, error)) (*Shapes, error) {
	var known []*Prepared
	p, err := read(ctx, nil)
	if err == nil {
		only, err := Prepare(ctx, p, names)
		if err != nil {
			return nil, err
		}
		known = append(known, only)
	} else if refusal, ok := errors.AsType[*ast.Error](err); !ok || refusal.Code != ast.CodeUnknownValue {
		return nil, err
	}
	s := &Shapes{names: names, read: read}
	s.known.Store(&known)
	return s, nil
}

// Known returns the shape that fits the values, or nil if none has been found yet.
func (s *Shapes) Known(values []number.Value) *Prepared {
	for _, shape := range *s.known.Load() {
		if shape.fits(values) {
			return shape
		}
	}
	return nil
}

// Find is Known, but seeks a new shape if need be. If it returns nil, the source
// must be read with the values themselves, which also words any error.
func (s *Shapes) Find(ctx context.Context, values []number.Value) *Prepared {
	if shape := s.Known(values); shape != nil {
		return shape
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	known := *s.known.Load()
	if len(known) == maxShapes || s.trials == maxTrials || s.steps > trialSteps {
		return nil
	}
	if shape := s.Known(values); shape != nil { // found while this waited
		return shape
	}
	s.trials++
	shape := s.try(ctx, values)
	if shape != nil {
		known = append(slices.Clip(known), shape)
		s.known.Store(&known)
	}
	return shape
}

// try reads the source as these values decide.
func (s *Shapes) try(ctx context.Context, values []number.Value) *Prepared {
	limited := work.WithPause(ctx, func(steps int64) error {
		if s.steps += steps; s.steps > trialSteps {
			return errors.New("trials have taken too much work")
		}
		return nil
	})
	t := newTrial(s.names, values)
	p, err := s.read(limited, t)
	if err != nil || t.spoiled {
		return nil
	}
	shape, err := Prepare(limited, p, s.names)
	if err != nil {
		return nil
	}
	if shape.guards = t.guards; !shape.fits(values) {
		return nil
	}
	return shape
}
