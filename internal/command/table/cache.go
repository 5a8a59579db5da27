package table

import (
	"maps"
	"sync"
	"sync/atomic"
)

// cacheSize bounds the memory and the work that go to rows that are all different.
const cacheSize = 256

// cache keeps the first values that it is given. It is safe for concurrent use, and reading takes no lock.
type cache[T any] struct {
	mu      sync.Mutex
	entries atomic.Pointer[map[string]T]
}

func (c *cache[T]) get(key []byte) (value T, ok bool) {
	if entries := c.entries.Load(); entries != nil {
		value, ok = (*entries)[string(key)]
	}
	return value, ok
}

// add returns the value for a key, which it builds if there is room, and otherwise the zero value.
func (c *cache[T]) add(key []byte, build func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.get(key)
	if old := c.entries.Load(); !ok && (old == nil || len(*old) < cacheSize) {
		value = build()
		entries := map[string]T{string(key): value}
		if old != nil {
			maps.Copy(entries, *old)
		}
		c.entries.Store(&entries)
	}
	return value
}
