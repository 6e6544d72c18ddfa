package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/bench/varint/minecraft"
)

func raceHandshake(s *measure.Suite) error {
	p := &minecraft.Handshake{ProtocolVersion: 765, Host: "play.example.net", Port: 25565, Next: minecraft.StateLogin}
	data, err := p.MarshalBinary()
	if err != nil {
		return err
	}
	if err := checkHandWritten(data); err != nil {
		return err
	}
	out, into := make([]byte, 0, 2*len(data)), new(minecraft.Handshake)
	race := func(verb string, ours, theirs func(int)) {
		s.Race(measure.Race{
			Work: "Varint " + verb + ", Minecraft handshake", Beside: "hand-written", Target: measure.Within(1.15), NoAllocs: true,
			Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
		})
	}
	race("encode", func(n int) {
		for range n {
			_, err := p.AppendBinary(out)
			note(err)
		}
	}, func(n int) {
		for range n {
			_, err := appendHandshake(out, p)
			note(err)
		}
	})
	race("decode", func(n int) {
		for range n {
			note(into.UnmarshalBinary(data))
		}
	}, func(n int) {
		for range n {
			note(decodeHandshake(data, into))
		}
	})
	return nil
}

// checkHandWritten compares the codecs on a packet, on a long one, and on each cut and each change of one byte in those.
func checkHandWritten(short []byte) error {
	long, err := (&minecraft.Handshake{ProtocolVersion: -1, Host: strings.Repeat("я", 70), Next: minecraft.StateStatus}).MarshalBinary()
	for _, data := range [][]byte{short, long} {
		for i := range data {
			err = errors.Join(err, agree(data[:i]))
			for value := range 256 {
				changed := slices.Clone(data)
				changed[i] = byte(value)
				err = errors.Join(err, agree(changed))
			}
		}
	}
	return err
}

func agree(data []byte) error {
	var ours, theirs minecraft.Handshake
	ourErr, theirErr := ours.UnmarshalBinary(data), decodeHandshake(data, &theirs)
	if ourErr != nil && theirErr != nil {
		return nil //nolint:nilerr // both refuse it
	}
	ourBytes, _ := ours.MarshalBinary()
	theirBytes, _ := appendHandshake(nil, &theirs)
	if ourErr != nil || theirErr != nil || ours != theirs || !bytes.Equal(ourBytes, theirBytes) {
		return fmt.Errorf("the hand-written codec differs on %X", data)
	}
	return nil
}

// The hand-written codec refuses what generated code refuses and reuses memory as it does, but does not say what is wrong or where.

const maxLength = 2097151

var errRefused = errors.New("refused")

func appendHandshake(b []byte, p *minecraft.Handshake) ([]byte, error) {
	if p.Next < minecraft.StateStatus || p.Next > minecraft.StateLogin || !utf8.ValidString(p.Host) {
		return b, errRefused
	}
	start := len(b)
	b = append(b, 0, 0)
	b = binary.AppendUvarint(b, uint64(uint32(p.ProtocolVersion)))
	b = binary.AppendUvarint(b, uint64(len(p.Host)))
	b = append(b, p.Host...)
	b = binary.BigEndian.AppendUint16(b, p.Port)
	b = binary.AppendUvarint(b, uint64(uint32(p.Next)))
	length := len(b) - start - 1
	switch {
	case length < 0x80:
		b[start] = byte(length)
		return b, nil
	case length > maxLength:
		return b[:start], errRefused
	}
	var prefix [binary.MaxVarintLen32]byte
	return slices.Replace(b, start, start+1, prefix[:binary.PutUvarint(prefix[:], uint64(length))]...), nil
}

func fits32(word uint64, width int) bool {
	return 0 < width && width <= binary.MaxVarintLen32 && word <= math.MaxUint32
}

func decodeHandshake(b []byte, p *minecraft.Handshake) error {
	length, n := binary.Uvarint(b)
	if !fits32(length, n) || length > maxLength || length != uint64(len(b)-n) {
		return errRefused
	}
	b = b[n:]
	id, n := binary.Uvarint(b)
	if !fits32(id, n) || id != 0 {
		return errRefused
	}
	b = b[n:]
	version, n := binary.Uvarint(b)
	if !fits32(version, n) {
		return errRefused
	}
	b = b[n:]
	size, n := binary.Uvarint(b)
	if !fits32(size, n) || size+2 > uint64(len(b)-n) {
		return errRefused
	}
	host, b := b[n:n+int(size)], b[n+int(size):]
	next, n := binary.Uvarint(b[2:])
	if !fits32(next, n) || 2+n != len(b) || next < 1 || next > 2 || !utf8.Valid(host) {
		return errRefused
	}
	if p.Host != string(host) {
		p.Host = string(host)
	}
	p.ProtocolVersion, p.Port, p.Next = int32(version), binary.BigEndian.Uint16(b), minecraft.State(next)
	return nil
}
