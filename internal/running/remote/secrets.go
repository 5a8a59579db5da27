package remote

import (
	"net/url"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/internal/library/reply"
)

func (a Address) hide(text string) string {
	for _, secret := range a.Secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[key]")
		}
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
	parts := []string{u.EscapedPath(), u.Path, u.RawQuery}
	for _, values := range u.Query() {
		parts = append(parts, values...)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest })
}

// HideInComplaint applies hide to an answer that may be a complaint, which an error
// will quote. Any other is left whole, since a short key may occur in a number by chance.
func HideInComplaint(answer string, hide func(string) string) string {
	if hidden := hide(answer); hidden != answer && reply.MayComplain(answer) {
		return hidden
	}
	return answer
}
