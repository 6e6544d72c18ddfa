package arena

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
)

// startServer runs the real program on a free port until the test ends, and returns its address.
func startServer(t *testing.T, flags ...string) string {
	program := filepath.Join(t.TempDir(), "server.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, example+"/server").CombinedOutput()
	require.NoError(t, err, "%s", out)
	server := exec.CommandContext(t.Context(), program, append(flags, "-listen", "127.0.0.1:0")...)
	server.Stderr = os.Stderr
	printed, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	return strings.TrimSpace(strings.TrimPrefix(line, "Listening on "))
}

// runClient runs a copy of the client's project as the manual says, and returns what it printed.
func runClient(t *testing.T, dotnet string, args ...string) string {
	project := t.TempDir()
	for _, file := range clientFiles(t, "*.csproj", "*.cs", "Packets/*.cs") {
		require.NoError(t, os.WriteFile(filepath.Join(project, file.Name), file.Content, 0o644))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute) // only against a hang
	defer cancel()
	client := exec.CommandContext(ctx, dotnet, append([]string{"run", "--project", project, "--disable-build-servers", "--"}, args...)...)
	client.WaitDelay = time.Second
	client.Env = append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1",
		"DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_EnableDiagnostics=0", "NuGetAudit=false")
	out, err := client.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func numberAfter(t *testing.T, label, text string) int {
	match := regexp.MustCompile(label + ` (\d+)`).FindStringSubmatch(text)
	require.NotNil(t, match, "no %q in:\n%s", label, text)
	n, err := strconv.Atoi(match[1])
	require.NoError(t, err)
	return n
}

// listed reads the players that the client printed.
func listed(t *testing.T, text string) (players []packets.Player) {
	teams := map[string]packets.Team{"Red": packets.TeamRed, "Blue": packets.TeamBlue}
	for _, line := range regexp.MustCompile(`(?m)^ArenaPlayer .*`).FindAllString(text, -1) {
		var p packets.Player
		var team string
		_, err := fmt.Sscanf(line, "ArenaPlayer { Id = %d, At = ArenaVec3 { X = %g, Y = %g, Z = %g }, Yaw = %g, Health = %d, Team = %s }",
			&p.ID, &p.At.X, &p.At.Y, &p.At.Z, &p.Yaw, &p.Health, &team)
		require.NoError(t, err, line)
		p.Team = teams[team]
		players = append(players, p)
	}
	return players
}

// replay returns the server's world at a tick, rounded to the schema's step without the codec.
func replay(seed uint64, wireTick uint16) []packets.Player {
	game := world.NewGame(seed)
	for range int(wireTick-world.FirstTick) + 1 {
		game.Step()
	}
	for i := range game.Players {
		at := &game.Players[i].At
		for _, metres := range []*float32{&at.X, &at.Y, &at.Z} {
			*metres = float32(math.Floor(float64(*metres)*512+0.5) / 512)
		}
	}
	return game.Players
}

// The client stops after a count of deltas and not after a time, so a slow machine changes only the tick that is compared.
func testAFifthLost(t *testing.T, driver cstest.Assembly) {
	dotnet := driver.Command(t.Context()).Path
	address := startServer(t, "-loss", "0.2", "-seed", "7", "-timeout", "1h")
	out := runClient(t, dotnet, "--server", address, "--deltas", "150", "--timeout", "600", "--list")

	assert.Contains(t, out, "The worlds match.")
	assert.Equal(t, 150, numberAfter(t, "Deltas:", out))
	assert.Greater(t, numberAfter(t, "Ticks lost:", out), 15)
	tick := numberAfter(t, "At tick", out)
	assert.Less(t, tick, world.FirstTick, "the ticks have wrapped")
	assert.Equal(t, replay(7, uint16(tick)), listed(t, out))
}

func testNoGarbage(t *testing.T, driver cstest.Assembly) {
	address := startServer(t, "-loss", "0.2", "-timeout", "1h")
	assert.Equal(t, "0", driver.Run(t, nil, address), "bytes allocated")
}
