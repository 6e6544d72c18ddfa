package codec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// SelfTestFile holds the same examples and branch values as the generated Go tests, and a shard's own helpers.
func (g *Output) SelfTestFile(helpers ...Source) gen.File {
	p := g.FileWith(append(g.Sources(support, "SelfTest"), helpers...))
	p.Gap()
	p.Open("public static partial class %s", g.Support("SelfTest"))
	p.Open("private static void RunAll(Tally tally)")
	cases := map[*model.Packet][]sample.Case{}
	for _, packet := range g.Packets {
		cases[packet] = sample.WithExamples(g.Schema, packet)
		if len(cases[packet]) > 0 {
			p.Linef("Test%s(tally);", names.Pascal(packet.Name))
		}
	}
	p.Close()
	for _, packet := range g.Packets {
		if len(cases[packet]) > 0 {
			g.packetTest(p, packet, cases[packet])
		}
	}
	return p.File(g.Support("SelfTest") + ".cs")
}

func (g *Output) packetTest(p *cs.Printer, packet *model.Packet, cases []sample.Case) {
	name, codec := names.Pascal(packet.Name), g.Support("Codec")
	current, context := g.Schema.DefaultContext(), ""
	p.Gap()
	p.Open("private static void Test%s(Tally tally)", name)
	if g.NeedsContext(packet) {
		context = "context"
		p.Linef("var context = %s.DefaultContext;", codec)
	}
	sender := SenderArgument(packet, "sender")
	if sender != "" {
		p.Linef("%s sender = default(%[1]s);", g.Support("Sender"))
	}
	encode := cs.Call(codec+".Encode", "value", context)
	tooLong := slices.ContainsFunc(cases, func(c sample.Case) bool { return len(c.Bytes) > surelySendable })
	if g.Target == RunUO && packet.From.Has(model.FromServer) && !tooLong && !packet.Sided() {
		encode = cs.Call("Compile", cs.Call("new "+g.Packet(packet.Name), context, "value"))
	}
	p.Open("var subject = new Subject<%[1]s>(tally, %[2]s, new %[1]s())", g.Type(packet.Name), cs.String(g.Type(packet.Name)))
	p.Linef("Encode = value => %s,", encode)
	p.Linef("Decode = bytes => %s,", cs.Call(codec+".Decode"+name, sender, "bytes", context))
	p.Linef("DecodeInto = (bytes, used) => { %s; return used; },", cs.Call(codec+".DecodeInto", sender, "bytes", g.ByReference(packet.Record, "used"), context))
	if g.Target == Plain {
		p.Linef("Describe = value => %s.Describe(value),", codec)
	}
	if packet.Compressed {
		p.Line("Compressed = true,")
	}
	p.CloseWith(";")
	startCase := func(in model.Context, from model.Direction) {
		p.Gap()
		if sender != "" {
			p.Linef("sender = %s;", g.senderOf(from))
		}
		if context != "" && !slices.Equal(in, current) {
			current = in
			p.Linef("context = %s;", g.contextLiteral(current))
		}
	}
	for _, c := range cases {
		startCase(c.Context, c.Codec(g.Schema, packet).Sender)
		p.Linef("subject.Check(%s,", cs.String(c.Name))
		p.Indented(func() {
			p.Linef(`"%X",`, c.Bytes)
			p.Linef("%s%s);", g.recordLiteral(packet.Record, c.Value), g.wholeLengths(packet, c))
		})
	}
	for _, refusal := range sample.Refusals(g.Schema, packet, cases) {
		startCase(refusal.Context, refusal.Sender)
		p.Linef(`subject.CheckRefusal(%s, "%X");`, cs.String(refusal.Path), refusal.Bytes)
	}
	p.Close()
}

// wholeLengths lists the cuts of a case that are packets too.
func (g *Output) wholeLengths(packet *model.Packet, c sample.Case) string {
	var list strings.Builder
	for _, length := range c.WholeLengths(g.Schema, packet) {
		fmt.Fprintf(&list, ", %d", length)
	}
	return list.String()
}

// recordLiteral leaves out the members that are absent, as a decoder does.
func (g *Output) recordLiteral(r *model.Record, v *model.StructValue) string {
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
	return cs.Initializer(g.Type(r.Name), members)
}

func (g *Output) valueLiteral(t model.Type, v model.Value) string {
	t = model.NotNull(t)
	switch v := v.(type) {
	case model.Num:
		return g.Literal(&model.Literal{Value: v, Enum: t.(*model.Int).Enum})
	case model.BoolValue:
		return fmt.Sprint(v)
	case model.FloatValue:
		return g.exactFloat(t.(*model.Float), v)
	case model.TextValue:
		return cs.String(string(v))
	case model.BytesValue:
		return fmt.Sprintf(`FromHex("%X")`, []byte(v))
	case model.ListValue:
		item := t.(*model.List).Item
		if len(v) == 0 && t.(*model.List).Array {
			return cs.NewArray(g.TypeName(item), "0")
		}
		items := make([]string, len(v))
		for i := range v {
			items[i] = g.valueLiteral(item, v[i])
		}
		return cs.Initializer(g.TypeName(t), items)
	case *model.StructValue:
		return g.recordLiteral(model.RecordOf(t), v)
	case model.NullValue:
		return "null"
	case model.UnionValue:
		return g.recordLiteral(v.Case.Struct.Record, v.Value)
	case model.GUIDValue:
		return fmt.Sprintf(`new global::System.Guid("%x")`, v[:])
	case model.MapValue, model.TimeValue:
	}
	panic(model.Unhandled{Case: v})
}

// exactFloat gives the bits of any number that a compiler might round, or whose sign or payload it might lose.
func (g *Output) exactFloat(t *model.Float, v model.FloatValue) string {
	const fine = 1 << 10
	switch f := t.Float64(v); {
	case v == 0 || f != 0 && math.Abs(f) < fine && f*fine == math.Trunc(f*fine):
		return cs.Float(t, f)
	case t.Bits == 32:
		return cs.Call(g.Support("Codec")+".SingleOf", cs.Hex(uint64(v), 4))
	}
	return cs.Call("global::System.BitConverter.Int64BitsToDouble", int64(v))
}
