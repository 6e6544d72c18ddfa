package search

import (
	"math/bits"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// An arrival is an open node: a way of reaching a cell. Its fields are packed so that the compiler
// keeps it in registers, which it does not do for a struct of more than four.
type arrival struct {
	page  uint32
	cost  uint32
	place uint32 // from the low byte: the tile, the direction, the parent's level, and parentIsCheapest
}

// parentIsCheapest marks an arrival whose parent is the cheapest arrival at the previous cell.
const parentIsCheapest = 1 << 24

func (a arrival) tile() uint8             { return uint8(a.place) }
func (a arrival) direction() uo.Direction { return uo.Direction(a.place>>8) & 7 }
func (a arrival) parentLevel() uint8      { return uint8(a.place >> 16) }

const ringSize = 64

// A queue yields arrivals in order of their estimate. With the default costs a child's estimate is
// less than ringSize above its parent's, so a ring of buckets serves in constant time. A heap takes
// what falls outside the ring, as with a high turn cost or an overweight heuristic.
type queue struct {
	least  uint32 // the ring holds estimates from here
	filled uint64 // a bit for each bucket that is not empty
	ring   [ringSize][]arrival
	heap   []heapItem
}

type heapItem struct {
	estimate uint32
	arrival
}

func (q *queue) reset(least uint32) {
	for i := range q.ring {
		q.ring[i] = q.ring[i][:0]
	}
	q.least, q.filled, q.heap = least, 0, q.heap[:0]
}

// fits reports whether an estimate is for pushRing, and not for pushHeap.
func (q *queue) fits(estimate uint32) bool { return estimate-q.least < ringSize }

func (q *queue) pushRing(estimate uint32, a arrival) {
	bucket := &q.ring[estimate%ringSize]
	*bucket = append(*bucket, a)
	q.filled |= 1 << (estimate % ringSize)
}

// current returns the bucket of the least estimate. Popping from its end prefers the newest of
// equal arrivals, which tends to be the nearest to the goal.
func (q *queue) current() *[]arrival { return &q.ring[q.least%ringSize] }

// settle makes the current bucket end with the least arrival. It returns false if there is none.
// It is needed only if the current bucket is empty or the heap is not.
func (q *queue) settle() bool {
	if len(*q.current()) == 0 {
		q.filled &^= 1 << (q.least % ringSize)
	}
	if q.filled == 0 {
		if len(q.heap) == 0 {
			return false
		}
		q.least = q.heap[0].estimate
	} else {
		ahead := uint32(bits.TrailingZeros64(bits.RotateLeft64(q.filled, -int(q.least%ringSize))))
		if len(q.heap) == 0 || q.heap[0].estimate >= q.least+ahead {
			q.least += ahead
			return true
		}
	}
	q.pushRing(q.least, q.popHeap())
	return true
}

// The heap is written out because container/heap would allocate for every item.

func (q *queue) pushHeap(item heapItem) {
	q.heap = append(q.heap, item)
	i := len(q.heap) - 1
	for ; i > 0 && q.heap[(i-1)/2].estimate >= item.estimate; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = item
}

func (q *queue) popHeap() arrival {
	top, n := q.heap[0], len(q.heap)-1
	item, i := q.heap[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && q.heap[child+1].estimate < q.heap[child].estimate {
			child++
		}
		if item.estimate <= q.heap[child].estimate {
			break
		}
		q.heap[i] = q.heap[child]
	}
	q.heap[i] = item
	q.heap = q.heap[:n]
	return top.arrival
}
