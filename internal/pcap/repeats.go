package pcap

import "bytes"

// A repeat is compared with this many of the segments before it, while all streams together keep no more than maxRecent.
const (
	recentSegments = 64
	maxRecent      = 4 << 20
)

// recent keeps the latest segments of each stream, since reassembly drops a repeat without a look at it.
type recent struct {
	of   map[*half][]sentBytes
	size int
}

type sentBytes struct {
	seq   uint32
	bytes []byte
}

const sentCost = 64

// add compares a segment with those before it. Known says that one of them holds all of it.
func (r *recent) add(h *half, s segment) (known, differs bool) {
	for _, old := range r.of[h] {
		a, b := old.bytes, s.payload
		if after(s.seq, old.seq) {
			a = a[min(s.seq-old.seq, uint32(len(a))):]
		} else {
			b = b[min(old.seq-s.seq, uint32(len(b))):]
		}
		shared := min(len(a), len(b))
		known, differs = known || shared == len(s.payload), differs || !bytes.Equal(a[:shared], b[:shared])
	}
	if known {
		return true, differs
	}
	if r.size > maxRecent || r.of == nil {
		*r = recent{of: map[*half][]sentBytes{}}
	}
	if len(r.of[h]) == recentSegments {
		r.drop(h, 1)
	}
	r.of[h], r.size = append(r.of[h], sentBytes{s.seq, s.payload}), r.size+len(s.payload)+sentCost
	return false, differs
}

func (r *recent) drop(h *half, oldest int) {
	list := r.of[h]
	for _, old := range list[:oldest] {
		r.size -= len(old.bytes) + sentCost
	}
	clear(list[:oldest])
	r.of[h] = list[oldest:]
}

func (r *recent) forget(h *half) {
	if list, ok := r.of[h]; ok {
		r.drop(h, len(list))
		delete(r.of, h)
	}
}
