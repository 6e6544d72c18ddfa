package uo

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

type nextSize func(from model.Direction, b []byte) (int, error)

// eachFramer runs a test on the interpreter and on generated Go.
func eachFramer(t *testing.T, test func(t *testing.T, at func(client string) nextSize)) {
	s := readSchema(t)
	t.Run("interpreter", func(t *testing.T) {
		test(t, func(client string) nextSize { return interpreter(t, s, client).NextSize })
	})
	t.Run("generated", func(t *testing.T) {
		test(t, func(client string) nextSize { return generated(s).In(interpreter(t, s, client).Context).NextSize })
	})
}

func isKind(err error, kind interp.Kind) bool {
	var fault *interp.Error
	return errors.As(err, &fault) && fault.Kind == kind
}

// length is a fixed number of bytes, variable or unused.
type length int

const (
	variable length = -1
	unused   length = -2
)

func (l *length) UnmarshalJSON(text []byte) error {
	if word, ok := map[string]length{`"variable"`: variable, `"unused"`: unused}[string(text)]; ok {
		*l = word
		return nil
	}
	return json.Unmarshal(text, (*int)(l))
}

// idFacts is a row of the length table.
type idFacts struct {
	ID           string
	Length       length
	ClientLength length              `json:"client_length"`
	SentBy       map[string][]string `json:"sent_by"`
	Changes      []struct {
		From   string
		Length length
	}
}

// laterIDs are those that the table's three sources lack, from Orion, Sphere, ServUO and UltimaLive.
var laterIDs = map[string]map[string]length{
	"server": {"0x26": 5, "0x31": variable, "0x3F": variable, "0x40": 201, "0xEA": 3, "0xFC": variable},
	"client": {"0x8D": variable, "0xE0": variable, "0xE8": 13, "0xEB": 11, "0xFC": variable},
}

func (f idFacts) lengthAt(t *testing.T, side, client string) length {
	switch {
	case laterIDs[side][f.ID] != 0:
		return laterIDs[side][f.ID]
	case f.SentBy[side] == nil:
		return unused
	case side == "client" && f.ClientLength != 0:
		return f.ClientLength
	}
	l := f.Length
	for _, change := range f.Changes {
		if slices.Compare(versionNumbers(t, client), versionNumbers(t, change.From)) >= 0 {
			l = change.Length
		}
	}
	return l
}

func versionNumbers(t *testing.T, version string) []int {
	n := make([]int, 4)
	_, err := fmt.Sscanf(version, "%d.%d.%d.%d", &n[0], &n[1], &n[2], &n[3])
	require.NoError(t, err)
	return n
}

// versionsAround returns each threshold of the table, a version just before it, and both ends of the range.
func versionsAround(t *testing.T, table []idFacts) []string {
	versions := []string{"5.0.0.0", "7.0.200.0"}
	for _, facts := range table {
		for _, change := range facts.Changes {
			n := versionNumbers(t, change.From)
			n[3]--
			if n[3] < 0 {
				n[2], n[3] = n[2]-1, 99
			}
			versions = append(versions, change.From, fmt.Sprintf("%d.%d.%d.%d", n[0], n[1], n[2], n[3]))
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

func TestEveryIDIsFramedAtEveryVersion(t *testing.T) {
	var table struct{ Packets []idFacts }
	readVectors(t, "uo-framing", &table)
	require.Len(t, table.Packets, 256)

	eachFramer(t, func(t *testing.T, at func(string) nextSize) {
		for _, client := range versionsAround(t, table.Packets) {
			next := at(client)
			for _, facts := range table.Packets {
				id, err := strconv.ParseUint(facts.ID, 0, 8)
				require.NoError(t, err)
				for side, from := range sides {
					where := fmt.Sprintf("%s from the %s at %s", facts.ID, side, client)
					checkLength(t, func(b []byte) (int, error) { return next(from, b) }, byte(id), facts.lengthAt(t, side, client), where)
				}
			}
		}
	})
}

// checkLength frames packets whose bodies are noise, since framing must not depend on a body being valid.
func checkLength(t *testing.T, next func([]byte) (int, error), id byte, want length, where string) {
	t.Helper()
	sizes := []int{int(want)}
	if want < 0 {
		sizes = []int{9, 0x0123}
	}
	for _, size := range sizes {
		for _, fill := range []byte{0x00, 0x02, 0xFF} {
			stream := slices.Repeat([]byte{fill}, size+5)
			stream[0] = id
			if want < 0 {
				stream[1], stream[2] = byte(size>>8), byte(size)
			}
			got, err := next(stream)
			if want == unused {
				assert.True(t, isKind(err, interp.UnknownOpcode), "%s: %v", where, err)
			} else if assert.NoError(t, err, where) {
				assert.Equal(t, size, got, where)
			}
		}
	}
}

func TestRecordedStreamsAreFramed(t *testing.T) {
	sessions := readSessions(t)
	eachFramer(t, func(t *testing.T, at func(string) nextSize) {
		for _, session := range sessions {
			next := at(session.Client)
			for _, conn := range session.Connections {
				for side, from := range sides {
					var want [][]byte
					for _, p := range conn.Packets {
						if p.From == side {
							want = append(want, p.Hex)
						}
					}
					require.Equal(t, want, frame(t, next, from, conn.plainStream(from)))
				}
			}
		}
	})
}

// plainStream returns what one side sent, without the bare seed or the compression.
func (c connection) plainStream(from model.Direction) []byte {
	switch {
	case from == model.FromClient && c.Kind == "login" && c.ClientStream[0] == 0xEF:
		return c.ClientStream
	case from == model.FromClient:
		return c.ClientStream[4:]
	case c.Kind == "login":
		return c.ServerStream
	}
	return new(huffman.Decoder).Decode(nil, c.ServerStream)
}

// frame splits a stream that arrives one byte at a time.
func frame(t *testing.T, next nextSize, from model.Direction, stream []byte) (packets [][]byte) {
	for arrived := 0; len(stream) > 0; arrived++ {
		require.LessOrEqual(t, arrived, len(stream), "the stream ends inside a packet")
		size, err := next(from, stream[:arrived])
		if isKind(err, interp.Truncated) || err == nil && size > arrived {
			continue
		}
		require.NoError(t, err, "%x", stream[:arrived])
		require.Equal(t, arrived, size, "a packet is known only after more bytes arrive")
		packets, stream, arrived = append(packets, stream[:size]), stream[size:], 0
	}
	return packets
}
