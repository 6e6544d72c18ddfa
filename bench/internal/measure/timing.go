package measure

import (
	"runtime"
	"slices"
	"time"
)

const (
	// batchTime is long enough for a batch to hold its share of garbage collections,
	// and short enough for both sides to meet the same noise.
	batchTime = 20 * time.Millisecond
	minRounds = 3
)

// cost is what one run of a side takes.
type cost struct {
	nanos  float64
	allocs uint64
	units  int
}

func (c cost) perUnit() float64 { return c.nanos / float64(max(c.units, 1)) }

// alternate runs batches of the two sides in turn, and returns the median of each.
// It uses one core, so that a side pays for its own garbage.
func alternate(ours, theirs Side, total time.Duration) (ourCost, theirCost cost) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	a, b := newSampler(ours), newSampler(theirs)
	for start := cpuTime(); len(a.nanos) < minRounds || cpuTime()-start < total; {
		a.sample()
		b.sample()
	}
	return a.median(), b.median()
}

type sampler struct {
	side   Side
	batch  int
	nanos  []float64
	allocs []uint64
}

// newSampler finds the size of a batch, which also warms the side.
func newSampler(side Side) *sampler {
	for batch := 1; ; batch *= 2 {
		start := cpuTime()
		side.Run(batch)
		if cpuTime()-start >= batchTime {
			return &sampler{side: side, batch: batch}
		}
	}
}

func (s *sampler) sample() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := cpuTime()
	s.side.Run(s.batch)
	elapsed := cpuTime() - start
	runtime.ReadMemStats(&after)
	s.nanos = append(s.nanos, float64(elapsed)/float64(s.batch))
	s.allocs = append(s.allocs, (after.Mallocs-before.Mallocs)/uint64(s.batch))
}

func (s *sampler) median() cost {
	slices.Sort(s.nanos)
	slices.Sort(s.allocs)
	middle := len(s.nanos) / 2
	return cost{s.nanos[middle], s.allocs[middle], s.side.Units}
}

// Once does long work once, and returns the processor time that it took.
func Once(work func()) time.Duration {
	runtime.GC()
	start := cpuTime()
	work()
	return cpuTime() - start
}
