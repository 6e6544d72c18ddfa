package messagepack

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// checkerSource is the nested class that the cases call, with CHECKER for its name.
//
//go:embed checker.cs.txt
var checkerSource string

func (o *output) selfTestFile() (gen.File, error) {
	class := o.names.SelfTest(o.schema)
	p := o.start(o.packetsNamespace, o.arrayUsings())
	p.Doc("Checks that MessagePack writes and reads these types as the schema says.")
	p.Open("public static class %s", class)
	p.Doc("Runs every case, with the default options unless others are given.", "Logs each failure and a total, and returns the number of failures.")
	p.Open("public static int Run(global::System.IO.TextWriter log, global::MessagePack.MessagePackSerializerOptions? options = null)")
	p.Linef("var check = new %sChecker(log, options);", class)
	values := speller{o, func(name string) bool { return name == "Run" || isInherited(name) }, true}
	for _, packet := range o.Packets {
		p.Gap()
		if err := values.cases(p, packet); err != nil {
			return gen.File{}, err
		}
	}
	p.Gap()
	p.Line("return check.Finish();")
	p.Close()
	p.Gap()
	printSource(p, strings.ReplaceAll(checkerSource, "CHECKER", class+"Checker"))
	return p.File(o.fileName("PacketSelfTest")), nil
}

// cases prints the checks of one packet: its examples, values that reach every branch, and its defaults.
func (d speller) cases(p *cs.Printer, packet *model.Packet) error {
	var cases []sample.Case
	for _, example := range packet.Examples {
		cases = append(cases, sample.Case{Name: example.Name, Value: example.Value, Bytes: example.Bytes})
	}
	plain := *d.schema
	plain.LZ4 = false
	codec, class, typeName := interp.New(&plain), d.names.Type(packet.Name), d.names.Union(d.schema)
	if d.schema.Bare {
		typeName = class
	}
	cases = append(cases, sample.Branches(d.schema, packet)...)
	for _, c := range cases {
		var kept keeper
		m := interp.Message{Packet: packet, Value: kept.record(packet.Record, c.Value)}
		bytes, err := codec.Encode(m)
		if err != nil {
			return fmt.Errorf("writing the self-test: %w", err)
		}
		if kept.replacedAny {
			c.Bytes = bytes
		}
		name := packet.Name + ": " + c.Name
		p.Linef(`check.RoundTrip<%s>(%s, "%X",`, typeName, cs.String(name), bytes)
		p.Indented(func() { p.Linef("new %s()%s);", class, braces(d.assignments(packet.Record, m.Value))) })
		p.Linef(`check.Expect(%s, "%X",`, cs.String(name+", through the serializer"), bytes)
		p.Indented(func() { p.Linef("() => %s);", d.throughSerializer(packet, c.Bytes)) })
	}
	for _, refusal := range sample.Refusals(d.schema, packet, cases) {
		p.Linef(`check.Refuses(%s, () => %s(check.Bytes("%X"), options));`, cs.String(packet.Name+": "+refusal.Path), d.deserializer(packet), refusal.Bytes)
	}
	// A default may lie outside its field's limits. There are then no bytes to compare with.
	if whole, err := codec.Encode(interp.Message{Packet: packet, Value: model.NewStruct(packet.Record)}); err == nil {
		p.Linef(`check.Reads<%s>(%s, "%X", "%X");`, typeName, cs.String(packet.Name+": defaults"), d.withNoMembers(packet, whole), whole)
	}
	return nil
}

// throughSerializer returns an expression that reads bytes, which may be compressed, writes them and reads them again.
func (o *output) throughSerializer(packet *model.Packet, bytes []byte) string {
	return fmt.Sprintf(`%s(%s.Serialize(%[1]s(check.Bytes("%[3]X"), options)!, options), options)`, o.deserializer(packet), o.serializerClass(), bytes)
}

func (o *output) serializerClass() string {
	return "global::" + o.packetsNamespace + "." + o.names.Serializer(o.schema)
}

// deserializer returns the serializer's method that reads a packet.
func (o *output) deserializer(packet *model.Packet) string {
	if o.schema.Bare {
		return o.serializerClass() + ".Deserialize" + o.names.Type(packet.Name)
	}
	return o.serializerClass() + ".Deserialize"
}

// withNoMembers returns a packet's envelope, taken from whole, and then an empty array or map.
func (o *output) withNoMembers(packet *model.Packet, whole []byte) []byte {
	var envelope []byte
	if !o.schema.Bare {
		keySize := map[byte]int{0xcc: 1, 0xcd: 2, 0xce: 4, 0xd0: 1, 0xd1: 2, 0xd2: 4}[whole[1]]
		envelope = slices.Clone(whole[:2+keySize])
	}
	if packet.NamedKeys {
		return append(envelope, 0x80)
	}
	return append(envelope, 0x90)
}

// arrayUsings returns what the self-test needs to name the types of the items of arrays.
func (o *output) arrayUsings() (usings []string) {
	for _, r := range slices.Concat(o.packetRecords(), o.Structs) {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) {
				if list, ok := t.(*model.List); ok && list.Array {
					usings = []string{"System.Collections.Generic"}
				}
			})
		}
	}
	return usings
}
