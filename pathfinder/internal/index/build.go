package index

import (
	"context"
	"image"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// buildCache is enough for the few rows of blocks and chunks that are in work at once.
const buildCache = 32 << 20

// Build indexes a map on all cores. It reports its progress from one goroutine at a time.
func Build(ctx context.Context, m world.Map, subject Subject, progress func(done, total int)) (*Index, error) {
	b := &builder{Index: newIndex(subject), terrain: grid.NewTerrain(m, buildCache), progress: progress}
	b.total = 2*b.rows + int(metrics)*landmarkCount
	if err := b.findPortals(ctx); err != nil {
		return nil, err
	}
	if err := b.findEdges(ctx); err != nil {
		return nil, err
	}
	b.terrain = nil // its cache is of no more use
	reverse := b.reverseEdges()
	b.regions = findRegions(&b.edges, &reverse)
	err := inParallel(ctx, int(metrics), func() func(int) error {
		return func(m int) (err error) {
			b.landmarks[m], err = findLandmarks(ctx, metric(m), &b.edges, &reverse, b.advance)
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return b.Index, nil
}

type builder struct {
	*Index
	terrain *grid.Terrain

	mu          sync.Mutex
	done, total int
	progress    func(done, total int)
}

func (b *builder) advance() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	if b.progress != nil {
		b.progress(b.done, b.total)
	}
}

// inParallel does n jobs, with a worker for each core.
func inParallel(parent context.Context, n int, newWorker func() func(job int) error) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			work := newWorker()
			for job := int(taken.Add(1)); job <= n && ctx.Err() == nil; job = int(taken.Add(1)) {
				if err := work(job - 1); err != nil {
					cancel(err)
				}
			}
		}()
	}
	workers.Wait()
	return context.Cause(ctx)
}

// findPortals also packs the chunks.
func (b *builder) findPortals(ctx context.Context) error {
	chunks, portals := make([]table[byte], b.rows), make([]table[place], b.rows)
	err := inParallel(ctx, b.rows, func() func(int) error {
		var survey grid.Survey
		var packed []byte
		return func(row int) error {
			if err := survey.Reset(b.terrain, b.rules()); err != nil {
				return err
			}
			for column := range b.columns {
				c, err := survey.Chunk(column, row)
				if err != nil {
					return err
				}
				packed = grid.AppendPacked(packed[:0], c)
				chunks[row].add(packed)
				portals[row].add(appendPortals(nil, c, image.Pt(column, row)))
			}
			b.advance()
			return nil
		}
	})
	if err == nil {
		b.chunks, b.portals = join(chunks), join(portals)
	}
	return err
}

func join[T any](parts []table[T]) (whole table[T]) {
	size := 0
	for _, part := range parts {
		size += len(part.items)
	}
	whole.items = make([]T, 0, size)
	for _, part := range parts {
		for i := range len(part.starts) - 1 {
			whole.add(part.list(uint32(i)))
		}
	}
	return whole
}

type looseEdge struct {
	from uint32
	edge
}

func (b *builder) findEdges(ctx context.Context) error {
	rows := make([][]looseEdge, b.rows)
	err := inParallel(ctx, b.rows, func() func(int) error {
		w := &edgeFinder{Index: b.Index}
		rules := b.rules()
		rules.Store = b.Index
		return func(row int) error {
			if err := w.survey.Reset(b.terrain, rules); err != nil {
				return err
			}
			w.found = w.found[:0]
			for column := range b.columns {
				if err := w.connect(image.Pt(column, row)); err != nil {
					return err
				}
			}
			rows[row] = slices.Clone(w.found)
			b.advance()
			return nil
		}
	})
	b.edges = group(len(b.portals.items), func(yield func(uint32, edge) bool) {
		for _, row := range rows {
			for _, e := range row {
				if !yield(e.from, e.edge) {
					return
				}
			}
		}
	})
	return err
}

func (b *builder) reverseEdges() table[edge] {
	return group(len(b.portals.items), func(yield func(uint32, edge) bool) {
		for from := range uint32(len(b.portals.items)) {
			for _, e := range b.edges.list(from) {
				if !yield(e.to(), edge{link: from << 2, steps: e.steps, turns: e.turns}) {
					return
				}
			}
		}
	})
}

// An edgeFinder connects the portals of one square after another.
type edgeFinder struct {
	*Index
	survey grid.Survey
	square square
	gates  []gate
	costs  [][metrics]uint32 // from each gate to each
	bends  []uint8           // likewise
	found  []looseEdge
}

// A gate is a portal of the loaded square.
type gate struct {
	portal uint32
	spot   int32
}

func (w *edgeFinder) connect(at image.Point) error {
	var chunks [4]*grid.Chunk
	for i, offset := range squareChunks {
		if chunk := at.Add(offset); w.has(chunk) {
			c, err := w.survey.Chunk(chunk.X, chunk.Y)
			if err != nil {
				return err
			}
			chunks[i] = c
		}
	}
	w.square.load(at, chunks, w.survey.Corners)
	w.gates = w.gates[:0]
	for _, offset := range squareChunks {
		if chunk := at.Add(offset); w.has(chunk) {
			w.gates = w.square.appendGates(w.gates, w.portals.list(w.number(chunk)), w.portals.starts[w.number(chunk)])
		}
	}

	n := len(w.gates)
	w.costs, w.bends = resized(w.costs, n*n), resized(w.bends, n*n)
	for i, from := range w.gates {
		for m := range metrics {
			w.square.sweepFrom(from.spot, m)
			for j, to := range w.gates {
				w.costs[i*n+j][m] = w.square.costs[to.spot]
				if m == stepsOnly && w.costs[i*n+j][m] != unreached {
					w.bends[i*n+j] = w.square.bend(from.spot, to.spot)
				}
			}
		}
	}
	for i, from := range w.gates {
		for j, to := range w.gates {
			if costs := w.costs[i*n+j]; i != j && costs[stepsOnly] != unreached && !w.hasWayRound(i, j) {
				w.found = append(w.found, looseEdge{from.portal, edge{
					link:  to.portal<<2 | uint32(w.portals.items[from.portal].quarterOf(at)),
					steps: uint16(min(costs[stepsOnly], math.MaxUint16)),
					turns: uint8(min(costs[withTurns]-costs[stepsOnly], math.MaxUint8)),
					bend:  w.bends[i*n+j],
				}})
			}
		}
	}
	return nil
}

// appendGates adds those of a chunk's portals that are in the square. They are numbered from first.
func (s *square) appendGates(gates []gate, portals []place, first uint32) []gate {
	for i, p := range portals {
		if spot, ok := s.spot(p); ok {
			gates = append(gates, gate{first + uint32(i), spot})
		}
	}
	return gates
}

// hasWayRound reports whether an edge is needless, because a way by a third gate costs no more.
func (w *edgeFinder) hasWayRound(from, to int) bool {
	n := len(w.gates)
	direct := w.costs[from*n+to]
	for via := range n {
		a, b := w.costs[from*n+via], w.costs[via*n+to]
		if a[stepsOnly] < direct[stepsOnly] && b[stepsOnly] < direct[stepsOnly] &&
			a[stepsOnly]+b[stepsOnly] <= direct[stepsOnly] && a[withTurns]+b[withTurns] <= direct[withTurns] {
			return true
		}
	}
	return false
}
