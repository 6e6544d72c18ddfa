//go:build race

package msgpacktest_test

// raceDetector makes sync.Pool drop values, so maps allocate.
const raceDetector = true
