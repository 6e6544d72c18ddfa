package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/output"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/starter"
)

func newInitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "init [NAME]",
		Short: "Start a protocol in the current folder",
		Long: `Init writes a starter schema, pktgen.yaml, the JSON Schema for editors, and a Go
package with a go:generate line. NAME names the protocol and the package; it is
"packets" by default. If one of the files exists, init writes nothing.`,
		Example: `  pktgen init game
  go generate ./... && go test ./...`,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := "packets"
			if len(args) > 0 {
				name = args[0]
			}
			if err := starter.CheckName(name); err != nil {
				return usageError{err}
			}
			goMod, inModule := starter.FindGoMod()
			changes, err := output.PlanNew(starter.Files(name, goMod))
			if err != nil {
				return err
			}
			if err := a.apply(cmd.Context(), changes); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout, "\nNext:")
			if !inModule {
				fmt.Fprintln(a.stdout, "  go mod init example.com/"+name)
			}
			fmt.Fprintln(a.stdout, "  go generate ./...\n  go test ./...")
			return nil
		},
	}
}
