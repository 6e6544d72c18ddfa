package main

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
)

// A placeFlag is X,Y or X,Y,Z.
type placeFlag struct {
	pathfinder.Point
	hasZ, set bool
}

func (p *placeFlag) Type() string   { return "X,Y[,Z]" }
func (p *placeFlag) String() string { return "" }

func (p *placeFlag) Set(text string) error {
	parts := strings.Split(text, ",")
	if len(parts) != 2 && len(parts) != 3 {
		return errors.New("want X,Y or X,Y,Z")
	}
	var v [3]int
	for i, part := range parts {
		least, most := 0, 65535
		if i == 2 {
			least, most = -128, 127
		}
		var err error
		if v[i], err = parseNumber(part, least, most); err != nil {
			return fmt.Errorf("%c: %w", "XYZ"[i], err)
		}
	}
	*p = placeFlag{pathfinder.Point{X: v[0], Y: v[1], Z: int8(v[2])}, len(parts) == 3, true}
	return nil
}

func parseNumber(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
	}
	return n, nil
}

// A rangeFlag is a number with limits.
type rangeFlag struct {
	value       *int
	least, most int
}

func (r rangeFlag) Type() string   { return "N" }
func (r rangeFlag) String() string { return strconv.Itoa(*r.value) }

func (r rangeFlag) Set(text string) (err error) {
	*r.value, err = parseNumber(text, r.least, r.most)
	return err
}

// A choiceFlag is one of a list of words. Its index is -1 if none was chosen.
type choiceFlag struct {
	words []string
	index int
}

func (c *choiceFlag) Type() string { return strings.Join(c.words, "|") }

func (c *choiceFlag) String() string {
	if c.index < 0 {
		return ""
	}
	return c.words[c.index]
}

func (c *choiceFlag) Set(text string) error {
	if c.index = slices.Index(c.words, strings.ToLower(text)); c.index < 0 {
		return fmt.Errorf("want one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

// A sizeFlag is WxH.
type sizeFlag image.Point

func (s *sizeFlag) Type() string   { return "WxH" }
func (s *sizeFlag) String() string { return "" }

func (s *sizeFlag) Set(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	w, errW := parseNumber(width, pathfinder.BlockSize, 65536)
	h, errH := parseNumber(height, pathfinder.BlockSize, 65536)
	if errW != nil || errH != nil || w%pathfinder.BlockSize != 0 || h%pathfinder.BlockSize != 0 {
		return errors.New("want WIDTHxHEIGHT in tiles, each a multiple of 8 up to 65536, such as 7168x4096")
	}
	*s = sizeFlag{w, h}
	return nil
}

// planFlags are what both commands need in order to plan.
type planFlags struct {
	data     string
	size     sizeFlag
	to       placeFlag
	goal     pathfinder.Goal
	settings pathfinder.Settings
}

func (p *planFlags) register(cmd *cobra.Command, dataUsage string) {
	const many = 1<<31 - 1
	p.settings = pathfinder.DefaultSettings()
	p.settings.MaxNodes = 0
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.data, "data", "", dataUsage)
	flags.Var(&p.size, "size", "size of the map in tiles, if it is not the retail size")
	flags.Var(&p.to, "to", "the goal; without Z, at any height")
	flags.Var(rangeFlag{&p.goal.Accuracy, 0, 20}, "accuracy", "how far from the goal to stop, in tiles")
	flags.Var(rangeFlag{&p.goal.AccuracyZ, 0, 255}, "accuracy-z", "how far above or below the goal's Z to stop")
	flags.Var(rangeFlag{&p.settings.TurnCost, 0, 100_000}, "turn-cost", "cost of a turn; a step costs 10, or 14 diagonally")
	flags.Var(rangeFlag{&p.settings.HeuristicMult, 1, many}, "heuristic-mult", "weight of the estimate in per cent; above 100 is faster but not exact")
	flags.Var(rangeFlag{&p.settings.MaxNodes, 0, many}, "max-nodes", "give up after so many nodes; 0, the default, means never")
	flags.BoolVar(&p.settings.ThroughCorner, "through-corner", false, "allow a diagonal step with one side blocked")
	flags.BoolVar(&p.settings.BetweenTwoCorners, "between-two-corners", false, "allow a diagonal step with both sides blocked")
}

// check refuses flags that would otherwise be ignored without a word.
func (p *planFlags) check(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"data", "png", "account"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return usageError("--" + name + " is empty")
		}
	}
	switch {
	case flags.Changed("size") && p.data == "":
		return usageError("--size needs --data")
	case flags.Changed("accuracy-z") && !p.to.hasZ:
		return usageError("--accuracy-z needs a goal with a height: --to X,Y,Z")
	}
	return nil
}

func (p *planFlags) target() pathfinder.Goal {
	g := p.goal
	g.X, g.Y, g.Z, g.HasZ = p.to.X, p.to.Y, p.to.Z, p.to.hasZ
	return g
}

// open opens the game files, or the demo world if none were named.
func (p *planFlags) open() (*pathfinder.Files, error) {
	size := image.Point(p.size)
	if p.data == "" {
		size = image.Pt(demo.Size, demo.Size)
	}
	options := pathfinder.FileOptions{Sizes: map[uo.Facet]image.Point{}}
	if size != (image.Point{}) {
		for facet := range 256 {
			options.Sizes[uo.Facet(facet)] = size
		}
	}
	if p.data == "" {
		return pathfinder.OpenFS(demo.FS(), options)
	}
	return pathfinder.OpenDir(p.data, options)
}
