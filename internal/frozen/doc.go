// Package frozen is the compatibility test. Its testdata is a user's project as it was written
// for format 1: schemas with every construct, a pktgen.yaml, programs in Go and C#, and the bytes and
// JSON of some packets. Every release must pass with those files as they are, so add to them, but never edit them.
package frozen
