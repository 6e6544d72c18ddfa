//go:build !race

package msgpacktest_test

const raceDetector = false
