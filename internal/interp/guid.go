package interp

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func formatGUID(g model.GUIDValue) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", g[:4], g[4:6], g[6:8], g[8:10], g[10:])
}

// parseGUID reads the dashed form, in either case.
func parseGUID(text string) (model.GUIDValue, error) {
	var g model.GUIDValue
	data, _ := hex.DecodeString(strings.ReplaceAll(text, "-", "")) // a fault shows in the comparison
	copy(g[:], data)
	if !strings.EqualFold(text, formatGUID(g)) {
		return g, fmt.Errorf("%.40q is not a GUID such as 01234567-89ab-cdef-0123-456789abcdef", text)
	}
	return g, nil
}
