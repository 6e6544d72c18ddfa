// Pktgen compiles a YAML description of a network protocol into Go, C#, Markdown and Lua,
// reviews changes to it, and decodes captured packets with it.
//
// Run "pktgen help" for the commands. The exit status is 0 on success, 1 if the input
// is at fault or a check found something, and 2 for wrong usage.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

// version is set with -ldflags "-X main.version=..." in a release archive.
var version string

// commands are the subcommands, in the order of the help text.
var commands = []func(*app) *cobra.Command{
	newGenerateCommand,
	newCheckCommand,
	newDiffCommand,
	newDecodeCommand,
	newEncodeCommand,
	newInitCommand,
	newSchemaCommand,
}

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// app is what the commands share. A failed write to stdout is remembered, and reported when the command ends.
type app struct {
	stdin    io.Reader
	stdout   *bufio.Writer
	stderr   io.Writer
	terminal bool // stdout is one
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("reported")

// usageError ends a command with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, terminal: isTerminal(stdout)}
	root := newRootCommand(a)
	root.SetArgs(args)
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := execute(root)
	if flushErr := a.stdout.Flush(); flushErr != nil {
		if cause := errors.Unwrap(flushErr); cause != nil {
			flushErr = cause
		}
		err = fmt.Errorf("cannot write to standard output: %w", flushErr)
	} else if err != nil && (!started || errors.As(err, new(usageError))) {
		fmt.Fprintf(stderr, "pktgen: %s\nRun \"%s --help\" for usage.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return 2
	}
	if err != nil {
		a.printError(err)
		return 1
	}
	return 0
}

// execute runs the command that the arguments name. One that meets a case of the model which it was not taught fails with an error.
func execute(root *cobra.Command) (cmd *cobra.Command, err error) {
	defer model.Catch(&err)
	return root.ExecuteC()
}

func newRootCommand(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "pktgen",
		Short: "Compile a YAML packet schema into Go, C#, Markdown and a Wireshark dissector",
		Long: "Pktgen compiles a YAML packet schema into Go, C#, Markdown and a Wireshark dissector.\n\n" + schemaHelp + `

The exit status is 0 on success, 1 if the input is at fault or a check found
something, and 2 for wrong usage.`,
		Example: `  pktgen init
  pktgen generate orion --target runuo --out Scripts/Orion
  echo '73 01' | pktgen decode uo --from server`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate(fmt.Sprintf("pktgen {{.Version}} (schema format %d)\n", model.Format))
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(suggestFlag)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	addHelpAndCompletion(root)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return cmp.Or(version, "devel")
}

func (a *app) write(result []byte) { _, _ = a.stdout.Write(result) }

// printError writes an error to stderr, after the results that came before it.
func (a *app) printError(err error) {
	a.stdout.Flush()
	var located diag.Failure
	switch {
	case errors.Is(err, errReported):
	case errors.As(err, &located):
		a.printDiagnostics(located)
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(a.stderr, "pktgen:", diag.Printable(line))
		}
	}
}

func (a *app) printDiagnostics(all []diag.Diagnostic) {
	for len(all) > 0 && all[0].Pos.File == nil {
		fmt.Fprintln(a.stderr, "pktgen:", all[0])
		all = all[1:]
	}
	_ = diag.WriteText(a.stderr, all) // there is nowhere to report this
}

// report prints errors and warnings, and fails if there are errors.
func (a *app) report(diags *diag.List) error {
	a.printDiagnostics(diags.All())
	if diags.Errors() > 0 {
		return errReported
	}
	return nil
}

// loadSchema checks a SCHEMA argument and prints what is wrong with it.
func (a *app) loadSchema(arg string) (*model.Schema, error) {
	if err := source.CheckName(arg); err != nil {
		return nil, usageError{err}
	}
	var diags diag.List
	s := source.Load(arg, diag.Pos{}, &diags)
	return s, a.report(&diags)
}
