package router

import (
	"container/list"
	"slices"
	"time"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

const (
	maxKept = 64 << 20 // bytes of results
	// keepUnfetched is how long a result that nobody has fetched outranks new work.
	keepUnfetched = time.Minute

	// About what a record and each of its tasks take, with a text of the usual length.
	recordBytes = 400
	taskBytes   = 72 + usualText
	usualText   = 32
)

// store keeps the statuses of compositions within a budget. To make room it drops
// those whose answer has been fetched, oldest first, and then those that have
// waited keepUnfetched. Its owner locks it.
type store struct {
	records            map[string]*record
	fetched, unfetched list.List // of the finished records
	room               int
}

type record struct {
	id       string
	statuses []dispatch.Status
	size     int
	done     chan struct{}

	fetched  bool
	finished time.Time
	waiting  *list.Element // its place among the unfetched
}

func (s *store) add(id string, tasks int) (*record, bool) {
	r := &record{id: id, done: make(chan struct{})}
	if !s.grow(r, recordBytes+tasks*taskBytes) {
		return nil, false
	}
	r.statuses = slices.Repeat([]dispatch.Status{{State: dispatch.Pending}}, tasks)
	s.records[id] = r
	return r, true
}

// grow charges a running record for more bytes, if room can be made.
func (s *store) grow(r *record, bytes int) bool {
	for s.room < bytes {
		queue := &s.fetched
		if queue.Len() == 0 {
			queue = &s.unfetched
			if queue.Len() == 0 || time.Since(queue.Front().Value.(*record).finished) < keepUnfetched {
				return false
			}
		}
		oldest := queue.Remove(queue.Front()).(*record)
		oldest.waiting = nil
		delete(s.records, oldest.id)
		s.room += oldest.size
	}
	s.room -= bytes
	r.size += bytes
	return true
}

func (s *store) finish(r *record) {
	r.finished = time.Now()
	if r.fetched {
		s.fetched.PushBack(r)
	} else {
		r.waiting = s.unfetched.PushBack(r)
	}
	close(r.done)
}

func (s *store) markFetched(r *record) {
	r.fetched = true
	if r.waiting != nil {
		s.unfetched.Remove(r.waiting)
		r.waiting = nil
		s.fetched.PushBack(r)
	}
}
