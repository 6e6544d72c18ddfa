// This program writes a packet for each version, and says which ones are refused.
package main

import (
	"fmt"

	"frozen/duel"
)

func main() {
	for proto := range uint16(4) {
		b, err := duel.Codec{Proto: proto}.MarshalBinary(&duel.Status{Health: 9, Armor: 5})
		fmt.Printf("%d:%X:%t\n", proto, b, err != nil)
	}
}
