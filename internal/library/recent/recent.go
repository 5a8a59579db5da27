// Package recent has a map that forgets what has not been used for longest.
package recent

// Map keeps two generations of entries, and drops the older when the younger is full.
// The zero value is empty. It is not safe for concurrent use.
type Map[K comparable, V any] struct {
	young, old map[K]entry[V]
	size       int // of the young
}

type entry[V any] struct {
	value V
	size  int
}

// Get returns the value that was put under a key, unless that has been dropped.
func (m *Map[K, V]) Get(key K) (V, bool) {
	e, ok := m.young[key]
	if !ok {
		e, ok = m.old[key]
	}
	return e.value, ok
}

// Put adds or renews an entry of some size. The latest entries that fit in room are kept, and at most as many again.
func (m *Map[K, V]) Put(key K, value V, size, room int) {
	if m.size += size - m.young[key].size; m.young == nil || m.size > room {
		m.young, m.old, m.size = map[K]entry[V]{}, m.young, size
	}
	m.young[key] = entry[V]{value, size}
}
