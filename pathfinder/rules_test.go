package pathfinder

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

const (
	east      uo.Direction = 2
	southEast uo.Direction = 3
	south     uo.Direction = 4
)

func TestWhatBlocksAStep(t *testing.T) {
	next := Point{X: 1}
	item := func(graphic uint16) []runtime.Item { return []runtime.Item{{Graphic: graphic, Position: next}} }
	movable := []runtime.Item{{Graphic: boulderGraphic, Position: next, Movable: true}}
	hut := []runtime.Item{{Graphic: hutMulti, Position: next, Multi: true}}
	for name, c := range map[string]struct {
		rules  Rules
		passes bool
	}{
		"nothing":                   {Rules{}, true},
		"coin":                      {Rules{Items: item(coinGraphic)}, true},
		"crate":                     {Rules{Items: item(crateGraphic)}, false},
		"spell field":               {Rules{Items: item(fieldGraphic)}, true},
		"door":                      {Rules{Items: item(doorGraphic)}, false},
		"door to be opened":         {Rules{Items: item(doorGraphic), PassDoors: true}, true},
		"internal door":             {Rules{Items: item(gateGraphic), PassDoors: true}, false},
		"door in a multi":           {Rules{Items: hut, PassDoors: true}, false},
		"ghost at a door":           {Rules{Mode: Dead, Items: item(doorGraphic)}, true},
		"ghost at a multi":          {Rules{Mode: Dead, Items: hut}, false},
		"ghost at a light item":     {Rules{Mode: Dead, Items: item(crateGraphic)}, true},
		"ghost at a heavy item":     {Rules{Mode: Dead, Items: movable}, false},
		"game master, movable item": {Rules{Mode: Dead, GameMaster: true, Items: movable}, true},
		"game master, locked item":  {Rules{Mode: Dead, GameMaster: true, Items: item(boulderGraphic)}, false},
		"mobile":                    {Rules{Mobiles: []runtime.Mobile{{Position: next}}}, false},
		"mobile upstairs":           {Rules{Mobiles: []runtime.Mobile{{Position: Point{X: 1, Z: 16}}}}, true},
		"dead mobile":               {Rules{Mobiles: []runtime.Mobile{{Position: next, Dead: true}}}, true},
		"mobile that ignores":       {Rules{Mobiles: []runtime.Mobile{{Position: next, IgnoresMobiles: true}}}, true},
		"ghost at a mobile":         {Rules{Mode: Dead, Mobiles: []runtime.Mobile{{Position: next}}}, true},
		"banned tile":               {Rules{Banned: []image.Rectangle{grid.TileAt(next)}}, false},
		"leaving a banned tile":     {Rules{Banned: []image.Rectangle{grid.TileAt(Point{})}}, true},
		"sea horse on land":         {Rules{Mode: SeaHorse}, false},
	} {
		t.Run(name, func(t *testing.T) {
			terrain := NewTerrain(gridMap("..."), 0)
			_, ok, err := terrain.CanWalk(c.rules, Point{}, east)
			require.NoError(t, err)
			assert.Equal(t, c.passes, ok, "CanWalk")
			_, err = terrain.FindRoute(t.Context(), Query{Rules: c.rules, Goal: Goal{X: 1}})
			assert.Equal(t, c.passes, err == nil, "FindRoute: %v", err)
		})
	}
}

func TestMultiCarriesAWalker(t *testing.T) {
	rules := Rules{Items: []runtime.Item{{Graphic: hutMulti, Position: Point{X: 1}, Multi: true}}}
	step, ok, err := NewTerrain(gridMap("...", "..."), 0).CanWalk(rules, Point{X: 2, Y: 1}, 0)
	require.NoError(t, err)
	require.True(t, ok)
	assert.Equal(t, Point{X: 2, Z: 2}, step.To)
}

func TestCornerSettings(t *testing.T) {
	diagonal, slide := Landing{Point{X: 1, Y: 1}, southEast}, Landing{Point{Y: 1}, south}
	for _, c := range []struct {
		rules             Rules
		oneSide, twoSides Landing
	}{
		{Rules{}, slide, Landing{}},
		{Rules{ThroughCorner: true}, diagonal, Landing{}},
		{Rules{BetweenTwoCorners: true}, slide, diagonal},
		{Rules{ThroughCorner: true, BetweenTwoCorners: true}, diagonal, diagonal},
	} {
		step := func(rows ...string) Landing {
			step, _, err := NewTerrain(gridMap(rows...), 0).CanWalk(c.rules, Point{}, southEast)
			require.NoError(t, err)
			return step
		}
		assert.Equal(t, diagonal, step("..", ".."))
		assert.Equal(t, c.oneSide, step(".#", ".."), "%+v", c.rules)
		assert.Equal(t, c.twoSides, step(".#", "#."), "%+v", c.rules)
		assert.Zero(t, step(".#", "##"), "the target itself is blocked")
	}
}

func TestBansAndDoorsBlockADiagonalFromTheSide(t *testing.T) {
	terrain := NewTerrain(gridMap("..", ".."), 0)
	for _, rules := range []Rules{
		{Banned: []image.Rectangle{grid.TileAt(Point{X: 1})}},
		{PassDoors: true, Items: []runtime.Item{{Graphic: doorGraphic, Position: Point{X: 1}}}},
	} {
		step, _, err := terrain.CanWalk(rules, Point{}, southEast)
		require.NoError(t, err)
		assert.Equal(t, south, step.Direction)
	}
}

func TestHeightsListsEachStorey(t *testing.T) {
	terrain := openTerrain(t, demo.FS(), 0)
	storeys := 0
	for _, v := range routeVectors(t) {
		heights, err := terrain.Heights(Rules{}, v.From.X, v.From.Y)
		require.NoError(t, err)
		assert.Contains(t, heights, v.From.Z)
		assert.IsIncreasing(t, heights)
		storeys = max(storeys, len(heights))
	}
	assert.Greater(t, storeys, 1)
}

func TestBadArgumentsAreErrors(t *testing.T) {
	terrain := NewTerrain(gridMap("..."), 0)
	_, _, err := terrain.CanWalk(Rules{}, Point{X: -1}, east)
	assert.EqualError(t, err, "start -1,0 is outside the map of 3x1 tiles")
	_, _, err = terrain.CanWalk(Rules{}, Point{}, 8)
	assert.EqualError(t, err, "unknown direction 8")
	_, _, err = terrain.CanWalk(Rules{Mode: 4}, Point{}, east)
	assert.EqualError(t, err, "unknown mode 4")
	_, err = terrain.Heights(Rules{}, 0, 1)
	assert.ErrorIs(t, err, ErrOutsideMap)
	_, err = terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 3}})
	assert.ErrorIs(t, err, ErrOutsideMap)
	_, err = NewTerrain(openField(0, 8), 0).FindRoute(t.Context(), Query{})
	assert.EqualError(t, err, "facet 0 is 0x8 tiles: each side must be from 1 to 65536")
}
