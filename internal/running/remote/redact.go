package remote

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/internal/library/reply"
)

// Redactor is the secrets to cut out of what a peer says, since a peer may repeat a key that it refuses.
type Redactor []string

// Hide puts [key] for each secret, also where a URL or a quoted string has escaped it.
func (r Redactor) Hide(text string) string {
	var forms []string
	for _, secret := range r {
		if quoted := strconv.Quote(secret); secret != "" {
			forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), quoted[1:len(quoted)-1])
		}
	}
	// One secret may hold another, and would be left in pieces.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		text = strings.ReplaceAll(text, form, "[key]")
	}
	return text
}

// Quote is an Excerpt with no secret in it.
func (r Redactor) Quote(text string) string { return Excerpt(r.Hide(text)) }

// Answer hides the secrets in an answer that may be a complaint. Any other is left
// whole, since a short key may occur in data by chance.
func (r Redactor) Answer(text string) string {
	if hidden := r.Hide(text); hidden != text && reply.MayComplain(text) {
		return hidden
	}
	return text
}

// urlSecrets returns the parts of a URL that may be a key, which a server may
// repeat, as in Express's "Cannot POST /KEY/mcp".
func urlSecrets(address string) []string {
	const shortest = len("/api/mcp") + 1
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	password, _ := u.User.Password()
	parts := []string{u.EscapedPath(), u.Path, u.RawQuery, password}
	for _, values := range u.Query() {
		parts = append(parts, values...)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest })
}
