package runtime

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	// maxViewRange is what the client asks for, and assumes until the shard gives its own.
	maxViewRange = 24
	// multiRadius keeps a house in view while any part of it may be.
	multiRadius = 16
)

var ghostBodies = []uint16{0x0192, 0x0193, 0x025F, 0x0260, 0x02B6, 0x02B7}

// An Item is an object on the ground.
type Item struct {
	Serial   uint32
	Graphic  uint16 // for a multi, its number in the multi files
	Hue      uint16
	Position Point
	Multi    bool // a house or a boat
	Movable  bool // the shard says that it can be lifted whatever it weighs
}

// A Mobile is a character or a creature.
type Mobile struct {
	Serial   uint32
	Body     uint16
	Position Point
	Facing   uo.Direction

	Dead           bool // a ghost
	Paralyzed      bool // or frozen
	Flying         bool // a gargoyle in flight
	IgnoresMobiles bool // it walks through others, and they through it
}

// A Player is the client's own character. Its position and facing are those that the shard has confirmed.
type Player struct {
	Mobile
	Facet               uo.Facet
	Stamina, MaxStamina int          // both 0 until the shard has sent them
	Mount               uint16       // the graphic of the mount's item; 0 on foot
	Speed               uo.SpeedMode // the shard can grant a mount's pace, or forbid running
}

// A world is all that packets have said. It does no input or output.
type world struct {
	version     uo.PeerVersion
	player      Player
	mountSerial uint32
	items       map[uint32]Item
	mobiles     map[uint32]Mobile
	viewRange   int
	pace        Pace
	allowed     Permissions
	queue       stepQueue
}

func newWorld(version uo.PeerVersion) world {
	return world{
		version: version, viewRange: maxViewRange, pace: defaultPace, allowed: allPermissions,
		items: map[uint32]Item{}, mobiles: map[uint32]Mobile{},
	}
}

// restart forgets the last connection. The counters go on, so that a watcher sees no step back.
func (w *world) restart() {
	counts := w.queue.counts
	*w = newWorld(w.version)
	w.queue.counts = counts
}

func (w *world) apply(p Packet) {
	w.applyToPlayer(p)
	w.applyToSurroundings(p)
	w.applyToSteps(p)
	w.applyOrion(p)
}

func (w *world) applyToPlayer(p Packet) {
	switch p := p.(type) {
	case *uo.EnterWorld:
		w.player.Serial = p.Serial
		w.see(p.Serial, p.Body, Point{}, 0, 0)
		w.correct(pointAt(p.X, p.Y, p.Z), p.Direction)
	case *uo.FacetChange:
		if p.Facet != w.player.Facet {
			w.player.Facet = p.Facet
			clear(w.items)
			clear(w.mobiles)
		}
	case *uo.MobileStatus:
		if p.Level >= 1 {
			w.setStamina(p.Serial, p.Stamina, p.MaxStamina)
		}
	case *uo.MobileVitals:
		w.setStamina(p.Serial, p.Stamina, p.MaxStamina)
	case *uo.MobileStamina:
		w.setStamina(p.Serial, p.Stamina, p.MaxStamina)
	case *uo.DeathScreen:
		if p.State == uo.DeathStateDied {
			w.player.Dead = true
		}
	case *uo.SpeedChange:
		w.player.Speed = p.Mode
	case *uo.ViewRange:
		w.viewRange = int(p.Tiles)
	}
}

func (w *world) applyToSurroundings(p Packet) {
	switch p := p.(type) {
	case *uo.PlayerUpdate:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
	case *uo.MobileMoved:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
	case *uo.MobileMovedExtended:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
	case *uo.MobileAppeared:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
		w.dress(p.Serial, p.Equipment)
	case *uo.MobileAppearedExtended:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
		w.dress(p.Serial, p.Equipment)
	case *uo.ItemEquipped:
		w.equip(p.Mobile, p.Serial, p.Graphic, p.Layer)
	case *uo.WorldObject:
		w.place(p)
	case *uo.WorldObjects:
		for i := range p.Objects {
			w.place(&p.Objects[i])
		}
	case *uo.WorldObjectOld:
		object := uo.WorldObject{Serial: p.Serial, Graphic: p.Graphic, GraphicOffset: p.GraphicOffset, X: p.X, Y: p.Y, Z: p.Z, Hue: p.Hue, Flags: p.Flags}
		if p.Multi {
			object.Kind = uo.ObjectKindMulti
		}
		w.place(&object)
	case *uo.BoatMoved:
		for _, passenger := range p.Passengers {
			w.carry(passenger.Serial, pointAt(passenger.X, passenger.Y, passenger.Z))
		}
		w.carry(p.Serial, pointAt(p.X, p.Y, p.Z))
	case *uo.RemoveObject:
		w.remove(p.Serial)
	case *uo.ContainerUpdate:
		w.remove(p.Item.Serial)
	case *uo.ContainerContents:
		for _, item := range p.Items {
			w.remove(item.Serial)
		}
	}
}

func (w *world) setStamina(serial uint32, stamina, most uint16) {
	if serial == w.player.Serial {
		w.player.Stamina, w.player.MaxStamina = int(stamina), int(most)
	}
}

// see updates a mobile. As in the game client, it never moves the player: only the step rules do.
func (w *world) see(serial uint32, body uint16, at Point, facing uo.Direction, flags uo.MobileFlags) {
	m := Mobile{
		Serial: serial, Body: body, Position: at, Facing: facing,
		Dead:           slices.Contains(ghostBodies, body),
		Paralyzed:      flags&uo.MobileFlagsFrozen != 0,
		Flying:         flags&uo.MobileFlagsFlying != 0 && w.version[0] >= 7, // the bit meant poison before
		IgnoresMobiles: flags&uo.MobileFlagsIgnoreMobiles != 0,
	}
	if serial != w.player.Serial {
		w.mobiles[serial] = m
		return
	}
	m.Position, m.Facing = w.player.Position, w.player.Facing
	w.player.Mobile = m
}

func (w *world) dress(mobile uint32, equipment []uo.WornItem) {
	if mobile == w.player.Serial {
		w.remove(w.mountSerial)
	}
	for _, item := range equipment {
		w.equip(mobile, item.Serial, item.Graphic, item.Layer)
	}
}

func (w *world) equip(mobile, item uint32, graphic uint16, layer uo.Layer) {
	w.remove(item)
	if mobile == w.player.Serial && layer == uo.LayerMount {
		w.mountSerial, w.player.Mount = item, graphic
	}
}

func (w *world) place(p *uo.WorldObject) {
	at := pointAt(p.X, p.Y, p.Z)
	if p.Kind == uo.ObjectKindMobile {
		w.see(p.Serial, p.Graphic, at, uo.Direction(p.Direction&7), uo.MobileFlags(p.Flags))
		return
	}
	item := Item{Serial: p.Serial, Graphic: p.Graphic, Hue: p.Hue, Position: at, Movable: p.Flags&uo.ItemFlagsMovable != 0}
	if item.Multi = p.Kind == uo.ObjectKindMulti; item.Multi {
		item.Graphic &= 0x3FFF // some shards keep the older packet's multi bit
	} else {
		item.Graphic += uint16(p.GraphicOffset)
	}
	w.items[p.Serial] = item
}

// carry moves something that is on a boat.
func (w *world) carry(serial uint32, to Point) {
	if item, ok := w.items[serial]; ok {
		item.Position = to
		w.items[serial] = item
	} else if m, ok := w.mobiles[serial]; ok {
		m.Position = to
		w.mobiles[serial] = m
	} else if serial == w.player.Serial {
		w.queue.shift(w.player.Position, to)
		w.movePlayer(to, w.player.Facing)
	}
}

func (w *world) remove(serial uint32) {
	delete(w.items, serial)
	delete(w.mobiles, serial)
	if serial == w.mountSerial {
		w.mountSerial, w.player.Mount = 0, 0
	}
}

// movePlayer also forgets what falls out of view, because a shard does not say so.
func (w *world) movePlayer(to Point, facing uo.Direction) {
	w.player.Facing = facing
	if to == w.player.Position {
		return
	}
	w.player.Position = to
	w.queue.counts.moves++
	maps.DeleteFunc(w.mobiles, func(_ uint32, m Mobile) bool { return m.Position.Distance(to) > w.viewRange })
	maps.DeleteFunc(w.items, func(_ uint32, item Item) bool {
		if item.Multi {
			return item.Position.Distance(to) > w.viewRange+multiRadius
		}
		return item.Position.Distance(to) > w.viewRange
	})
}
