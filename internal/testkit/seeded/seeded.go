// Package seeded makes the property tests of a package that imports it the same in each run.
// The flag -rapid.seed still overrules it, and 0 there picks a seed at random.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // it defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
