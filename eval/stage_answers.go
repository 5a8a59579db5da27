package eval

import (
	"context"

	"github.com/calcc-dev/calcc/ast"
)

// This file serves a caller that runs stages, and so learns of calls only after they have been made.

// Advance goes on with the program as far as the answers given to Resume allow, and
// returns any fault that they bring to light. Unlike Ready, it hands out no call.
func (m *Interpreter) Advance(ctx context.Context) error {
	m.useContext(ctx)
	m.catchUp()
	m.checkArithmetic()
	return m.Err()
}

// Argument returns the true value of a call's argument i, before it is fitted to the tool, if that is known.
func (m *Interpreter) Argument(call *Call, i int) (arg ast.Data, ok bool) {
	v := call.future.operands[i]
	if m.waits(nil, v) != nil {
		return arg, false
	}
	m.enterPlaceOf(call.future, nil)
	return m.data(call.future.operands[i], call.Span)
}
