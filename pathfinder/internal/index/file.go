package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// An index file holds, in this order:
//
//   - magic, the format's version as a u32, and the Subject, all little-endian;
//   - each column in turn;
//   - the packed chunks, row by row;
//   - the CRC-32C of all that.
const magic = "uowalk index\n"

// version must rise with any change to the format, the choice of portals or the step rules.
const version = 1

var errDamaged = errors.New("the index is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type header struct {
	Magic   [len(magic)]byte
	Version uint32
	Subject
}

// Encode returns the content of the index's file.
func (x *Index) Encode() []byte {
	var columns writers
	x.writeChunks(&columns)
	x.writeEdges(&columns)
	x.writeRegions(&columns)
	x.writeLandmarks(&columns)

	var file writer
	file.b, _ = binary.Append(nil, binary.LittleEndian, header{[len(magic)]byte([]byte(magic)), version, x.Subject}) // its size is fixed
	for _, c := range columns {
		packed := deflate(c.b)
		file.number(uint32(len(c.b)))
		file.number(uint32(len(packed)))
		file.b = append(file.b, packed...)
	}
	file.b = append(slices.Grow(file.b, len(x.chunks.items)+crc32.Size), x.chunks.items...)
	return binary.LittleEndian.AppendUint32(file.b, crc32.Checksum(file.b, castagnoli))
}

var headerSize = binary.Size(header{})

func readSubject(file []byte) (Subject, error) {
	var h header
	_, err := binary.Decode(file, binary.LittleEndian, &h)
	switch n := min(len(file), len(magic)); {
	case string(file[:n]) != magic[:n]:
		return Subject{}, errors.New("the file is something else")
	case err != nil:
		return Subject{}, fmt.Errorf("%w: it ends after %d bytes", errDamaged, len(file))
	case h.Version != version:
		return Subject{}, fmt.Errorf("the index has format %d, and this program reads format %d", h.Version, version)
	}
	return h.Subject, nil
}

// Decode reads the content of a file.
func Decode(file []byte) (*Index, error) {
	subject, err := readSubject(file)
	if err != nil {
		return nil, err
	}
	end := len(file) - crc32.Size
	if end < headerSize || crc32.Checksum(file[:end], castagnoli) != binary.LittleEndian.Uint32(file[end:]) {
		return nil, fmt.Errorf("%w: its checksum does not match", errDamaged)
	}
	x, r := newIndex(subject), &reader{b: file[headerSize:end]}
	if min(x.Width, x.Height) < 1 || max(x.Width, x.Height) > world.MaxSize || x.columns*x.rows > 8*len(r.b) {
		return nil, fmt.Errorf("%w: it cannot hold %dx%d tiles", errDamaged, x.Width, x.Height)
	}
	var columns readers
	for i := range columns {
		columns[i] = r.column()
	}
	x.chunks.items = bytes.Clone(r.b)
	for _, read := range []func(*readers){x.readChunks, x.readEdges, x.readRegions, x.readLandmarks} {
		read(&columns)
		if r.failed || slices.ContainsFunc(columns[:], func(c reader) bool { return c.failed }) {
			return nil, fmt.Errorf("%w: a number is out of range", errDamaged)
		}
	}
	return x, nil
}

type (
	writers = [columnCount]writer
	readers = [columnCount]reader
)

func (x *Index) writeChunks(w *writers) {
	for chunk := range uint32(x.columns * x.rows) {
		w[counts].number(uint32(len(x.chunks.list(chunk))))
		w[counts].number(uint32(len(x.portals.list(chunk))))
		for _, p := range x.portals.list(chunk) {
			w[places].b = append(w[places].b, p.tile(), p.level, uint8(p.z))
		}
	}
}

func (x *Index) readChunks(r *readers) {
	x.chunks.starts = make([]uint32, 1, x.columns*x.rows+1)
	var portals []place
	for chunk := range x.columns * x.rows {
		start := x.chunks.starts[chunk]
		x.chunks.starts = append(x.chunks.starts, start+r[counts].below(len(x.chunks.items)-int(start)+1))
		portals = portals[:0]
		for b := r[places].bytes(3 * int(r[counts].count(&r[places]))); len(b) > 0; b = b[3:] {
			p := place{uint16(chunk%x.columns*side + int(b[0]%side)), uint16(chunk/x.columns*side + int(b[0]/side)), b[1], int8(b[2])}
			if uint32(p.x) >= x.Width || uint32(p.y) >= x.Height {
				r[places].fail()
			}
			portals = append(portals, p)
		}
		x.portals.add(portals)
	}
}

func (x *Index) writeEdges(w *writers) {
	for portal, p := range x.portals.items {
		edges, last := x.edges.list(uint32(portal)), portal
		w[counts].number(uint32(len(edges)))
		for _, e := range edges {
			w[targets].difference(int(e.to()) - last)
			last = int(e.to())
			w[detours].number((uint32(e.steps)-p.distance(x.portals.items[last]))<<2 | uint32(e.quarter()))
			w[turnings].b, w[bends].b = append(w[turnings].b, e.turns), append(w[bends].b, e.bend)
		}
	}
}

func (x *Index) readEdges(r *readers) {
	portals := x.portals.items
	x.edges = table[edge]{make([]uint32, 1, len(portals)+1), make([]edge, 0, len(r[bends].b))}
	for portal, p := range portals {
		to := portal
		for range r[counts].count(&r[bends]) {
			to += r[targets].difference()
			detour := r[detours].below(1 << 18)
			if uint(to) >= uint(len(portals)) || quarter(detour&3)&^p.quarters() != 0 {
				r[targets].fail()
				return
			}
			steps := uint16(p.distance(portals[to]) + detour>>2)
			x.edges.items = append(x.edges.items, edge{uint32(to)<<2 | detour&3, steps, r[turnings].byte(), r[bends].byte()})
		}
		x.edges.starts = append(x.edges.starts, uint32(len(x.edges.items)))
	}
}

func (x *Index) writeRegions(w *writers) {
	count := uint32(len(x.regions.above.starts) - 1)
	w[counts].number(count)
	for region := range count {
		w[counts].number(uint32(len(x.regions.above.list(region))))
		for _, above := range x.regions.above.list(region) {
			w[regionNumbers].number(above)
		}
	}
	for _, region := range x.regions.of {
		w[regionNumbers].number(region)
	}
}

func (x *Index) readRegions(r *readers) {
	count := int(r[counts].below(len(x.portals.items) + 1))
	x.regions = regions{of: make([]uint32, len(x.portals.items)), above: table[uint32]{starts: []uint32{0}}}
	var above []uint32
	for range count {
		above = above[:0]
		for range r[counts].count(&r[regionNumbers]) {
			above = append(above, r[regionNumbers].below(count))
		}
		x.regions.above.add(above)
	}
	for portal := range x.regions.of {
		x.regions.of[portal] = r[regionNumbers].below(count)
	}
}

func (x *Index) writeLandmarks(w *writers) {
	for m, l := range x.landmarks {
		w[counts].number(l.unit)
		var last [landmarkCount]uint16
		for _, distances := range l.distances {
			for k, distance := range distances {
				w[stepDistances+column(m)].difference(int(distance) - int(last[k]))
			}
			last = distances
		}
	}
}

func (x *Index) readLandmarks(r *readers) {
	for m := range x.landmarks {
		l := landmarks{max(r[counts].below(math.MaxInt32), 1), make([][landmarkCount]uint16, len(x.portals.items))}
		var last [landmarkCount]uint16
		for portal := range l.distances {
			for k := range last {
				last[k] += uint16(r[stepDistances+column(m)].difference())
			}
			l.distances[portal] = last
		}
		x.landmarks[m] = l
	}
}
