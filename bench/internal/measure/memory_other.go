//go:build !unix

package measure

import "os"

// PeakMemory returns 0, as this system does not tell.
func PeakMemory(*os.ProcessState) float64 { return 0 }
