package runtime

import (
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

var ghostBodies = []uint16{0x0192, 0x0193, 0x025F, 0x0260, 0x02B6, 0x02B7}

// A world is all that packets have said. It does no input or output.
type world struct {
	version     uo.PeerVersion
	player      Player
	mountSerial uint32
	items       map[uint32]Item // on the ground
	mobiles     map[uint32]Mobile
	held        map[uint32]Item      // in containers, or worn
	contents    map[uint32]serialSet // of each container or mobile that holds something
	opened      uint32               // the container whose contents are to come
	strays      int                  // objects that came for no place in view, since the last sweep
	viewRange   int
	pace        Pace
	allowed     Permissions
	queue       stepQueue
	terrain     terrain
}

func newWorld(version uo.PeerVersion) world {
	return world{
		version: version, viewRange: maxViewRange, pace: defaultPace, allowed: allPermissions,
		items: map[uint32]Item{}, mobiles: map[uint32]Mobile{}, held: map[uint32]Item{}, contents: map[uint32]serialSet{},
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
	w.applyToContainers(p)
	w.applyToDetails(p)
	w.applyToSteps(p)
	w.applyToTerrain(p)
	w.applyOrion(p)
	w.sweepStrays()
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
			w.forgetSurroundings()
		}
	case *uo.MobileStatus:
		if p.Level >= 1 && p.MaxStamina > 0 { // Sphere gives a level, but may send none of its fields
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
	case *uo.MobileAppearedExtended:
		w.see(p.Serial, p.Body, pointAt(p.X, p.Y, p.Z), p.Direction, p.Flags)
	case *uo.WorldObject:
		w.place(p)
	case *uo.WorldObjects:
		for i := range p.Objects {
			w.place(&p.Objects[i])
		}
	case *uo.WorldObjectOld:
		object := uo.WorldObject{
			Serial: p.Serial, Graphic: p.Graphic, GraphicOffset: p.GraphicOffset, Amount: p.Amount,
			X: p.X, Y: p.Y, Z: p.Z, Hue: p.Hue, Flags: p.Flags,
		}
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
	}
}

func (w *world) setStamina(serial uint32, stamina, most uint16) {
	if serial == w.player.Serial {
		w.player.Stamina, w.player.MaxStamina = int(stamina), int(most)
	}
}

// see updates a mobile. As in the game client, it never moves the player: only the step rules do.
func (w *world) see(serial uint32, body uint16, at Point, facing uo.Direction, flags uo.MobileFlags) {
	m := w.mobiles[serial]
	if serial == w.player.Serial {
		m = w.player.Mobile
	}
	m.Serial, m.Body = serial, body
	m.Dead = slices.Contains(ghostBodies, body)
	m.Paralyzed = flags&uo.MobileFlagsFrozen != 0
	m.Flying = flags&uo.MobileFlagsFlying != 0 && w.version[0] >= 7 // the bit meant poison before
	m.IgnoresMobiles = flags&uo.MobileFlagsIgnoreMobiles != 0
	if serial == w.player.Serial {
		w.player.Mobile = m
		return
	}
	m.Position, m.Facing = at, facing
	w.mobiles[serial] = m
	if !w.sees(at, 0) {
		w.strays++
	}
}

func (w *world) place(p *uo.WorldObject) {
	at := pointAt(p.X, p.Y, p.Z)
	if p.Kind == uo.ObjectKindMobile {
		w.see(p.Serial, p.Graphic, at, uo.Direction(p.Direction&7), uo.MobileFlags(p.Flags))
		return
	}
	item := Item{Serial: p.Serial, Graphic: p.Graphic, Hue: p.Hue, Position: at, Movable: p.Flags&uo.ItemFlagsMovable != 0}
	if p.Kind == uo.ObjectKindMulti {
		item.Multi = true
		item.Graphic &= 0x3FFF // some shards keep the older packet's multi bit
	} else {
		item.Graphic += uint16(p.GraphicOffset)
		item.Amount = max(int(p.Amount), 1)
	}
	w.put(item)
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

// movePlayer also forgets what falls out of view, because a shard does not say so.
func (w *world) movePlayer(to Point, facing uo.Direction) {
	w.player.Facing = facing
	if to == w.player.Position {
		return
	}
	w.player.Position = to
	w.queue.counts.moves++
	w.forgetBeyond(0)
}
