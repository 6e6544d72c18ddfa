package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// nameHeaders names a variable for each header. Packets that are not selected have
// theirs too, so that a stream can be cut, and so that no other packet takes their bytes.
func (c *printer) nameHeaders() {
	for _, p := range c.Schema.Packets {
		for i, h := range p.Headers {
			name := "header" + names.Go(p.Name)
			if i > 0 {
				name += names.Go(h.Frame.Name)
			}
			c.headers[h] = c.global(name)
		}
	}
}

func (c *printer) header(h *model.Header) *jen.Statement { return jen.Id(c.headers[h]) }

// unknownHeader returns the variable that stands for the unknown opcodes in a header's frame.
func (c *printer) unknownHeader(h *model.Header) *jen.Statement {
	i := slices.IndexFunc(c.unknowns, func(known unknownHeader) bool { return frameKeyOf(known.like) == frameKeyOf(h) })
	if i < 0 {
		i, c.unknowns = len(c.unknowns), append(c.unknowns, unknownHeader{c.global("unknownIn" + names.Go(h.Frame.Name)), h})
	}
	return jen.Id(c.unknowns[i].name)
}

type unknownHeader struct {
	name string
	like *model.Header
}

// frameKey is what headers that share a table have in common. Varint opcodes differ in width.
type frameKey struct {
	name  string
	width int
	plain bool // a catch-all with a converted opcode is not, though the others in its frame are
}

func frameKeyOf(h *model.Header) frameKey {
	return frameKey{h.Frame.Name, h.Width.Min, lower.IsPlain(h)}
}

// keyedIf is spell.Keyed, or nothing.
func keyedIf(present bool, name string, value jen.Code) jen.Code {
	if !present {
		return jen.Null()
	}
	return spell.Keyed(name, value)
}

// keyedNumber is spell.Keyed, or nothing for zero.
func keyedNumber[T int | int64](name string, n T) jen.Code {
	return keyedIf(n != 0, name, spell.Number(model.Signed(int64(n)), false))
}

// headerTables prints the description of each header and frame.
func (c *printer) headerTables(f *jen.File) {
	frames := map[frameKey]string{}
	var frameTables, headerTables []jen.Code
	frameOf := func(h *model.Header) jen.Code {
		key := frameKeyOf(h)
		if frames[key] == "" {
			frames[key] = c.global("frame" + names.Go(h.Frame.Name))
			frameTables = append(frameTables, jen.Id(frames[key]).Op("=").Add(c.frameTable(h)))
		}
		return spell.Keyed("frame", jen.Op("&").Id(frames[key]))
	}
	for _, p := range c.Schema.Packets {
		id := jen.Lit(-1)
		if c.selected[p.Record] != nil {
			id = api.PacketID(p)
		}
		for _, h := range p.Headers {
			values := []jen.Code{spell.Keyed("packet", jen.Lit(p.Name)), spell.Keyed("id", id), frameOf(h)}
			if lower.IsPlain(h) && h.Opcode != nil && !h.CatchAll() {
				values = append(values, spell.Keyed("opcode", spell.ByteString(h.Opcode.Item.(*model.Const).Bytes)))
			}
			values = append(values, keyedNumber("size", c.constantSize(h)))
			headerTables = append(headerTables, c.header(h).Op("=").Id("packetHeader").Values(values...))
		}
	}
	for _, unknown := range c.unknowns {
		headerTables = append(headerTables, jen.Id(unknown.name).Op("=").Id("packetHeader").Values(spell.Keyed("id", jen.Lit(-1)), frameOf(unknown.like)))
	}
	spell.Declare(f).Var().Defs(frameTables...)
	spell.Declare(f).Var().Defs(headerTables...)
}

// fieldIndex returns the index of the first field of a header that starts at a place or after it.
func fieldIndex(h *model.Header, place model.Place) int {
	for i, field := range h.Fields {
		if field.At.Least() >= place.Least() {
			return i
		}
	}
	return len(h.Fields)
}

func (c *printer) fieldTable(h *model.Header, field *model.HeaderField) jen.Code {
	values := []jen.Code{spell.Keyed("name", jen.Lit(field.Name)), keyedNumber("index", fieldIndex(h, field.At))}
	var word *model.Word
	if !field.Width.Fixed() || h.Length != nil && field.Item == h.Length.Item {
		if form := model.ConvertedOf(field.Form()); form != nil {
			return jen.Values(append(values, spell.Keyed("size", jen.Lit(field.Width.Min)), spell.Keyed("converted", c.converter(form)))...)
		}
		var bits int
		if word, bits = lower.Raw(field.Form()); word == nil {
			return jen.Values(append(values, spell.Keyed("size", jen.Lit(1)), spell.Keyed("varint", jen.Lit(bits)))...)
		}
	}
	values = append(values, keyedIf(lower.IsPlain(h), "offset", jen.Lit(field.At.Offset)), spell.Keyed("size", jen.Lit(field.Width.Min)))
	if constant, ok := field.Item.(*model.Const); ok && lower.IsPlain(h) && field != h.Opcode {
		values = append(values, spell.Keyed("constant", spell.ByteString(constant.Bytes)))
	}
	values = append(values, keyedIf(word != nil && word.Endian == model.Little, "littleEndian", jen.True()))
	return jen.Values(values...)
}

// frameTable describes what the headers of one frame have in common.
func (c *printer) frameTable(h *model.Header) jen.Code {
	var fields []jen.Code
	for _, field := range h.Fields {
		fields = append(fields, c.fieldTable(h, field))
	}
	values := []jen.Code{
		spell.Keyed("size", jen.Lit(h.Width.Min)), keyedNumber("trailer", h.TrailerBytes()), keyedIf(h.FillsInput, "fillsInput", jen.True()),
		keyedIf(lower.IsPlain(h), "plain", jen.True()),
		spell.Keyed("fields", jen.Index().Id("frameField").Add(spell.ValueLines(fields...))),
	}
	if h.Opcode != nil {
		values = append(values, spell.Keyed("opcode", jen.Id("frameField").Add(c.fieldTable(h, h.Opcode))))
	}
	if length := h.Length; length != nil {
		from, offset := length.Covers.From, length.Count().Int.Offset-int64(length.Covers.After)
		if from.After == nil {
			from, offset = model.Place{}, offset-int64(from.Offset) // so that nothing need be walked
		}
		values = append(values,
			spell.Keyed("length", jen.Id("frameField").Add(c.fieldTable(h, length))),
			keyedNumber("lengthFrom", fieldIndex(h, from)),
			keyedNumber("lengthOffset", offset),
		)
		if t := length.Count().Int; model.Limited(t) {
			values = append(values, spell.Keyed("limits", jen.Id("lengthLimits").Values(
				spell.Number(t.Allowed.Min.Plus(t.Offset), false), spell.Number(t.Allowed.Max.Plus(t.Offset), false), jen.Lit(t.Allowed.String()))))
		}
		if length.Part != nil {
			values = append(values, spell.Keyed("lengthMasks", jen.Index().Uint64().ValuesFunc(func(masks *jen.Group) {
				for _, mask := range length.Part.Masks {
					masks.Add(spell.Hex(mask))
				}
			})))
		}
	}
	return jen.Id("frameLayout").Add(spell.ValueLines(values...))
}
