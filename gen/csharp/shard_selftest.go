package csharp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// surelySendable is the most bytes that fit a shard's compression buffer whatever they are.
const surelySendable = (8*0x10000 - 4) / 11

// selfTestFile holds the same examples and branch values as the generated Go tests.
func (g *shard) selfTestFile() gen.File {
	sources := []string{"SelfTest"}
	if g.target == runUO {
		sources = append(sources, "runuo/SelfTest")
	}
	p := g.fileWithSupport(nil, sources...)
	p.gap()
	p.open("public static partial class %s", g.Support("SelfTest"))
	p.open("private static void RunAll(Tally tally)")
	cases := map[*model.Packet][]sample.Case{}
	for _, packet := range g.Packets {
		if cases[packet] = g.testCases(packet); len(cases[packet]) > 0 {
			p.linef("Test%s(tally);", names.Pascal(packet.Name))
		}
	}
	p.close()
	for _, packet := range g.Packets {
		if len(cases[packet]) > 0 {
			g.packetTest(p, packet, cases[packet])
		}
	}
	return p.file(g.Support("SelfTest") + ".cs")
}

// testCases returns none for a packet that no value can be sent as.
func (g *shard) testCases(packet *model.Packet) []sample.Case {
	var cases []sample.Case
	for _, example := range packet.Examples {
		cases = append(cases, sample.Case{Name: example.Name, Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	return append(cases, sample.Branches(g.schema, packet)...)
}

func (g *shard) packetTest(p *printer, packet *model.Packet, cases []sample.Case) {
	name, codec := names.Pascal(packet.Name), g.Support("Codec")
	current, context := g.schema.DefaultContext(), ""
	p.gap()
	p.open("private static void Test%s(Tally tally)", name)
	if usesContext(packet.Record) {
		context = "context"
		p.linef("var context = %s.DefaultContext;", codec)
	}
	encode := call(codec+".Encode", "value", context)
	tooLong := slices.ContainsFunc(cases, func(c sample.Case) bool { return len(c.Bytes) > surelySendable })
	if g.target == runUO && packet.From.Has(model.FromServer) && !tooLong {
		encode = call("Compile", call("new "+g.Packet(packet.Name), context, "value"))
	}
	p.open("var subject = new Subject<%s>(tally)", g.Type(packet.Name))
	p.linef("Encode = value => %s,", encode)
	p.linef("Decode = bytes => %s,", call(codec+".Decode"+name, "bytes", context))
	if packet.Compressed {
		p.line("Compressed = true,")
	}
	p.closeWith(";")
	for _, c := range cases {
		p.gap()
		if context != "" && !slices.Equal(c.Context, current) {
			current = c.Context
			p.linef("context = %s;", g.contextLiteral(current))
		}
		p.linef("subject.Check(%s,", stringLiteral(c.Name))
		p.indented(func() {
			p.linef(`"%X",`, c.Bytes)
			p.linef("%s%s);", g.recordLiteral(packet.Record, c.Value), g.wholeLengths(packet, c))
		})
	}
	p.close()
}

// wholeLengths lists the cuts of a case that are packets too.
func (g *shard) wholeLengths(packet *model.Packet, c sample.Case) string {
	var list strings.Builder
	reference := interp.Codec{Schema: g.schema, Context: c.Context}
	for length := range c.Bytes {
		if _, err := reference.DecodeAs(packet, c.Bytes[:length]); err == nil {
			fmt.Fprintf(&list, ", %d", length)
		}
	}
	return list.String()
}

// recordLiteral leaves out the members that are absent, as a decoder does.
func (g *shard) recordLiteral(r *model.Record, v *model.StructValue) string {
	var members []string
	for i, m := range r.Members {
		if v.Members[i] == nil {
			continue
		}
		members = append(members, names.Pascal(m.Name)+" = "+g.valueLiteral(m.Type, v.Members[i]))
		if m.Optional {
			members = append(members, g.Has(m)+" = true")
		}
	}
	return initializer(g.Type(r.Name), members)
}

func (g *shard) valueLiteral(t model.Type, v model.Value) string {
	switch v := v.(type) {
	case model.Num:
		return g.literal(&model.Literal{Value: v, Enum: t.(*model.Int).Enum})
	case model.BoolValue:
		return fmt.Sprint(v)
	case model.FloatValue:
		return g.exactFloat(t.(*model.Float), v)
	case model.TextValue:
		return stringLiteral(string(v))
	case model.BytesValue:
		return fmt.Sprintf(`FromHex("%X")`, []byte(v))
	case model.ListValue:
		item := t.(*model.List).Item
		if len(v) == 0 {
			return newArray(g.typeName(item), "0")
		}
		items := make([]string, len(v))
		for i := range v {
			items[i] = g.valueLiteral(item, v[i])
		}
		return initializer(g.typeName(t), items)
	}
	return g.recordLiteral(model.RecordOf(t), v.(*model.StructValue))
}

// exactFloat gives the bits of any number that a compiler might round, or whose sign or payload it might lose.
func (g *shard) exactFloat(t *model.Float, v model.FloatValue) string {
	const fine = 1 << 10
	switch f := t.Float64(v); {
	case v == 0 || f != 0 && math.Abs(f) < fine && f*fine == math.Trunc(f*fine):
		return floatLiteral(t, f)
	case t.Bits == 32:
		return call(g.Support("Float")+".ToSingle", hexLiteral(uint64(v), 4))
	}
	return call("BitConverter.Int64BitsToDouble", int64(v))
}
