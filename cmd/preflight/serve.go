package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/hostserver"
)

func newServeCommand() *cobra.Command {
	config := hostserver.Config{Environment: os.Environ()}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the host server: REST and MCP, with stored checks, grants and quotas",
		Long: `Run the host server: REST and MCP, with stored checks, grants and quotas.

With no settings it keeps a SQLite database and its secrets in the data folder.
Other settings are environment variables; docs/operating.md lists them all.

  EXACTLANE_DATABASE_URL           a postgres:// URL, for several replicas
  EXACTLANE_PUBLIC_URL             the address that clients use
  EXACTLANE_ANONYMOUS_CHECKS       true allows inline checks and diffs without a token
  EXACTLANE_PUBLIC_ACCESS_ENABLED  true issues short-lived grants to anybody
  EXACTLANE_TRUSTED_PROXIES        the CIDR ranges that may state a client's address`,
		Example: `  preflight serve
  EXACTLANE_ANONYMOUS_CHECKS=true preflight serve --listen 127.0.0.1:9000`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal cuts the drain short
			config.Log = command.ErrOrStderr()
			server, err := hostserver.Start(ctx, config)
			if err != nil {
				return err
			}
			_, _ = fmt.Fprint(command.OutOrStdout(), server.Greeting())
			if err := server.Wait(ctx); err != nil {
				return systemError{err}
			}
			return nil
		},
	}
	command.Flags().StringVar(&config.Listen, "listen", "127.0.0.1:8080", "serve on this `host:port`")
	command.Flags().StringVar(&config.MetricsListen, "metrics-listen", "", "serve Prometheus metrics on this `host:port`")
	command.PersistentFlags().StringVar(&config.DataDir, "data-dir", "preflight-data", "keep the database and secrets in this `folder`")
	command.AddCommand(&cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the SQLite database to a new file, also while the server runs",
		Example: "  preflight serve backup backup/preflight.db --data-dir preflight-data",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return hostserver.BackUp(command.Context(), config, args[0])
		},
	})
	return command
}
