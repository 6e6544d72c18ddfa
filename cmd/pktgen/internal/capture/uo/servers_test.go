package uo

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	"github.com/pktgen/pktgen/internal/testkit/uotest"
	"github.com/pktgen/pktgen/internal/uologin"
)

// jsonLines returns what decode prints for input with no fault, and its messages.
func jsonLines(t *testing.T, input []byte, pinned ...string) (lines, messages string) {
	t.Helper()
	codec := interp.New(schema())
	codec.ShowSecrets = true
	d := traffic.Decoder{Codec: codec, Format: capture.Auto, Protocol: For(codec, pinned)}
	d.Report = func(r traffic.Report) { messages += r.Err.Error() + "\n" }
	var out bytes.Buffer
	d.Emit = func(p *traffic.Packet) {
		require.NoError(t, p.Err)
		rest, err := traffic.SpillJSON(&out, nil, p)
		require.NoError(t, err)
		out.Write(rest)
	}
	require.NoError(t, d.Run(bytes.NewReader(input)), messages)
	return out.String(), messages
}

func file(frames []pcaptest.Frame) []byte { return pcaptest.File{}.Bytes(frames...) }

func TestEncryptedCapturesAreTheirTwins(t *testing.T) {
	for _, version := range []string{"5.0.9.1", "7.0.61"} {
		want, _ := jsonLines(t, readCapture(t, "servuo-"+version))
		got, messages := jsonLines(t, readCapture(t, "encrypted-"+version))
		assert.Equal(t, want, got)
		assert.Greater(t, strings.Count(got, "\n"), 100)
		assert.Equal(t, 2, strings.Count(messages, "its bytes are shown decrypted"))
	}
}

func TestEverySeedAndClientIsDecrypted(t *testing.T) {
	sessions := []uotest.Session{
		{Keys: model.Version{7, 0, 20, 0}}, // a launcher that claims another version
		{OldClient: true, Seed: 0xEF000001},
		{Key: 0xEF000000},
		{Seed: 0xC0A80180}, // its last byte stands where a login would follow a bare seed
	}
	for low := range uint32(256) { // the first encrypted byte takes every value
		sessions = append(sessions, uotest.Session{Seed: 0xC0A80100 | low, Key: 0x01010101 * low, OldClient: low%2 == 0})
	}
	for revision := range uint16(15) {
		sessions = append(sessions, uotest.Session{OldClient: true, Keys: model.Version{5, 0, revision}}, uotest.Session{OldClient: true, Keys: model.Version{6, 0, revision}})
	}
	for _, s := range sessions {
		s.List, s.Game, s.Then = uotest.SphereList, uotest.FamilyPackets, []uotest.Segment{{From: client, Packet: "\x73\x01"}}
		t.Run(fmt.Sprintf("seed %X, key %X, old %v, %v", s.Seed, s.Key, s.OldClient, s.Keys), func(t *testing.T) {
			want, _ := jsonLines(t, file(s.Frames()))
			s.Encrypted = true
			got, _ := jsonLines(t, file(s.Frames()))
			require.Equal(t, want, got)
			require.Contains(t, got, `"password":"made-up"`)
		})
	}
}

func TestOnlyTheRightKeysGiveALogin(t *testing.T) {
	const seed = 0xC0A80107
	for _, names := range [][2]string{{"a", ""}, {"ann", "hunter2"}, {"\xC0\xED\xED\xE0", "\xEF\xE0\xF0\xEE\xEB\xFC"}, {strings.Repeat("n", 30), strings.Repeat("p", 30)}} {
		login := make([]byte, accountLoginSize)
		login[0] = accountLogin
		copy(login[1:], names[0])
		copy(login[1+nameSize:], names[1])
		for major := range uint16(12) {
			for revision := range uint16(120) {
				b := slices.Clone(login)
				uologin.LoginCiphers(seed, model.Version{major, 0, revision}).FromClient.Apply(b)
				ciphers, found := findCiphers(seed, oldClient, b)
				require.Equal(t, major >= oldestMajor && major <= newestMajor, found, "%q, %d.0.%d", names, major, revision)
				if ciphers.FromClient.Apply(b); found {
					require.Equal(t, login, b, "%d.0.%d", major, revision)
				}
			}
		}
	}
}

func TestDecryptionCrossesGaps(t *testing.T) {
	s := uotest.Session{List: uotest.RunUOList, Key: 7, Game: []string{"\xB9\x00\x00\x00\x01"}}
	for range 100 {
		s.Then = append(s.Then, uotest.Segment{From: client, Packet: "\x06\x00\x00\x00\x05"}, uotest.Segment{From: server, Packet: "\x22\x01\x41"})
	}
	for name, damage := range map[string]func(f []pcaptest.Frame, login int) []pcaptest.Frame{
		"segments are missing": func(f []pcaptest.Frame, login int) []pcaptest.Frame { return slices.Delete(f, login+10, login+150) },
		"the login is missing": func(f []pcaptest.Frame, login int) []pcaptest.Frame { return slices.Delete(f, login, login+1) },
		"the answer is first": func(f []pcaptest.Frame, login int) []pcaptest.Frame {
			f[login], f[login+1] = f[login+1], f[login]
			return f
		},
	} {
		read := func(encrypted bool) []string {
			s.Encrypted = encrypted
			frames := s.Frames()
			packets, _ := story(traffic.Decoder{}, file(damage(frames, len(frames)-len(s.Then)-2)))
			return strings.Fields(packets)
		}
		want := read(false)
		assert.Greater(t, len(want), 60, name)
		assert.ElementsMatch(t, want, read(true), name)
	}
}

func TestAVastGapEndsDecryption(t *testing.T) {
	s := uotest.Session{List: uotest.RunUOList, Key: 7, Encrypted: true, Game: []string{"\x73\x01"}}
	for range 3 {
		s.Then = append(s.Then, uotest.Segment{From: client, Packet: strings.Repeat("\x73\x01", 20_000)})
	}
	frames := s.Frames()
	_, messages := story(traffic.Decoder{}, file(slices.Delete(frames, len(frames)-3, len(frames)-1)))
	assert.Contains(t, messages, "cannot cross gaps of more than 64 KiB")
}

func TestTheFamilyIsToldFromTheLogin(t *testing.T) {
	runUO := []string{`"layer":"none"`, "\"arguments\":\"\u6800\u6900\"", `"landBlocks":22`}
	for name, c := range map[string]struct {
		session uotest.Session
		want    []string
	}{
		"runuo":  {uotest.Session{List: uotest.RunUOList, Key: 0xFEFE0001}, runUO},
		"sphere": {uotest.Session{List: uotest.SphereList, Key: 0x7F000001}, []string{`"layer":"oneHanded"`, `"arguments":"hi"`, `"landBlocks":11`}},
		"pol":    {uotest.Session{List: uotest.SphereList, Key: 0xFEFE0001}, []string{`"layer":"oneHanded"`, runUO[1], runUO[2]}},
	} {
		c.session.Game = uotest.FamilyPackets
		frames := c.session.Frames()
		log := fmt.Sprintf("from server: %x\nfrom server: 8C7F0000010A21%08X\n", c.session.List, c.session.Key)
		for _, packet := range uotest.FamilyPackets {
			log += fmt.Sprintf("from server: %x\n", packet)
		}
		for _, input := range [][]byte{file(frames), []byte(log)} {
			lines, messages := jsonLines(t, input)
			for _, want := range c.want {
				assert.Contains(t, lines, want, name)
			}
			assert.Equal(t, name != "runuo", strings.Contains(lines, `"context":{"server":"`+name+`"}`), name)
			assert.NotContains(t, messages, "the server counts as")
		}

		lines, _ := jsonLines(t, file(frames), "server")
		assert.Contains(t, lines, runUO[0], "--set overrules %s", name)
		lines, messages := jsonLines(t, file(frames[len(frames)-6:]))
		assert.Contains(t, lines, runUO[0])
		assert.Contains(t, messages, "a guess: the login is missing, so the server counts as runuo")
	}
}

func TestSpheresKeyMayStartLikePOLs(t *testing.T) {
	s := uotest.SphereLikePOL
	s.Game = uotest.FamilyPackets
	lines, _ := jsonLines(t, file(s.Frames()))
	assert.Contains(t, lines, `"arguments":"hi"},"context":{"server":"sphere"}`)
}

func TestServUOsFormsAreReadBySize(t *testing.T) {
	s := uotest.Session{List: uotest.RunUOList, Key: 1, OldClient: true, Game: uotest.ServUOPackets}
	lines, _ := jsonLines(t, file(s.Frames()))
	assert.Equal(t, 2, strings.Count(lines, `"serial":1073741826`))
	assert.Equal(t, 2, strings.Count(lines, `"flags":["colored"]`))
	assert.Equal(t, 1, strings.Count(lines, `"color":31744}]},"context":{"client":"5.0.9.1","menuColors":true}`))
}

func TestALiveSpheresEncryption(t *testing.T) {
	lines, _ := jsonLines(t, readCapture(t, "sphere-encrypted"))
	for want, count := range map[string]int{
		`{"packet":`: 336, `"reason":"other"`: 2, `"password":"made-up-word"`: 6, `"packet":"WalkAccepted"`: 119,
		`"LoginComplete","value":{},"context":{"server":"sphere"}`:                    1,
		`"LoginComplete","value":{},"context":{"client":"5.0.9.1","server":"sphere"}`: 1,
	} {
		assert.Equal(t, count, strings.Count(lines, want), want)
	}
}
