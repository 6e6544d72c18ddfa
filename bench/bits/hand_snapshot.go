package main

import (
	"slices"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

// A player is 72 bits and the count 7, so each player starts at the last bit of a byte, nine bytes after the one before.

func appendSnapshot(p *arena.Snapshot, b []byte) ([]byte, error) {
	players := p.Players
	if len(players) > maxPlayers {
		return b, errRefused
	}
	n, size := len(b), 4+9*len(players)
	out := slices.Grow(b, size)[:n+size]
	w := out[n:]
	w[0], w[1], w[2] = opSnapshot, byte(p.Tick>>8), byte(p.Tick)
	if !putPlayers(w[3:], players) {
		return b, errRefused
	}
	return out, nil
}

// putPlayers is a function of its own so that its loop has all the registers.
func putPlayers(w []byte, players []arena.Player) bool {
	carried := uint64(len(players))
	for i, at := 0, 0; i < len(players); i, at = i+1, at+9 {
		player := itemAt(players, i)
		x, y, z := steps(player.At.X), steps(player.At.Y), steps(player.At.Z)
		yaw, health, team := player.Yaw, uint64(player.Health), uint64(player.Team)
		if x|y|z > stepsMask || !isYaw(yaw) || health > maxHealth || team > maxTeam {
			return false
		}
		const signs = stepsSign<<7 | stepsSign<<25 | stepsSign<<43
		rest := degrees(yaw) | health<<9 | team<<16
		raw := w[at : at+9 : at+9]
		le.PutUint64(raw, (carried|x<<7|y<<25|z<<43|rest<<61)^signs)
		raw[8], carried = byte(rest>>3), rest>>11
	}
	w[len(w)-1] = byte(carried)
	return true
}

func decodeSnapshot(p *arena.Snapshot, b []byte) error {
	if len(b) < 4 || b[0] != opSnapshot {
		return errRefused
	}
	count := int(b[3] & 0x7F)
	if count > maxPlayers || len(b) != 4+9*count {
		return errRefused
	}
	players := resize(p.Players, count)
	p.Tick, p.Players = uint16(b[1])<<8|uint16(b[2]), players
	for i, at := 0, 3; i < len(players); i, at = i+1, at+9 {
		raw := b[at : at+10 : at+10]
		word, rest := le.Uint64(raw), le.Uint32(raw[6:])
		yaw, health, team := rest>>13&0x1FF, rest>>22&0x7F, rest>>29&3
		if yaw > maxYaw || health > maxHealth || team > maxTeam {
			return errRefused
		}
		player := itemAt(players, i)
		player.At.X, player.At.Y, player.At.Z = metres(word>>7), metres(word>>25), metres(word>>43)
		player.Yaw, player.Health, player.Team = float32(int32(yaw)), uint8(health), arena.Team(team)
	}
	return nil
}
