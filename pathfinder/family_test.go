package pathfinder

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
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

// marshGame has a swamp at 3,4 and spell fields across column 7, but for a gap at 7,8. The shard denies neither.
func marshGame(t *testing.T, server uo.ServerFamily) *game {
	m := &funcMap{width: 12, height: 9, draw: func(x, y int) (Land, []Shape) {
		if x == 3 && y == 4 {
			return Land{Flags: Wet}, nil
		}
		return Land{}, nil
	}}
	g := newGameWith(t, m, m, shardtest.Config{Start: Point{Y: 4}, Family: server})
	g.do(func(w *shardtest.World) {
		for y := range 8 {
			w.Send(&uo.WorldObjectOld{Serial: 0x40000100 + uint32(y), Graphic: fieldGraphic, X: 7, Y: uint16(y)})
		}
	})
	return g
}

// plannedBy tells from routes whose rules a walker in a marshGame goes by.
func plannedBy(g *game) Family {
	if err := g.move(to(3, 4)); err != nil {
		require.ErrorIs(g, err, ErrNoRoute)
		return Sphere
	}
	g.arrive(to(11, 4))
	if slices.Contains(g.world().Trail, Point{X: 7, Y: 8}) {
		return RunUO
	}
	return ClientRules
}

func TestWhoseRulesAWalkerGoesBy(t *testing.T) {
	const runuo, sphere, pol = uo.ServerFamilyRunuo, uo.ServerFamilySphere, uo.ServerFamilyPol
	for _, c := range []struct {
		server   uo.ServerFamily
		settings Settings
		index    *Rules
		want     Family
	}{
		{runuo, DefaultSettings(), nil, RunUO},
		{sphere, DefaultSettings(), nil, Sphere},
		{pol, DefaultSettings(), nil, ClientRules},
		{sphere, Settings{}, nil, Sphere},
		{sphere, Settings{Family: ClientRules}, nil, ClientRules},
		{sphere, Settings{Family: RunUO}, nil, RunUO},
		{pol, Settings{Family: Sphere}, nil, Sphere},
		{runuo, Settings{ThroughCorner: true}, nil, ClientRules},
		{sphere, Settings{BetweenTwoCorners: true}, nil, ClientRules},

		{runuo, Settings{}, &Rules{}, RunUO},
		{runuo, Settings{}, &Rules{Family: RunUO}, RunUO},
		{sphere, Settings{}, &Rules{}, ClientRules},
		{sphere, Settings{}, &Rules{Family: Sphere}, Sphere},
		{sphere, Settings{Exact: true}, &Rules{}, Sphere},
		{pol, Settings{}, &Rules{}, ClientRules},
		{runuo, Settings{Family: ClientRules}, &Rules{}, ClientRules},
		{runuo, Settings{ThroughCorner: true}, &Rules{ThroughCorner: true}, ClientRules},
	} {
		g := marshGame(t, c.server)
		g.SetSettings(c.settings)
		if c.index != nil {
			require.NoError(t, g.OpenIndex(storedIndex(t, g.terrain.source, *c.index)), "%+v", c)
		}
		assert.Equal(t, c.want, g.Family(), "%+v", c)
		assert.Equal(t, c.want, plannedBy(g), "%+v", c)
	}
}

func TestAGoalsZMayBeTheServers(t *testing.T) {
	g, goal := field(t), Goal{X: 3, Y: 4, HasZ: true, Z: 2}
	g.set(func(s *Settings) { s.Family = ClientRules })
	assert.ErrorIs(t, g.move(Move{Goal: goal}), ErrNoRoute)
	g.set(func(s *Settings) { s.Family = AutoFamily })
	require.NoError(t, g.move(Move{Goal: goal}))
	g.requireAt(Goal{X: 3, Y: 4})
}

func TestAnIndexOfTheClientsRulesServesOnEveryShard(t *testing.T) {
	files := openFilesOf(t, demo.FS())
	path := storedIndex(t, files, Rules{})
	for _, server := range []uo.ServerFamily{uo.ServerFamilyRunuo, uo.ServerFamilySphere, uo.ServerFamilyPol} {
		g := newGameWith(t, files, files, shardtest.Config{Start: demoCoast, Family: server})
		g.set(func(s *Settings) { s.MaxNodes = 500 })
		far := Move{Goal: Goal{X: 171, Y: 28}, MaxSteps: 1}
		assert.ErrorIs(t, g.move(far), ErrNodeLimit, server)
		_, err := g.terrain.OpenIndex(path, Rules{})
		require.NoError(t, err)
		assert.ErrorIs(t, g.move(far), ErrMaxSteps, server)
	}
}

// A walker on RunUO counts on this when it plans on an index of the client's rules.
func TestRunUOHasTheClientsStepsOnABareMap(t *testing.T) {
	skipIfShort(t)
	for m, modes := range map[Map][]Mode{openFilesOf(t, demo.FS()): {Normal}, newRubble(1): {Dead, Flying, SeaHorse}} {
		for _, mode := range modes {
			build := func(family Family) []byte {
				x, err := NewTerrain(m, 0).BuildIndex(t.Context(), Rules{Mode: mode, Family: family}, nil)
				require.NoError(t, err)
				x.index.Family = grid.ClientRules
				return x.index.Encode()
			}
			assert.True(t, bytes.Equal(build(ClientRules), build(RunUO)), mode)
		}
	}
}
