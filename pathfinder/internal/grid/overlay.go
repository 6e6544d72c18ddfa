package grid

import (
	"cmp"
	"image"
	"slices"

	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// ghostWeight is that of the heaviest items that ghosts pass.
const ghostWeight = 90

// A placed object is one that the shard put on a tile.
type placed struct {
	x, y int
	object
	door bool // passable only once it has been opened
}

func (p *placed) point() Point { return Point{X: p.x, Y: p.y, Z: p.z} }

func comparePlaces(a, b placed) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) }

// An overlay is what a set of [Rules] adds to the map. It is a copy, so the caller's slices may change.
type overlay struct {
	objects []placed // by row, then column
	banned  []image.Rectangle
	denied  []Edge
	pads    []Point
}

func (o *overlay) reset(rules *Rules, catalog world.Catalog) error {
	o.objects = o.objects[:0]
	o.banned = append(o.banned[:0], rules.Banned...)
	o.denied = append(o.denied[:0], rules.Denied...)
	o.pads = append(o.pads[:0], rules.Pads...)
	if catalog != nil {
		for _, item := range rules.Items {
			if !item.Multi {
				o.addItem(rules, item, catalog.Item(item.Graphic))
				continue
			}
			parts, err := catalog.Multi(item.Graphic)
			if err != nil {
				return err
			}
			o.addParts(item.Position, parts)
			o.addParts(item.Position, rules.Designs[item.Serial])
		}
	}
	if rules.Mode != Dead {
		for _, m := range rules.Mobiles {
			if !m.Dead && !m.IgnoresMobiles {
				o.add(placed{x: m.Position.X, y: m.Position.Y, object: object{z: m.Position.Z, height: Headroom, traits: isMobile, lift: 1}})
			}
		}
	}
	slices.SortStableFunc(o.objects, comparePlaces)
	return nil
}

func (o *overlay) addParts(centre Point, parts []world.Static) {
	for _, part := range parts {
		z := world.ClampZ(int(centre.Z) + int(part.Z))
		o.add(placed{x: centre.X + part.X, y: centre.Y + part.Y, object: packObject(part.Graphic, z, part.Shape)})
	}
}

func (o *overlay) addItem(rules *Rules, item runtime.Item, shape world.Shape) {
	p := placed{x: item.Position.X, y: item.Position.Y, object: packObject(item.Graphic, item.Position.Z, shape)}
	door := shape.Flags&world.Door != 0
	switch {
	case shape.Flags&world.Internal != 0:
	case rules.fieldsBlock() && (item.Graphic == 0x0082 || item.Graphic == 0x3946 || item.Graphic == 0x3956): // walls of stone and energy
	case item.Graphic == 0x0082 || item.Graphic >= 0x3946 && item.Graphic <= 0x3964: // spell fields
		p.traits |= isPassable
	case rules.Mode == Dead && (door || shape.Weight <= ghostWeight || rules.GameMaster && item.Movable):
		p.traits |= isPassable
	case door && rules.PassDoors && !slices.Contains(rules.Locked, item.Position):
		p.traits |= isPassable
		p.door = shape.Flags&world.Impassable != 0
	}
	o.add(p)
}

func (o *overlay) add(p placed) {
	if p.matters() {
		o.objects = append(o.objects, p)
	}
}

// row returns the objects on the tiles from (minX, y) up to but not including (maxX, y).
func (o *overlay) row(y, minX, maxX int) []placed {
	if len(o.objects) == 0 {
		return nil
	}
	first, _ := slices.BinarySearchFunc(o.objects, placed{x: minX, y: y}, comparePlaces)
	end := first
	for end < len(o.objects) && o.objects[end].y == y && o.objects[end].x < maxX {
		end++
	}
	return o.objects[first:end]
}

// touches reports whether the overlay changes any tile of an area.
func (o *overlay) touches(area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y && len(o.objects) > 0; y++ {
		if len(o.row(y, area.Min.X, area.Max.X)) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(o.banned, area.Overlaps) ||
		slices.ContainsFunc(o.denied, func(e Edge) bool { return e.tile().In(area) }) ||
		slices.ContainsFunc(o.pads, func(pad Point) bool { return TileAt(pad).In(area) })
}

// areas yields the tiles that the overlay changes.
func (o *overlay) areas(yield func(image.Rectangle) bool) {
	for _, p := range o.objects {
		if !yield(TileAt(p.point())) {
			return
		}
	}
	for _, e := range o.denied {
		if !yield(e.tile()) {
			return
		}
	}
	for _, pad := range o.pads {
		if !yield(TileAt(pad)) {
			return
		}
	}
	for _, ban := range o.banned {
		if !yield(ban) {
			return
		}
	}
}
