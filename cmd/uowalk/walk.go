package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/runtime"
)

const (
	passwordVariable = "UOWALK_PASSWORD"
	// loginTimeout ends a login to a shard that talks but never lets the player in. The client notices a
	// silent one by itself, which takes 90 s for three tries with encryption and three without.
	loginTimeout = 3 * time.Minute
)

type walkCommand struct {
	planFlags
	config     runtime.Config
	move       pathfinder.Move
	version    string
	encryption choiceFlag
	avoid      bool
	verbose    bool
}

func newWalkCommand() *cobra.Command {
	w := &walkCommand{encryption: choiceOf(runtime.EncryptionOff)}
	cmd := &cobra.Command{
		Use:   "walk",
		Short: "Log in to a shard and walk to a place",
		Long: `Walk logs in to a shard, walks the character to a place and prints each step.
The password comes from ` + passwordVariable + `, or else from a prompt or standard input.
The map files must be those that the shard uses. Check that its rules allow automation.`,
		Example: `  uowalk walk --data ~/uo --server 127.0.0.1:2593 --account walker --to 1336,1997 --run --open-doors`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return w.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&w.config.Address, "server", "", "`HOST:PORT` of the login server")
	flags.StringVar(&w.config.Account, "account", "", "the account's `NAME`")
	flags.StringVar(&w.config.Shard, "shard", "", "the shard's `NAME` (default: the first)")
	flags.StringVar(&w.config.Character, "character", "", "the character's `NAME` (default: the first)")
	flags.BoolVar(&w.config.CreateCharacter, "create", false, "create the character if the account has none of that name")
	flags.StringVar(&w.version, "client-version", uo.DefaultCodec().Client.String(), "the client `VERSION` to claim")
	flags.BoolVar(&w.config.IgnoreRelay, "ignore-relay", false, "play on --server, whatever address the login server gives")
	flags.Var(&w.encryption, "encryption", "whether to encrypt as a retail client does; auto finds out what the shard takes")
	w.register(cmd, "`DIR` with the game's files")
	flags.BoolVar(&w.move.Running, "run", false, "run")
	flags.BoolVar(&w.settings.OpenDoor, "open-doors", false, "open doors on the way")
	flags.BoolVar(&w.avoid, "avoid-mobiles", false, "walk around mobiles, and never try to push past")
	flags.DurationVar(&w.move.Timeout, "timeout", 0, "give up after walking for so long, such as 5m")
	flags.DurationVar(&w.settings.Patience, "wait", 0, "wait so long for a paralysis to end or a blocked way to clear, such as 30s")
	flags.BoolVar(&w.move.StopOnTeleport, "stop-on-teleport", false, "give up if the shard teleports the character")
	flags.BoolVarP(&w.verbose, "verbose", "v", false, "log connections and skipped packets")
	for _, name := range []string{"server", "account", "data", "to"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}

func (w *walkCommand) check(cmd *cobra.Command) error {
	if err := w.planFlags.check(cmd); err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(w.config.Address)
	if err != nil || host == "" {
		return usageError("--server wants HOST:PORT, such as 127.0.0.1:2593")
	}
	if _, err := parseNumber(port, 1, 65535); err != nil {
		return usageError("the port of --server: " + err.Error())
	}
	w.config.Version, err = uo.ParsePeerVersion(w.version)
	if err != nil {
		return usageError("--client-version: " + err.Error())
	}
	switch {
	case w.config.CreateCharacter && w.config.Character == "":
		return usageError("--create needs --character")
	case w.move.Timeout < 0:
		return usageError("--timeout is negative")
	case w.settings.Patience < 0:
		return usageError("--wait is negative")
	}
	return nil
}

func (w *walkCommand) run(cmd *cobra.Command) error {
	if err := w.check(cmd); err != nil {
		return err
	}
	files, err := w.open(pathfinder.FileOptions{})
	if err != nil {
		return err
	}
	defer files.Close()
	w.config.Password, err = readPassword(cmd)
	if err != nil {
		return err
	}
	w.config.Encryption = runtime.Encryption(w.encryption.index)
	if w.verbose {
		w.config.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	}

	client := runtime.NewClient(w.config)
	defer func() {
		client.Close()
		_ = client.Wait(cmd.Context()) // the walk's own error says more
	}()
	walker := pathfinder.NewWalker(client, pathfinder.NewTerrain(files, 0))
	defer walker.Close()
	w.settings.ThroughNPC, w.settings.Family = !w.avoid, pathfinder.Family(w.family.index)
	w.settings.ThroughCorner, w.settings.BetweenTwoCorners = w.throughCorner, w.betweenTwoCorners
	walker.SetSettings(w.settings)

	ctx, cancel := context.WithTimeoutCause(cmd.Context(), loginTimeout, fmt.Errorf("the shard did not let the player in within %v", loginTimeout))
	defer cancel()
	if err := client.Login(ctx); err != nil {
		return err
	}
	// Shards send the surroundings and correct the position just after a login. A shard that does not
	// answer pings can be walked on all the same.
	settle, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
	defer cancel()
	_, _ = client.Ping(settle)
	state := client.State()
	if state.Renamed {
		fmt.Fprintf(cmd.ErrOrStderr(), "uowalk: the shard named the character %q, not %q\n", state.Player.Name, w.config.Character)
	}
	w.noteLandFile(cmd, files, state.Player.Facet)
	noteMapSize(cmd, files, walker, state.Player.Facet)
	if w.index != "" {
		family := walker.Family()
		if err := walker.OpenIndex(w.index); err != nil {
			return err
		}
		if now := walker.Family(); now != family {
			fmt.Fprintf(cmd.ErrOrStderr(), "uowalk: planning by the index's %v rules; for the shard's, build one with --family %v\n", now, family)
		}
	}
	return w.walk(cmd, client, walker)
}

// noteMapSize says so if the map's size rests on the shard's word alone. The walk reports a map that cannot be read.
func noteMapSize(cmd *cobra.Command, files *pathfinder.Files, walker *pathfinder.Walker, facet uo.Facet) {
	_, _, unaided := files.Size(facet)
	if width, height, err := walker.MapSize(); err == nil && errors.Is(unaided, pathfinder.ErrMapSize) {
		fmt.Fprintf(cmd.ErrOrStderr(), "uowalk: taking the shard's map size, %dx%d; --size chooses\n", width, height)
	}
}

func (w *walkCommand) walk(cmd *cobra.Command, client *runtime.Client, walker *pathfinder.Walker) error {
	out, player := cmd.OutOrStdout(), client.State().Player
	fmt.Fprintf(out, "logged in at %v on %v\n", player.Position, player.Facet)
	w.move.Goal = w.target()
	var path []pathfinder.Point
	var status *statusLine // of the search in progress
	w.move.OnSearch = func(expanded int) {
		if status == nil {
			status = newStatusLine(cmd.ErrOrStderr(), searchDelay)
		}
		status.showSearch(expanded)
	}
	defer func() { status.clear() }()
	w.move.OnRoute = func(route pathfinder.Route) {
		status.clear()
		status = nil
		path = route.Path
		fmt.Fprintf(out, "route from %v: %s, %s expanded\n", path[0], count(len(path)-1, "step"), count(route.Expanded, "node"))
	}
	w.move.OnMove = func(at pathfinder.Point) bool {
		if step := slices.Index(path, at); step < 0 {
			fmt.Fprintf(out, "moved by the shard to %v\n", at)
		} else {
			fmt.Fprintf(out, "%d/%d %v\n", step, len(path)-1, at)
		}
		return true
	}
	if err := walker.Move(cmd.Context(), w.move); errors.Is(err, pathfinder.ErrReplaced) {
		return fmt.Errorf("%w, which the shard asked for", err)
	} else if err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "arrived at %v\n", client.State().Player.Position)
	return err
}

func readPassword(cmd *cobra.Command) (runtime.Password, error) {
	if password, ok := os.LookupEnv(passwordVariable); ok {
		return runtime.Password(password), nil
	}
	read := func() (string, error) {
		line, err := bufio.NewReader(io.LimitReader(cmd.InOrStdin(), 1024)).ReadString('\n')
		if line == "" && errors.Is(err, io.EOF) {
			return "", usageError("no password: set " + passwordVariable + ", or give it on standard input")
		} else if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF"), nil
	}
	if file, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		// An interrupt leaves the read behind, so it cannot be left to turn the echo on again.
		fd := int(file.Fd())
		state, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(fd, state) }()
		fmt.Fprint(cmd.ErrOrStderr(), "Password: ")
		defer fmt.Fprintln(cmd.ErrOrStderr())
		read = func() (string, error) {
			password, err := term.ReadPassword(fd)
			return string(password), err
		}
	}

	var password string
	done := make(chan error, 1)
	go func() {
		var err error
		password, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return runtime.Password(password), err
	case <-cmd.Context().Done():
		return "", cmd.Context().Err()
	}
}
