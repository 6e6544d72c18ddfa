//go:build unix

package measure

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that this process has used, which leaves out the time that others took from it.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err) // It fails only for bad arguments.
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
