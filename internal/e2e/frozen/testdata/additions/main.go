// This program reads the packets of relay.hex, beacon.hex and spells.hex, and prints them as it writes them again.
package main

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"frozen/beacon"
	"frozen/packed"
	"frozen/relay"
	"frozen/spells"
)

func main() {
	values := strings.Split(string(must(os.ReadFile("relay.jsonl"))), "\n")
	reader := relay.NewServerReader(bytes.NewReader(bytes.Join(packets("relay.hex"), nil)))
	for i := 0; ; i++ {
		p, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		var out bytes.Buffer
		must(0, relay.NewServerWriter(&out).Write(must(p, err)))
		fmt.Printf("%X\n", out.Bytes())
		same(fmt.Sprintf(`{"packet":%q,"value":%s}`, relay.PacketName(p), must(json.Marshal(p))), strings.TrimSpace(values[i]))
	}
	for _, b := range packets("beacon.hex") {
		fmt.Printf("%X\n", must(must(beacon.DecodeServer(b)).MarshalBinary()))
	}
	for _, b := range packets("spells.hex") {
		fmt.Printf("%X\n", must(must(spells.DecodeServer(b)).MarshalBinary()))
	}

	codec := relay.DefaultCodec()
	codec.State = relay.StateHello
	greeting := must(codec.MarshalBinary(&relay.Greeting{Next: relay.StatePlay}))
	same(hex.EncodeToString(greeting), "0103ac0201")
	same(must(relay.DecodeServer([]byte{2, 0x64, 2, 'h', 'i'})).(*relay.Sloppy).Name, "hi")

	var cast spells.Cast
	must(0, json.Unmarshal([]byte(`{"at":"1970-01-01T00:01:00Z","effects":[{"Damage":{"amount":7}}]}`), &cast))
	same(cast.Equal(&spells.Cast{At: time.Unix(60, 0), Effects: []spells.IEffect{&spells.Damage{Amount: 7}}}), true)
	same(cast.Clone().Equal(&cast), true)

	var note packed.Note
	must(0, note.UnmarshalBinary(must((&packed.Note{Text: strings.Repeat("a", 200)}).MarshalBinary())))
	same(len(note.Text), 200)
}

func packets(name string) (all [][]byte) {
	for _, line := range strings.Fields(string(must(os.ReadFile(name)))) {
		all = append(all, must(hex.DecodeString(line)))
	}
	return all
}

func same[T comparable](got, want T) {
	if got != want {
		panic(fmt.Sprintf("got %v, want %v", got, want))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
