package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

var diffFormats = map[string]func(compat.Report, io.Writer) error{
	"text":     compat.Report.WriteText,
	"markdown": compat.Report.WriteMarkdown,
	"json":     compat.Report.WriteJSON,
	"github":   compat.Report.WriteGitHub,
}

func newDiffCommand(a *app) *cobra.Command {
	format, failOn, against := "text", "wire", ""
	cmd := &cobra.Command{
		Use:   "diff (OLD NEW | SCHEMA --against GITREF)",
		Short: "Report what a change to a schema does to the wire and to generated APIs",
		Long: `Diff compares two versions of a schema, for every value and every context. A change
breaks the wire, breaks only generated APIs, or is compatible. A wire break comes with
both layouts and, where one is found, bytes that the old schema writes and the new one
refuses or reads differently.

With --against, the old version is the same file at a git commit. A file that is not
there yet passes. The exit status is 1 if a change is at least as bad as --fail-on.

` + schemaHelp + " So are OLD and NEW.",
		Example: `  pktgen diff game.yaml --against origin/main
  pktgen diff orion shard.yaml --fail-on api
  pktgen diff old.yaml new.yaml --format markdown`,
		ValidArgsFunction: completeSchema,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkDiffArguments(args, against, cmd.Flags().Changed("against")); err != nil {
				return err
			}
			report := compat.Report{New: args[len(args)-1], FailOn: compat.Wire}
			if failOn == "api" {
				report.FailOn = compat.API
			}
			var diags diag.List
			new := loadNew(report.New, &diags)
			var old *model.Schema
			if against == "" || new != nil {
				old = loadOld(&report, args[0], against, &diags)
			}
			if diags.Errors() > 0 {
				return a.reportAs(format, &diags)
			}
			a.printDiagnostics(diags.All())
			return a.diff(report, old, new, format)
		},
	}
	cmd.Flags().StringVar(&against, "against", "", "compare SCHEMA with itself at this `GITREF`: a branch, tag or commit")
	completeFlag(cmd, "against", cobra.NoFileCompletions)
	addChoice(cmd, &failOn, "fail-on", "the mildest break that gives exit status 1", "wire", "api")
	addChoice(cmd, &format, "format", "how to print the changes", "text", "markdown", "json", "github")
	return cmd
}

func checkDiffArguments(args []string, against string, hasAgainst bool) error {
	switch {
	case hasAgainst && against == "":
		return usagef("--against needs a branch, tag or commit")
	case hasAgainst && len(args) != 1:
		return usagef("with --against, give one SCHEMA")
	case !hasAgainst && len(args) != 2:
		return usagef("give OLD and NEW, or one SCHEMA and --against GITREF")
	}
	for _, arg := range args {
		if err := source.CheckName(arg); err != nil {
			return usageError{err}
		}
	}
	if hasAgainst && !source.IsPath(args[0]) {
		return usagef("the built-in schema %s is in no git repository; give a file, or compare it with one: pktgen diff %[1]s FILE", args[0])
	}
	return nil
}

// loadNew passes over failing examples: a change to the wire breaks them, and that change is what was asked for.
func loadNew(arg string, diags *diag.List) *model.Schema {
	data, err := source.Read(arg)
	if err != nil {
		diags.Errorf(diag.Pos{}, "%v", err)
		return nil
	}
	return check.Layout(arg, data, diags)
}

// loadOld returns the old schema, or nil if there is none or it has errors. Its warnings are of no use now.
func loadOld(report *compat.Report, arg, against string, diags *diag.List) *model.Schema {
	var data []byte
	var err error
	if against == "" {
		report.Old = arg
		data, err = source.Read(arg)
	} else {
		report.Old, data, err = readAtCommit(arg, against)
		report.IsNew = report.Old == ""
	}
	if err != nil {
		diags.Errorf(diag.Pos{}, "%v", err)
	}
	if err != nil || report.IsNew {
		return nil
	}
	var own diag.List
	old := check.Layout(report.Old, data, &own)
	diags.Add(slices.DeleteFunc(own.All(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...)
	return old
}

func (a *app) diff(report compat.Report, old, new *model.Schema, format string) (err error) {
	if old != nil {
		if report.Findings, err = compat.Compare(old, new); err != nil {
			return err
		}
	}
	if err := diffFormats[format](report, a.stdout); err != nil {
		return err
	}
	if report.Failed() {
		return errReported
	}
	return nil
}
