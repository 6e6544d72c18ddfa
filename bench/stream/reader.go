package main

import (
	"encoding"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
)

// A readerRace reads the same packets through a generated reader, and from a slice that has all of them.
type readerRace struct {
	work       string
	stream     []byte
	packets    int
	steadyText bool // so a warm decoder allocates nothing
	beside     string

	read  func() error
	slice func(b []byte) (size int, err error)
}

func raceReaders(s *measure.Suite, recorded []string) error {
	var failed error
	reused := func() (readerRace, error) { return uoRace(recorded, true) }
	owned := func() (readerRace, error) { return uoRace(recorded, false) }
	for _, prepare := range []func() (readerRace, error){owned, reused, orionRace, deathRoomRace} {
		r, err := prepare()
		if err != nil {
			return err
		}
		s.Race(measure.Race{
			Work: "Stream reader, " + r.work, Beside: "the size function and " + r.beside + " on a slice", Target: measure.Within(1.2), NoAllocs: r.steadyText,
			Ours: measure.Side{Run: func(n int) {
				for range n * r.packets {
					if err := r.read(); err != nil {
						failed = err
					}
				}
			}},
			Theirs: measure.Side{Run: func(n int) {
				for range n {
					for b := r.stream; len(b) > 0; {
						size, err := r.slice(b)
						if err != nil {
							failed = err
							return
						}
						b = b[size:]
					}
				}
			}},
		})
	}
	return failed
}

func uoRace(recorded []string, reuse bool) (readerRace, error) {
	stream, err := hex.DecodeString(strings.Join(recorded, ""))
	reader, decode, work, beside := uo.NewServerReader(&loop{stream: stream}), uo.DecodeServer, "the UO recording", "DecodeServer"
	if reuse {
		reader.ReuseValues, decode, work, beside = true, new(uo.Decoder).DecodeServer, work+", reused", "a Decoder"
	}
	return readerRace{
		work: work, beside: beside, stream: stream, packets: len(recorded),
		read: func() error {
			_, err := reader.Read()
			return err
		},
		slice: func(b []byte) (int, error) {
			size, err := uo.ServerPacketSize(b)
			if err == nil {
				_, err = decode(b[:size])
			}
			return size, err
		},
	}, err
}

const repeats = 1000

func repeated(p encoding.BinaryAppender) (stream []byte, err error) {
	for range repeats {
		var failure error
		stream, failure = p.AppendBinary(stream)
		err = errors.Join(err, failure)
	}
	return stream, err
}

func orionRace() (readerRace, error) {
	stream, err := repeated(&orion.Earthquake{Magnitude: 12, Mode: 3, Duration: 70000, X: 1496, Y: 1628})
	reader, decoder := orion.NewServerReader(&loop{stream: stream}), new(orion.Decoder)
	reader.ReuseValues = true
	return readerRace{
		work: "1,000 Earthquakes, reused", beside: "a Decoder", stream: stream, packets: repeats, steadyText: true,
		read: func() error {
			_, err := reader.Read()
			return err
		},
		slice: func(b []byte) (int, error) {
			size, err := orion.ServerPacketSize(b)
			if err == nil {
				_, err = decoder.DecodeServer(b[:size])
			}
			return size, err
		},
	}, err
}

func deathRoomRace() (readerRace, error) {
	stream, err := repeated(&deathroom.PlayerMovePacket{Position: deathroom.Vector3Serializable{X: 1.5, Y: -20, Z: 7}, ClientTick: 123456})
	reader, decoder := deathroom.NewClientReader(&loop{stream: stream}), new(deathroom.Decoder)
	reader.ReuseValues = true
	return readerRace{
		work: "1,000 MessagePack moves, reused", beside: "a Decoder", stream: stream, packets: repeats, steadyText: true,
		read: func() error {
			_, err := reader.Read()
			return err
		},
		slice: func(b []byte) (int, error) {
			size, err := deathroom.ClientPacketSize(b)
			if err == nil {
				_, err = decoder.DecodeClient(b[:size])
			}
			return size, err
		},
	}, err
}
