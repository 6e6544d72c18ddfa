package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/build"
	"github.com/pktgen/pktgen/internal/config"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/output"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/target"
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
			changes, err := output.Plan(sets)
			switch {
			case err != nil:
				return err
			case f.check:
				return a.printStale(changes)
			}
			for _, set := range sets {
				set.RemoveLeftovers()
			}
			return a.apply(cmd.Context(), changes)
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
	flags.StringArrayVar(&f.options.Packets, string(target.Packets), nil, "only the packets with these `names`, and the types that they need")
	flags.BoolVar(&f.options.SelfTest, string(target.SelfTest), false, "also write a round-trip test ("+target.SelfTest.Users()+")")
	flags.StringVar(&f.config, "config", config.FileName, "the `file` that lists the outputs")
	flags.BoolVar(&f.check, "check", false, "write nothing; name the stale files, and exit 1 if there are any")
	completeFlag(cmd, "target", cobra.FixedCompletions(target.Names(), cobra.ShellCompDirectiveNoFileComp))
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
	f.options.Packets = config.SplitNames(strings.Join(f.options.Packets, ","))
	if given(string(target.Packets)) && len(f.options.Packets) == 0 {
		return nil, usagef("--packets names no packet")
	}
	return []config.Output{{Schema: args[0], Target: t, Dir: f.out, Options: f.options}}, nil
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

func (a *app) printStale(changes []output.Change) error {
	states := map[output.Action]string{output.Create: "missing", output.Update: "stale", output.Remove: "no longer generated"}
	for _, change := range changes {
		fmt.Fprintf(a.stdout, "%s: %s\n", change.Path, states[change.Action])
	}
	if len(changes) > 0 {
		return fmt.Errorf("the output is stale in %s; run generate without --check", count(len(changes), "file"))
	}
	return nil
}

func (a *app) apply(ctx context.Context, changes []output.Change) error {
	// Catch an interrupt only now, when there is something to clear up.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := output.Apply(ctx, changes); err != nil {
		return err
	}
	a.printApplied(changes)
	return nil
}

func (a *app) printApplied(changes []output.Change) {
	for _, change := range changes {
		verb := "wrote"
		if change.Action == output.Remove {
			verb = "removed"
		}
		fmt.Fprintln(a.stdout, verb, change.Path)
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
