// Stream measures reading a recorded game connection: decompression, framing and decoding.
// It also measures the readers that --with stream generates.
package main

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/runtime"
)

func main() { measure.Main(run) }

// A reader decodes a whole stream, and shows each packet to visit if that is not nil.
type reader func(visit func(frame []byte)) error

func run(s *measure.Suite) error {
	stream, packets, err := readRecording()
	if err != nil {
		return err
	}
	tree, codec := newTree(), uo.DefaultCodec()
	for _, c := range []struct {
		work   string
		decode func([]byte) (uo.Packet, error)
	}{
		{"UO server stream: Huffman and framing alone", func([]byte) (uo.Packet, error) { return nil, nil }},
		{"UO server stream: decoded, packets reused", codec.NewDecoder().DecodeServer},
		{"UO server stream: decoded into new packets", codec.DecodeServer},
	} {
		ours, theirs := connReader(stream, len(packets), c.decode), treeReader(tree, stream, c.decode)
		for _, read := range []reader{ours, theirs} {
			var got []string
			if err := read(func(frame []byte) { got = append(got, hex.EncodeToString(frame)) }); err != nil {
				return err
			}
			if !slices.Equal(got, packets) {
				return errors.New("the packets differ from the recording")
			}
		}
		s.Race(measure.Race{Work: c.work, Beside: "a bit-by-bit tree decoder", Ours: side(ours), Theirs: side(theirs), Bytes: len(stream)})
	}
	return raceReaders(s, packets)
}

func side(read reader) measure.Side {
	return measure.Side{Run: func(n int) {
		for range n {
			_ = read(nil) // checked beforehand
		}
	}}
}

// A loop is a connection that repeats a stream for ever, in reads of one TCP segment.
type loop struct {
	net.Conn
	stream, rest []byte
}

const segmentSize = 1460

func (l *loop) Read(b []byte) (int, error) {
	if len(l.rest) == 0 {
		l.rest = l.stream
	}
	n := copy(b[:min(len(b), segmentSize)], l.rest)
	l.rest = l.rest[n:]
	return n, nil
}

func connReader(stream []byte, packets int, decode func([]byte) (uo.Packet, error)) reader {
	conn := runtime.NewConn(&loop{stream: stream}, runtime.ClientSide, uo.DefaultCodec())
	conn.StartCompression()
	return func(visit func([]byte)) error {
		for range packets {
			frame, err := conn.ReadFrame(context.Background())
			if err != nil {
				return err
			}
			if _, err := decode(frame); err != nil {
				return err
			}
			if visit != nil {
				visit(frame)
			}
		}
		return nil
	}
}

// A tree holds a node's two children. A leaf is the complement of its symbol.
type tree [][2]int16

const endMark, endMarkBits = 256, 4

// treeReader has the whole stream in memory, so it is spared the reads that our side makes.
func treeReader(t tree, stream []byte, decode func([]byte) (uo.Packet, error)) reader {
	codec, frame := uo.DefaultCodec(), make([]byte, 0, 1<<16)
	return func(visit func([]byte)) error {
		var node int16
		for _, b := range stream {
			for bit := 7; bit >= 0; bit-- {
				node = t[node][b>>bit&1]
				if node >= 0 {
					continue
				}
				symbol := ^node
				node = 0
				if symbol != endMark {
					frame = append(frame, byte(symbol))
					continue
				}
				if size, err := codec.ServerPacketSize(frame); err != nil || size != len(frame) {
					return errors.Join(fmt.Errorf("a packet of %d bytes claims %d", len(frame), size), err)
				}
				if _, err := decode(frame); err != nil {
					return err
				}
				if visit != nil {
					visit(frame)
				}
				frame = frame[:0]
				break
			}
		}
		return nil
	}
}

// newTree learns the codes from the encoder: eight copies of a byte take as many bytes as its code has bits.
func newTree() tree {
	t := tree{{}}
	add := func(symbol int, code []byte, length int) {
		node := 0
		for i := range length {
			branch := code[i/8] >> (7 - i%8) & 1
			if i == length-1 {
				t[node][branch] = ^int16(symbol)
			} else if t[node][branch] == 0 {
				t[node][branch] = int16(len(t))
				t = append(t, [2]int16{})
			}
			node = int(t[node][branch])
		}
	}
	mark := huffman.Encode(nil, nil)
	add(endMark, mark, endMarkBits)
	for symbol := range endMark {
		code := huffman.Encode(nil, slices.Repeat([]byte{byte(symbol)}, 8))
		add(symbol, code, len(code)-len(mark))
	}
	return t
}

// readRecording joins the game connections of the default client version. It returns their packets in hex.
func readRecording() (stream []byte, packets []string, err error) {
	var doc struct {
		Sessions []struct {
			Version     string `json:"client_version"`
			Connections []struct {
				Kind    string
				Stream  string `json:"server_stream_hex"`
				Packets []struct{ From, Hex string }
			}
		}
	}
	if err := readVectors("uo-session.json.gz", &doc); err != nil {
		return nil, nil, err
	}
	for _, session := range doc.Sessions {
		for _, c := range session.Connections {
			if session.Version != uo.DefaultCodec().Client.String() || c.Kind != "game" {
				continue
			}
			stream, err = hex.AppendDecode(stream, []byte(c.Stream))
			if err != nil {
				return nil, nil, err
			}
			for _, p := range c.Packets {
				if p.From == "server" {
					packets = append(packets, p.Hex)
				}
			}
		}
	}
	return stream, packets, nil
}

func readVectors(name string, doc any) error {
	file, err := os.Open("../../testdata/vectors/" + name)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return json.NewDecoder(r).Decode(doc)
}
