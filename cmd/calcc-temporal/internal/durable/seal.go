package durable

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/router"
)

// StoreKeyName is the environment variable that users are told to put Queue.StoreKey in.
const StoreKeyName = "CALCC_STORE_KEY"

// storedAgent is a registration as the history holds it, which anyone who can
// see the namespace can read. Nothing calls a chatUrl, so only its host is kept.
type storedAgent struct {
	router.Agent
	// SealedURL, if there is one, is the encrypted mcpUrl, and MCPURL is only its host.
	SealedURL []byte `json:"sealedUrl,omitempty"`
}

// seal prepares an agent for the history. Without a key it refuses a URL that looks as if it held a credential.
func seal(agent router.Agent, key string) (storedAgent, error) {
	stored := storedAgent{Agent: agent.Public()}
	if key == "" {
		if address, err := remote.ParseURL(agent.MCPURL); err == nil && (address.User != nil || address.RawQuery != "") {
			return stored, fmt.Errorf("mcpUrl is %w: Temporal would show its query or password to anyone, "+
				"unless the routers and workers are given a %s", router.ErrRefused, StoreKeyName)
		}
		stored.MCPURL = agent.MCPURL
		return stored, nil
	}
	aead, err := newCipher(key)
	if err == nil {
		stored.SealedURL = aead.Seal(nil, nil, []byte(agent.MCPURL), []byte(agent.ID))
	}
	return stored, err
}

// endpoint returns the agent's whole mcpUrl.
func (a storedAgent) endpoint(key string) (string, error) {
	if a.SealedURL == nil {
		return a.MCPURL, nil
	}
	aead, err := newCipher(key)
	if err != nil {
		return "", err
	}
	address, err := aead.Open(nil, nil, a.SealedURL, []byte(a.ID))
	if err != nil {
		return "", fmt.Errorf("this worker lacks the %s with which agent %s was registered", StoreKeyName, a.ID)
	}
	return string(address), nil
}

// is reports whether this is the agent, with the same address and tools.
func (a storedAgent) is(agent router.Agent, key string) bool {
	if a.ID != agent.ID {
		return false
	}
	endpoint, _ := a.endpoint(key) // under another key, it must be stored again
	ours, _ := json.Marshal(a.Capabilities)
	theirs, _ := json.Marshal(agent.Capabilities) // both hold only JSON that has been read
	return endpoint == agent.MCPURL && bytes.Equal(ours, theirs)
}

func newCipher(key string) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, []byte(key), nil, "calcc agent URL", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
