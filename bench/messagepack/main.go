// Messagepack races the generated DeathRoom codec against tinylib/msgp.
//
// Both sides decode the same bytes, with the union's envelope. msgp is in tuple mode or, for string
// keys, in map mode. Unless a row says otherwise its types have no pointers, which is its fastest
// form: it cannot then hold the game's nulls, where ours take three pointers a player. It never
// checks UTF-8. Buffers and values are reused, except in the rows that say "new value".
package main

import "github.com/pktgen/pktgen/bench/internal/measure"

func main() {
	measure.Main(func(s *measure.Suite) error { return races(s, newValues()) })
}
