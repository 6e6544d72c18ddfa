package shard

import "github.com/pktgen/pktgen/internal/model"

// A shard is of RunUO's family, so the contexts of uo that describe the server have their defaults on every connection.

// variesByConnection reports whether any of these contexts may differ between connections.
func (g *shard) variesByConnection(read model.Breaks) bool {
	for v := range read {
		if g.Schema.Name != "uo" || v.Name != "server" && v.Name != "menuColors" {
			return true
		}
	}
	return false
}

// needsReceiver reports whether a packet cannot be written without knowing who gets it.
func (g *shard) needsReceiver(packet *model.Packet) bool {
	if !g.NeedsContext(packet) {
		return false
	}
	read := model.Breaks{}
	read.Merge(packet.Breaks)
	for _, other := range g.Schema.Packets {
		if other.When != nil {
			read.AddCond(other.When)
		}
	}
	return g.variesByConnection(read)
}

// isOfAnotherFamily reports a packet that no client sends to this shard.
func (g *shard) isOfAnotherFamily(packet *model.Packet) bool {
	if packet.When == nil {
		return false
	}
	read := model.Breaks{}
	read.AddCond(packet.When)
	return !g.variesByConnection(read) && !model.Env{Context: g.Schema.DefaultContext()}.Holds(packet.When)
}
