//go:build race

package gotest

// RaceDetector reports a build with -race, which allocates more: a sync.Pool drops
// values, and append(s, make(...)...) makes its argument before it copies it.
const RaceDetector = true
