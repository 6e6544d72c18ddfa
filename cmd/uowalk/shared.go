package main

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
)

// mapFlags say which map to read, and by which rules. Every command has them.
type mapFlags struct {
	data              string
	size              sizeFlag
	mapFormat, family choiceFlag

	throughCorner, betweenTwoCorners bool
}

func (m *mapFlags) register(cmd *cobra.Command, dataUsage string) {
	m.mapFormat, m.family = choiceOf(pathfinder.UOP), choiceOf(pathfinder.ClientRules)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&m.data, "data", "", dataUsage)
	flags.Var(&m.size, "size", "size of the map in tiles, if it is not the retail size; walk also tries the one that the shard sends")
	flags.Var(&m.mapFormat, "map-format", "which files to read if both exist; auto chooses as the game client does")
	flags.Var(&m.family, "family", "plan only steps that this kind of server allows; runuo includes ServUO and ModernUO; auto is the shard's, or offline client")
	flags.BoolVar(&m.throughCorner, "through-corner", false, "allow a diagonal step with one side blocked")
	flags.BoolVar(&m.betweenTwoCorners, "between-two-corners", false, "allow a diagonal step with both sides blocked")
}

// check refuses flags that would otherwise be ignored without a word.
func (m *mapFlags) check(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"data", "png", "account", "index", "out"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return usageError("--" + name + " is empty")
		}
	}
	for _, name := range []string{"size", "patches", "x-files"} {
		if flags.Changed(name) && m.data == "" {
			return usageError("--" + name + " needs --data")
		}
	}
	family := pathfinder.Family(m.family.index)
	if (m.throughCorner || m.betweenTwoCorners) && family != pathfinder.AutoFamily && family != pathfinder.ClientRules {
		return usageError("--family " + m.family.String() + " lets no player cut a corner")
	}
	return nil
}

// open opens the game files, or the demo world if none were named.
func (m *mapFlags) open(options pathfinder.FileOptions) (*pathfinder.Files, error) {
	size := image.Point(m.size)
	if m.data == "" {
		size = image.Pt(demo.Size, demo.Size)
	}
	options.Format, options.Sizes = pathfinder.Format(m.mapFormat.index), map[uo.Facet]image.Point{}
	if size != (image.Point{}) {
		for facet := range 256 {
			options.Sizes[uo.Facet(facet)] = size
		}
	}
	if m.data == "" {
		return pathfinder.OpenFS(demo.FS(), options)
	}
	return pathfinder.OpenDir(m.data, options)
}

// noteLandFile says which of two map files is read, unless the user has chosen.
func (m *mapFlags) noteLandFile(cmd *cobra.Command, files *pathfinder.Files, facet uo.Facet) {
	name, passedOver := files.LandFile(facet)
	if passedOver != "" && m.data != "" && pathfinder.Format(m.mapFormat.index) == pathfinder.AsTheClient {
		fmt.Fprintf(cmd.ErrOrStderr(), "uowalk: reading %s, not %s; --map-format chooses\n", name, passedOver)
	}
}

// offlineFlags say what walk learns from the shard.
type offlineFlags struct {
	facet   int
	mode    choiceFlag
	xFiles  bool
	patches patchesFlag
}

func (o *offlineFlags) register(cmd *cobra.Command) {
	o.mode = choiceOf(pathfinder.SeaHorse)
	flags := cmd.Flags()
	flags.Var(rangeFlag{&o.facet, 0, 255}, "facet", "0 Felucca, 1 Trammel, 2 Ilshenar, 3 Malas, 4 Tokuno, 5 Ter Mur")
	flags.Var(&o.mode, "mode", "how the walker moves")
	flags.BoolVar(&o.xFiles, "x-files", false, "read mapNx, staticsNx and staidxNx where they exist")
	flags.Var(&o.patches, "patches", "how many blocks of mapdif and of stadif apply (default: none)")
}

func (o *offlineFlags) options() pathfinder.FileOptions {
	return pathfinder.FileOptions{XFiles: o.xFiles, Patches: map[uo.Facet]pathfinder.Patches{uo.Facet(o.facet): pathfinder.Patches(o.patches)}}
}

func (o *offlineFlags) rules(m *mapFlags) pathfinder.Rules {
	return pathfinder.Rules{
		Facet: uo.Facet(o.facet), Mode: pathfinder.Mode(o.mode.index), Family: pathfinder.Family(m.family.index),
		ThroughCorner: m.throughCorner, BetweenTwoCorners: m.betweenTwoCorners,
	}
}

// planFlags are what route and walk need in order to plan.
type planFlags struct {
	mapFlags
	index    string
	to       placeFlag
	goal     pathfinder.Goal
	settings pathfinder.Settings
}

func (p *planFlags) register(cmd *cobra.Command, dataUsage string) {
	p.settings = pathfinder.DefaultSettings()
	p.settings.MaxNodes = 0
	flags := cmd.Flags()
	p.mapFlags.register(cmd, dataUsage)
	flags.Var(&p.to, "to", "the goal; without Z, at any height")
	flags.Var(rangeFlag{&p.goal.Accuracy, 0, 20}, "accuracy", "how far from the goal to stop, in tiles")
	flags.Var(rangeFlag{&p.goal.AccuracyZ, 0, 255}, "accuracy-z", "how far above or below the goal's Z to stop")
	flags.StringVar(&p.index, "index", "", "plan on the index in `FILE`, which \"uowalk index\" builds")
	flags.Var(rangeFlag{&p.settings.TurnCost, 0, 100_000}, "turn-cost", "cost of a turn; a step costs 10, or 14 diagonally")
	flags.Var(rangeFlag{&p.settings.HeuristicMult, 1, many}, "heuristic-mult", "weight of the estimate in per cent; above 100 is faster but not exact")
	flags.Var(rangeFlag{&p.settings.MaxNodes, 0, many}, "max-nodes", "give up after so many nodes; 0, the default, means never")
}

func (p *planFlags) check(cmd *cobra.Command) error {
	if cmd.Flags().Changed("accuracy-z") && !p.to.hasZ {
		return usageError("--accuracy-z needs a goal with a height: --to X,Y,Z")
	}
	return p.mapFlags.check(cmd)
}

func (p *planFlags) target() pathfinder.Goal {
	g := p.goal
	g.X, g.Y, g.Z, g.HasZ = p.to.X, p.to.Y, p.to.Z, p.to.hasZ
	return g
}
