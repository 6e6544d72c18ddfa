//go:build !unix

package measure

import "time"

var processStart = time.Now()

// cpuTime falls back on the wall clock.
func cpuTime() time.Duration { return time.Since(processStart) }
