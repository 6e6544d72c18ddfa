// This program follows the stream of realm.hex, and prints its packets as it writes them again. It makes the Cast anew.
// Then it does the same for satchel.hex.
package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"

	"frozen/realm"
	"frozen/satchel"
)

func main() {
	lines := hexLines("realm.hex")
	var out bytes.Buffer
	reader, writer := realm.NewServerReader(bytes.NewReader(bytes.Join(lines, nil))), realm.NewServerWriter(&out)
	for range lines {
		p := must(reader.Read())
		if cast, ok := p.(*realm.Cast); ok {
			p = &realm.Cast{
				Targets: cast.Targets,
				Main:    &realm.Damage{Amount: cast.Main.(*realm.Damage).Amount},
				School:  4,
				Side:    &realm.Heal{},
				Extras:  []realm.Effect{cast.Extras[0]},
			}
		}
		if err := writer.Write(p); err != nil {
			panic(err)
		}
		fmt.Printf("%X\n", out.Next(out.Len()))
	}
	for _, line := range hexLines("satchel.hex") {
		fmt.Printf("%X\n", must(must(satchel.DecodeServer(line)).MarshalBinary()))
	}
}

func hexLines(path string) (lines [][]byte) {
	for _, line := range strings.Fields(string(must(os.ReadFile(path)))) {
		lines = append(lines, must(hex.DecodeString(line)))
	}
	return lines
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
