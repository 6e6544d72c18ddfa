// Messagepack races the generated DeathRoom codec against tinylib/msgp.
package main

import "github.com/pktgen/pktgen/bench/internal/measure"

func main() {
	measure.Main(func(s *measure.Suite) error { return races(s, newValues()) })
}
