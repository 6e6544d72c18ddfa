package golang

import (
	"github.com/pktgen/pktgen/gen/golang/internal/binary"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// Lowering returns the lowering of a binary schema, with the passes that Go runs.
func Lowering(s *model.Schema) *lower.Lowering {
	lowering, _ := binary.Lowering(s, s.Packets)
	return lowering
}
