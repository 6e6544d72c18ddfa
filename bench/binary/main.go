// Binary times the generated codecs of three Orion packets beside hand-written ones and Kaitai Struct's.
//
// Buffers and values are reused, but Kaitai's Go can only read into new values. The hand-written
// codecs refuse the same input and do not say where, so their shortest decoder calls nothing.
package main

//go:generate go run ./kaitai

import (
	"github.com/pktgen/pktgen/bench/internal/measure"
)

// kaitaiReaders has a function for each work that reads its packet. The file that ./kaitai writes fills it, if npm is there.
var kaitaiReaders map[string]func(data []byte) (any, error)

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	var works []work
	for _, prepare := range []func() (work, error){earthquake, timer, auras} {
		w, err := prepare()
		if err != nil {
			return err
		}
		if err := w.checkHandWritten(); err != nil {
			return err
		}
		works = append(works, w)
	}
	for _, w := range works {
		race := func(verb string, ours, theirs func(int)) {
			s.Race(measure.Race{
				Work: "Binary " + verb + ", " + w.name, Beside: "hand-written", Target: measure.Within(1.15), NoAllocs: true,
				Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
			})
		}
		race("encode", w.encode, w.handEncode)
		race("decode", w.decode, w.handDecode)
	}
	for _, w := range works {
		if err := raceKaitai(s, w); err != nil {
			return err
		}
	}
	return failed
}

func raceKaitai(s *measure.Suite, w work) error {
	name, read := "Binary decode, "+w.name, kaitaiReaders[w.name]
	if read == nil {
		s.Skip(name, "Kaitai Struct's compiler needs npm")
		return nil
	}
	theirs, err := read(w.data)
	if err != nil {
		return err
	}
	if err := w.checkKaitai(theirs); err != nil {
		return err
	}
	s.Race(measure.Race{
		Work: name, Beside: "Kaitai Struct", Target: measure.Faster(15), Ours: measure.Side{Run: w.decode},
		Theirs: measure.Side{Run: func(n int) {
			for range n {
				_, err := read(w.data)
				note(err)
			}
		}},
	})
	return nil
}
