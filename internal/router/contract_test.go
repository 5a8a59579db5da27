package router_test

import (
	"testing"

	"github.com/calcc-dev/calcc/internal/gate"
	"github.com/calcc-dev/calcc/internal/router"
	"github.com/calcc-dev/calcc/internal/router/routertest"
)

func TestMemoryMeetsTheContract(t *testing.T) { routertest.Run(t, router.NewMemory(gate.New())) }
