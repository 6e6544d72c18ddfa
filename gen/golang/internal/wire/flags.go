package wire

import (
	"fmt"
	"strings"
)

// A flagName names one bit, or a group of them.
type flagName struct {
	mask uint64
	name string
}

// formatFlags joins the names of the bits that are set, then any others as a number.
func formatFlags(set uint64, known []flagName) string {
	var parts []string
	unnamed := set
	for _, flag := range known {
		if flag.mask == 0 && set == 0 {
			return flag.name
		}
		if set&flag.mask == flag.mask && unnamed&flag.mask != 0 {
			parts = append(parts, flag.name)
			unnamed &^= flag.mask
		}
	}
	if set == 0 {
		return "0"
	}
	if unnamed != 0 {
		parts = append(parts, fmt.Sprintf("%#x", unnamed))
	}
	return strings.Join(parts, "|")
}
