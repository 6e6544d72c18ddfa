package uo

import (
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const root = "../../.."

var sides = map[string]model.Direction{"server": model.FromServer, "client": model.FromClient}

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// session is all the traffic of one client version.
type session struct {
	Client      string `json:"client_version"`
	Connections []connection
}

type connection struct {
	Kind         string   // login or game
	ClientStream hexBytes `json:"client_stream_hex"`
	ServerStream hexBytes `json:"server_stream_hex"`
	Packets      []struct {
		From string
		Hex  hexBytes
	}
}

// classVector is what one of RunUO's packet classes wrote.
type classVector struct {
	Class  string
	Client string `json:"client_version"`
	Hex    hexBytes
	Inputs map[string]any
}

func readVectors(t testing.TB, name string, into any) {
	t.Helper()
	file, err := os.Open(filepath.Join(root, "testdata", "vectors", name+".json.gz"))
	require.NoError(t, err)
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	require.NoError(t, err)
	decoder := json.NewDecoder(inflated)
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(into))
}

func readSessions(t testing.TB) []session {
	var file struct{ Sessions []session }
	readVectors(t, "uo-session", &file)
	return file.Sessions
}

func readClassVectors(t testing.TB) []classVector {
	var file struct{ Vectors []classVector }
	readVectors(t, "uo-packets", &file)
	return file.Vectors
}

func readSchema(t testing.TB) *model.Schema {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, "schema", "uo.yaml"))
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema("uo.yaml", data, &diags)
	require.NotNil(t, s, "run pktgen check uo")
	return s
}

func interpreter(t testing.TB, s *model.Schema, client string) interp.Codec {
	t.Helper()
	return interpreterOn(t, s, client, "runuo")
}

func interpreterOn(t testing.TB, s *model.Schema, client, server string) interp.Codec {
	t.Helper()
	codec := interp.New(s)
	for i, text := range []string{client, server} {
		var err error
		codec.Context[i], err = interp.ReadContextValue(s.Context[i], text)
		require.NoError(t, err)
	}
	return codec
}

// eachVector visits the recorded packets, then the class vectors.
func eachVector(t testing.TB, visit func(client string, from model.Direction, b []byte)) {
	for _, session := range readSessions(t) {
		for _, conn := range session.Connections {
			for _, p := range conn.Packets {
				visit(session.Client, sides[p.From], p.Hex)
			}
		}
	}
	for _, v := range readClassVectors(t) {
		visit(v.Client, model.FromServer, v.Hex)
	}
}

func eachSpherePacket(t testing.TB, visit func(client, from string, b []byte)) {
	var file struct {
		Sessions []struct {
			Client string `json:"client_version"`
			connection
		}
	}
	readVectors(t, "sphere-session", &file)
	for _, session := range file.Sessions {
		for _, p := range session.Packets {
			visit(session.Client, p.From, p.Hex)
		}
	}
}

// otherPacket was built from the sending code of another program.
type otherPacket struct {
	Name, From, Client, Holds, Source string
	Hex                               hexBytes
}

// server is the family of the first program that the packet's source names.
func (p otherPacket) server() string {
	switch {
	case strings.HasPrefix(p.Source, "Sphere"):
		return "sphere"
	case strings.HasPrefix(p.Source, "polserver"):
		return "pol"
	}
	return "runuo"
}

func readOtherPrograms(t testing.TB) []otherPacket {
	var file struct{ Packets []otherPacket }
	readVectors(t, "uo-other-programs", &file)
	return file.Packets
}

// classicUOPacket is what one of ClassicUO's senders wrote.
type classicUOPacket struct {
	Client, Sender string
	Args           string // as name=value,name=value
	Hex            hexBytes
}

func readClassicUO(t testing.TB) []classicUOPacket {
	var file struct{ Packets []classicUOPacket }
	readVectors(t, "classicuo-client", &file)
	return file.Packets
}
