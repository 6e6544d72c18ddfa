package main

import "github.com/pktgen/pktgen/bench/bits/arena"

// These go through the players in turn with a bit writer and a bit reader, as a game's own code would. They keep its
// tricks: fields are put together before they are written, no write branches, and a reader checks the length once.
// The other hand_ files go further, with code that fits only this layout.

// bitWriter keeps the bits of an unfinished byte. It is a value, so that it stays in registers.
type bitWriter struct {
	word uint64
	at   uint
}

// put writes up to 56 bits.
func (w bitWriter) put(d *packetBits, value uint64, width uint) bitWriter {
	word := w.word | value<<(w.at%8)
	le.PutUint64(d.word(w.at)[:], word)
	return bitWriter{word >> ((w.at%8 + width) & 56), w.at + width}
}

func streamSnapshot(p *arena.Snapshot, b []byte) ([]byte, error) {
	players := p.Players
	if len(players) > maxPlayers {
		return b, errRefused
	}
	out, d := room(b)
	w := bitWriter{}.put(d, opSnapshot|uint64(p.Tick>>8)<<8|uint64(p.Tick&0xFF)<<16|uint64(len(players))<<24, firstPlayer)
	for i := range players {
		player := itemAt(players, i)
		x, y, z := steps(player.At.X), steps(player.At.Y), steps(player.At.Z)
		if x|y|z > stepsMask || !isYaw(player.Yaw) || player.Health > maxHealth || player.Team > maxTeam {
			return b, errRefused
		}
		w = w.put(d, (x|y<<18|z<<36)^(stepsSign|stepsSign<<18|stepsSign<<36), 54)
		w = w.put(d, degrees(player.Yaw)|uint64(player.Health)<<9|uint64(player.Team)<<16, 18)
	}
	return out[:len(out)+bytesFor(w.at)], nil
}

func unstreamSnapshot(p *arena.Snapshot, b []byte) error {
	var d packetBits
	tick, count, ok := d.load(b, opSnapshot)
	if !ok {
		return errRefused
	}
	players, at := resize(p.Players, count), uint(firstPlayer)
	p.Tick, p.Players = tick<<8|tick>>8, players
	for i := range players {
		word, rest := d.peek(at), d.peek(at+54)
		yaw, health, team := rest&0x1FF, rest>>9&0x7F, rest>>16&3
		if yaw > maxYaw || health > maxHealth || team > maxTeam {
			return errRefused
		}
		player := itemAt(players, i)
		player.At.X, player.At.Y, player.At.Z = metres(word), metres(word>>18), metres(word>>36)
		player.Yaw, player.Health, player.Team = float32(int32(yaw)), uint8(health), arena.Team(team)
		at += 72
	}
	if bytesFor(at) != len(b) {
		return errRefused
	}
	return nil
}

func streamDelta(p *arena.Delta, b []byte) ([]byte, error) {
	players := p.Players
	if len(players) > maxPlayers {
		return b, errRefused
	}
	out, d := room(b)
	w := bitWriter{}.put(d, opDelta|uint64(p.Baseline)<<8|uint64(len(players))<<24, firstPlayer)
	for i := range players {
		c := itemAt(players, i)
		if v := &c.At; c.AtChanged {
			x, xWidth := axisBits(v.XChanged, v.XNear, v.XBy, v.X)
			y, yWidth := axisBits(v.YChanged, v.YNear, v.YBy, v.Y)
			z, zWidth := axisBits(v.ZChanged, v.ZNear, v.ZBy, v.Z)
			if xWidth == 0 || yWidth == 0 || zWidth == 0 {
				return b, errRefused
			}
			w = w.put(d, 1|x<<1|y<<(1+xWidth), 1+xWidth+yWidth).put(d, z, zWidth)
		} else if flagsIn(v)|numbersIn(v) != 0 {
			return b, errRefused
		} else {
			w = w.put(d, 0, 1)
		}
		yaw, health, team := bit(c.YawChanged), bit(c.HealthChanged), bit(c.TeamChanged)
		if yaw|health|team|floatBits(c.Yaw)|uint64(c.Health)|uint64(c.Team) == 0 {
			w = w.put(d, 0, 3)
			continue
		}
		if !isYaw(c.Yaw) || floatBits(c.Yaw)&(yaw-1) != 0 || uint64(c.Health) > maxHealth*health || uint64(c.Team) > maxTeam*team {
			return b, errRefused
		}
		rest, width := restBits(yaw, health, team, degrees(c.Yaw), uint64(c.Health), uint64(c.Team))
		w = w.put(d, rest, width)
	}
	return out[:len(out)+bytesFor(w.at)], nil
}

func unstreamDelta(p *arena.Delta, b []byte) error {
	var d packetBits
	baseline, count, ok := d.load(b, opDelta)
	if !ok {
		return errRefused
	}
	players, at := resize(p.Players, count), uint(firstPlayer)
	p.Baseline, p.Players = baseline, players
	clear(players)
	for i := range players {
		c, word := itemAt(players, i), d.peek(at)
		if word&(1<<unchanged-1) == 0 {
			at += unchanged
			continue
		}
		at++
		if v := &c.At; word&1 != 0 {
			c.AtChanged = true
			at += readAxis(d.peek(at), &v.XChanged, &v.XNear, &v.XBy, &v.X)
			at += readAxis(d.peek(at), &v.YChanged, &v.YNear, &v.YBy, &v.Y)
			at += readAxis(d.peek(at), &v.ZChanged, &v.ZNear, &v.ZBy, &v.Z)
		}
		hasYaw, yaw, word := optional(d.peek(at), 9)
		hasHealth, health, word := optional(word, 7)
		hasTeam, team, _ := optional(word, 2)
		if yaw > maxYaw || health > maxHealth || team > maxTeam {
			return errRefused
		}
		c.YawChanged, c.HealthChanged, c.TeamChanged = hasYaw != 0, hasHealth != 0, hasTeam != 0
		c.Yaw, c.Health, c.Team = float32(int32(yaw)), uint8(health), arena.Team(team)
		at += uint(3 + 9*hasYaw + 7*hasHealth + 2*hasTeam)
	}
	if bytesFor(at) != len(b) {
		return errRefused
	}
	return nil
}
