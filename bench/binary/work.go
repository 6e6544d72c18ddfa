package main

import (
	"slices"

	"github.com/pktgen/pktgen/generated/go/orion"
)

// work is one packet. The loops call each codec directly, as a program would.
type work struct {
	name  string
	value orion.Packet
	data  []byte

	encode, handEncode func(n int)
	decode, handDecode func(n int)
	agree              func(data []byte) error // compares the two codecs on any bytes
}

// failed keeps the results of the timed calls alive.
var failed error

func note(err error) {
	if err != nil {
		failed = err
	}
}

func earthquake() (work, error) {
	p := &orion.Earthquake{Magnitude: 12, Mode: 3, Duration: 70000, X: 1496, Y: 1628}
	data, err := p.MarshalBinary()
	out, into := slices.Grow([]byte{}, 2*len(data)), new(orion.Earthquake)
	return work{
		name: "Earthquake", value: p, data: data, agree: agreement(appendEarthquake, decodeEarthquake),
		encode: func(n int) {
			for range n {
				_, err := p.AppendBinary(out)
				note(err)
			}
		},
		handEncode: func(n int) {
			for range n {
				_, err := appendEarthquake(out, p)
				note(err)
			}
		},
		decode: func(n int) {
			for range n {
				note(into.UnmarshalBinary(data))
			}
		},
		handDecode: func(n int) {
			for range n {
				note(decodeEarthquake(data, into))
			}
		},
	}, err
}

func timer() (work, error) {
	p := &orion.AddDisplayTimer{
		TimerID: 7, Position: orion.TimerPositionTop, Shape: orion.TimerShapeRectangle, Style: orion.TimerStyleAnimated,
		Lifetime: 7500, X: -10, Y: 40, HasName: true, Name: "Greater Heal", Font: 2, TextColor: 0x44,
		BackgroundColor: 0xFF0000FF, ShowCounter: true, Serial: 0x40001234, Width: 100, Height: 20,
		HasIcon: true, IconGraphic: 0x0E21, IconX: -3, IconY: -18, IconWidth: 22, IconHeight: 22,
		ColorStages: []orion.ColorStage{
			{Percent: 100, TextColor: 0x44, BackgroundColor: 0xFF00FF00, IconColor: 1},
			{Percent: 50, TextColor: 0x35, BackgroundColor: 0xFFFFFF00, IconColor: 2},
			{Percent: 10, TextColor: 0x21, BackgroundColor: 0xFFFF0000, IconColor: 3},
		},
	}
	data, err := p.MarshalBinary()
	out, into := slices.Grow([]byte{}, 2*len(data)), new(orion.AddDisplayTimer)
	return work{
		name: "AddDisplayTimer", value: p, data: data, agree: agreement(appendTimer, decodeTimer),
		encode: func(n int) {
			for range n {
				_, err := p.AppendBinary(out)
				note(err)
			}
		},
		handEncode: func(n int) {
			for range n {
				_, err := appendTimer(out, p)
				note(err)
			}
		},
		decode: func(n int) {
			for range n {
				note(into.UnmarshalBinary(data))
			}
		},
		handDecode: func(n int) {
			for range n {
				note(decodeTimer(data, into))
			}
		},
	}, err
}

func auras() (work, error) {
	p := &orion.AddItemAura{Type: orion.AuraKeyGraphic}
	for i := range 1000 {
		p.Items = append(p.Items, orion.ItemAura{
			Graphic: uint16(0x0EED + i), Color: 0xFF000000 | uint32(i*7919), OffsetX: int16(i%21 - 10), OffsetY: int16(-i % 13),
			Radius: uint8(10 + i%40), Saturation: uint8(i % 6),
		})
	}
	data, err := p.MarshalBinary()
	out, into := slices.Grow([]byte{}, 2*len(data)), new(orion.AddItemAura)
	return work{
		name: "1,000 auras", value: p, data: data, agree: agreement(appendAuras, decodeAuras),
		encode: func(n int) {
			for range n {
				_, err := p.AppendBinary(out)
				note(err)
			}
		},
		handEncode: func(n int) {
			for range n {
				_, err := appendAuras(out, p)
				note(err)
			}
		},
		decode: func(n int) {
			for range n {
				note(into.UnmarshalBinary(data))
			}
		},
		handDecode: func(n int) {
			for range n {
				note(decodeAuras(data, into))
			}
		},
	}, err
}
