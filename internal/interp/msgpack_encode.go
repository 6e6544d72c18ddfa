package interp

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/model"
)

// packer writes one MessagePack packet in the shortest forms.
type packer struct {
	place
	scope
	faults Faults
	b      []byte
}

const nilCode = 0xC0

func (c Codec) encodeMessagePack(m Message, faults Faults) ([]byte, *Error) {
	s := c.Schema
	p := &packer{place: place{packet: m.Packet.Name, showSecrets: c.ShowSecrets}, scope: scope{anyDepth: faults.AnyDepth}, faults: faults}
	if !s.Bare {
		p.keyed(m.Packet.Key)
	}
	err := p.record(m.Packet.Record, m.Value)
	if err == nil && s.LZ4 {
		return compressed(faults.edited(p.b)), nil
	}
	return p.b, err
}

// keyed starts the pair of a key and a struct, which is a union's form and the envelope's.
func (p *packer) keyed(key int32) {
	p.arrayHeader(2)
	p.integer(model.Signed(int64(key)))
}

func (p *packer) coded(code byte, word uint64, size int) {
	p.b = model.Big.Append(append(p.b, code), word, size)
}

func (p *packer) integer(n model.Num) {
	if (model.Range{Min: model.Signed(-32), Max: model.Uint(127)}).Has(n) {
		p.b = append(p.b, byte(n.Bits()))
		return
	}
	code, s := byte(0xCC), model.Scalar{Bits: 8, Signed: n.Negative()}
	if s.Signed {
		code = 0xD0
	}
	for !s.Range().Has(n) {
		code, s.Bits = code+1, 2*s.Bits
	}
	p.coded(code, n.Bits(), s.Bits/8)
}

// length writes the 16-bit form of a header or, with the next code, the 32-bit one.
func (p *packer) length(code16 byte, n int) {
	if n <= math.MaxUint16 {
		p.coded(code16, uint64(n), 2)
	} else {
		p.coded(code16+1, uint64(n), 4)
	}
}

func (p *packer) container(shortCode, code16 byte, n int) {
	if n < 16 {
		p.b = append(p.b, shortCode|byte(n))
	} else {
		p.length(code16, n)
	}
}

func (p *packer) arrayHeader(n int) { p.container(0x90, 0xDC, n) }

func (p *packer) data(code8 byte, data []byte) {
	if len(data) <= math.MaxUint8 {
		p.coded(code8, uint64(len(data)), 1)
	} else {
		p.length(code8+1, len(data))
	}
	p.b = append(p.b, data...)
}

func (p *packer) mapHeader(n int) { p.container(0x80, 0xDE, n) }

func (p *packer) extension(kind byte, data []byte) {
	switch n := len(data); {
	case n <= 16 && bits.OnesCount(uint(n)) == 1:
		p.b = append(p.b, 0xD4+byte(bits.TrailingZeros(uint(n))))
	case n <= math.MaxUint8:
		p.coded(0xC7, uint64(n), 1)
	default:
		p.length(0xC8, n)
	}
	p.b = append(append(p.b, kind), data...)
}

func (p *packer) record(r *model.Record, v *model.StructValue) *Error {
	defer p.pop()
	switch {
	case !p.push(r, v):
		return p.refuse("%s", tooDeep(r))
	case r.NamedKeys:
		return p.membersByName(r)
	}
	return p.membersByIndex(r)
}

func (p *packer) member(m *model.Member) *Error {
	return p.withinMember(m.Name, m, m.Type, func() *Error { return p.value(m.Type, p.getOrDefault(m)) })
}

func (p *packer) membersByName(r *model.Record) (err *Error) {
	p.mapHeader(len(r.Members))
	for i := 0; err == nil && i < len(r.Members); i++ {
		err = p.text(r.Members[i].KeyName)
		if err == nil {
			err = p.member(r.Members[i])
		}
	}
	return err
}

func (p *packer) membersByIndex(r *model.Record) *Error {
	members := slices.SortedFunc(slices.Values(r.Members), func(a, b *model.Member) int { return a.Key - b.Key })
	size := 0
	if len(members) > 0 {
		size = members[len(members)-1].Key + 1
	}
	p.arrayHeader(size)
	written := 0
	for _, member := range members {
		for ; written < member.Key; written++ {
			p.b = append(p.b, nilCode)
		}
		written++
		if err := p.member(member); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) value(t model.Type, v model.Value) (err *Error) {
	switch t := t.(type) {
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); !isNull {
			return p.value(t.Elem, v)
		}
		p.b = append(p.b, nilCode)
	case *model.Int:
		var word uint64
		word, err = p.bits(t, v, p.faults)
		p.integer(t.Member.FromBits(word))
	case *model.Bool:
		p.b = append(p.b, 0xC2|byte(model.NumOf(v).Bits()))
	case *model.Float:
		var word uint64
		word, err = p.bits(t, v, p.faults)
		p.coded(0xCA+byte(t.Bits/64), word, t.Bits/8)
	case *model.Text:
		return p.text(string(v.(model.TextValue)))
	case *model.Bytes:
		p.data(0xC4, v.(model.BytesValue))
	case *model.List:
		items := v.(model.ListValue)
		p.arrayHeader(len(items))
		for i := 0; err == nil && i < len(items); i++ {
			p.enterIndex(i)
			err = p.value(t.Item, items[i])
			p.leave()
		}
	case *model.Map:
		return p.entries(t, v.(model.MapValue))
	case *model.Struct:
		return p.record(t.Record, v.(*model.StructValue))
	case *model.Union:
		if chosen, ok := v.(model.UnionValue); ok {
			p.keyed(chosen.Case.Key)
			r := chosen.Case.Struct.Record
			return p.within(r.Name, func() *Error { return p.record(r, chosen.Value) })
		}
		p.b = append(p.b, nilCode)
	case *model.Timestamp:
		return p.timestamp(v.(model.TimeValue))
	case *model.GUID:
		return p.text(formatGUID(v.(model.GUIDValue)))
	case *model.Any:
		return p.anyValue(v.(model.BytesValue))
	case *model.Nested:
		panic(model.Unhandled{Case: t}) // binary only
	default:
		panic(model.Unhandled{Case: t})
	}
	return err
}

func (p *packer) text(text string) *Error {
	switch {
	case !utf8.ValidString(text):
		return p.refuse("%v", errNotUTF8)
	case len(text) < 32:
		p.b = append(append(p.b, 0xA0|byte(len(text))), text...)
	default:
		p.data(0xD9, []byte(text))
	}
	return nil
}

func (p *packer) entries(t *model.Map, entries model.MapValue) (err *Error) {
	p.mapHeader(len(entries))
	for i := 0; err == nil && i < len(entries); i++ {
		p.enterIndex(i)
		err = p.value(t.Key, entries[i].Key)
		if err == nil {
			err = p.value(t.Value, entries[i].Value)
		}
		p.leave()
	}
	return err
}
