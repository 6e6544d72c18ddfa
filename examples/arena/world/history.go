package world

import (
	"hash/fnv"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

// Kept is how many ticks can serve as baselines. The client keeps as many.
const Kept = 32

// FirstTick is just before the wire's 16 bits wrap, so that a mistake about that shows in seconds and not after half an hour.
const FirstTick = 1<<16 - 60

// History is the last worlds, which all clients share. Its ticks never wrap: only the wire's do.
type History struct {
	ticks    int64 // how many were recorded
	worlds   [Kept][]packets.Player
	snapshot []byte // of the newest
	checksum uint32 // of snapshot

	delta   packets.Delta
	encoded []byte
}

// Baseline is the newest world that one client is known to hold. The zero value is none.
type Baseline struct{ tick int64 }

func (h *History) newest() int64 { return FirstTick + h.ticks - 1 }

func (h *History) holds(tick int64) bool { return tick >= FirstTick && h.newest()-tick < Kept }

// Record copies the world of the next tick. It fails if the schema does not allow that world.
func (h *History) Record(players []packets.Player) error {
	tick := h.newest() + 1
	whole := packets.Snapshot{Tick: uint16(tick), Players: players}
	snapshot, err := whole.MarshalBinary()
	if err != nil {
		return err
	}
	hash := fnv.New32a()
	hash.Write(snapshot)
	h.snapshot, h.checksum = snapshot, hash.Sum32()
	h.worlds[tick%Kept] = append(h.worlds[tick%Kept][:0], players...)
	h.ticks++
	return nil
}

// Acknowledge moves a baseline forward. A tick that is late, repeated or unknown changes nothing.
func (h *History) Acknowledge(b *Baseline, wireTick uint16) {
	age := uint16(h.newest()) - wireTick
	if tick := h.newest() - int64(age); h.holds(tick) {
		b.tick = max(b.tick, tick)
	}
}

// Snapshot returns the newest world as a whole packet.
func (h *History) Snapshot() []byte { return h.snapshot }

// Packet returns the newest world as changes to a baseline, or whole if that is not kept.
// The bytes are valid until the next call.
func (h *History) Packet(b Baseline) ([]byte, error) {
	if !h.holds(b.tick) {
		return h.snapshot, nil
	}
	before, now := h.worlds[b.tick%Kept], h.worlds[h.newest()%Kept]
	h.delta = packets.Delta{Tick: uint16(h.newest()), Baseline: uint16(b.tick), Checksum: h.checksum, Players: h.delta.Players[:0]}
	for i := range now {
		var from packets.Player
		if i < len(before) {
			from = before[i]
		}
		var changes packets.PlayerChanges
		changes.Diff(&from, &now[i])
		h.delta.Players = append(h.delta.Players, changes)
	}
	var err error
	h.encoded, err = h.delta.AppendBinary(h.encoded[:0])
	return h.encoded, err
}
