package interp

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// What values take in the interpreter's memory, in bytes. Generated code has costs of its own, which are mostly lower.
const (
	slotCost  = 16 // a member of a struct, or an item of a list
	valueCost = 24 // what a slot points to: a number, or the header of a text, list or struct
	entryCost = 80 // a map's key and value slots, and the key's place among those seen
)

// budget is the memory that decoding one packet may still take.
type budget struct{ limit, spent uint64 }

func newBudget(s *model.Schema) budget { return budget{limit: uint64(s.Budget)} }

// affords takes the cost of n things before they are allocated, and reports whether there was enough.
func (b *budget) affords(n, cost uint64) bool {
	if n > (b.limit-b.spent)/cost {
		return false
	}
	b.spent += n * cost
	return true
}

func (b *budget) exceeded() string {
	limit := bytesWord(b.limit)
	if b.limit%(1<<20) == 0 {
		limit = fmt.Sprint(b.limit>>20, " MiB")
	}
	return "the packet needs more memory than the schema's maxMemory of " + limit
}
