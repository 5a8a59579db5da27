package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPeerChat(t *testing.T) {
	needPeers(t)
	server := newServeProcess(t)
	url := server.listen(t)
	address := strings.TrimPrefix(url, "http://")
	bot := newProcess(t, "calcc", "chat", "--url", url+"/v1", "--room", "lobby")
	require.NoError(t, bot.Start())
	say := func(messages ...string) string {
		return succeed(t, "node", append([]string{peers + "chat.js", "ws://" + address, "lobby"}, messages...)...)
	}

	assert.Equal(t, "(10 + 5) * (20 - 5) / 5 = 45\nans = 45; ans * 2 = 90\nroot = 12",
		say("good morning", "(10 + 5) × (20 - 5) ÷ 5", "see you at 5-6 pm", "now double it", "root = sqrt(144)"))

	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.Equal(t, 0, server.status(t))
	newProcess(t, "calcc", "serve", "--addr", address).listen(t)
	assert.Equal(t, "1234 + 8765 = 9999", say("What is 1234 + 8765?"))

	require.NoError(t, bot.Process.Signal(syscall.SIGTERM))
	assert.Equal(t, 0, bot.status(t)) // which also looks for the key in its log
	assert.Equal(t, 2, strings.Count(bot.stderr.String(), "joined "+url+"/parties/chat-server/lobby\n"), bot.stderr.String())
}

func TestChatStopsAtAWrongKey(t *testing.T) {
	bot := newProcess(t, "calcc", "chat", "--url", "ws"+strings.TrimPrefix(newServeProcess(t).listen(t), "http"), "--room", "lobby")
	bot.Env = append(bot.Env, "CALCC_API_KEY=not-the-right-key")
	assert.Equal(t, exitRemote, bot.status(t))
	assert.Contains(t, bot.stderr.String(), "401 Unauthorized; set CALCC_API_KEY")
	assert.NotContains(t, bot.stderr.String(), "not-the-right-key")
}
