//go:build !race

package gotest

// RaceDetector reports a build with -race.
const RaceDetector = false
