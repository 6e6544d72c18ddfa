package pathfinder

import (
	"math/bits"

	"github.com/pktgen/pktgen/runtime"
)

// An arrival is an open node: a way of reaching a cell.
type arrival struct {
	page        uint32
	cost        uint32
	tile        uint8
	direction   runtime.Direction
	parentLevel uint8
	fromBest    bool // its parent is the cheapest arrival at the previous cell
}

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

func (q *queue) push(estimate uint32, a arrival) {
	if estimate-q.least >= ringSize {
		q.pushHeap(heapItem{estimate, a})
		return
	}
	i := estimate % ringSize
	q.ring[i] = append(q.ring[i], a)
	q.filled |= 1 << i
}

// pop prefers the newest of equal arrivals, which tends to be the nearest to the goal.
func (q *queue) pop() (a arrival, ok bool) {
	if q.filled == 0 {
		if len(q.heap) == 0 {
			return arrival{}, false
		}
		q.least = q.heap[0].estimate
		return q.popHeap(), true
	}
	least := q.least + uint32(bits.TrailingZeros64(bits.RotateLeft64(q.filled, -int(q.least%ringSize))))
	if len(q.heap) > 0 && q.heap[0].estimate < least {
		return q.popHeap(), true
	}
	q.least = least
	i := least % ringSize
	last := len(q.ring[i]) - 1
	a, q.ring[i] = q.ring[i][last], q.ring[i][:last]
	if last == 0 {
		q.filled &^= 1 << i
	}
	return a, true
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
