package draft

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/schema"
	"github.com/calcc-dev/calcc/planner/target"
)

// exactTool recognises calcc's own calculate, of a release that takes named values. Many
// agents have a tool of that name, so one that may be called must also pass a sample.
func (d *drafter) exactTool(ctx context.Context, tool platform.Tool) (*target.Calculate, error) {
	ours, _ := target.Builtin("calcc")
	input := schema.Read(tool.InputSchema)
	if tool.Name != ours.Calculate.Name || !slices.Equal(input.Names(), []string{ours.Calculate.Param}) || !input.InvitesOthers() ||
		!strings.Contains(tool.Description, "decimals and whole numbers are exact") {
		return nil, nil
	}
	if d.call != nil && tool.ReadOnly {
		text, err := d.call(ctx, dispatch.Call{Tool: tool.Name, Args: []byte(`{"expression": "floor(v1.price * 100)", "v1": {"price": 4.35}}`)})
		if errors.Is(err, dispatch.ErrNoAnswer) {
			return nil, err
		}
		if digits, _ := reply.Digits(text, reply.Whole, ""); digits != "435" {
			return nil, nil
		}
	}
	return ours.Calculate, nil
}
