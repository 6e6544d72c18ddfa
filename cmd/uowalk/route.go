package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
)

var compass = []string{"n", "ne", "e", "se", "s", "sw", "w", "nw"}

// The demo route leads from the south coast, over a bridge and into the maze.
var (
	demoFrom = placeFlag{Point: pathfinder.Point{X: 21, Y: 207}}
	demoTo   = placeFlag{Point: pathfinder.Point{X: 171, Y: 28}}
)

type routeCommand struct {
	planFlags
	offlineFlags
	from           placeFlag
	facing, format choiceFlag
	picture        string
}

func newRouteCommand() *cobra.Command {
	r := &routeCommand{facing: choiceFlag{compass, -1}, format: choiceFlag{words: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "route",
		Short: "Plan a route offline, and draw it",
		Long: `Route finds the cheapest way between two places on the game's map files.
Without --data it uses a built-in world of 256x256 tiles, where --from and --to are optional.
It exits with 1 if there is no route.`,
		Example: `  uowalk route --png route.png
  uowalk route --data ~/uo --from 1496,1628,10 --to 1336,1997 --format json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd) },
	}
	flags := cmd.Flags()
	flags.Var(&r.from, "from", "the start; without Z, the lowest place to stand")
	r.planFlags.register(cmd, "`DIR` with the game's files (default: the demo world)")
	r.offlineFlags.register(cmd)
	flags.Var(&r.facing, "facing", "the direction faced at the start; without it the first step costs no turn")
	flags.Var(&r.format, "format", "how to print the route")
	flags.StringVar(&r.picture, "png", "", "draw the map and the route into `FILE`")
	return cmd
}

func (r *routeCommand) run(cmd *cobra.Command) error {
	if err := r.check(cmd); err != nil {
		return err
	}
	switch {
	case r.data == "":
		r.from, r.to = cmp.Or(r.from, demoFrom), cmp.Or(r.to, demoTo)
	case !r.from.set || !r.to.set:
		return usageError("with --data, both --from and --to are required")
	}
	files, err := r.open(r.options())
	if err != nil {
		return err
	}
	defer files.Close()
	r.noteLandFile(cmd, files, uo.Facet(r.facet))
	terrain := pathfinder.NewTerrain(files, 0)
	q, err := r.query(terrain)
	if err != nil {
		return err
	}
	if r.index != "" {
		if _, err := terrain.OpenIndex(r.index, q.Rules); err != nil {
			return err
		}
	}

	route, failure := findRoute(cmd.Context(), terrain, q, newStatusLine(cmd.ErrOrStderr(), searchDelay))
	if failure != nil && !errors.Is(failure, pathfinder.ErrNoRoute) && !errors.Is(failure, pathfinder.ErrNodeLimit) {
		return failure
	}
	if r.format.String() == "json" {
		err = printJSON(cmd.OutOrStdout(), route, failure)
	} else if failure == nil {
		err = printText(cmd.OutOrStdout(), route)
	}
	if err == nil && r.picture != "" {
		err = savePicture(r.picture, files, q, route.Path)
	}
	if err == nil && failure != nil {
		err = fmt.Errorf("from %v to %d,%d: %w (%s expanded)", q.From, q.Goal.X, q.Goal.Y, failure, count(route.Expanded, "node"))
	}
	return err
}

func findRoute(ctx context.Context, terrain *pathfinder.Terrain, q pathfinder.Query, status *statusLine) (pathfinder.Route, error) {
	defer status.clear()
	var s pathfinder.Search
	s.Begin(terrain, q)
	for slice := 0; !s.Advance(); slice++ {
		if ctx.Err() != nil {
			return pathfinder.Route{}, context.Cause(ctx)
		}
		if slice%64 == 0 {
			route, _ := s.Result()
			status.showSearch(route.Expanded)
		}
	}
	return s.Result()
}

func (r *routeCommand) query(terrain *pathfinder.Terrain) (pathfinder.Query, error) {
	q := pathfinder.Query{
		From:          r.from.Point,
		Goal:          r.target(),
		Rules:         r.rules(&r.mapFlags),
		HasFacing:     r.facing.index >= 0,
		Facing:        uo.Direction(max(r.facing.index, 0)),
		TurnCost:      r.settings.TurnCost,
		HeuristicMult: r.settings.HeuristicMult,
		MaxNodes:      r.settings.MaxNodes,
	}
	if r.from.hasZ {
		return q, nil
	}
	heights, err := terrain.Heights(q.Rules, q.From.X, q.From.Y)
	if err != nil {
		return q, err
	}
	if len(heights) == 0 {
		return q, fmt.Errorf("there is nowhere to stand at the start, %d,%d", q.From.X, q.From.Y)
	}
	q.From.Z = heights[0]
	return q, nil
}

func printJSON(w io.Writer, route pathfinder.Route, failure error) error {
	type point struct {
		X int  `json:"x"`
		Y int  `json:"y"`
		Z int8 `json:"z"`
	}
	result := struct {
		Found    bool    `json:"found"`
		Reason   string  `json:"reason,omitempty"`
		Cost     int     `json:"cost"`
		Expanded int     `json:"expanded"`
		Path     []point `json:"path"`
	}{Found: failure == nil, Cost: route.Cost, Expanded: route.Expanded, Path: []point{}}
	for _, p := range route.Path {
		result.Path = append(result.Path, point(p))
	}
	if errors.Is(failure, pathfinder.ErrNodeLimit) {
		result.Reason, result.Cost = "node-limit", -1
	} else if failure != nil {
		result.Reason, result.Cost = "unreachable", -1
	}
	return json.NewEncoder(w).Encode(result)
}

// printText prints a line for each straight stretch of the route.
func printText(w io.Writer, route pathfinder.Route) error {
	var text strings.Builder
	path := route.Path
	fmt.Fprintf(&text, "from %v to %v: %s, cost %d, %s expanded\n",
		path[0], path[len(path)-1], count(len(path)-1, "step"), route.Cost, count(route.Expanded, "node"))
	for len(path) > 1 {
		d, steps := heading(path[0], path[1]), 1
		for steps+1 < len(path) && heading(path[steps], path[steps+1]) == d {
			steps++
		}
		path = path[steps:]
		fmt.Fprintf(&text, "%4d %-2s to %v\n", steps, strings.ToUpper(compass[d]), path[0])
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func heading(from, to pathfinder.Point) (d uo.Direction) {
	for d < 7 && from.Next(d).Distance(to) != 0 {
		d++
	}
	return d
}
