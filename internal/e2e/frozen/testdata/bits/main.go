// This program reads the packets of fleet.hex, and prints them as it writes them again.
// It makes the last two anew: the Delta from the two Worlds, and the second World from the first and that Delta.
package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"

	"frozen/fleet"
)

func main() {
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("fleet.hex")))), "\n")
	reader := fleet.NewServerReader(bytes.NewReader(must(hex.DecodeString(strings.Join(strings.Fields(strings.Join(lines, " ")), "")))))
	var packets []fleet.Packet
	for range lines {
		packets = append(packets, must(reader.Read()))
	}
	last := len(packets) - 1
	before, after := packets[last-2].(*fleet.World), packets[last].(*fleet.World)

	delta, world := &fleet.Delta{Ships: make([]fleet.ShipChanges, 1)}, before.Clone()
	delta.Ships[0].Diff(&before.Ships[0], &after.Ships[0])
	if err := delta.Ships[0].Apply(&world.Ships[0]); err != nil {
		panic(err)
	}
	for _, p := range append(packets[:last-1], delta, world) {
		fmt.Printf("%X\n", must(p.MarshalBinary()))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
