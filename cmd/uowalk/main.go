// Uowalk plans routes on Ultima Online maps, and walks them on a shard.
//
//	uowalk route --png route.png
//	uowalk route --data DIR --from 1496,1628,10 --to 1336,1997
//	uowalk walk --data DIR --server HOST:PORT --account NAME --to 1336,1997
//	uowalk index --data DIR --out FILE
//
// It exits with 0 on success, 1 if there is no route, the walk fails or a file is at fault,
// and 2 on wrong usage. Run "uowalk help route", and so on, for the flags.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/runtime"
)

// version is set by the linker in a release.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return version
}

// A usageError is a mistake on the command line that only shows once a command runs.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, newRootCommand())
	stop()
	os.Exit(status)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "uowalk",
		Short:         "Plan and walk routes on Ultima Online maps",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newRouteCommand(), newWalkCommand(), newIndexCommand())
	return root
}

// refuseUnknownTopics makes a mistake after help or completion wrong usage, where cobra would exit with 0.
// The completion command keeps the output that root has at this moment.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return usageError("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

// run executes a command line and returns its exit status.
func run(ctx context.Context, root *cobra.Command) int {
	refuseUnknownTopics(root)
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateRequiredFlags()
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stderr := root.ErrOrStderr()
	fmt.Fprintf(stderr, "uowalk: %v\n", err)
	var failure *pathfinder.MoveError
	switch {
	case !parsed || errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	case errors.Is(err, pathfinder.ErrMapSize):
		fmt.Fprintln(stderr, "If the file is whole, give the map's size with --size WxH.")
	case errors.Is(err, runtime.ErrNoCharacter):
		fmt.Fprintln(stderr, "To make one, add --create --character NAME.")
	case errors.Is(err, pathfinder.ErrNodeLimit):
		fmt.Fprintln(stderr, "Raise --max-nodes, or set it to 0 for no limit.")
	case errors.Is(err, pathfinder.ErrParalyzed) || errors.As(err, &failure) && failure.Blocker != nil:
		fmt.Fprintln(stderr, "To wait for that to pass, give --wait a time, such as 30s.")
	}
	return 1
}
