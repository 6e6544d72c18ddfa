package main

import (
	"math"
	"math/bits"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

// These go straight between worlds and bytes, with no list of changes.

func sendChanges(t *tick, b []byte) ([]byte, error) {
	to := t.to
	if len(to) > maxPlayers {
		return b, errRefused
	}
	from := t.from[:len(to)]
	out, d := startDelta(b, t.baseline, len(to))

	// Finding first who differs at all spares a branch for each player, which no predictor could guess.
	var differing uint64
	for i := len(to) - 1; i >= 0; i-- {
		p, q := itemAt(from, i), itemAt(to, i)
		differs := floatBits(p.At.X) ^ floatBits(q.At.X) | (floatBits(p.At.Y) ^ floatBits(q.At.Y)) | (floatBits(p.At.Z) ^ floatBits(q.At.Z)) |
			(floatBits(p.Yaw) ^ floatBits(q.Yaw)) | uint64(p.Health^q.Health) | uint64(p.Team^q.Team)
		differing = 2*differing + -differs>>63
	}

	extra := uint(0) // the bits so far beyond those of unchanged players
	for ; differing != 0; differing &= differing - 1 {
		i := bits.TrailingZeros64(differing)
		p, q := itemAt(from, i), itemAt(to, i)
		start := firstPlayer + unchanged*uint(i) + extra
		at := start + 1

		px, py, pz, qx, qy, qz := steps(p.At.X), steps(p.At.Y), steps(p.At.Z), steps(q.At.X), steps(q.At.Y), steps(q.At.Z)
		dx, dy, dz := qx-px+nearSign, qy-py+nearSign, qz-pz+nearSign
		if px|py|pz|qx|qy|qz <= stepsMask && dx|dy|dz <= nearMask && px != qx && py != qy && pz != qz {
			d.put(start, allNear(dx, dy, dz))
			at += 36
		} else {
			for _, axis := range [...][2]float32{{p.At.X, q.At.X}, {p.At.Y, q.At.Y}, {p.At.Z, q.At.Z}} {
				change, width := diffAxis(axis[0], axis[1])
				if width == 0 {
					return b, errRefused
				}
				d.put(at, change)
				at += width
			}
			if at == start+4 {
				at = start + 1
			} else {
				d[start/8] |= 1 << (start % 8)
			}
		}

		yaw := degrees(q.Yaw)
		hasYaw, hasHealth, hasTeam := bit(degrees(p.Yaw) != yaw), bit(p.Health != q.Health), bit(p.Team != q.Team)
		if !isYaw(p.Yaw) || !isYaw(q.Yaw) {
			hasYaw = bit(floatBits(p.Yaw) != floatBits(q.Yaw))
			if hasYaw != 0 && !isYaw(q.Yaw) {
				return b, errRefused
			}
		}
		health, team := uint64(q.Health)&-hasHealth, uint64(q.Team)&-hasTeam
		if health > maxHealth || team > maxTeam {
			return b, errRefused
		}
		rest, width := restBits(hasYaw, hasHealth, hasTeam, yaw&-hasYaw, health, team)
		d.put(at, rest)
		extra += at + width - start - unchanged
	}
	return out[:len(out)+bytesFor(firstPlayer+unchanged*uint(len(to))+extra)], nil
}

// diffAxis returns a width of 0 for a change that cannot be sent.
func diffAxis(from, to float32) (change uint64, width uint) {
	switch p, q := steps(from), steps(to); {
	case floatBits(from) == floatBits(to), p == q && q <= stepsMask:
		return 0, 1
	case q > stepsMask:
		return 0, 0
	case p <= stepsMask && q-p+nearSign <= nearMask:
		return 3 | (q-p)&nearMask<<2, 2 + nearBits
	default:
		return 1 | (q^stepsSign)<<2, 20
	}
}

func receiveChanges(t *tick, b []byte) error {
	var d packetBits
	baseline, count, ok := d.load(b, opDelta)
	if !ok || count != len(t.from) {
		return errRefused
	}
	t.baseline, t.to = baseline, append(t.to[:0], t.from...)
	players := t.to
	at := uint(firstPlayer)
	for i := 0; ; i++ {
		i, at = d.skipUnchanged(i, len(players), at)
		if i >= len(players) {
			break
		}
		p, word := itemAt(players, i), d.peek(at)
		at++
		if word&allNearMask == allNearMask {
			px, py, pz := steps(p.At.X), steps(p.At.Y), steps(p.At.Z)
			x, y, z := px+uint64(nearBy(word>>3)), py+uint64(nearBy(word>>15)), pz+uint64(nearBy(word>>27))
			if px|py|pz|x|y|z > stepsMask {
				return errRefused
			}
			p.At = arena.Vec3{X: metresAt(x), Y: metresAt(y), Z: metresAt(z)}
			at += 36
		} else if word&1 != 0 {
			for _, axis := range [...]*float32{&p.At.X, &p.At.Y, &p.At.Z} {
				width := applyAxis(d.peek(at), axis)
				if width == 0 {
					return errRefused
				}
				at += width
			}
		}
		hasYaw, yaw, word := optional(d.peek(at), 9)
		hasHealth, health, word := optional(word, 7)
		hasTeam, team, _ := optional(word, 2)
		if yaw > maxYaw || health > maxHealth || team > maxTeam {
			return errRefused
		}
		p.Yaw = math.Float32frombits(uint32(floatBits(p.Yaw)&(hasYaw-1) | floatBits(float32(int32(yaw)))))
		p.Health = p.Health&uint8(hasHealth-1) | uint8(health)
		p.Team = p.Team&arena.Team(hasTeam-1) | arena.Team(team)
		at += uint(3 + 9*hasYaw + 7*hasHealth + 2*hasTeam)
	}
	if bytesFor(at) != len(b) {
		return errRefused
	}
	return nil
}

// metresAt is the reverse of steps.
func metresAt(steps uint64) float32 { return float32(int32(steps)-stepsSign) * (1.0 / stepsPerMetre) }

// applyAxis returns a width of 0 for a difference from or to a value out of range.
func applyAxis(word uint64, value *float32) (width uint) {
	switch word & 3 {
	case 3:
		from := steps(*value)
		to := from + uint64(nearBy(word>>2))
		if from|to > stepsMask {
			return 0
		}
		*value = metresAt(to)
		return 2 + nearBits
	case 1:
		*value = metres(word >> 2)
		return 20
	}
	return 1
}
