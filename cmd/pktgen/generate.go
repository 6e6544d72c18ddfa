package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/build"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/target"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/source"
)

type generateFlags struct {
	target, out, config string
	options             gen.Options
	check               bool
}

func newGenerateCommand(a *app) *cobra.Command {
	var f generateFlags
	var targets strings.Builder
	for _, t := range target.All {
		fmt.Fprintf(&targets, "\n  %-12s %s", t.Name, t.Summary)
	}
	cmd := &cobra.Command{
		Use:   "generate [SCHEMA --target TARGET --out DIR]",
		Short: "Write code or a reference from a schema",
		Long: `Generate writes one target's files for a schema or, with no SCHEMA, every output
in pktgen.yaml. It writes nothing if there is an error, and it replaces or
removes only files that it wrote.

` + schemaHelp + "\n\nTargets:" + targets.String(),
		Example: `  pktgen generate orion --target go --out orion
  pktgen generate game.yaml --target runuo --out Scripts/Game --namespace Server.Game
  pktgen generate --check`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeSchema,
		RunE: func(cmd *cobra.Command, args []string) error {
			var diags diag.List
			outputs, err := f.outputs(cmd, args, &diags)
			if err != nil {
				return err
			}
			sets := build.Sets(outputs, &diags)
			if err := a.report(&diags); err != nil {
				return err
			}
			return a.writeSets(cmd.Context(), sets, f.check)
		},
	}
	f.register(cmd)
	return cmd
}

func (f *generateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.target, "target", "", "what to write: "+orList(target.Names()))
	flags.StringVar(&f.out, "out", "", "the `folder` to write to")
	option := func(value *string, name target.Option, usage string) {
		flags.StringVar(value, string(name), "", usage+" ("+name.Users()+")")
	}
	option(&f.options.Package, target.Package, "the `name` of the Go package")
	option(&f.options.Namespace, target.Namespace, "the `name` of the C# namespace")
	option(&f.options.TypesNamespace, target.TypesNamespace, "the `name` of the namespace for types that are not packets")
	option(&f.options.Prefix, target.Prefix, "`text` to put before the names of types")
	flags.StringArray(string(target.Packets), nil, "only the packets with these `names`, and the types that they need")
	flags.StringArray(string(target.With), nil, "`additions` to the API: stream, values, json ("+target.With.Users()+")")
	flags.StringArray(string(target.Port), nil, "the server's `ports` ("+target.Port.Users()+")")
	flags.BoolVar(&f.options.SelfTest, string(target.SelfTest), false, "also write a round-trip test ("+target.SelfTest.Users()+")")
	flags.StringVar(&f.config, "config", config.FileName, "the `file` that lists the outputs")
	flags.BoolVar(&f.check, "check", false, "write nothing; name the stale files, and exit 1 if there are any")
	completeFlag(cmd, "target", cobra.FixedCompletions(target.Names(), cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, string(target.With), cobra.FixedCompletions(target.ExtraNames, cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}

// outputs returns the one that the flags describe, or those of the config file.
func (f *generateFlags) outputs(cmd *cobra.Command, args []string, diags *diag.List) ([]config.Output, error) {
	given := cmd.Flags().Changed
	if len(args) == 0 {
		for _, name := range append([]target.Option{"target", "out"}, target.Options...) {
			if given(string(name)) {
				return nil, usagef("--%s needs a SCHEMA; without one, every option comes from %s", name, f.config)
			}
		}
		return loadConfig(f.config, diags)
	}
	switch {
	case given("config"):
		return nil, usagef("give a SCHEMA or --config, not both")
	case f.target == "":
		return nil, usagef("--target is missing: %s", orList(target.Names()))
	case f.out == "":
		return nil, usagef("--out is missing: the folder to write to")
	}
	t, err := target.Find(f.target)
	err = cmp.Or(err, source.CheckName(args[0]))
	for _, option := range target.Options {
		if err == nil && given(string(option)) {
			err = t.Accept(option)
		}
	}
	if err != nil {
		return nil, usageError{err}
	}
	for _, list := range target.Lists {
		if err := f.readList(cmd, list); err != nil {
			return nil, err
		}
	}
	// One command line does not know what else belongs in the folder.
	return []config.Output{{Schema: args[0], Target: t, Dir: f.out, Shared: true, Options: f.options}}, nil
}

func (f *generateFlags) readList(cmd *cobra.Command, list target.List) error {
	name := string(list.Option)
	values, _ := cmd.Flags().GetStringArray(name) // register has made it one
	words := config.SplitNames(strings.Join(values, ","))
	if cmd.Flags().Changed(name) && len(words) == 0 {
		return usagef("--%s names no %s", name, list.Word)
	}
	for _, word := range words {
		if err := list.Add(&f.options, word); err != nil {
			return usagef("--%s: %v", name, err)
		}
	}
	return nil
}

func loadConfig(path string, diags *diag.List) ([]config.Output, error) {
	if _, err := os.Stat(path); path == config.FileName && errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat("pktgen.yml"); err == nil {
			return nil, usagef("there is no %s here; rename pktgen.yml, or pass it with --config", path)
		}
		return nil, usagef(`there is no %s here; name a SCHEMA, or run "pktgen init"`, path)
	}
	return config.Load(path, diags), nil
}
