// Package frozen guards what has been released. Every later version must pass with the files in
// testdata as they are, so add to them, but never edit them.
//
//   - format1 is a user's project with every construct of format 1: schemas, a pktgen.yaml,
//     programs in Go and C#, and the bytes and JSON of some packets.
//   - awkward is a project whose own names are words that format 1 left free, with methods of
//     its own beside the generated files.
//   - halves is a shard's half of the partial codec class, beside types of its own with plain names.
//   - additions is a project with what the second release added: the new constructs, imports,
//     the targets csharp and wireshark, and the option `with`.
//   - commands holds the inputs of the commands that print JSON.
//   - releases has a folder for each release, with its exported Go, its public C# and the JSON
//     that its commands printed. A removal or a change fails. An addition passes, except in the
//     code generated from those projects' schemas, where it could clash with a user's name.
//
// To record a release, with Mono and the .NET SDK installed, run this at its commit:
//
//	go test ./internal/e2e/frozen -run Release -record NAME
//
// Add -tree FOLDER to record another checkout. A file that exists is never overwritten.
package frozen
