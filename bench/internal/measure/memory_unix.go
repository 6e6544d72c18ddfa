//go:build unix

package measure

import (
	"os"
	"runtime"
	"syscall"
)

// PeakMemory returns the most bytes that a process had resident.
func PeakMemory(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
