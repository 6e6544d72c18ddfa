package docs

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const tutorialPassword = "open sesame"

func framed(opcode byte, body ...[]byte) []byte {
	all := slices.Concat(body...)
	return append(binary.BigEndian.AppendUint16([]byte{opcode}, uint16(3+len(all))), all...)
}

func counted(text string) []byte { return append([]byte{byte(len(text))}, text...) }

func hello(name, password string) []byte { return framed(1, counted(name), counted(password)) }

func buy(apples int32) []byte { return framed(3, binary.BigEndian.AppendUint32(nil, uint32(apples))) }

// hostileInputs returns what each hostile connection sends.
func hostileInputs() [][]byte {
	joined := hello("Eve", tutorialPassword)
	inputs := [][]byte{
		slices.Concat(joined, buy(-1000)),
		slices.Concat(joined, bytes.Repeat(buy(1), 100_000)), // and never reads an answer
		hello(strings.Repeat("E", 200), tutorialPassword),
		hello("Eve", tutorialPassword+"\xFF"),
		hello("Eve\nforged line", "not "+tutorialPassword),
		framed(1, counted("Eve"), counted(tutorialPassword), []byte("spare")),
		framed(9, counted(tutorialPassword)),
		joined[:len(joined)-1],
		{1, 0xFF, 0xFF},
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		damaged := slices.Concat(joined, buy(5))
		damaged[r.IntN(len(damaged))] = byte(r.Uint32())
		inputs = append(inputs, damaged)
	}
	return inputs
}

// buildTutorialServer follows the tutorial up to its C# client, and builds the server with the race detector.
func buildTutorialServer(t *testing.T) string {
	r := reader{t, "docs/tutorial.md", t.TempDir(), environment(t)}
	if enabled, _ := r.run("go env CGO_ENABLED"); strings.TrimSpace(enabled) != "1" {
		t.Skip("install a C compiler, for the race detector")
	}
	blocks, _ := split(pages(t)[r.page])
	for _, b := range blocks[:slices.IndexFunc(blocks, func(b block) bool { return b.language == "csharp" })] {
		r.follow(b)
	}
	out, err := r.run("go build -race -o raced.exe .")
	require.NoError(t, err, out)
	return filepath.Join(r.dir, "raced.exe")
}

func TestTheTutorialsServerOutlastsHostileClients(t *testing.T) {
	server := exec.CommandContext(t.Context(), buildTutorialServer(t))
	var log strings.Builder
	server.Stderr = &log
	printed, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	address, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	dial := func() *net.TCPConn {
		conn, err := net.Dial("tcp", strings.TrimSpace(address))
		require.NoError(t, err)
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		t.Cleanup(func() { conn.Close() })
		return conn.(*net.TCPConn)
	}
	player := dial()
	exchange := func(request, want []byte) {
		_, err := player.Write(request)
		require.NoError(t, err)
		got := make([]byte, len(want))
		_, err = io.ReadFull(player, got)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	exchange(hello("Ann", tutorialPassword), framed(2, []byte("\x01\x00\x00\x00\x01Hi, Ann\x00")))

	var hostile sync.WaitGroup
	for _, input := range hostileInputs() {
		conn := dial()
		hostile.Add(1)
		go func() {
			defer hostile.Done()
			// The server may hang up at any point. It has logged why before it does.
			_, _ = conn.Write(input)
			_ = conn.CloseWrite()
			_, _ = io.Copy(io.Discard, conn)
		}()
	}
	// The packets of a burst wait in the channel together, and each must keep its own value.
	var requests, answers []byte
	for apples, total := int32(1), uint64(0); apples <= 99; apples++ {
		total += uint64(apples)
		requests, answers = append(requests, buy(apples)...), append(answers, framed(4, binary.BigEndian.AppendUint64(nil, total))...)
	}
	exchange(requests, answers)
	hostile.Wait()
	exchange(buy(50), framed(4, binary.BigEndian.AppendUint64(nil, 5000)))

	require.NoError(t, player.Close())
	require.NoError(t, server.Wait(), log.String())
	assert.Contains(t, log.String(), `Hello{"name":"Ann","password":{"hidden":true}}`)
	assert.Contains(t, log.String(), "Buy.apples at byte 3: bad value: -1000 is out of range")
	assert.NotRegexp(t, "DATA RACE|sesame|\nforged", log.String())
}
