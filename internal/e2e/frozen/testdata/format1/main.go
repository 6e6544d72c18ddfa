// This program prints the packets of server.hex, client.hex and arena.hex, and panics if the generated API has changed its ways.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"

	arena "frozen/game"
	"frozen/orion"
	"frozen/vault"
)

func main() {
	printVault()
	printArena()
	checkContext()
	checkErrors()
	same(must((&orion.Features{}).MarshalBinary())[0], 0xBF)
}

func printVault() {
	var decoder vault.Decoder
	for _, p := range []vault.Packet{
		&vault.Ping{SequenceID: 5},
		&vault.Bye{},
		&vault.Numbers{
			Percent: uint8(50), Port: uint16(8080), Serial: uint32(0x40000001), Big: uint64(math.MaxUint64),
			Tiny: int8(-128), Short: int16(-2), Int: int32(-3), Long: int64(math.MinInt64),
			Ratio: float32(0.5), Exact: float64(-2.5), Type: true, Wide: true,
			Shape: vault.ShapeAutoFit, Style: vault.StyleBold | vault.StyleHidden | 4, Cliloc: uint32(3000016), Цвет: 33,
		},
		&vault.Texts{Plain: "hi", Russian: "да", Western: "€é", Line: "я", Big: "🙂", Little: "ok"},
		&vault.Lists{
			Corner: vault.Point{X: 1, Y: -1}, Points: []vault.Point{{X: 2, Y: 3}}, Pair: []uint8{7, 8},
			Rows: [][]uint8{{9}, nil}, Serials: []uint32{10}, ClearAll: true, Removed: []uint16(nil),
			Keywords: []uint16{0x123, 0xABC}, Pings: []vault.Ping{{SequenceID: 1}, {SequenceID: 2}}, Rest: []byte{0xDE, 0xAD},
		},
		&vault.Branches{
			Shape: vault.ShapeSquare, Style: vault.StyleBold, High: 5, Named: true, Name: "box", Size: uint16(7), Depth: 3,
			Marks: []vault.Mark{{Side: 258}}, Extra: vault.Extra{Reason: 9}, Slot: 4,
		},
		&vault.Word{Shape: vault.ShapeSquare, Running: true, Swapped: 0x1234, Data: []byte{0xBE, 0xEF}},
		&vault.Blocks{Title: "hi", Lines: []string(nil), Layout: "page 1"},
		&vault.Hello{Build: 7, Frame: vault.HelloFrameSub},
		&vault.Hello{Build: 8, Frame: vault.HelloFrameLegacy},
		&vault.Other{Command: 0x99, Data: []byte{1}},
		&vault.Stamp{Sequence: 9},
	} {
		b := must(p.AppendBinary(nil))
		fmt.Printf("%X\n", b)
		same(p.EncodedSize(), len(b))
		same(must(vault.ServerPacketSize(b)), len(b))
		same(fmt.Sprintf("%T%[1]v", must(vault.DecodeServer(b))), fmt.Sprintf("%T%[1]v", p))
		same(must(must(decoder.DecodeServer(b)).MarshalBinary()), b)
	}

	walk := &vault.Walk{To: vault.Point{X: 1, Y: 2}, Speed: 3, HasSpeed: true, HasMount: false}
	b := must(walk.MarshalBinary())
	fmt.Printf("%X\n", b)
	same(must(vault.ClientPacketSize(b)), len(b))
	same(must(vault.DecodeClient(b)), vault.Packet(walk))
	same(fmt.Sprint(vault.ShapeAutoFit, vault.Shape(9), vault.EraModern), "AUTO_FIT Shape(9) modern")
}

func printArena() {
	player, round := arena.NewPlayer(), int32(3)
	player.ID, player.At = 7, arena.Vector{X: float32(1.5), Y: float64(-2)}
	for _, p := range []arena.Packet{
		&arena.Quit{},
		&arena.Numbers{
			A: 200, B: 256, C: math.MaxUint64, D: -128, E: -5, F: -65536,
			Ratio: 0.5, Alive: true, Team: arena.TeamNobody, Buffs: arena.BuffsHaste | arena.BuffsShield,
		},
		&arena.World{
			Players: []*arena.Player{player, nil}, Grid: [][]uint8{{1, 2}},
			Scores: map[string]int32{"b": 2, "a": 1}, Names: map[uint16]string{5: "x"},
			Leaders: map[arena.Team]uint32{arena.TeamBlue: 7, arena.TeamNobody: 0},
			Token:   []byte{0xBE, 0xEF}, Motd: (*string)(nil), Round: &round,
		},
	} {
		b := must(p.MarshalBinary())
		fmt.Printf("%X\n", b)
		back := reflect.New(reflect.TypeOf(p).Elem()).Interface().(arena.Packet)
		same(back.UnmarshalBinary(b), nil)
		same(back, p)
	}
	same(must(arena.DecodeClient([]byte{0x92, 0x01, 0x90})), arena.Packet(&arena.Numbers{Team: arena.TeamNobody}))
}

func checkContext() {
	old := vault.DefaultCodec()
	same([]any{old.Client, old.Verbose, old.Era}, []any{vault.PeerVersion{7, 0, 61, 0}, false, vault.EraModern})
	old.Client, old.Verbose = must(vault.ParsePeerVersion("5.0.0a")), true
	p := &vault.Branches{Low: 1, High: 2, Size: 9, Depth: 3, Note: 42}
	b := must(old.MarshalBinary(p))
	same(fmt.Sprintf("%X", b), "04000F00000000010200000903002A")
	same(must(old.AppendBinary(nil, p)), b)
	same(old.EncodedSize(p), must(old.ServerPacketSize(b)))
	same(must(old.DecodeServer(b)).(*vault.Branches).Note, 42)
	same(must(old.NewDecoder().DecodeServer(b)).(*vault.Branches).Note, 42)
	same(old.UnmarshalBinary(b, p), nil)
}

func checkErrors() {
	expect := func(err, kind error, place string) {
		var failure *vault.PacketError
		same(errors.Is(err, kind) && errors.As(err, &failure), true)
		same(fmt.Sprintf("%s/%s/%d", failure.Packet, failure.Path, failure.Offset), place)
	}
	_, err := (&vault.Branches{Marks: []vault.Mark{{}, {Side: 1}}}).MarshalBinary()
	expect(err, vault.ErrBadValue, "Branches/marks[1].side/-1")
	_, err = vault.DecodeServer([]byte{0x73})
	expect(err, vault.ErrTruncated, "Ping/sequenceId/1")
	expect(err, io.ErrUnexpectedEOF, "Ping/sequenceId/1")
	_, err = vault.DecodeServer([]byte{0x73, 1, 2})
	expect(err, vault.ErrTrailingBytes, "Ping//2")
	_, err = vault.DecodeClient([]byte{0x74})
	expect(err, vault.ErrUnknownOpcode, "/id/0")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %+v, want %+v", got, want))
	}
}
