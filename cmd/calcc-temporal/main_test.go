package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/devserver"
)

// asCommand makes the test binary the command itself, for tests that must kill it.
const asCommand = "CALCC_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	// No test may reach the Temporal server of whoever runs it.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TEMPORAL_") || strings.HasPrefix(name, "CALCC_") && strings.HasSuffix(name, "_KEY") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("TEMPORAL_CONFIG_FILE", os.DevNull)
	m.Run()
}

func run(t *testing.T, args ...string) (status int, stderr string) {
	var output strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetErr(&output)
	return execute(t.Context(), root), output.String()
}

func TestRefusals(t *testing.T) {
	const key = "5ec2e7aa-temporal-key"
	t.Setenv("TEMPORAL_API_KEY", key)
	nobody := devserver.FreeAddr(t)
	for _, c := range []struct {
		args    string
		status  int
		message string
	}{
		{"worker", exitUsage, "name the Temporal server"},
		{"worker --profile absent", exitUsage, "absent"},
		{"worker --concurrency 0 --temporal " + nobody, exitUsage, "at least 1"},
		{"worker --task-queue it's --temporal " + nobody, exitUsage, "no quote"},
		{"serve --adr x", exitUsage, "unknown flag"},
		{"serve --addr 0.0.0.0:0 --temporal " + nobody, exitUsage, "set CALCC_API_KEY"},
		{"serve --addr 127.0.0.1:0 --temporal " + nobody, exitRemote, "connecting to Temporal at " + nobody},
	} {
		status, stderr := run(t, strings.Fields(c.args)...)
		assert.Equal(t, c.status, status, c.args)
		assert.Contains(t, stderr, c.message, c.args)
		assert.NotContains(t, stderr, key, c.args)
	}
}

func TestTemporalsOwnSettings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "temporal.toml")
	require.NoError(t, os.WriteFile(file, []byte(`
[profile.cloud]
address = "profile.invalid:7233"
namespace = "from-profile"
api_key = "key"
`), 0o600))
	t.Setenv("TEMPORAL_CONFIG_FILE", file)
	t.Setenv("TEMPORAL_NAMESPACE", "from-environment")

	options, err := (&temporalFlags{profile: "cloud"}).options()
	require.NoError(t, err)
	assert.Equal(t, []string{"profile.invalid:7233", "from-environment"}, []string{options.HostPort, options.Namespace})
	assert.NotNil(t, options.Credentials)
	assert.NotNil(t, options.ConnectionOptions.TLS)

	options, err = (&temporalFlags{profile: "cloud", address: "flag.invalid:7233", namespace: "from-flag"}).options()
	require.NoError(t, err)
	assert.Equal(t, []string{"flag.invalid:7233", "from-flag"}, []string{options.HostPort, options.Namespace})
}

func TestUnknownNamespace(t *testing.T) {
	temporal := devserver.Start(t)
	for _, command := range [][]string{{"worker"}, {"serve", "--addr", "127.0.0.1:0"}} {
		status, stderr := run(t, append(command, "--temporal", temporal.Addr, "--namespace", "absent")...)
		assert.Equal(t, exitRemote, status, stderr)
		assert.Contains(t, stderr, "absent")
	}
}
