package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/core"
)

// operands accepts the named arguments. A last name that ends in "..." may repeat.
func operands(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return usagef("missing %s", strings.TrimSuffix(strings.Join(names[len(args):], " and "), "..."))
		}
		if len(args) > len(names) && !strings.HasSuffix(names[len(names)-1], "...") {
			return usagef("unexpected argument %q", args[len(names)])
		}
		return nil
	}
}

// noEmptyFlags keeps an unset shell variable from quietly changing what a command does.
func noEmptyFlags(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && strings.Trim(flag.Value.String(), "[]") == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

func completeWith(cmd *cobra.Command, flag string, values func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}))
}

// A moment is the value of --now. Unless it is set, it is the present.
type moment struct{ at *time.Time }

func (m *moment) register(cmd *cobra.Command) {
	cmd.Flags().Var(m, "now", "evaluate as of this time, such as 2026-09-01T12:00:00Z (default: the present)")
}

func (m *moment) String() string { return "" }
func (m *moment) Type() string   { return "TIME" }

func (m *moment) Set(text string) error {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			m.at = &at
			return nil
		}
	}
	return errors.New("write a time with its zone, as in 2026-09-01T12:00:00Z, or a date for midnight UTC")
}

func (m *moment) env() core.Env {
	if m.at == nil {
		return core.Env{Now: time.Now()}
	}
	return core.Env{Now: *m.at}
}
