package chat

import (
	"encoding/json"
	"hash/maphash"
	"time"

	"github.com/calcc-dev/calcc/internal/library/recent"
)

const (
	// recentMessages is how many of the latest messages, at least, are known again.
	recentMessages = 10_000
	// clockSlack allows for timestamps in whole seconds.
	clockSlack = 2 * time.Second
)

// replays tells a new message from one that a server sends again, as history or
// by delivering twice. One with neither an id nor a timestamp is always new.
type replays struct {
	since time.Time // of the first join, by the server's clock
	seed  maphash.Seed
	seen  recent.Map[uint64, struct{}]
}

// joined notes the server's time. What is said between two connections is still new.
func (r *replays) joined(now time.Time) {
	if r.since.IsZero() {
		r.since, r.seed = now.Add(-clockSlack), maphash.MakeSeed()
	}
}

func (r *replays) isNew(said message) bool {
	var sent time.Time
	if json.Unmarshal(said.Timestamp, &sent) == nil && !sent.IsZero() && sent.Before(r.since) {
		return false
	}
	if said.ID == "" {
		return true
	}
	key := maphash.Comparable(r.seed, [...]string{said.ID, said.Sender.ID, said.Content})
	_, again := r.seen.Get(key)
	r.seen.Put(key, struct{}{}, 1, recentMessages)
	return !again
}
