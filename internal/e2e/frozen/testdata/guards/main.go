// This program reads the packets of door.hex and till.hex, and prints them as it writes them again.
package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"

	"frozen/door"
	"frozen/till"
)

func main() {
	reader := door.NewServerReader(bytes.NewReader(load("door.hex")))
	first, second := must(reader.Read()), must(reader.Read())
	sale := must(till.DecodeServer(load("till.hex")))
	fmt.Printf("%X\n%X\n%X\n", must(first.MarshalBinary()), must(second.MarshalBinary()), must(sale.MarshalBinary()))
	if logged := fmt.Sprint(first, sale); strings.Contains(logged, "1234") || strings.Contains(logged, "4111") {
		panic(logged)
	}
}

func load(name string) []byte {
	return must(hex.DecodeString(strings.Join(strings.Fields(string(must(os.ReadFile(name)))), "")))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
