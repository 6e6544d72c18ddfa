// This program decodes the packets of words.hex and terms.hex, and prints them as it encodes them again.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"frozen/terms"
	"frozen/words"
)

func main() {
	for _, b := range packets("words.hex") {
		fmt.Printf("%X\n", must(must(words.DecodeServer(b)).MarshalBinary()))
	}
	both := packets("terms.hex")
	fmt.Printf("%X\n", must(must(terms.DecodeServer(both[0])).MarshalBinary()))
	fmt.Printf("%X\n", must(must(terms.DecodeClient(both[1])).MarshalBinary()))

	same(fmt.Sprint(words.Varint{Low: 3}), "low 3")
	same(fmt.Sprint(&words.Sizes{Body: "x"}), "sizes of x")
	same(fmt.Sprint(terms.Timestamp{Seconds: 5}), "5 s")
	same(fmt.Sprint(words.Reader{Read: 1, Clone: 2, Equal: 3}), "{1 2 3}")
	same(string(must(json.Marshal(&words.Sizes{Body: "x"}))), `"x"`)
	same(string(must(json.Marshal(words.U48{C: 1}))), `{"C":1}`)
}

func packets(name string) (all [][]byte) {
	for _, line := range strings.Fields(string(must(os.ReadFile(name)))) {
		all = append(all, must(hex.DecodeString(line)))
	}
	return all
}

func same(got, want string) {
	if got != want {
		panic(fmt.Sprintf("got %s, want %s", got, want))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
