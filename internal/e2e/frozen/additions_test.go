package frozen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

var (
	relay  = stream{"relay.yaml", "server", "relay"}
	beacon = stream{"beacon.yaml", "server", "beacon"}
	spells = stream{"spells.yaml", "", "spells"}
)

func TestTheProjectsTogetherUseEveryConstruct(t *testing.T) {
	for _, paths := range [][]string{
		{"format1/vault.yaml", "additions/relay.yaml", "additions/beacon.yaml", "guards/door.yaml", "ranges/duel.yaml", "bits/fleet.yaml", "formulas/realm.yaml"},
		{"format1/arena.yaml", "additions/spells.yaml", "additions/packed.yaml", "guards/till.yaml", "formulas/satchel.yaml"},
	} {
		var schemas []*model.Schema
		for _, path := range paths {
			var diags diag.List
			schemas = append(schemas, source.Load("testdata/"+path, diag.Pos{}, &diags))
			require.Empty(t, diags.All())
		}
		assert.Empty(t, schematest.Unreached(schemas...), "a new construct needs a frozen project")
	}
}

func TestAdditions(t *testing.T) {
	t.Parallel()
	p := generated(t, "additions")
	input := func(s stream) []byte { return []byte(read(t, p.dir, s.name+".hex")) }

	t.Run("decode and encode", func(t *testing.T) { p.roundTrip(t, relay, beacon, spells) })
	t.Run("go", func(t *testing.T) {
		p.expect(t, p.run(t, "", "go", "run", "."), relay, beacon, spells)
	})
	for _, target := range []string{"runuo", "modernuo", "csharp"} {
		t.Run(target, func(t *testing.T) {
			p.expect(t, compile(t, target, p.sources(t, "Relay.cs", target+"/*.cs")).Run(t, input(relay)), relay)
		})
	}
	t.Run("messagepack", func(t *testing.T) {
		p.expect(t, compile(t, "messagepack", p.sources(t, "Spells.cs", "messagepack/*.cs")).Run(t, input(spells)), spells)
	})
}

func TestGuards(t *testing.T) {
	t.Parallel()
	p, door, till := generated(t, "guards"), stream{"door.yaml", "server", "door"}, stream{"till.yaml", "", "till"}
	p.roundTrip(t, door, till)
	p.expect(t, p.run(t, "", "go", "run", "."), door, till)
}

func TestRanges(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"0::true", "1:0109:false", "2:010905:false", "3::true"}, lines(generated(t, "ranges").run(t, "", "go", "run", ".")))
}

func TestBits(t *testing.T) {
	t.Parallel()
	p, fleet := generated(t, "bits"), stream{"fleet.yaml", "server", "fleet"}
	t.Run("decode and encode", func(t *testing.T) { p.roundTrip(t, fleet) })
	t.Run("go", func(t *testing.T) { p.expect(t, p.run(t, "", "go", "run", "."), fleet) })
	for _, target := range []string{"runuo", "modernuo", "csharp"} {
		t.Run(target, func(t *testing.T) {
			p.expect(t, compile(t, target, p.sources(t, "Fleet.cs", target+"/*.cs")).Run(t, []byte(read(t, p.dir, "fleet.hex"))), fleet)
		})
	}
}

func TestFormulas(t *testing.T) {
	t.Parallel()
	p, realm, satchel := generated(t, "formulas"), stream{"realm.yaml", "server", "realm"}, stream{"satchel.yaml", "", "satchel"}
	t.Run("decode and encode", func(t *testing.T) { p.roundTrip(t, realm, satchel) })
	t.Run("go", func(t *testing.T) { p.expect(t, p.run(t, "", "go", "run", "."), realm, satchel) })
	for _, target := range []string{"runuo", "modernuo", "csharp"} {
		t.Run(target, func(t *testing.T) {
			p.expect(t, compile(t, target, p.sources(t, "Realm.cs", target+"/*.cs")).Run(t, []byte(read(t, p.dir, "realm.hex"))), realm)
		})
	}
}
