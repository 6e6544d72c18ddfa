package main

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/pktgen/pktgen/bench/formulas/game"
)

const (
	base      = 253
	mostShort = base*base - 1
	mostThree = base*base*base - 1
	noDigit   = 0xFE
)

var (
	errRefused = errors.New("refused")
	le         = binary.LittleEndian
)

// finish fills in the length of the packet that starts at an offset.
func finish(b []byte, start int) ([]byte, error) {
	if len(b)-start > math.MaxUint16 {
		return b[:start], errRefused
	}
	le.PutUint16(b[start+1:], uint16(len(b)-start))
	return b, nil
}

func hasHeader(b []byte, opcode byte, least int) bool {
	return len(b) >= least && b[0] == opcode && int(le.Uint16(b[1:])) == len(b)
}

func resize[T any](list []T, n int) []T { return slices.Grow(list[:0], n)[:n] }

// digits holds what each byte stands for. A table is faster than a test, which the processor would guess wrongly.
var digits = func() (table [256]int) {
	for b := range table {
		table[b] = b - 1
	}
	table[noDigit] = 0
	return table
}()

func appendPrices(b []byte, p *game.Prices) ([]byte, error) {
	start := len(b)
	b = le.AppendUint16(append(b, 1, 0, 0), uint16(len(p.Prices)))
	for _, n := range p.Prices {
		if n > mostShort {
			return b[:start], errRefused
		}
		hi := byte(n/base + 1)
		if n < base {
			hi = noDigit
		}
		b = append(b, byte(n%base+1), hi)
	}
	return finish(b, start)
}

func decodePrices(b []byte, p *game.Prices) error {
	if !hasHeader(b, 1, 5) || len(b) != 5+2*int(le.Uint16(b[3:])) {
		return errRefused
	}
	prices := resize(p.Prices, int(le.Uint16(b[3:])))
	p.Prices, b = prices, b[5:]
	for i := range prices {
		pair := b[2*i : 2*i+2]
		n := digits[pair[0]] + digits[pair[1]]*base
		if n < 0 || n > mostShort {
			return errRefused
		}
		prices[i] = uint16(n)
	}
	return nil
}

func appendScores(b []byte, p *game.Scores) ([]byte, error) {
	start := len(b)
	b = le.AppendUint16(append(b, 2, 0, 0), uint16(len(p.Scores)))
	for _, n := range p.Scores {
		if n > mostThree {
			return b[:start], errRefused
		}
		mid, hi := byte(n/base%base+1), byte(n/(base*base)+1)
		if n < base {
			mid = noDigit
		}
		if n < base*base {
			hi = noDigit
		}
		b = append(b, byte(n%base+1), mid, hi)
	}
	return finish(b, start)
}

func decodeScores(b []byte, p *game.Scores) error {
	if !hasHeader(b, 2, 5) || len(b) != 5+3*int(le.Uint16(b[3:])) {
		return errRefused
	}
	scores := resize(p.Scores, int(le.Uint16(b[3:])))
	p.Scores, b = scores, b[5:]
	for i := range scores {
		triple := b[3*i : 3*i+3]
		n := digits[triple[0]] + digits[triple[1]]*base + digits[triple[2]]*base*base
		if n < 0 || n > mostThree {
			return errRefused
		}
		scores[i] = uint32(n)
	}
	return nil
}

func appendEffects(b []byte, p *game.Effects) ([]byte, error) {
	start := len(b)
	if len(p.Effects) > math.MaxUint8 {
		return b, errRefused
	}
	b = append(b, 3, 0, 0, byte(len(p.Effects)))
	for _, effect := range p.Effects {
		switch e := effect.(type) {
		case *game.Damage:
			var critical byte
			if e.Critical {
				critical = 1
			}
			b = append(le.AppendUint16(le.AppendUint32(append(b, 0), e.Target), e.Amount), critical)
		case *game.Heal:
			b = le.AppendUint16(le.AppendUint32(append(b, 1), e.Target), e.Amount)
		case *game.Push:
			b = le.AppendUint32(le.AppendUint32(le.AppendUint32(append(b, 2), e.Target), math.Float32bits(e.X)), math.Float32bits(e.Y))
		case *game.Stun:
			b = append(le.AppendUint32(append(b, 3), e.Target), e.Ticks)
		default:
			return b[:start], errRefused
		}
	}
	return finish(b, start)
}

func decodeEffects(b []byte, p *game.Effects) error {
	if !hasHeader(b, 3, 4) || int(b[3])*6 > len(b)-4 {
		return errRefused
	}
	effects := resize(p.Effects, int(b[3]))
	p.Effects, b = effects, b[4:]
	for i := range effects {
		switch {
		case len(b) >= 8 && b[0] == 0:
			e, _ := effects[i].(*game.Damage)
			if e == nil {
				e = new(game.Damage)
				effects[i] = e
			}
			e.Target, e.Amount, e.Critical, b = le.Uint32(b[1:]), le.Uint16(b[5:]), b[7] != 0, b[8:]
		case len(b) >= 7 && b[0] == 1:
			e, _ := effects[i].(*game.Heal)
			if e == nil {
				e = new(game.Heal)
				effects[i] = e
			}
			e.Target, e.Amount, b = le.Uint32(b[1:]), le.Uint16(b[5:]), b[7:]
		case len(b) >= 13 && b[0] == 2:
			e, _ := effects[i].(*game.Push)
			if e == nil {
				e = new(game.Push)
				effects[i] = e
			}
			e.Target, e.X, e.Y, b = le.Uint32(b[1:]), math.Float32frombits(le.Uint32(b[5:])), math.Float32frombits(le.Uint32(b[9:])), b[13:]
		case len(b) >= 6 && b[0] == 3:
			e, _ := effects[i].(*game.Stun)
			if e == nil {
				e = new(game.Stun)
				effects[i] = e
			}
			e.Target, e.Ticks, b = le.Uint32(b[1:]), b[5], b[6:]
		default:
			return errRefused
		}
	}
	if len(b) > 0 {
		return errRefused
	}
	return nil
}
