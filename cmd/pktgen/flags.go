package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/source"
)

var schemaHelp = `SCHEMA is the path of a YAML file, or the name of a built-in schema
(` + strings.Join(source.BuiltIn(), ", ") + `).`

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it must be %s%s", orList(c.words), diag.Hint(word, c.words))
	}
	*c.value = T(word)
	return nil
}

// addChoice adds such a flag, with completion. Its default is what value holds.
func addChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, words ...T) {
	c := choice[T]{value: value}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, usage+": "+orList(c.words))
	completeFlag(cmd, name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

func orList(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag's name is misspelled in our code
	}
}

// completeSchema offers the built-in schemas, and files.
func completeSchema(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	matches := slices.DeleteFunc(source.BuiltIn(), func(name string) bool { return !strings.HasPrefix(name, typed) })
	if len(matches) == 0 {
		return []cobra.Completion{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
	}
	files, _ := os.ReadDir(".") // without them the names are still of use
	for _, file := range files {
		if source.IsPath(file.Name()) && strings.HasPrefix(file.Name(), typed) {
			matches = append(matches, file.Name())
		}
	}
	return matches, cobra.ShellCompDirectiveDefault
}

// arguments checks how many there are, and says what the command takes.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; the usage is: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; the usage is: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

func suggestFlag(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	typed := "--" + unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed, _, _ = strings.Cut("-"+letters, "=")
	}
	return fmt.Errorf("unknown flag %s%s", typed, diag.Hint(typed, names))
}

// addHelpAndCompletion adds cobra's own commands, with examples and with our exit status for wrong usage.
func addHelpAndCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  pktgen help decode"
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Short = "Print a completion script for a shell"
			cmd.Example = "  source <(pktgen completion bash)"
			cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
			for _, shell := range cmd.Commands() {
				shell.Example = "  pktgen completion " + shell.Name()
			}
		}
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
