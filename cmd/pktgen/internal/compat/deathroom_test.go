package compat_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func deathRoomServer(t *testing.T) *model.Schema {
	return load(t, "server.yaml", readFile(t, "../../../../schema/deathroom.yaml"))
}

// deathRoomClient returns the client without one of the two packets that it gives the key 5.
func deathRoomClient(t *testing.T, without string) *model.Schema {
	packet := regexp.MustCompile(`(?m)^  ` + without + `:\n(    .*\n)+`)
	return load(t, "client.yaml", packet.ReplaceAllString(readFile(t, "testdata/deathroom-client.yaml"), ""))
}

// explained returns each wire break's message, and what its witness shows unless that is a refusal.
func explained(t *testing.T, old, new *model.Schema) (lines []string) {
	for _, f := range compat.Compare(old, new) {
		if f.Rule.Class == compat.Wire {
			lines = append(lines, f.Rule.Name+": "+f.Message)
		}
		assert.Equal(t, f.Rule.Class == compat.Wire && f.Rule.Name != "default-changed", f.Witness != nil, f.Message)
		if f.Witness != nil {
			requireTrueWitness(t, old, new, f)
		}
		if f.Witness != nil && f.Witness.New != "" {
			lines = append(lines, "  "+f.Witness.Outcome)
		}
	}
	return lines
}

func TestCheckRefusesTheClientsDuplicateKey(t *testing.T) {
	var diags diag.List
	check.Schema("client.yaml", []byte(readFile(t, "testdata/deathroom-client.yaml")), &diags)
	require.Len(t, diags.All(), 1)
	assert.Contains(t, diags.All()[0].Message, "PlayerShootBroadcastPacket")
	assert.Contains(t, diags.All()[0].Message, "5")
}

func TestWhatTheClientMakesOfTheServer(t *testing.T) {
	assert.Equal(t, []string{
		"packet-removed: PickUpArmorPacket is gone: union key 6 from the client",
		"field-removed: PlayerState no longer has armorPoint (i32, key 6), maxArmorPoint (i32, key 7) and armorExpirationTick (i64, key 8)",
		"  loses playerStates[0].armorPoint, which is 18",
		`default-changed: PlayerState.username now reads as "" when it is missing, not null`,
		"default-changed: PlayerState.maxHealthPoint now reads as 0 when it is missing, not 100",
		`default-changed: LoginPacket.username now reads as null when it is missing, not ""`,
		`default-changed: LoginPacket.password now reads as null when it is missing, not ""`,
		"packet-removed: PickUpHealthPacket is gone, and PlayerShootBroadcastPacket has its union key 5",
		"union-key-changed: PlayerShootBroadcastPacket now has the union key 5, not 7; 5 was PickUpHealthPacket",
	}, explained(t, deathRoomServer(t), deathRoomClient(t, "PlayerAnimationPacket")))
}

func TestWhatTheServerMakesOfTheClient(t *testing.T) {
	assert.Subset(t, explained(t, deathRoomClient(t, "PlayerShootBroadcastPacket"), deathRoomServer(t)), []string{
		"packet-removed: PlayerAnimationPacket is gone, and PickUpHealthPacket has its union key 5",
		`  reads them as PickUpHealthPacket {"clientTick":1,"healthAmount":2}`,
	})
	assert.Contains(t, explained(t, deathRoomClient(t, "PlayerAnimationPacket"), deathRoomServer(t)),
		"union-key-changed: PlayerShootBroadcastPacket now has the union key 7, not 5")
}

func TestHealthReadAsArmorIsAWireBreak(t *testing.T) {
	swap := strings.NewReplacer("healthPoint", "ArmorPoint", "armorPoint", "HealthPoint")
	var diags diag.List
	swapped := check.Options{LayoutOnly: true}.Schema("swapped.yaml", []byte(swap.Replace(readFile(t, "../../../../schema/deathroom.yaml"))), &diags)
	require.NoError(t, diags.Err())
	lines := explained(t, deathRoomServer(t), swapped)
	require.NotEmpty(t, lines)
	assert.Contains(t, lines[0], "key-changed: in PlayerState, HealthPoint went from key")
}
