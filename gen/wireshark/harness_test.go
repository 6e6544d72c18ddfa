package wireshark_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

const client, server = model.FromClient, model.FromServer

func builtIn(t *testing.T, name string) *model.Schema {
	var diags diag.List
	s := source.Load(name, diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}

func checked(t *testing.T, text string) *model.Schema {
	var diags diag.List
	s := check.Options{Import: source.Importer(source.ReadImport)}.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

// shownFor returns tshark's trees for datagrams from the client, which are given in hex.
func shownFor(t *testing.T, schema string, datagrams []string, args ...string) string {
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	var sent []pcaptest.Frame
	for _, digits := range datagrams {
		b, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
		require.NoError(t, err)
		sent = append(sent, c.Datagram(client, b))
	}
	script := luatest.Script(t, checked(t, "pktgen: 1\nprotocol: game\ndatagram: true\n"+plainFrame+schema), gen.Options{Ports: []uint16{7000}})
	return luatest.Tshark(t, luatest.Save(t, "bits.pcap", pcaptest.File{}.Bytes(sent...)), append(args, "-X", "lua_script:"+script)...)
}
