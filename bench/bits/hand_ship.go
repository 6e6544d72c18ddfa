package main

import (
	"slices"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

// A ShipCreate is 28 bytes, or 29 with flags. Neither function branches on which.

func appendShip(p *arena.ShipCreate, b []byte) ([]byte, error) {
	n := len(b)
	out := slices.Grow(b, 29)[:n+29]
	w := (*[29]byte)(out[n:])
	w[0] = opShip

	x, y, z := uint64(uint32(p.X+1<<23)), uint64(uint32(p.Y+1<<23)), uint64(uint32(p.Z+1<<23))
	if p.Kind > 5 || x > 1<<24 || y > 1<<24 || z > 1<<24 {
		return b, errRefused
	}
	le.PutUint64(w[1:], uint64(p.Kind)|x<<3|y<<28|z<<53)

	qx, qy, qz, qw := uint64(p.Qx)+1024, uint64(p.Qy)+1024, uint64(p.Qz)+1024, uint64(p.Qw)+1024
	if qx > 2048 || qy > 2048 || qz > 2048 || qw > 2048 {
		return b, errRefused
	}
	word := z>>11 | qx<<14 | qy<<26 | qz<<38 | qw<<50

	vx, vy, vz := uint64(uint32(p.Vx+1<<21)), uint64(uint32(p.Vy+1<<21)), uint64(uint32(p.Vz+1<<21))
	if vx > 1<<22 || vy > 1<<22 || vz > 1<<22 {
		return b, errRefused
	}
	le.PutUint64(w[9:], word|vx<<62)
	le.PutUint64(w[17:], vx>>2|vy<<21|vz<<44)

	has, flags := bit(p.HasFlags), uint64(p.Flags)
	if flags > 15*has || p.Team > 2 || p.Health > 1000 || p.Thrust > 100 {
		return b, errRefused
	}
	rest := uint64(p.Team) | uint64(p.Health)<<2 | uint64(p.Thrust)<<12
	le.PutUint32(w[25:], uint32(vz>>20|has<<3|(flags|rest<<(4*has&63))<<4))
	return out[:n+28+int(has)], nil
}

func decodeShip(p *arena.ShipCreate, b []byte) error {
	if len(b) < 28 || b[0] != opShip {
		return errRefused
	}
	word := le.Uint64(b[1:])
	kind, x, y, z := word&7, word>>3&(1<<25-1), word>>28&(1<<25-1), le.Uint32(b[7:])>>5&(1<<25-1)
	if kind > 5 || x > 1<<24 || y > 1<<24 || z > 1<<24 {
		return errRefused
	}
	p.Kind, p.X, p.Y, p.Z = uint8(kind), int32(x)-1<<23, int32(y)-1<<23, int32(z)-1<<23

	word = le.Uint64(b[9:])
	qx, qy, qz, qw := word>>14&0xFFF, word>>26&0xFFF, word>>38&0xFFF, word>>50&0xFFF
	if qx > 2048 || qy > 2048 || qz > 2048 || qw > 2048 {
		return errRefused
	}
	p.Qx, p.Qy, p.Qz, p.Qw = int16(qx)-1024, int16(qy)-1024, int16(qz)-1024, int16(qw)-1024

	word = le.Uint64(b[16:])
	vx, vy, vz := word>>6&(1<<23-1), word>>29&(1<<23-1), le.Uint32(b[22:])>>4&(1<<23-1)
	if vx > 1<<22 || vy > 1<<22 || vz > 1<<22 {
		return errRefused
	}
	p.Vx, p.Vy, p.Vz = int32(vx)-1<<21, int32(vy)-1<<21, int32(vz)-1<<21

	// The last four bytes have the rest from bit 12, or with flags from bit 8.
	has := uint32(b[25] >> 3 & 1)
	rest := le.Uint32(b[len(b)-4:]) >> ((12 - 4*has) & 31)
	team, health, thrust := rest&3, rest>>2&0x3FF, rest>>12&0x7F
	if len(b) != 28+int(has) || team > 2 || health > 1000 || thrust > 100 {
		return errRefused
	}
	p.HasFlags, p.Flags = has != 0, b[25]>>4&-uint8(has)
	p.Team, p.Health, p.Thrust = uint8(team), uint16(health), uint8(thrust)
	return nil
}
