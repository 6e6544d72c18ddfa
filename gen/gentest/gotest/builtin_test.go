package gotest_test

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

var builtIn = map[string]gotest.API{
	"orion": {
		DecodeServer: orion.DecodeServer, ServerPacketSize: orion.ServerPacketSize,
		DecodeClient: orion.DecodeClient, ClientPacketSize: orion.ClientPacketSize,
		NewServerReader: orion.NewServerReader, NewClientReader: orion.NewClientReader,
		Decoder: new(orion.Decoder),
	},
	"uo": {
		DecodeServer: uo.DecodeServer, ServerPacketSize: uo.ServerPacketSize,
		DecodeClient: uo.DecodeClient, ClientPacketSize: uo.ClientPacketSize,
		NewServerReader: uo.NewServerReader, NewClientReader: uo.NewClientReader,
		Decoder: new(uo.Decoder), Codec: uo.DefaultCodec(),
	},
	"deathroom": {
		DecodeServer: deathroom.DecodeServer, ServerPacketSize: deathroom.ServerPacketSize,
		DecodeClient: deathroom.DecodeClient, ClientPacketSize: deathroom.ClientPacketSize,
		NewServerReader: deathroom.NewServerReader, NewClientReader: deathroom.NewClientReader,
		Decoder: new(deathroom.Decoder),
	},
}

func checked(t testing.TB, name string, edits ...func([]byte) []byte) *model.Schema {
	text, err := os.ReadFile("../../../schema/" + name + ".yaml")
	require.NoError(t, err)
	for _, edit := range edits {
		text = edit(text)
	}
	var diags diag.List
	s := check.Schema(name, text, &diags)
	require.NoError(t, diags.Err())
	return s
}

func TestBuiltInSchemas(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(builtIn)) {
		t.Run(name, func(t *testing.T) {
			s := checked(t, name)
			random := 1000 / len(s.Packets)
			if testing.Short() {
				random = 0
			}
			gotest.Bind(s, builtIn[name]).Compare(t, random)
		})
	}
}

// The comparison is worth something only if it fails when code and schema have drifted apart.
func TestADifferenceIsFound(t *testing.T) {
	gotest.SkipIfShort(t)
	for want, edit := range map[string][2]string{
		"decoding from the client differs": {"targetId: i32", "targetId: {type: i32, default: 7}"},
		"MarshalBinary differs":            {"targetId: i32", "targetId: {type: i32, min: 0, lenient: true}"},
	} {
		s := checked(t, "deathroom", func(text []byte) []byte { return bytes.Replace(text, []byte(edit[0]), []byte(edit[1]), 1) })
		pkg := gotest.Bind(s, builtIn["deathroom"])
		err := pkg.In(nil).CheckBytes([]byte{0x92, 0x04, 0x90})
		for _, packet := range s.Packets {
			err = errors.Join(err, pkg.Exercise(rand.New(rand.NewPCG(1, 1)), packet, 50))
		}
		require.ErrorContains(t, err, want)
	}
}

func FuzzOrionAgainstInterpreter(f *testing.F)     { fuzz(f, "orion") }
func FuzzUOAgainstInterpreter(f *testing.F)        { fuzz(f, "uo") }
func FuzzDeathRoomAgainstInterpreter(f *testing.F) { fuzz(f, "deathroom") }

// fuzz decodes any bytes, in any of the contexts whose layouts differ, and encodes again whatever was accepted.
func fuzz(f *testing.F, name string) {
	s := checked(f, name)
	breaks := model.Breaks{}
	for _, p := range s.Packets {
		breaks.Merge(p.Breaks)
	}
	regions := breaks.Regions(s.DefaultContext())
	for _, p := range s.Packets {
		for _, c := range sample.Branches(s, p) {
			region := slices.IndexFunc(regions, func(r model.Region) bool { return model.Env{Context: c.Context}.Holds(r.Cond()) })
			f.Add(c.Bytes, uint16(region))
		}
	}
	pkg := gotest.Bind(s, builtIn[name])
	f.Fuzz(func(t *testing.T, b []byte, region uint16) {
		generated := pkg.In(regions[int(region)%len(regions)].Sample)
		require.NoError(t, generated.CheckBytes(b))
		for _, from := range []model.Direction{model.FromServer, model.FromClient} {
			if m, err := (interp.Codec{Schema: s, Context: generated.Context}).Decode(from, b); err == nil {
				require.NoError(t, generated.CheckValue(m))
			}
		}
	})
}
