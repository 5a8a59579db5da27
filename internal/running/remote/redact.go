package remote

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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

// NamesKey reports whether a header, a variable or a parameter of this name surely holds a key, as TOKEN_FILE does not.
func NamesKey(name string) bool { return keyName().MatchString(name) }

var keyName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(key|token|secret|pass(word|wd|phrase)?|auth(orization)?|credentials?|cookie|(\b|_)pat|_pwd)[_\d]*$`)
})

// addURLSecrets adds the parts of the URL that may be a key, which a server may
// repeat, as in Express's "Cannot POST /KEY/mcp".
func (a *Address) addURLSecrets() {
	const shortest = len("/api/mcp") + 1
	u, err := url.Parse(a.URL)
	if err != nil {
		return
	}
	add := func(to *Redactor, parts ...string) {
		*to = slices.Concat(*to, slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest }))
	}
	password, _ := u.User.Password()
	add(&a.Secrets, u.EscapedPath(), u.Path, u.RawQuery, password)
	for name, values := range u.Query() {
		if NamesKey(name) {
			add(&a.Secrets, values...)
		} else {
			add(&a.Private, values...)
		}
	}
}
