package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

func newCheckCommand(a *app) *cobra.Command {
	format, configPath := "text", config.FileName
	cmd := &cobra.Command{
		Use:   "check [SCHEMA...]",
		Short: "Report every error in a schema, and run its examples",
		Long: `Check reports every error in the schemas, and runs their examples in both
directions. With no SCHEMA it checks pktgen.yaml and the schemas that it names.

` + schemaHelp,
		Example: `  pktgen check game.yaml
  pktgen check --format github`,
		ValidArgsFunction: completeSchema,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.Flags().Changed("config") {
				return usagef("give a SCHEMA or --config, not both")
			}
			var diags diag.List
			named, err := schemasToCheck(args, configPath, &diags)
			if err != nil {
				return err
			}
			seen := map[string]bool{}
			for _, o := range named {
				if seen[o.Schema] {
					continue
				}
				seen[o.Schema] = true
				if s := source.Load(o.Schema, o.Pos, &diags); s != nil && format == "text" {
					fmt.Fprintf(a.stdout, "%s: ok, %s\n", o.Schema, summary(s))
				}
			}
			return a.reportAs(format, &diags)
		},
	}
	addChoice(cmd, &format, "format", "how to print the errors", "text", "github", "json")
	cmd.Flags().StringVar(&configPath, "config", configPath, "the `file` that names the schemas")
	return cmd
}

// schemasToCheck returns the arguments as outputs with no target. The config file stands for its own outputs, so that *.yaml works.
func schemasToCheck(args []string, configPath string, diags *diag.List) ([]config.Output, error) {
	if len(args) == 0 {
		return loadConfig(configPath, diags)
	}
	var named []config.Output
	for _, arg := range args {
		if err := source.CheckName(arg); err != nil {
			return nil, usageError{err}
		}
		if config.IsConfig(arg) {
			named = append(named, config.Load(arg, diags)...)
		} else {
			named = append(named, config.Output{Schema: arg})
		}
	}
	return named, nil
}

// reportAs is report in a format: text, github or json.
func (a *app) reportAs(format string, diags *diag.List) error {
	var err error
	switch format {
	case "github":
		err = diag.WriteGitHub(a.stdout, diags.All())
	case "json":
		err = diag.WriteJSON(a.stdout, diags.All())
	default:
		a.stdout.Flush()
		return a.report(diags)
	}
	if err == nil && diags.Errors() > 0 {
		return errReported
	}
	return err
}

func summary(s *model.Schema) string {
	examples := 0
	for _, packet := range s.Packets {
		examples += len(packet.Examples)
	}
	return count(len(s.Packets), "packet") + ", " + count(examples, "example")
}
