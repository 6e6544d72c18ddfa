package capture_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	"github.com/pktgen/pktgen/internal/testkit/uotest"
)

var loadUO = []string{"-X", "lua_script:../../../../generated/wireshark/uo.lua"}

func TestTheFamilyIsToldFromTheLogin(t *testing.T) {
	luatest.Need(t, "tshark")
	for name, c := range map[string]struct {
		session uotest.Session
		want    string
	}{
		"RunUO":                         {uotest.Session{List: uotest.RunUOList, Key: 0xFEFE0001}, "0\t\u6800\u6900\t22"},
		"Sphere":                        {uotest.Session{List: uotest.SphereList, Key: 0xEF000001}, "1\thi\t11"},
		"Sphere, with a key like POL's": {uotest.SphereLikePOL, "1\thi\t11"},
		"POL":                           {uotest.Session{List: uotest.SphereList, Key: 0xFEFE0001}, "1\t\u6800\u6900\t22"},
	} {
		c.session.Game = uotest.FamilyPackets
		path := luatest.Save(t, "family.pcap", pcaptest.File{}.Bytes(c.session.Frames()...))
		assert.Equal(t, 8, agree(t, load(t, "uo"), path, append(loadUO, "-2")...), name)
		show := slices.Concat(loadUO, []string{"-Y", "uo.MapPatches", "-T", "fields",
			"-e", "uo.CorpseEquipment.items.layer", "-e", "uo.ClilocAffixMessage.arguments", "-e", "uo.MapPatches.facets.landBlocks"})
		assert.Equal(t, c.want+"\n", luatest.Tshark(t, path, show...), name)
		assert.Equal(t, "1\thi\t11\n", luatest.Tshark(t, path, append(show, "-o", "uo.server:sphere")...), "the preference overrules %s", name)
	}
}

func TestServUOsFormsAreReadBySize(t *testing.T) {
	luatest.Need(t, "tshark")
	session := uotest.Session{List: uotest.RunUOList, Key: 1, OldClient: true, Game: uotest.ServUOPackets}
	path := luatest.Save(t, "servuo.pcap", pcaptest.File{}.Bytes(session.Frames()...))
	assert.Equal(t, 8, agree(t, load(t, "uo"), path, loadUO...))
	assert.Empty(t, luatest.Tshark(t, path, append(loadUO, "-o", "uo.client:5.0.9.1", "-Y", "uo.malformed")...))
}

func TestAnEncryptedSessionPointsToDecode(t *testing.T) {
	luatest.Need(t, "tshark")
	for _, session := range []uotest.Session{{Key: 1}, {Key: 0xEF000001}, {Key: 1, OldClient: true}} {
		session.List, session.Game, session.Encrypted = uotest.SphereList, uotest.FamilyPackets, true
		path := luatest.Save(t, "encrypted.pcap", pcaptest.File{}.Bytes(session.Frames()...))
		shown := luatest.Tshark(t, path, append(loadUO, "-o", "uo.ports:2593-2594")...)
		assert.Equal(t, 5, strings.Count(shown, "looks encrypted; pktgen decode can read"), shown)
		assert.NotContains(t, shown, "malformed")
	}
}

func TestAnImporterThatNeedsEveryPartLoads(t *testing.T) {
	luatest.Need(t, "tshark")
	s := load(t, luatest.Save(t, "shard.yaml", []byte(`
pktgen: 1
protocol: shard
import: [uo]
context: {server: {type: u8, default: 1, max: 2}}
frames:
  summed: {fields: [id: {type: u8, role: opcode}], trailer: [sum: {type: u8, checksum: sum8}]}
packets:
  Gold: {from: server, frame: summed, opcode: 0xFE, fields: [{if: server == 1, then: [amount: u8]}]}
`)))
	session := uotest.Session{List: uotest.SphereList, Key: 1, Game: append([]string{"\xFE\x01\xFF"}, uotest.FamilyPackets...)}
	path := luatest.Save(t, "shard.pcap", pcaptest.File{}.Bytes(session.Frames()...))
	assert.Equal(t, 9, agree(t, s.WithImports, path, "-X", "lua_script:"+luatest.Script(t, s, gen.Options{Ports: []uint16{2593}})))
}
