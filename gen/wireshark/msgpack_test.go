package wireshark_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
)

// No encoder of ours writes these forms, so random values lack them.
func TestBytesInAnArrayAndRepeatedGUIDs(t *testing.T) {
	luatest.Need(t, "tshark")
	text, err := os.ReadFile("../../internal/interp/testdata/loose.yaml")
	require.NoError(t, err)
	var diags diag.List
	schema := check.Schema("loose.yaml", text, &diags)
	require.NoError(t, diags.Err())

	const id = "f0000000-0000-0000-0000-000000000000"
	s := subject{codec: interp.New(schema)}
	for _, packet := range []string{
		"93 93 0a141e 07 80", "93 dc0003 00 ccff d10014 92a16191c0 80", "93 90 c0 80", "93 92 01 cd0100 c0 80", "93 91 c0 c0 80",
		fmt.Sprintf("93 c400 c0 82 d924%x 01 d924%x 02", id, strings.ToUpper(id)),
	} {
		b, err := hex.DecodeString(strings.ReplaceAll(packet, " ", ""))
		require.NoError(t, err)
		s.datagrams = append(s.datagrams, datagram{from: client, bytes: b})
	}
	tryInTshark(t, s)
}
