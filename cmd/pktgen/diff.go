package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/report"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/internal/source"
)

var diffFormats = map[string]func(report.Report, io.Writer) error{
	"text":     report.Report.WriteText,
	"markdown": report.Report.WriteMarkdown,
	"json":     report.Report.WriteJSON,
	"github":   report.Report.WriteGitHub,
}

type diffFlags struct {
	format, failOn, against, config string
	schemas, allow                  []string
}

func newDiffCommand(a *app) *cobra.Command {
	f := diffFlags{format: "text", failOn: "wire"}
	cmd := &cobra.Command{
		Use:   "diff (OLD NEW | [SCHEMA] --against GITREF)",
		Short: "Report what a change to a schema does to the wire and to generated APIs",
		Long: `Diff compares two versions of a schema, for every value and every context. A change
breaks the wire, breaks only generated APIs, or is compatible. A wire break comes with
both layouts and, where one is found, bytes that the old schema writes and the new one
refuses or reads differently.

With --against, the old version is the one at a git commit, also through submodules.
With no SCHEMA, the schemas of pktgen.yaml are paired by their protocol with those that
it named then: a new one passes, and one that is gone is a wire break.
The exit status is 1 if a change is at least as bad as --fail-on, and is not waived.

` + schemaHelp + " So are OLD and NEW.",
		Example: `  pktgen diff --against origin/main
  pktgen diff game.yaml --against origin/main --allow field-added:Move
  pktgen diff orion shard.yaml --fail-on api
  pktgen diff old.yaml new.yaml --format markdown`,
		ValidArgsFunction: completeSchema,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.checkArguments(args, cmd.Flags().Changed); err != nil {
				return err
			}
			d, err := newDiffer(a, f)
			if err != nil {
				return err
			}
			switch len(args) {
			case 0:
				err = d.compareProject()
			case 1:
				err = d.compare(d.pairFile(args[0]))
			default:
				err = d.compare(pair{presentRevision(args[0]), presentRevision(args[1])})
			}
			d.warnOfUnusedWaivers()
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.against, "against", "", "compare each schema with its version at this `GITREF`: a branch, tag or commit")
	flags.StringArrayVar(&f.allow, "allow", nil, "waive the finding `RULE:NAME`, such as field-added:Move; may be repeated")
	flags.StringVar(&f.config, "config", config.FileName, "the `file` that names the schemas, with --against and no SCHEMA")
	flags.StringArrayVar(&f.schemas, "schema", nil, "compare this `file` in place of those of pktgen.yaml; may be repeated")
	completeFlag(cmd, "against", cobra.NoFileCompletions)
	completeFlag(cmd, "allow", cobra.NoFileCompletions)
	addChoice(cmd, &f.failOn, "fail-on", "the mildest break that gives exit status 1", "wire", "api")
	addChoice(cmd, &f.format, "format", "how to print the changes", "text", "markdown", "json", "github")
	return cmd
}

func (f diffFlags) checkArguments(args []string, given func(flag string) bool) error {
	hasAgainst := given("against")
	switch {
	case hasAgainst && f.against == "":
		return usagef("--against needs a branch, tag or commit")
	case hasAgainst && len(args) > 1:
		return usagef("with --against, give one SCHEMA or none; for several, give each with --schema")
	case !hasAgainst && len(args) != 2:
		return usagef("give OLD and NEW, or one SCHEMA and --against GITREF, or only --against GITREF")
	case len(args) > 0 && (given("config") || given("schema")), given("config") && given("schema"):
		return usagef("name the schemas in one way: as arguments, with --schema or with --config")
	}
	for _, arg := range slices.Concat(args, f.schemas) {
		if err := source.CheckName(arg); err != nil {
			return usageError{err}
		}
		if hasAgainst && !source.IsPath(arg) {
			return usagef("the built-in schema %s is in no git repository; give a file, or compare it with one: pktgen diff %[1]s FILE", arg)
		}
	}
	return nil
}
