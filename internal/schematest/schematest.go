// Package schematest makes random schemas for tests. They use every construct of the
// language, with names and docs that are awkward for the targets.
package schematest

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// Text returns the schema of a seed. It is valid, except that a target may refuse one of its names.
func Text(encoding model.Encoding, seed uint64) []byte {
	return generate(encoding, seed, protocolName(encoding, seed), awkwardNames).yaml()
}

func protocolName(encoding model.Encoding, seed uint64) string {
	return fmt.Sprint(encoding, seed)
}
