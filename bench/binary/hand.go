package main

import (
	"encoding/binary"
	"errors"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pktgen/pktgen/generated/go/orion"
)

// These codecs are tuned by hand. They refuse what generated code refuses and
// reuse memory as it does, but do not say what is wrong or where.

var errRefused = errors.New("refused")

var be = binary.BigEndian

// header returns the first seven bytes of a packet at the top of a word.
func header(command, length int) uint64 {
	return 0xBF<<56 | uint64(length)<<40 | 0xFACE<<24 | uint64(command)<<8
}

func hasHeader(b []byte, command uint32) bool {
	return b[0] == 0xBF && int(be.Uint16(b[1:])) == len(b) && be.Uint32(b[3:]) == 0xFACE0000|command
}

// itemAt returns &items[i]. The test, which always holds, makes the compiler keep the address in a register.
func itemAt[T any](items []T, i, at int) (item *T) {
	if at >= 0 {
		item = &items[i]
	}
	return item
}

func bit(v bool) byte {
	if v {
		return 1
	}
	return 0
}

func appendEarthquake(b []byte, p *orion.Earthquake) ([]byte, error) {
	if p.Magnitude > 30 {
		return b, errRefused
	}
	n := len(b)
	b = slices.Grow(b, 17)[:n+17]
	w := (*[17]byte)(b[n:])
	be.PutUint64(w[:], header(0x36, 17)|uint64(p.Magnitude))
	w[8] = byte(p.Mode)
	be.PutUint32(w[9:], p.Duration)
	be.PutUint16(w[13:], p.X)
	be.PutUint16(w[15:], p.Y)
	return b, nil
}

// decodeEarthquake is kept out of the timing loop, as the other codecs are by their length, so each side of a row is one call.
//
//go:noinline
func decodeEarthquake(b []byte, p *orion.Earthquake) error {
	if len(b) != 17 || string(b[:7]) != "\xBF\x00\x11\xFA\xCE\x00\x36" || b[7] > 30 {
		return errRefused
	}
	p.Magnitude = b[7]
	p.Mode = orion.ShakeMode(b[8])
	p.Duration = be.Uint32(b[9:])
	p.X = be.Uint16(b[13:])
	p.Y = be.Uint16(b[15:])
	return nil
}

func appendAuras(b []byte, p *orion.AddItemAura) ([]byte, error) {
	items := p.Items
	size := 10 + len(items)*(12+2*int(p.Type))
	if p.Type > orion.AuraKeySerial || size > 0xFFFF {
		return b, errRefused
	}
	n := len(b)
	out := slices.Grow(b, size)[:n+size]
	w := out[n:]
	be.PutUint64(w, header(0x3C, size)|uint64(p.Type))
	be.PutUint16(w[8:], uint16(len(items)))
	if p.Type == orion.AuraKeyGraphic {
		for i, at := 0, 10; i < len(items); i, at = i+1, at+12 {
			item, e := itemAt(items, i, at), w[at:at+12:at+12]
			if item.Serial != 0 || item.Saturation > 5 {
				return b, errRefused
			}
			be.PutUint16(e, item.Graphic)
			be.PutUint32(e[2:], item.Color)
			be.PutUint16(e[6:], uint16(item.OffsetX))
			be.PutUint16(e[8:], uint16(item.OffsetY))
			e[10], e[11] = item.Radius, item.Saturation
		}
		return out, nil
	}
	for i, at := 0, 10; i < len(items); i, at = i+1, at+14 {
		item, e := itemAt(items, i, at), w[at:at+14:at+14]
		if item.Graphic != 0 || item.Saturation > 5 {
			return b, errRefused
		}
		be.PutUint32(e, item.Serial)
		be.PutUint32(e[4:], item.Color)
		be.PutUint16(e[8:], uint16(item.OffsetX))
		be.PutUint16(e[10:], uint16(item.OffsetY))
		e[12], e[13] = item.Radius, item.Saturation
	}
	return out, nil
}

func decodeAuras(b []byte, p *orion.AddItemAura) error {
	if len(b) < 10 || !hasHeader(b, 0x3C) || b[7] > 1 {
		return errRefused
	}
	count := int(be.Uint16(b[8:]))
	if len(b) != 10+count*(12+2*int(b[7])) {
		return errRefused
	}
	items := slices.Grow(p.Items[:0], count)[:count]
	p.Type, p.Items = orion.AuraKey(b[7]), items
	if p.Type == orion.AuraKeyGraphic {
		for i, at := 0, 10; i < len(items); i, at = i+1, at+12 {
			item, e := itemAt(items, i, at), b[at:at+12:at+12]
			item.Graphic, item.Serial = be.Uint16(e), 0
			item.Color = be.Uint32(e[2:])
			item.OffsetX = int16(be.Uint16(e[6:]))
			item.OffsetY = int16(be.Uint16(e[8:]))
			item.Radius, item.Saturation = e[10], e[11]
			if item.Saturation > 5 {
				return errRefused
			}
		}
		return nil
	}
	for i, at := 0, 10; i < len(items); i, at = i+1, at+14 {
		item, e := itemAt(items, i, at), b[at:at+14:at+14]
		item.Graphic, item.Serial = 0, be.Uint32(e)
		item.Color = be.Uint32(e[4:])
		item.OffsetX = int16(be.Uint16(e[8:]))
		item.OffsetY = int16(be.Uint16(e[10:]))
		item.Radius, item.Saturation = e[12], e[13]
		if item.Saturation > 5 {
			return errRefused
		}
	}
	return nil
}

func appendTimer(b []byte, p *orion.AddDisplayTimer) ([]byte, error) {
	// One byte of the name takes at most two, so this is room for any timer.
	n, most := len(b), 59+2*len(p.Name)+9*len(p.ColorStages)
	if len(p.ColorStages) > 0xFF {
		return b, errRefused
	}
	out := slices.Grow(b, most)[:n+most]
	head := (*[25]byte)(out[n:])
	be.PutUint32(head[7:], p.TimerID)
	head[11] = byte(p.Position)
	be.PutUint32(head[12:], uint32(p.Style)<<16|uint32(p.Shape))
	be.PutUint32(head[16:], p.Lifetime)
	be.PutUint16(head[20:], uint16(p.X))
	be.PutUint16(head[22:], uint16(p.Y))
	head[24] = bit(p.HasName)
	at := n + 25
	if p.HasName {
		at = putName(out, at, p.Name)
		if at < 0 {
			return b, errRefused
		}
		w := out[at : at+5 : at+5]
		w[0], w[1], w[2] = 0, 0, p.Font
		be.PutUint16(w[3:], p.TextColor)
		at += 5
	} else if p.Name != "" || uint16(p.Font)|p.TextColor != 0 {
		return b, errRefused
	}

	w := out[at : at+14 : at+14]
	be.PutUint32(w, p.BackgroundColor)
	w[4], w[5] = bit(p.Reverse), bit(p.ShowCounter)
	be.PutUint32(w[6:], p.Serial)
	if p.Shape == orion.TimerShapeCircle {
		if p.Width|p.Height != 0 {
			return b, errRefused
		}
		be.PutUint16(w[10:], p.Radius)
		at += 12
	} else {
		if p.Radius != 0 {
			return b, errRefused
		}
		be.PutUint16(w[10:], p.Width)
		be.PutUint16(w[12:], p.Height)
		at += 14
	}

	w = out[at : at+15 : at+15]
	if p.HasIcon {
		w[0], w[1] = 1, byte(p.IconPosition)
		be.PutUint16(w[2:], p.IconGraphic)
		be.PutUint16(w[4:], p.IconColor)
		be.PutUint16(w[6:], uint16(p.IconX))
		be.PutUint16(w[8:], uint16(p.IconY))
		be.PutUint16(w[10:], p.IconWidth)
		be.PutUint16(w[12:], p.IconHeight)
		w[14] = byte(len(p.ColorStages))
		at += 15
	} else {
		if uint16(p.IconPosition)|p.IconGraphic|p.IconColor|uint16(p.IconX|p.IconY)|p.IconWidth|p.IconHeight != 0 {
			return b, errRefused
		}
		w[0], w[1] = 0, byte(len(p.ColorStages))
		at += 2
	}
	stages := p.ColorStages
	for i := range stages {
		stage, e := itemAt(stages, i, at), out[at:at+9:at+9]
		if stage.Percent > 100 {
			return b, errRefused
		}
		e[0] = stage.Percent
		be.PutUint16(e[1:], stage.TextColor)
		be.PutUint32(e[3:], stage.BackgroundColor)
		be.PutUint16(e[7:], stage.IconColor)
		at += 9
	}
	if at-n > 0xFFFF {
		return b, errRefused
	}
	be.PutUint64(head[:], header(0x39, at-n)|uint64(head[7]))
	return out[:at], nil
}

// widen returns four bytes as UTF-16BE in a little-endian word, and whether they are ASCII text.
func widen(s string) (uint64, bool) {
	w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24
	return w * 0x10001 & 0x0000FFFF0000FFFF * 0x10100 & 0xFF00FF00FF00FF00, (w-0x01010101|w)&0x80808080 == 0
}

// putName writes UTF-16 at an index of out, and returns the index after it, or -1.
func putName(out []byte, at int, name string) int {
	i := 0
	for ; i < len(name)-3; i, at = i+4, at+8 {
		units, plain := widen(name[i : i+4])
		if !plain {
			break
		}
		binary.LittleEndian.PutUint64(out[at:at+8:at+8], units)
	}
	for i < len(name) {
		r, size := rune(name[i]), 1
		if name[i]-1 >= utf8.RuneSelf-1 {
			r, size = utf8.DecodeRuneInString(name[i:])
			if size == 1 {
				return -1
			}
			if r > 0xFFFF {
				var first rune
				first, r = utf16.EncodeRune(r)
				be.PutUint16(out[at:], uint16(first))
				at += 2
			}
		}
		be.PutUint16(out[at:at+2:at+2], uint16(r))
		i, at = i+size, at+2
	}
	return at
}

func decodeTimer(b []byte, p *orion.AddDisplayTimer) error {
	if len(b) < 39 || !hasHeader(b, 0x39) {
		return errRefused
	}
	p.TimerID = be.Uint32(b[7:])
	p.Position = orion.TimerPosition(b[11])
	word := be.Uint32(b[12:])
	p.Shape, p.Style = orion.TimerShape(word), orion.TimerStyle(word>>16)
	p.Lifetime = be.Uint32(b[16:])
	p.X = int16(be.Uint16(b[20:]))
	p.Y = int16(be.Uint16(b[22:]))
	p.HasName = b[24] != 0
	b = b[25:]
	if p.HasName {
		size := takeName(&p.Name, b)
		if size < 0 {
			return errRefused
		}
		b = b[size:]
		if len(b) < 17 {
			return errRefused
		}
		p.Font, p.TextColor = b[0], be.Uint16(b[1:])
		b = b[3:]
	} else {
		p.Name, p.Font, p.TextColor = "", 0, 0
	}
	_ = b[13]
	p.BackgroundColor = be.Uint32(b)
	p.Reverse, p.ShowCounter = b[4] != 0, b[5] != 0
	p.Serial = be.Uint32(b[6:])
	if p.Shape == orion.TimerShapeCircle {
		p.Radius, p.Width, p.Height = be.Uint16(b[10:]), 0, 0
		b = b[12:]
	} else {
		p.Radius, p.Width, p.Height = 0, be.Uint16(b[10:]), be.Uint16(b[12:])
		b = b[14:]
	}
	if len(b) < 2 {
		return errRefused
	}
	count, at := int(b[1]), 2
	p.HasIcon = b[0] != 0
	if p.HasIcon {
		if len(b) < 15 {
			return errRefused
		}
		p.IconPosition = orion.TimerPosition(b[1])
		p.IconGraphic, p.IconColor = be.Uint16(b[2:]), be.Uint16(b[4:])
		p.IconX, p.IconY = int16(be.Uint16(b[6:])), int16(be.Uint16(b[8:]))
		p.IconWidth, p.IconHeight = be.Uint16(b[10:]), be.Uint16(b[12:])
		count, at = int(b[14]), 15
	} else {
		p.IconPosition, p.IconGraphic, p.IconColor, p.IconX, p.IconY, p.IconWidth, p.IconHeight = 0, 0, 0, 0, 0, 0, 0
	}
	if len(b) != at+9*count {
		return errRefused
	}
	if count > cap(p.ColorStages) {
		p.ColorStages = make([]orion.ColorStage, count)
	}
	p.ColorStages = p.ColorStages[:count]
	stages := p.ColorStages
	for i := range stages {
		stage, e := itemAt(stages, i, at), b[at:at+9:at+9]
		stage.Percent = e[0]
		if stage.Percent > 100 {
			return errRefused
		}
		stage.TextColor = be.Uint16(e[1:])
		stage.BackgroundColor = be.Uint32(e[3:])
		stage.IconColor = be.Uint16(e[7:])
		at += 9
	}
	return nil
}

// takeName reads NUL-terminated UTF-16, and returns its size or -1. It allocates only if the name has changed.
func takeName(name *string, b []byte) int {
	old, i := *name, 0
	for ; i < len(old)-3 && 2*i+8 <= len(b); i += 4 {
		if units, plain := widen(old[i : i+4]); !plain || units != binary.LittleEndian.Uint64(b[2*i:2*i+8:2*i+8]) {
			break
		}
	}
	for ; i < len(old) && 2*i+2 <= len(b); i++ {
		if c := old[i]; c-1 >= utf8.RuneSelf-1 || be.Uint16(b[2*i:2*i+2:2*i+2]) != uint16(c) {
			break
		}
	}
	if i == len(old) && 2*i+2 <= len(b) && b[2*i]|b[2*i+1] == 0 {
		return 2*i + 2
	}
	text := make([]byte, 0, 256)
	for at := 0; at+2 <= len(b); at += 2 {
		r := rune(be.Uint16(b[at:]))
		if r == 0 {
			if old != string(text) {
				*name = string(text)
			}
			return at + 2
		}
		if utf16.IsSurrogate(r) {
			at += 2
			if at+2 > len(b) {
				return -1
			}
			r = utf16.DecodeRune(r, rune(be.Uint16(b[at:])))
			if r <= 0xFFFF {
				return -1
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return -1
}
