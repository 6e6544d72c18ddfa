package main

import (
	"math"
	"math/bits"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

func appendDelta(p *arena.Delta, b []byte) ([]byte, error) {
	players := p.Players
	if len(players) > maxPlayers {
		return b, errRefused
	}
	out, d := startDelta(b, p.Baseline, len(players))

	// Finding first who has anything set spares a branch for each player, which no predictor could guess.
	var set uint64
	for i := len(players) - 1; i >= 0; i-- {
		c := itemAt(players, i)
		anything := bit(c.AtChanged) | flagsIn(&c.At) | numbersIn(&c.At) | bit(c.YawChanged) | floatBits(c.Yaw) |
			bit(c.HealthChanged) | uint64(c.Health) | bit(c.TeamChanged) | uint64(c.Team)
		set = 2*set + -anything>>63
	}

	extra := uint(0) // the bits so far beyond those of unchanged players
	for ; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		c, start := itemAt(players, i), firstPlayer+unchanged*uint(i)+extra
		v, at := &c.At, start+1
		x, y, z := uint64(v.XBy)+nearSign, uint64(v.YBy)+nearSign, uint64(v.ZBy)+nearSign
		switch {
		case !c.AtChanged:
			if flagsIn(v)|numbersIn(v) != 0 {
				return b, errRefused
			}
		case v.XChanged && v.XNear && v.YChanged && v.YNear && v.ZChanged && v.ZNear:
			if x|y|z > nearMask || floatBits(v.X)|floatBits(v.Y)|floatBits(v.Z) != 0 {
				return b, errRefused
			}
			d.put(start, allNear(x, y, z))
			at += 36
		default:
			x, xWidth := axisBits(v.XChanged, v.XNear, v.XBy, v.X)
			y, yWidth := axisBits(v.YChanged, v.YNear, v.YBy, v.Y)
			z, zWidth := axisBits(v.ZChanged, v.ZNear, v.ZBy, v.Z)
			if xWidth == 0 || yWidth == 0 || zWidth == 0 {
				return b, errRefused
			}
			d.put(start, 1|x<<1|y<<(1+xWidth))
			d.put(at+xWidth+yWidth, z)
			at += xWidth + yWidth + zWidth
		}
		yaw, health, team := bit(c.YawChanged), bit(c.HealthChanged), bit(c.TeamChanged)
		if !isYaw(c.Yaw) || floatBits(c.Yaw)&(yaw-1) != 0 || uint64(c.Health) > maxHealth*health || uint64(c.Team) > maxTeam*team {
			return b, errRefused
		}
		rest, width := restBits(yaw, health, team, degrees(c.Yaw), uint64(c.Health), uint64(c.Team))
		d.put(at, rest)
		extra += at + width - start - unchanged
	}
	return out[:len(out)+bytesFor(firstPlayer+unchanged*uint(len(players))+extra)], nil
}

// flagsIn and numbersIn are zero if all such members are. As one function they would not be inlined.
func flagsIn(v *arena.Vec3Changes) uint64 {
	return bit(v.XChanged) | bit(v.XNear) | bit(v.YChanged) | bit(v.YNear) | bit(v.ZChanged) | bit(v.ZNear)
}

func numbersIn(v *arena.Vec3Changes) uint64 {
	return uint64(uint16(v.XBy|v.YBy|v.ZBy)) | floatBits(v.X) | floatBits(v.Y) | floatBits(v.Z)
}

func floatBits(f float32) uint64 { return uint64(math.Float32bits(f)) }

// axisBits returns a width of 0 for a change that cannot be sent.
func axisBits(changed, near bool, by int16, value float32) (word uint64, width uint) {
	isZero := floatBits(value) == 0
	switch n := steps(value); {
	case changed && near && isZero && uint16(by+nearSign) <= nearMask:
		return 3 | uint64(by&nearMask)<<2, 2 + nearBits
	case near || by != 0:
	case changed && n <= stepsMask:
		return 1 | (n^stepsSign)<<2, 20
	case !changed && isZero:
		return 0, 1
	}
	return 0, 0
}

// restBits joins what follows a position, with no branch. Each value is zero unless its bit is set.
func restBits(hasYaw, hasHealth, hasTeam, yaw, health, team uint64) (word uint64, width uint) {
	word = hasHealth | health<<1 | (hasTeam|team<<1)<<((1+7*hasHealth)&63)
	return hasYaw | yaw<<1 | word<<((1+9*hasYaw)&63), uint(3 + 9*hasYaw + 7*hasHealth + 2*hasTeam)
}

func decodeDelta(p *arena.Delta, b []byte) error {
	var d packetBits
	baseline, count, ok := d.load(b, opDelta)
	if !ok {
		return errRefused
	}
	players := resize(p.Players, count)
	p.Baseline, p.Players = baseline, players
	clear(players)
	at := uint(firstPlayer)
	for i := 0; ; i++ {
		i, at = d.skipUnchanged(i, len(players), at)
		if i >= len(players) {
			break
		}
		c, word := itemAt(players, i), d.peek(at)
		at++
		if word&1 != 0 {
			c.AtChanged = true
			v := &c.At
			if word&allNearMask == allNearMask {
				v.XChanged, v.XNear, v.XBy = true, true, nearBy(word>>3)
				v.YChanged, v.YNear, v.YBy = true, true, nearBy(word>>15)
				v.ZChanged, v.ZNear, v.ZBy = true, true, nearBy(word>>27)
				at += 36
			} else {
				at += readAxis(d.peek(at), &v.XChanged, &v.XNear, &v.XBy, &v.X)
				at += readAxis(d.peek(at), &v.YChanged, &v.YNear, &v.YBy, &v.Y)
				at += readAxis(d.peek(at), &v.ZChanged, &v.ZNear, &v.ZBy, &v.Z)
			}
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

func readAxis(word uint64, changed, near *bool, by *int16, value *float32) (width uint) {
	switch word & 3 {
	case 3:
		*changed, *near, *by = true, true, nearBy(word>>2)
		return 2 + nearBits
	case 1:
		*changed, *value = true, metres(word>>2)
		return 20
	}
	return 1
}
