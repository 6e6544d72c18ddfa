package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/internal/source"
)

func newSchemaCommand(a *app) *cobra.Command {
	var jsonSchema bool
	cmd := &cobra.Command{
		Use:   "schema [NAME]",
		Short: "List the built-in schemas, or print one",
		Long: `Schema lists the built-in schemas. With a NAME it prints that one, as a start
for your own. With --json-schema it prints the JSON Schema that gives editors
completion and hover text.`,
		Example: `  pktgen schema
  pktgen schema orion > shard.yaml
  pktgen schema --json-schema > ` + source.JSONSchemaName,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(source.BuiltIn(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case jsonSchema && len(args) > 0:
				return usagef("give a NAME or --json-schema, not both")
			case jsonSchema:
				_, err := a.stdout.Write(source.JSONSchema())
				return err
			case len(args) == 0:
				return a.listSchemas()
			case source.IsPath(args[0]):
				return usagef("NAME must be %s", orList(source.BuiltIn()))
			}
			text, err := source.Read(args[0])
			if err != nil {
				return usageError{err}
			}
			_, err = a.stdout.Write(text)
			return err
		},
	}
	cmd.Flags().BoolVar(&jsonSchema, "json-schema", false, "print the JSON Schema of the language and of pktgen.yaml")
	return cmd
}

func (a *app) listSchemas() error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, name := range source.BuiltIn() {
		s, err := a.loadSchema(name)
		if err != nil {
			return err
		}
		doc, _, _ := strings.Cut(strings.Join(strings.Fields(s.Doc), " ")+" ", ". ")
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, count(len(s.Packets), "packet"), doc)
	}
	return table.Flush()
}
