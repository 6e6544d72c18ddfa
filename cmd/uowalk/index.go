package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/pathfinder"
)

type indexCommand struct {
	mapFlags
	offlineFlags
	out string
}

func newIndexCommand() *cobra.Command {
	x := new(indexCommand)
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Build an index, with which long routes take milliseconds",
		Long: `Index works out the ways across one facet on all cores, and saves them for --index of route and walk.
The index serves only the map files, facet, mode, family and corner settings that it is built for.
Without --family, it also serves a walk without --family on any shard.
If it is interrupted, it leaves an existing file as it was.`,
		Example: `  uowalk index --data ~/uo --out felucca.index
  uowalk route --data ~/uo --index felucca.index --from 1496,1628,10 --to 4442,1172`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return x.run(cmd) },
	}
	cmd.Flags().StringVar(&x.out, "out", "", "the `FILE` to write")
	x.mapFlags.register(cmd, "`DIR` with the game's files (default: the demo world)")
	x.offlineFlags.register(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (x *indexCommand) run(cmd *cobra.Command) error {
	if err := x.check(cmd); err != nil {
		return err
	}
	if err := checkWritable(x.out); err != nil {
		return err
	}
	files, err := x.open(x.options())
	if err != nil {
		return err
	}
	defer files.Close()
	rules := x.rules(&x.mapFlags)
	x.noteLandFile(cmd, files, rules.Facet)
	width, height, err := files.Size(rules.Facet)
	if err != nil {
		return err
	}

	status := newStatusLine(cmd.ErrOrStderr(), 0)
	index, err := pathfinder.NewTerrain(files, 0).BuildIndex(cmd.Context(), rules, func(done, total int) {
		const cells = 30
		status.show("indexing [%-*s] %3d%%", cells, strings.Repeat("#", cells*done/total), 100*done/total)
	})
	status.clear()
	if err != nil {
		return err
	}
	if err := index.Save(x.out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: facet %d, %dx%d tiles\n", x.out, rules.Facet, width, height)
	return err
}

// checkWritable spares the wait for an index that cannot be saved.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), "uowalk")
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
