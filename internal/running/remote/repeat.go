package remote

import (
	"context"
	"errors"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// CallRead makes a call that has no effects, and makes it once more if it was lost in transit.
func CallRead(ctx context.Context, caller dispatch.Caller, call dispatch.Call) (string, error) {
	text, err := caller(asRepeatable(ctx), call)
	if errors.Is(err, ErrInTransit) {
		return caller(ctx, call)
	}
	return text, err
}

type repeatable struct{}

// asRepeatable tells the dialer that the calls made under ctx are made again if they are lost.
func asRepeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatable{}, true)
}
