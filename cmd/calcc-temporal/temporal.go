package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/durable"
)

// shortestStoreKey keeps out a key that a reader of the history could guess.
const shortestStoreKey = 16

// temporalFlags outrank Temporal's environment variables, which outrank its profiles.
type temporalFlags struct{ address, namespace, taskQueue, profile string }

func (f *temporalFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.address, "temporal", "", "the Temporal server's `HOST:PORT` (or TEMPORAL_ADDRESS)")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "the namespace's `NAME` (or TEMPORAL_NAMESPACE; default \"default\")")
	flags.StringVarP(&f.taskQueue, "task-queue", "t", "", "the task queue's `NAME` (or TEMPORAL_TASK_QUEUE; default \"calcc\")")
	flags.StringVar(&f.profile, "profile", "", "the `NAME` of a profile in temporal.toml (or TEMPORAL_PROFILE)")
}

func (f *temporalFlags) options() (client.Options, error) {
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{ConfigFileProfile: f.profile})
	if err != nil {
		return options, fmt.Errorf("Temporal's settings: %w", err) //nolint:staticcheck // a name
	}
	options.HostPort = cmp.Or(f.address, options.HostPort)
	options.Namespace = cmp.Or(f.namespace, options.Namespace, client.DefaultNamespace)
	if options.HostPort == "" {
		return options, errors.New("name the Temporal server, with --temporal HOST:PORT or TEMPORAL_ADDRESS")
	}
	return options, nil
}

// connect returns a queue whose client the caller closes.
func (f *temporalFlags) connect(cmd *cobra.Command) (durable.Queue, error) {
	options, err := f.options()
	if err != nil {
		return durable.Queue{}, err
	}
	name := cmp.Or(f.taskQueue, os.Getenv("TEMPORAL_TASK_QUEUE"), "calcc")
	if err := durable.CheckQueueName(name); err != nil {
		return durable.Queue{}, err
	}
	storeKey := strings.TrimSpace(os.Getenv(durable.StoreKeyName))
	if storeKey != "" && len(storeKey) < shortestStoreKey {
		return durable.Queue{}, fmt.Errorf("%s needs at least %d random characters", durable.StoreKeyName, shortestStoreKey)
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	c, err := client.DialContext(cmd.Context(), options)
	if err != nil {
		return durable.Queue{}, failure{exitRemote, fmt.Errorf("connecting to Temporal at %s: %w", options.HostPort, err)}
	}
	return durable.Queue{Client: c, Namespace: options.Namespace, Name: name, StoreKey: storeKey}, nil
}
