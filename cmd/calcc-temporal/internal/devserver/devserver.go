// Package devserver runs Temporal's development server, and other processes, for tests.
package devserver

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
)

// Server is a Temporal server on loopback.
type Server struct {
	*Process
	Addr   string
	Client client.Client
}

// Start runs a server that keeps everything in memory until the test ends. The
// settings are dynamic configuration, as KEY=VALUE. It skips the test unless
// CALCC_TEST_TEMPORAL is set, and then needs temporal on the PATH.
func Start(t testing.TB, settings ...string) *Server { return start(t, nil, settings) }

// StartOnDisk is Start with a database file, for a server that is to be restarted.
func StartOnDisk(t testing.TB, settings ...string) *Server {
	return start(t, []string{"--db-filename", filepath.Join(t.TempDir(), "temporal.db")}, settings)
}

func start(t testing.TB, args, settings []string) *Server {
	t.Helper()
	if os.Getenv("CALCC_TEST_TEMPORAL") == "" {
		t.Skip("set CALCC_TEST_TEMPORAL=1 to test against a real Temporal server")
	}
	s := &Server{Addr: FreeAddr(t)}
	host, port, _ := net.SplitHostPort(s.Addr)
	args = append([]string{"server", "start-dev", "--ip", host, "--port", port, "--headless", "--disable-config-file", "--disable-config-env"}, args...)
	for _, setting := range append(settings, "frontend.enableServerVersionCheck=false") {
		args = append(args, "--dynamic-config-value", setting)
	}
	s.Process = Run(t, []string{"TEMPORAL_VERSION_CHECK_DISABLED=1"}, "temporal", args...)

	require.Eventually(t, func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var err error
		s.Client, err = client.DialContext(ctx, client.Options{HostPort: s.Addr, Logger: Quiet()})
		return err == nil
	}, time.Minute, 100*time.Millisecond, "the server did not start")
	t.Cleanup(s.Client.Close)
	return s
}

// Quiet returns a logger that discards everything.
func Quiet() log.Logger { return log.NewStructuredLogger(slog.New(slog.DiscardHandler)) }

// FreeAddr returns a loopback address that nothing was listening on.
func FreeAddr(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Process is a program that a test can kill and start again.
type Process struct {
	t       testing.TB
	command func() *exec.Cmd
	running *exec.Cmd
	output  lockedBuffer
}

// Run starts a program with some more environment, and kills it when the test ends.
func Run(t testing.TB, env []string, name string, args ...string) *Process {
	p := &Process{t: t}
	p.command = func() *exec.Cmd {
		command := exec.Command(name, args...)
		command.Env = append(os.Environ(), env...)
		command.Stdout, command.Stderr = io.Discard, &p.output
		return command
	}
	p.Restart()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("%s %s:\n%.4000s", filepath.Base(name), args[0], p.Stderr())
		}
	})
	return p
}

// Restart starts the program again, with the same arguments.
func (p *Process) Restart() {
	p.running = p.command()
	require.NoError(p.t, p.running.Start())
}

// Kill is kill -9.
func (p *Process) Kill() { _ = p.Signal(os.Kill) } // it may have ended already

// Signal sends a signal, and returns how the program then ended.
func (p *Process) Signal(signal os.Signal) error {
	if err := p.running.Process.Signal(signal); err != nil {
		return err
	}
	return p.running.Wait()
}

// Stderr returns all that the program has written there, over every start.
func (p *Process) Stderr() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return p.output.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(text)
}
