package shardtest

import (
	"fmt"
	"image"
	"net"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
)

const (
	viewRange = 18
	// speedCredit allows for a packet that is read a little late, which makes the next look early.
	speedCredit = 150 * time.Millisecond

	mobileHeight, itemHeight = 16, 20
)

// An Object is an item or a mobile. Each blocks its tile at its height, though a player with full stamina shoves a mobile.
type Object struct {
	At           runtime.Point
	Graphic, Hue uint16
	Mobile       bool
	Door, Locked bool // a door swings to the south-west

	serial uint32
	shown  bool
}

// meets reports whether the object is in the way of a player who steps from a height to a place.
func (o *Object) meets(fromZ int8, to runtime.Point) bool {
	height := itemHeight
	if o.Mobile {
		height = mobileHeight
	}
	return o.At.Distance(to) == 0 && int(o.At.Z)+height > int(to.Z) && int(o.At.Z) < int(max(fromZ, to.Z))+mobileHeight
}

// A World is the shard's state. It may be used only inside [Shard.Do], OnWalk and OnPacket.
type World struct {
	Position            runtime.Point
	Facing              uo.Direction
	Facet               uo.Facet
	Body                uint16
	Flags               uo.MobileFlags
	Stamina, MaxStamina uint16

	WalkDelay, RunDelay time.Duration
	Hidden              map[image.Point]bool // blocked tiles that the client is not told about
	Lagging             bool                 // steps and resyncs wait for CatchUp
	// OnWalk is called before each step or turn is judged, and drops the request by returning false.
	OnWalk func(p *uo.Walk) bool
	// OnPacket sees each packet from the player before the shard handles it.
	OnPacket func(p uo.Packet)

	Scenes

	Forms    []runtime.Encryption // of each connection
	Received []uo.Packet
	Trail    []runtime.Point // the tiles entered
	Denials  int

	shard      *Shard
	raw        net.Conn
	conn       *runtime.Conn
	objects    []*Object
	backlog    []uo.Packet
	sequence   uint8
	busyUntil  time.Time
	violations []error
}

func newWorld(s *Shard) World {
	return World{
		shard: s, Position: s.config.Start, Facing: uo.DirectionEast, Body: 0x0190, Stamina: 50, MaxStamina: 50,
		WalkDelay: 400 * time.Millisecond, RunDelay: 200 * time.Millisecond, Hidden: map[image.Point]bool{},
	}
}

func (w *World) violate(format string, args ...any) {
	w.violations = append(w.violations, fmt.Errorf("the client sent "+format, args...))
}

// Send sends packets to the player. A connection that has failed shows in the next read.
func (w *World) Send(packets ...runtime.Packet) {
	for _, p := range packets {
		if w.conn != nil {
			_ = w.conn.WritePacket(w.shard.ctx, p)
		}
	}
}

// SendFrame compresses and sends any bytes as if they were a packet.
func (w *World) SendFrame(b ...byte) { _ = w.conn.WriteFrame(w.shard.ctx, b) }

// SendNoise writes any bytes straight to the connection.
func (w *World) SendNoise(b []byte) { _, _ = w.raw.Write(b) }

// Drop closes the player's connection.
func (w *World) Drop() { w.raw.Close() }

func (w *World) enter(raw net.Conn, conn *runtime.Conn) {
	w.raw, w.conn = raw, conn
	w.busyUntil = time.Time{} // a shard paces each connection apart
	size := w.shard.config.MapSize
	w.Send(&uo.EnterWorld{
		Serial: PlayerSerial, Body: w.Body, X: uint16(w.Position.X), Y: uint16(w.Position.Y), Z: int16(w.Position.Z), Direction: w.Facing,
		MapWidth: uint16(size.X), MapHeight: uint16(size.Y),
	})
	w.SetStamina(w.Stamina)
	w.Teleport(w.Position)
	w.Send(&uo.LoginComplete{})
}

// SetStamina changes the player's stamina.
func (w *World) SetStamina(stamina uint16) {
	w.Stamina = stamina
	w.Send(&uo.MobileStamina{Serial: PlayerSerial, Stamina: stamina, MaxStamina: w.MaxStamina})
}

// Teleport moves the player, resets the sequence, and sends the facet, the body and the flags.
func (w *World) Teleport(to runtime.Point) {
	w.Position, w.sequence = to, 0
	w.Send(
		&uo.FacetChange{Facet: w.Facet},
		&uo.PlayerUpdate{Serial: PlayerSerial, Body: w.Body, Flags: w.Flags, X: uint16(to.X), Y: uint16(to.Y), Z: to.Z, Direction: w.Facing},
	)
	for _, o := range w.objects {
		o.shown = false
	}
	w.show()
}

// Put adds an object, or shows that it has changed.
func (w *World) Put(o *Object) {
	if !slices.Contains(w.objects, o) {
		w.objects = append(w.objects, o)
		if o.serial = uint32(len(w.objects)); !o.Mobile {
			o.serial |= 0x40000000
		}
	}
	o.shown = false
	w.show()
}

// show sends what has come into view. Like a real shard, it says nothing of what has left.
func (w *World) show() {
	w.showHouses()
	for _, o := range w.objects {
		visible, x, y := o.At.Distance(w.Position) <= viewRange, uint16(o.At.X), uint16(o.At.Y)
		switch {
		case !visible || o.shown:
		case o.Mobile:
			w.Send(&uo.MobileAppeared{Serial: o.serial, Body: 0x0190, X: x, Y: y, Z: o.At.Z})
		default:
			w.Send(&uo.WorldObjectOld{Serial: o.serial, Graphic: o.Graphic, X: x, Y: y, Z: o.At.Z, HasHue: true, Hue: o.Hue})
		}
		o.shown = visible
	}
}

// CatchUp ends a lag, and handles what has been waiting.
func (w *World) CatchUp() {
	backlog := w.backlog
	w.Lagging, w.backlog = false, nil
	for _, p := range backlog {
		w.move(p)
	}
}

// Waiting returns how many requests a lag is holding.
func (w *World) Waiting() int { return len(w.backlog) }

func (w *World) handle(p uo.Packet) {
	if w.OnPacket != nil {
		w.OnPacket(p)
	}
	switch p := p.(type) {
	case *uo.Ping:
		w.Send(p)
	case *uo.ViewRange:
		w.Send(&uo.ViewRange{Tiles: viewRange})
	case *uo.Walk, *uo.Resync:
		w.checkPace(p)
		w.move(p)
	case *uo.HouseDesignRequest:
		w.sendDesign(p.Serial)
	case *uo.TextCommand:
		if o := w.objectAt(w.Position.Next(w.Facing)); p.Kind == uo.CommandKindOpenDoor && o != nil && o.Door && !o.Locked {
			o.At, o.Locked = o.At.Next(uo.DirectionSouthWest), true
			w.Put(o)
		}
	}
}

// checkPace judges a request as it arrives, by the direction of the one before.
func (w *World) checkPace(p uo.Packet) {
	walk, ok := p.(*uo.Walk)
	if !ok {
		return
	}
	facing, waiting := w.Facing, 0
	for _, earlier := range w.backlog {
		if earlier, ok := earlier.(*uo.Walk); ok {
			facing, waiting = earlier.Direction, waiting+1
		}
	}
	if waiting >= 5 {
		w.violate("a sixth step before any answer")
	}
	now := w.shard.config.Now()
	if early := w.busyUntil.Sub(now); early > speedCredit {
		w.violate("a step %v too early", early)
	} else if early < 0 {
		w.busyUntil = now
	}
	if walk.Direction == facing && walk.Running {
		w.busyUntil = w.busyUntil.Add(w.RunDelay)
	} else if walk.Direction == facing {
		w.busyUntil = w.busyUntil.Add(w.WalkDelay)
	}
}

func (w *World) move(p uo.Packet) {
	walk, isWalk := p.(*uo.Walk)
	switch {
	case w.Lagging:
		w.backlog = append(w.backlog, p)
	case !isWalk:
		w.Teleport(w.Position)
	case w.OnWalk == nil || w.OnWalk(walk):
		w.walk(walk)
	}
}

func (w *World) walk(p *uo.Walk) {
	if w.sequence != 0 && p.Sequence != w.sequence {
		w.violate("sequence %d in place of %d", p.Sequence, w.sequence)
	}
	to, ok := w.Position, p.Sequence == w.sequence
	if ok && p.Direction == w.Facing {
		to, ok = w.shard.config.CanWalk(w.Position, p.Direction)
		ok = ok && w.free(to, true) && w.Flags&uo.MobileFlagsFrozen == 0
		if p.Direction%2 == 1 {
			ok = ok && w.free(w.side(p.Direction-1), false) && w.free(w.side(p.Direction+1), false)
		}
	}
	if w.playScenes(p, to, ok) {
		return
	}
	if !ok {
		w.sequence = 0
		w.Denials++
		w.Send(&uo.WalkDenied{Sequence: p.Sequence, X: uint16(w.Position.X), Y: uint16(w.Position.Y), Z: w.Position.Z, Direction: w.Facing})
		return
	}
	if to != w.Position {
		w.Trail = append(w.Trail, to)
	}
	w.Position, w.Facing, w.sequence = to, p.Direction, w.sequence%255+1
	w.Send(&uo.WalkAccepted{Sequence: p.Sequence})
	w.show()
}

// side returns where a straight step would end, since a server judges a diagonal by the two beside it.
func (w *World) side(d uo.Direction) runtime.Point {
	if to, ok := w.shard.config.CanWalk(w.Position, d&7); ok {
		return to
	}
	return w.Position.Next(d)
}

func (w *World) free(at runtime.Point, entering bool) bool {
	const ghost = 0x0192
	o := w.objectAt(at)
	passable := o == nil || o.Mobile && (!entering || w.Stamina == w.MaxStamina) || w.Body == ghost && (o.Door || o.Mobile)
	return passable && (!w.Hidden[image.Pt(at.X, at.Y)] || w.onOtherStorey(at))
}

func (w *World) objectAt(at runtime.Point) *Object {
	for _, o := range w.objects {
		if o.meets(w.Position.Z, at) {
			return o
		}
	}
	return nil
}

// Count returns how many packets of type P the shard has received.
func Count[P uo.Packet](s *Shard) int { return len(Received[P](s)) }

// Received returns the packets of type P that the shard has received.
func Received[P uo.Packet](s *Shard) (packets []P) {
	s.Do(func(w *World) {
		for _, p := range w.Received {
			if p, ok := p.(P); ok {
				packets = append(packets, p)
			}
		}
	})
	return packets
}
