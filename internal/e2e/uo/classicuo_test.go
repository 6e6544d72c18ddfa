package uo

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// classicUOBug reports whether ClassicUO wrote a packet in a way that no server reads.
func classicUOBug(p classicUOPacket) bool {
	switch p.Sender {
	case "Send_BulletinBoardPostMessage": // it counts letters, and sends UTF-8
		return strings.Contains(p.Args, "é")
	case "Send_OpenUOStore", "Send_ShowPublicHouseContent": // it adds a length for versions that lack them
		return len(p.Hex) > 2
	}
	return false
}

// notInAField lists the arguments that a sender drops, or converts, or that mean nothing at a version.
var notInAField = map[string]string{
	"Send_ASCIISpeechRequest": "type",
	"Send_CastSpellFromBook":  "idx serial",
	"Send_ChatJoinCommand":    "name password",
	"Send_ClientViewRange":    "range",
	"Send_CreateCharacter":    "serverIndex",
	"Send_DropRequest_Old":    "container",
	"Send_DyeDataResponse":    "graphic",
	"Send_OpenSpellBook":      "type",
	"Send_PartyMessage":       "serial",
	"Send_TipRequest":         "flag",
	"Send_TradeResponse":      "code",
	"Send_UseSkill":           "idx",
}

var numberOrText = regexp.MustCompile(`^-?[0-9]+$|^hello$|^Привет é$`)

func TestClassicUOsPacketsHoldTheirArguments(t *testing.T) {
	d := newDecoders(t)
	packets := readClassicUO(t)
	require.Len(t, packets, 1404)
	for _, p := range packets {
		m, err := d.decode(t, p.Client, "client", p.Hex)
		if classicUOBug(p) {
			assert.Error(t, err, "%+v", p)
			continue
		}
		require.NoError(t, err, "%+v", p)
		require.False(t, m.Packet.Headers[0].CatchAll(), "%+v", p)
		fields := map[string]string{}
		flattenStruct(fields, "", m.Packet.Record, m.Value)
		values := slices.Collect(maps.Values(fields))
		if slices.Contains(values, "?????? é") { // in code page 1252
			values = append(values, "Привет é")
		}
		for argument := range strings.SplitSeq(p.Args, ",") {
			name, value, _ := strings.Cut(argument, "=")
			if numberOrText.MatchString(value) && !slices.Contains(strings.Fields(notInAField[p.Sender]), name) {
				assert.Contains(t, values, value, "%s of %s at %s", name, p.Sender, p.Client)
			}
		}
	}
}
