// Package playground serves the page at the root of calcc serve, and the
// requests that the page adds to the router's API.
//
// The page is plain files, embedded as they are. It loads nothing from elsewhere,
// and its policy would not let it. It is served without the API key, which it
// asks its reader for when the server wants one.
package playground

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/server"
	"github.com/calcc-dev/calcc/planner/target"
)

var (
	//go:embed index.html
	indexTemplate string
	//go:embed assets
	assets embed.FS
)

// Mount adds the playground to s. To run plans, the page needs there too the
// router whose agents are in registry.
func Mount(s *server.Server, registry Registry, g *gate.Gate) {
	policy := contentPolicy()
	public := func(pattern string, handler http.HandlerFunc) {
		s.HandlePublic(pattern, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("Cache-Control", "no-cache")
			handler(w, r)
		}))
	}
	index := sync.OnceValue(indexPage)
	public("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, index()) // it fails only when the client has gone
	})
	public("GET /playground/assets/{name}", http.StripPrefix("/playground", http.FileServerFS(assets)).ServeHTTP)
	s.Handle("POST /playground/compile", reporter{g, registry, (*report).addPlans})
	s.Handle("POST /playground/run/{ticket}", runOnce(s))
	s.Handle("POST /playground/check", reporter{g, registry, (*report).addRun})
	s.Handle("GET /playground/agents", listTools(registry))
}

// contentPolicy allows the page's own files, and the style element of a picture.
func contentPolicy() string {
	style := sha256.Sum256([]byte(picture.Style))
	return "default-src 'none'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"style-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(style[:]) + "'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}

func indexPage() string {
	var options strings.Builder
	for _, name := range target.Names() {
		t, _ := target.Builtin(name)
		fmt.Fprintf(&options, `<option title="%s">%s</option>`, html.EscapeString(t.Description), html.EscapeString(name))
	}
	return strings.Replace(indexTemplate, "<!-- targets -->", options.String(), 1)
}
