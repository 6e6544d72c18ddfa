package pathfinder

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/testkit/shardtest"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

// inRandomStacks reports whether a step touches the heaps of made-up objects, which no real map has.
func inRandomStacks(p Point) bool {
	at := image.Pt(p.X, p.Y)
	return at.In(image.Rect(148, 104, 195, 151)) || at.In(image.Rect(147, 154, 194, 201))
}

func TestNoStepIsPlannedThatAServerDenies(t *testing.T) {
	terrain := openTerrain(t, demo.FS(), 0)
	for name, family := range map[string]Family{"servuo": RunUO, "sphere": Sphere} {
		t.Run(name, func(t *testing.T) {
			steps := func(rules Rules, from Point, d uo.Direction) (Point, bool) {
				step, ok, err := terrain.CanWalk(rules, from, d)
				require.NoError(t, err)
				return step.To, ok && step.Direction == d
			}
			allowed, lost := 0, 0
			for _, v := range readVectors(t, name+"-steps.csv.gz") {
				from, d, serverAllows := pointOf(v), uo.Direction(v[3]), v[4] == 1
				if inRandomStacks(from) {
					continue
				}
				to, planned := steps(Rules{Family: family, ThroughCorner: true}, from, d)
				require.False(t, planned && !serverAllows, "%v", v)
				if _, clientAllows := steps(Rules{}, from, d); clientAllows && serverAllows {
					allowed++
					if !planned {
						lost++
					}
				}
				if z := int8(v[5]); planned && z != to.Z && grid.Gap(z, to.Z) < grid.Headroom {
					route, err := terrain.FindRoute(t.Context(), Query{From: from, Goal: Goal{X: to.X, Y: to.Y, HasZ: true, Z: z}, Rules: Rules{Family: family}})
					require.NoError(t, err, "the server's Z as a goal: %v", v)
					require.Equal(t, []Point{from, to}, route.Path)
				}
			}
			assert.Less(t, lost*200, allowed, "steps that both allow are given up only rarely")
		})
	}
}

func TestWhereFieldsBlock(t *testing.T) {
	terrain := NewTerrain(gridMap("..."), 0)
	for _, c := range []struct {
		rules  Rules
		passes bool
	}{
		{Rules{}, true},
		{Rules{Family: RunUO}, false},
		{Rules{Family: RunUO, Facet: uo.FacetTrammel}, true},
		{Rules{Family: Sphere, Facet: uo.FacetTrammel}, false},
	} {
		c.rules.Items = []runtime.Item{{Graphic: fieldGraphic, Position: Point{X: 1}}}
		_, ok, err := terrain.CanWalk(c.rules, Point{}, east)
		require.NoError(t, err)
		assert.Equal(t, c.passes, ok, "%+v", c.rules)
	}
}

func TestWalkingByTheServersRules(t *testing.T) {
	swampy := &funcMap{width: 12, height: 9, draw: func(x, y int) (Land, []Shape) {
		if x == 3 && y > 0 {
			return Land{Flags: Wet}, nil
		}
		return Land{}, nil
	}}
	g := newGame(t, swampy, Point{Y: 4})
	g.do(func(w *shardtest.World) {
		for y := 1; y < 9; y++ {
			w.Hidden[image.Pt(3, y)] = true
			w.Put(&shardtest.Object{At: Point{X: 7, Y: y - 1}, Graphic: fieldGraphic})
		}
	})
	goal := Goal{X: 11, Y: 4, HasZ: true, Z: 2}
	assert.ErrorIs(t, g.move(Move{Goal: goal}), ErrNoRoute, "without a family, Z is the client's")
	g.set(func(s *Settings) { s.Family = Sphere })
	require.NoError(t, g.move(Move{Goal: goal}))
	g.requireAt(Goal{X: 11, Y: 4})
	assert.Zero(t, g.world().Denials)
}
