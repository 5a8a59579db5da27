package playground

import (
	"crypto/sha256"
	"net/http"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/internal/serving/server"
)

// keptTickets is ample, since a browser repeats a request at once or not at all.
const keptTickets = 1024

// runOnce hands a body to the router's POST /tasks/compose, unless its ticket was seen before.
// When a kept connection closes with no answer, a browser sends even a POST again by itself.
func runOnce(router http.Handler) http.HandlerFunc {
	var mu sync.Mutex
	var seen [][sha256.Size]byte // a ticket may have any length
	return func(w http.ResponseWriter, r *http.Request) {
		ticket := sha256.Sum256([]byte(r.PathValue("ticket")))
		mu.Lock()
		repeated := slices.Contains(seen, ticket)
		seen = append(seen[max(0, len(seen)-keptTickets):], ticket)
		mu.Unlock()
		if repeated {
			server.WriteError(w, http.StatusConflict, "The server got the plan, and its answer was lost on the way. The plan was not run again.")
			return
		}
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = "/tasks/compose", ""
		router.ServeHTTP(w, r)
	}
}
