// Package uo tests the uo schema, in the interpreter and as generated Go,
// against bytes that RunUO wrote and against the public table of packet lengths.
// Each file under testdata/vectors states how it was made.
package uo
