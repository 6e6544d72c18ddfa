package csharp

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// dtoChecker is the nested class that the cases call, with UNION for the packets' interface.
//
//go:embed messagepack_checker.cs.txt
var dtoChecker string

func (o *dtoOutput) selfTestFile() gen.File {
	class, union := o.names.SelfTest(o.schema), o.names.Union(o.schema)
	p := o.start(o.packetsNamespace, nil)
	p.doc("Checks that MessagePack writes and reads these types as the schema says.")
	p.open("public static class %s", class)
	p.doc("Runs every case, with the default options unless others are given.", "Logs each failure and a total, and returns the number of failures.")
	p.open("public static int Run(global::System.IO.TextWriter log, global::MessagePack.MessagePackSerializerOptions? options = null)")
	p.linef("var check = new %sChecker(log, options);", class)
	values := dtoValues{o, func(name string) bool { return name == "Run" || names.CSharpHides(name) }}
	for _, packet := range o.Packets {
		p.gap()
		values.cases(p, packet)
	}
	p.gap()
	p.line("return check.Finish();")
	p.close()
	p.gap()
	checker := strings.NewReplacer("UNION", union, "CHECKER", class+"Checker").Replace(dtoChecker)
	for line := range strings.Lines(checker) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			p.gap()
		} else {
			p.line(line)
		}
	}
	return p.file(o.fileName("PacketSelfTest"))
}

// cases prints the checks of one packet: its examples, values that reach every branch, and its defaults.
func (d dtoValues) cases(p *printer, packet *model.Packet) {
	var cases []sample.Case
	for _, example := range packet.Examples {
		cases = append(cases, sample.Case{Name: example.Name, Value: example.Value, Bytes: example.Bytes})
	}
	typeName := d.names.Type(packet.Name)
	for _, c := range slices.Concat(cases, sample.Branches(d.schema, packet)) {
		p.linef(`check.RoundTrip(%s, %d, "%X",`, stringLiteral(packet.Name+": "+c.Name), packet.Key, dtoBody(c.Bytes))
		p.indented(func() { p.linef("new %s()%s);", typeName, dtoBraces(d.assignments(packet.Record, c.Value))) })
	}
	// A default may lie outside its field's limits. There are then no bytes to compare with.
	if whole, err := interp.New(d.schema).Encode(interp.Message{Packet: packet, Value: model.NewStruct(packet.Record)}); err == nil {
		p.linef(`check.Defaults(%s, %d, "%X");`, stringLiteral(packet.Name+": defaults"), packet.Key, dtoBody(whole))
	}
}

// dtoBody returns what follows a packet's union key, which the library writes in more than one way.
func dtoBody(packet []byte) []byte {
	keySize := map[byte]int{0xcc: 1, 0xcd: 2, 0xce: 4, 0xd0: 1, 0xd1: 2, 0xd2: 4}[packet[1]]
	return packet[2+keySize:]
}
