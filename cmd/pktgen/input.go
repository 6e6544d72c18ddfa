package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

// This file holds what decode and encode share: the arguments SCHEMA [FILE], --set and --import.

type codecFlags struct{ settings, imports []string }

func (f *codecFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.settings, "set", nil, "give a context a value, as `name=value`; may be repeated")
	cmd.Flags().StringArrayVar(&f.imports, "import", nil, "also know the packets of this `SCHEMA`, as if it were imported; may be repeated")
	completeFlag(cmd, "import", completeSchema)
}

// pinned lists the contexts that --set gives a value.
func (f codecFlags) pinned() (names []string) {
	for _, setting := range f.settings {
		name, _, _ := strings.Cut(setting, "=")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func completeSchemaThenFile(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeSchema(cmd, args, typed)
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// loadWithImports is loadSchema for the schema as decode and encode see it, with the packets that it imports.
func (a *app) loadWithImports(arg string, also []string) (*model.Schema, error) {
	for _, name := range append([]string{arg}, also...) {
		if err := source.CheckName(name); err != nil {
			return nil, usageError{err}
		}
	}
	var diags diag.List
	s := source.Load(arg, diag.Pos{}, &diags, also...)
	if err := a.report(&diags); err != nil {
		return nil, err
	}
	return cmp.Or(s.WithImports, s), nil
}

// loadCodec loads a SCHEMA argument and applies --set.
func (a *app) loadCodec(arg string, f codecFlags) (interp.Codec, error) {
	s, err := a.loadWithImports(arg, f.imports)
	if err != nil {
		return interp.Codec{}, err
	}
	codec := interp.New(s)
	var names []string
	for _, v := range s.Context {
		names = append(names, v.Name)
	}
	for _, setting := range f.settings {
		name, text, ok := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		i := slices.Index(names, name)
		switch {
		case len(names) == 0:
			return codec, usagef("--set %s: %s has no context", setting, s.Name)
		case !ok:
			return codec, usagef("--set %s: write name=value, as in %s=%s", setting, names[0], s.Context[0].Spell(s.Context[0].Default))
		case i < 0:
			return codec, usagef("--set %s: %s has no context %q, only %s%s", setting, s.Name, name, strings.Join(names, ", "), diag.Hint(name, names))
		}
		codec.Context[i], err = interp.ReadContextValue(s.Context[i], strings.TrimSpace(text))
		if err != nil {
			return codec, usagef("--set %s: %w", setting, err)
		}
	}
	return codec, nil
}

// input is a FILE argument, or standard input.
type input struct {
	name string
	io.ReadCloser
}

func (a *app) openInput(args []string) (input, error) {
	if len(args) == 0 || args[0] == "-" {
		if isTerminal(a.stdin) {
			fmt.Fprintln(a.stderr, "pktgen: reading from the terminal; end with Ctrl-D (Ctrl-Z on Windows)")
		}
		return input{"<stdin>", io.NopCloser(a.stdin)}, nil
	}
	file, err := os.Open(args[0])
	if err != nil {
		return input{}, source.ReadError(args[0], err)
	}
	return input{args[0], file}, nil
}

func (in input) Read(p []byte) (int, error) {
	n, err := in.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = source.ReadError(in.name, err)
	}
	return n, err
}
