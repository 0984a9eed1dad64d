package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/preflight/preflight/cmd/preflight/internal/input"
	"github.com/preflight/preflight/cmd/preflight/internal/render"
	"github.com/preflight/preflight/cmd/preflight/internal/view"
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

// inputs reads the files of one command.
type inputs struct {
	input.Reader
	selection string
}

func (in *inputs) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.selection, "select", "", "pick the snapshot out of a larger document: a `PATH` such as servers.github, or a JSON Pointer")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		in.Stdin = cmd.InOrStdin()
		return noEmptyFlags(cmd, "previous", "previous-report", "evaluator", "from-calls", "host")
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

func (in *inputs) snapshot(name string) (input.Snapshot, error) {
	document, err := in.JSON(name)
	if err != nil {
		return input.Snapshot{}, err
	}
	return in.asSnapshot(document)
}

func (in *inputs) asSnapshot(document *input.Document) (input.Snapshot, error) {
	if err := document.Select(in.selection); err != nil {
		return input.Snapshot{}, err
	}
	listing, err := core.ReadSnapshot(document.Root)
	return input.Snapshot{Document: document, Listing: listing}, refused(err, document.Locate)
}

// A format is the value of --format.
type format string

var formats = []string{"text", "json", "markdown", "junit", "sarif", "github", "html"}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "FORMAT" }

func (f *format) Set(name string) error {
	if !slices.Contains(formats, name) {
		return errors.New("choose from " + strings.Join(formats, ", "))
	}
	*f = format(name)
	return nil
}

// output writes the result of one command.
type output struct {
	format  format
	verbose bool
}

func (o *output) register(cmd *cobra.Command) {
	o.format = "text"
	cmd.Flags().VarP(&o.format, "format", "f", "one of "+strings.Join(formats, ", "))
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also show what passed, and cut no list short")
	completeWith(cmd, "format", func() []string { return formats })
}

// write prints the JSON document or the view, building only the one that is needed, and returns status.
func (o *output) write(cmd *cobra.Command, status exitStatus, document func() []byte, build func() *view.View) error {
	stdout := cmd.OutOrStdout()
	var err error
	if o.format == "json" {
		_, err = stdout.Write(append(document(), '\n'))
	} else {
		err = render.Write(stdout, string(o.format), build(), render.Options{Verbose: o.verbose, Colour: wantsColour(stdout), Version: core.Version})
	}
	if err != nil {
		return unwritable(err)
	}
	return status
}

func unwritable(err error) error { return systemError{fmt.Errorf("cannot write the result: %w", err)} }

func completeWith(cmd *cobra.Command, flag string, values func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

func warn(cmd *cobra.Command, message string) {
	label := "warning:"
	if wantsColour(cmd.ErrOrStderr()) {
		label = "\x1b[1;33m" + label + "\x1b[0m"
	}
	cmd.PrintErrln(label, render.Clean(message))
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
