package recent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLatestAndTheRenewedAreKept(t *testing.T) {
	const room, renewed = 10, -1
	var m Map[int, int]
	for key := range 100 {
		m.Put(key, key, 1, room)
		m.Put(renewed, 0, 1, room)
	}
	for key, want := range map[int]bool{renewed: true, 99: true, 100 - (room - 1): true, 99 - 2*room: false} {
		_, kept := m.Get(key)
		assert.Equal(t, want, kept, key)
	}
}
