package pathfinder

import "time"

// A Move is a goal, and how to get there. A limit of 0 means none.
type Move struct {
	Goal    Goal
	Running bool // run, whenever the player can
	// Unoptimized searches with a heuristic weight of 1 in place of the setting, and checks one
	// step ahead for new obstacles in place of four.
	Unoptimized bool

	AvoidMobiles Override // On goes around mobiles, as when Settings.ThroughNPC is off
	OpenDoors    Override // On opens doors, as when Settings.OpenDoor is on

	Timeout        time.Duration // by the client's clock, planning included
	MaxSteps       int           // changes of position
	MaxDistance    int           // to the goal at the start, as [runtime.Point.Distance] measures it
	StopOnStuck    bool          // give up after about a second without moving, planning and callbacks aside
	StopOnTeleport bool          // end with ErrTeleported when the shard moves the player elsewhere

	// OnMove is called with each new position that the shard confirms, or with the latest if several
	// come at once. It stops the move by returning false. No step is sent while a callback runs.
	OnMove func(at Point) bool
	// OnRoute is called with the first route and with each that replaces it. The route is the callee's to keep.
	OnRoute func(Route)
	// OnSearch is called ten times a second while a search goes on, with the nodes that it has expanded.
	OnSearch func(expanded int)
}

// An Override replaces a setting for one move.
type Override uint8

// The values of an [Override].
const (
	UseSetting Override = iota // as the walker's Settings say
	On                         // yes, whatever they say
	Off                        // no, whatever they say
)

func (o Override) over(setting bool) bool { return o == On || o != Off && setting }

// Any matches every graphic or hue in [Walker.SetBadObject].
const Any = 0xFFFF

type badObject struct{ graphic, hue uint16 }

func (b badObject) matches(graphic, hue uint16) bool {
	return (b.graphic == Any || b.graphic == graphic) && (b.hue == Any || b.hue == hue)
}
