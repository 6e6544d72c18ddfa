package witness

import "github.com/pktgen/pktgen/internal/model"

const longLength = 200

// length picks how many items to make; usual is for the plain style.
func (f *filler) length(e model.Extent, usual int, path string) int {
	if e.IsFixed() {
		return min(e.N, maxValues)
	}
	if e.Count == nil {
		return f.wantedLength(usual, path)
	}
	if e.Count.Formula != nil {
		n := f.env().Value(e.Count.Formula)
		if n.Negative() || n.Bits() > maxValues {
			f.made = maxValues + 1
			return 0
		}
		return int(n.Bits())
	}
	return int(min(nearest(e.Count.Int.Allowed, model.Uint(uint64(f.wantedLength(usual, path)))).Bits(), maxValues))
}

func (f *filler) wantedLength(usual int, path string) int {
	n := f.usualLength(usual, path)
	return int(min(f.constrain(path, model.Range{Max: model.Uint(maxValues)}, model.Uint(uint64(n))).Bits(), maxValues))
}

func (f *filler) usualLength(usual int, path string) int {
	n := usual
	switch {
	case f.bulk > 0:
		n = f.bulk
	case f.style == long && f.made < longLength:
		n = longLength
	case f.style == special && f.Pin != nil && path == f.Path:
		n = int(min(f.Pin.Bits(), maxValues))
	case f.style == spare && !f.leadsTo(path), f.style == lowest && (f.Path == path || !f.leadsTo(path)):
		n = 0
	case f.style == highest:
		n = 2 * usual
	case f.style >= random:
		n = f.rand.IntN(3*usual + 1)
	}
	return n
}

func (f *filler) text(t *model.Text, path string) model.Value {
	n := f.length(t.Extent, 2, path)
	isGiven := t.Extent.IsCounted() && t.Extent.Count.Formula != nil
	if isGiven && t.CountsBytes {
		n /= t.Charset.Unit()
	}
	if isGiven && t.Nul {
		n--
	}
	if t.Extent.IsFixed() {
		if t.Nul {
			n--
		}
		if f.style != highest {
			n = min(n, 2)
		}
	}
	letters := make([]rune, max(n, 0))
	for i := range letters {
		letters[i] = 'a' + rune(f.made+i)%26
	}
	if f.style == highest && n > 0 {
		switch t.Charset {
		case model.ASCII:
		case model.CP1252:
			letters[0] = 'é'
		case model.CP1251, model.UTF16BE, model.UTF16LE:
			letters[0] = 'ж'
		case model.UTF8:
			letters[0] = 'ж' // takes two bytes
			letters = letters[:max(1, n-1)]
		}
	}
	return model.TextValue(letters)
}

func (f *filler) truth(path string, wanted bool) model.BoolValue {
	n := f.constrain(path, model.Range{Max: model.Uint(1)}, model.NumOf(model.BoolValue(wanted)))
	return model.BoolValue(!n.IsZero())
}

func (f *filler) number(t *model.Int, path string) model.Num {
	wanted := model.Uint(uint64(f.made))
	switch {
	case f.Pin != nil && path == f.Path:
		wanted = *f.Pin
	case f.style == highest:
		wanted = t.Allowed.Max
	case f.style == lowest:
		wanted = t.Allowed.Min
	case f.style >= tiny:
		wanted = model.Uint(f.rand.Uint64N(2 << (f.style % 4)))
	case f.style >= random:
		wanted = t.Member.FromBits(f.rand.Uint64() >> f.rand.IntN(64))
	case t.Enum != nil && len(t.Enum.Members) > 0:
		wanted = t.Enum.Members[f.made%len(t.Enum.Members)].Value
	}
	wanted = nearest(t.Allowed, wanted)
	if !t.Enum.Takes(wanted) && len(t.Enum.Members) > 0 {
		wanted = t.Enum.Members[f.rand.IntN(len(t.Enum.Members))].Value
	}
	return f.constrain(path, t.Allowed, wanted)
}

// constrain returns the wanted number, or another if a condition reads it and the paths rule it out.
func (f *filler) constrain(path string, allowed model.Range, wanted model.Num) model.Num {
	if v := f.Variable(path); v != nil && v.IsRead() {
		wanted, f.Paths = f.Logic.Fix(v, f.Paths, allowed, wanted)
	}
	return wanted
}
