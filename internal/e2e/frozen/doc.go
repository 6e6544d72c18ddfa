// Package frozen keeps what users have stored, and programs that follow the manual.
// Change a file in testdata only together with the step in CHANGELOG.md that explains it.
//
//   - format1, additions, guards, ranges, bits and formulas are projects that together use every construct: schemas, a pktgen.yaml,
//     small programs in Go and C#, and the bytes and JSON lines of some packets.
//   - halves is a shard's half of the partial codec class, beside types of its own with plain names.
//   - commands holds the inputs of the commands that print JSON, and releases what they printed.
//     A key may be added, but none may go or change.
//   - index has a route index of the demo world for each format.
package frozen
