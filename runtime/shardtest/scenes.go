package shardtest

import (
	"bytes"
	"compress/zlib"
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
)

// houseRange is from how far a house is shown. As on ServUO, its design is sent only from within view.
const houseRange = 24

// Scenes are the parts of a [World] that imitate particular servers.
type Scenes struct {
	// Pads are invisible teleporters. The step onto one gets no answer but the new position, as on Sphere.
	Pads map[image.Point]runtime.Point
	// PadsDeny adds a denial of that step, as on RunUO.
	PadsDeny bool
	// Storeys confines a tile's pad, or its hidden block, to one height.
	Storeys map[image.Point]int8
	// DropsAfterDenial leaves the steps that were sent behind a denied one unanswered, as POL does.
	DropsAfterDenial bool

	Houses []*House
}

// A House is a custom house. The shard only shows it: what it does to steps is up to Config.CanWalk.
type House struct {
	At     runtime.Point
	Multi  uint16
	Design uo.HouseDesign
	Mute   bool // requests for the design get no answer

	shown bool
}

// Build adds a house, or shows that its design has changed.
func (w *World) Build(h *House) {
	if !slices.Contains(w.Houses, h) {
		w.Houses = append(w.Houses, h)
		h.Design.Serial = 0x50000000 + uint32(len(w.Houses))
	}
	h.Design.Revision++
	h.shown = false
	w.showHouses()
}

// Remove takes an object away.
func (w *World) Remove(o *Object) {
	w.objects = slices.DeleteFunc(w.objects, func(other *Object) bool { return other == o })
	w.Send(&uo.RemoveObject{Serial: o.serial})
}

// Plane compresses the tiles of one plane of a design.
func Plane(mode, index uint8, tiles []byte) uo.HousePlane {
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(tiles) // a Buffer cannot fail
	z.Close()
	return uo.HousePlane{Mode: mode, Index: index, InflatedLength: uint16(len(tiles)), Packed: packed.Bytes()}
}

func (w *World) showHouses() {
	for _, h := range w.Houses {
		visible := h.At.Distance(w.Position) <= houseRange
		if visible && !h.shown {
			w.Send(
				&uo.WorldObjectOld{Serial: h.Design.Serial, Multi: true, Graphic: h.Multi, X: uint16(h.At.X), Y: uint16(h.At.Y), Z: h.At.Z},
				&uo.HouseRevision{Serial: h.Design.Serial, Revision: h.Design.Revision},
			)
		}
		h.shown = visible
	}
}

func (w *World) sendDesign(serial uint32) {
	for _, h := range w.Houses {
		if h.Design.Serial == serial && !h.Mute && h.At.Distance(w.Position) <= viewRange {
			w.Send(&h.Design)
		}
	}
}

func (w *World) onOtherStorey(at runtime.Point) bool {
	z, confined := w.Storeys[image.Pt(at.X, at.Y)]
	return confined && z != at.Z
}

// playScenes reports whether it has dealt with a request, which would lead to a place if it is ok.
func (w *World) playScenes(p *uo.Walk, to runtime.Point, ok bool) bool {
	exit, isPad := w.Pads[image.Pt(to.X, to.Y)]
	if !ok || !isPad || to == w.Position || w.onOtherStorey(to) {
		return w.DropsAfterDenial && w.sequence == 0 && p.Sequence != 0
	}
	w.Trail = append(w.Trail, to)
	w.Teleport(exit)
	if w.PadsDeny {
		w.Send(&uo.WalkDenied{Sequence: p.Sequence, X: uint16(exit.X), Y: uint16(exit.Y), Z: exit.Z, Direction: w.Facing})
	}
	return true
}
