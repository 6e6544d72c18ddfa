package uo

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// bothDecoders holds the interpreter and generated Go to each other.
type bothDecoders struct {
	schema *model.Schema
	code   *gotest.Package
	server string
}

func newDecoders(t *testing.T) bothDecoders {
	s := readSchema(t)
	return bothDecoders{s, generated(s), "runuo"}
}

func (d bothDecoders) decode(t *testing.T, client, from string, b []byte) (interp.Message, error) {
	t.Helper()
	reference := interpreterOn(t, d.schema, client, d.server)
	want, wantErr := reference.Decode(sides[from], b)
	got, err := d.code.In(reference.Context).Decode(sides[from], b)
	require.Equal(t, wantErr == nil, err == nil, "%x: the interpreter says %v, and Go %v", b, wantErr, err)
	if err == nil {
		require.Equal(t, want.Packet.Name, got.Packet.Name)
		require.True(t, model.EqualValues(trial.Dense(d.schema, want.Packet.Record, want.Value), got.Value), "%x", b)
	}
	return want, wantErr
}

func TestSloppyPacketsHoldTheirValues(t *testing.T) {
	text, err := os.ReadFile("testdata/sloppy.json")
	require.NoError(t, err)
	var file struct {
		Packets []struct {
			Name    string
			Hex     hexBytes
			Decoded json.RawMessage
		}
	}
	require.NoError(t, json.Unmarshal(text, &file))
	require.Len(t, file.Packets, 6)
	d := newDecoders(t)
	for _, p := range file.Packets {
		m, err := d.decode(t, "7.0.61.0", "server", p.Hex)
		require.NoError(t, err, p.Name)
		// The file leaves out the field that the sender left out, which reads as zero.
		got := strings.Replace(string(interp.AppendJSON(nil, m)), `,"unknown":0}}`, "}}", 1)
		assert.JSONEq(t, string(p.Decoded), got, p.Name)
	}
}

func TestSphereSessionsDecode(t *testing.T) {
	d := newDecoders(t)
	d.server = "sphere"
	var all strings.Builder
	count := 0
	eachSpherePacket(t, func(client, from string, b []byte) {
		m, err := d.decode(t, client, from, b)
		require.NoError(t, err, "%x", b)
		require.False(t, m.Packet.Headers[0].CatchAll(), "%x", b)
		all.Write(interp.AppendJSON(nil, m))
		count++
	})
	assert.Equal(t, 4860, count)
	assert.NotContains(t, all.String(), "\uFFFD")
	for _, want := range []string{
		`"name":"Boa","hits":35,"maxHits":35,"renamable":false,"level":6,"female":false,"strength":0`,
		`"price":18,"name":"thing"}`,
		`"text":"Line one\u000dLine two\u000d\u000d"`,
		`{"packet":"BoardOpen","value":{"board":1073749957,"name":"thing"}}`,
		`"gump":101,"text":"thing","caption":""`,
		`"descriptionArguments":{"marker":2304,"text":" "},"extraArguments":{"marker":0}`,
		`{"packet":"Kick","value":{"serial":0}}`,
	} {
		assert.True(t, strings.Contains(all.String(), want), want)
	}
}

// otherHolds gives a part of the JSON of each packet that differs from RunUO's, by the vector's name.
var otherHolds = map[string]string{
	"CharacterList, smallest repro":                      `"flags":["contextMenus","ageOfShadows","samuraiEmpire","mondainsLegacy"]`,
	"CharacterList, old client":                          `{"name":"Ann"}`,
	"MobileStatus of another mobile":                     `"name":"a rat","hits":5,"maxHits":9`,
	"SellList, counted NUL":                              `"name":"dagger"`,
	"Sign, counted NUL":                                  `"text":"a","caption":"b"`,
	"AddWaypoint, extra u16":                             `"arguments":"Al"`,
	"BoatDriverLock (class is never sent)":               `"StatuePose","value":{"serial":1,"unknown":255,"status":0,"action":4`,
	"WorldObject kind 3":                                 `"kind":"damageable"`,
	"Buff without arguments":                             `"extraArguments":{"marker":0}`,
	"BoardOpen, NUL-terminated name":                     `"name":"bulletin board"`,
	"BoardMessage":                                       `"lines":[{"text":"hi"}]`,
	"Tip, count includes itself":                         `"text":"hi\u000d"`,
	"Gump, final NUL":                                    `"lines":["hi"]`,
	"CompressedGump with no lines: an empty zlib stream": `"lines":[]`,
	"Kick 0x26":                                          `"Kick"`,
	"UltimaLive query 0x3F":                              `"UltimaLiveCommand"`,
	"UltimaLive terrain 0x40":                            `"UltimaLiveTerrain"`,
	"Book in a code page":                                "\"lines\":[\"caf\uFFFD\"]",
	"AssistVersionRequest without a token":               `"token":0`,
	"AssistVersion without a token":                      `"RazorVersion","value":{"version":"1.9.77.0"}`,
	"AssistVersion with a token":                         `"token":1,"version":"7.0.61.0"`,
	"SetWeaponAbility, clear":                            `"CancelWeaponAbility"`,
	"PromptResponse with NUL":                            `"text":"hi"`,
	"CorpseEquipment, layer not offset":                  `"layer":"oneHanded"`,
	"ClilocAffixMessage, little-endian arguments":        `"arguments":"hi"`,
	"MapPatches, land first":                             `"staticBlocks":22,"landBlocks":11`,
	"TimeSync request 0xF1":                              `"TimeSyncRequest"`,
}

// otherRefusals gives the start of the error of each packet that the schema refuses in its sender's context.
var otherRefusals = map[string]string{
	"StatLocks kind 5 (Enhanced Client only)":                        "StatuePose.status",
	"ContainerContents with a grid byte before 6.0.1.7 (ServUO bug)": "ContainerContents at",
	"PropertiesRevision old form":                                    "EquipmentInfo.details",
	"NewMovement 0xF0 (retail 7.x, when the shard sets newMovement)": "GuildPositionsRequest at",
	"GumpResponse, count doubled (Razor bug)":                        "GumpResponse.texts[0].text",
	"Pathfind, 20 in one log entry":                                  "Pathfind at", // as one packet; it is a stream of 20
}

func TestOtherProgramsPackets(t *testing.T) {
	d := newDecoders(t)
	seen := map[string]bool{}
	for _, p := range readOtherPrograms(t) {
		seen[p.Name], d.server = true, p.server()
		m, err := d.decode(t, p.Client, p.From, p.Hex)
		if refusal, refused := otherRefusals[p.Name]; refused {
			assert.ErrorContains(t, err, refusal, p.Name)
			continue
		}
		if !assert.NoError(t, err, p.Name) {
			continue
		}
		if want, differs := otherHolds[p.Name]; differs {
			assert.Contains(t, string(interp.AppendJSON(nil, m)), want, p.Name)
			continue
		}
		assert.Empty(t, p.Holds, "%s needs a value here", p.Name)
		assert.False(t, m.Packet.Headers[0].CatchAll(), p.Name)
	}
	for _, table := range []map[string]string{otherHolds, otherRefusals} {
		for name := range table {
			assert.True(t, seen[name], "no vector is called %q", name)
		}
	}
}

func TestLenientPacketsStillWriteInFull(t *testing.T) {
	d := newDecoders(t)
	for sloppy, full := range map[string]string{
		"a900090000000001a8": "a9000b0000000001a80000",
		"be0003":             "be000700000000",
		"3a000400":           "3a0006000000",
	} {
		var in, want hexBytes
		require.NoError(t, in.UnmarshalText([]byte(sloppy)))
		require.NoError(t, want.UnmarshalText([]byte(full)))
		m, err := d.decode(t, "7.0.61.0", "server", in)
		require.NoError(t, err)
		got, err := interpreter(t, d.schema, "7.0.61.0").Encode(m)
		require.NoError(t, err)
		assert.Equal(t, []byte(want), got)
	}
}
