package messagepack

import (
	_ "embed"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// The private parts of the serializer that are the same for every schema.
var (
	//go:embed scanner.cs.txt
	scannerSource string
	//go:embed lz4.cs.txt
	lz4Source string
	//go:embed mend.cs.txt
	mendSource string
)

const optionsType = "global::MessagePack.MessagePackSerializerOptions"

// libraryDepth is the library's own limit on objects and collections inside each other.
const libraryDepth = 500

// serializer prints the class that holds the library to a schema's limits, which it has no options for.
type serializer struct {
	*output
	*cs.Printer
	shapes *shapeTable

	checked, mended map[*model.Record]bool // those that have a Check method, and a Mend method
}

func (o *output) serializerFile() gen.File {
	s := serializer{o, o.start(o.packetsNamespace, nil), newShapeTable(), o.recordsWith(hasLimits), o.recordsWith(hasReferences)}
	s.Doc("Writes and reads packets through MessagePack, within the schema's limits on numbers, memory and depth.",
		"A packet past them is a MessagePackSerializationException. Memory and depth are checked before the library allocates.")
	s.Open("public static class %s", o.names.Serializer(o.schema))
	s.Doc("The most bytes that reading one packet may inflate and allocate.")
	s.Linef("public const int MaxMemory = %d;", o.schema.Budget)
	s.options()
	if o.schema.Bare {
		for _, packet := range o.Packets {
			t := &model.Struct{Record: packet.Record}
			s.entryPoints(o.qualified(t), o.names.Type(packet.Name), t)
		}
	} else {
		s.entryPoints("global::"+o.packetsNamespace+"."+o.names.Union(o.schema), "", s.envelope())
	}
	s.checkMethods()
	s.mendMethods()
	s.Gap()
	s.Open("private static readonly Shape[] Shapes =")
	for _, row := range s.shapes.rows {
		s.Line(row)
	}
	s.CloseWith(";")
	s.Gap()
	printSource(s.Printer, scannerSource)
	if o.schema.LZ4 {
		s.Gap()
		printSource(s.Printer, lz4Source)
	}
	return s.File(o.fileName("PacketSerializer"))
}

func (s serializer) options() {
	s.Gap()
	s.Linef("private static readonly %s PlainOptions = %[1]s.Standard", optionsType)
	s.Indented(func() {
		s.Linef(".WithSecurity(global::MessagePack.MessagePackSecurity.UntrustedData.WithMaximumObjectGraphDepth(%d));", s.deepestGraph())
	})
	options := "PlainOptions"
	if s.schema.LZ4 {
		options += ".WithCompression(global::MessagePack.MessagePackCompression.Lz4BlockArray)"
	}
	s.Gap()
	s.Doc("What the methods use unless they are given other options. Start from these to add a resolver.")
	s.Linef("public static %s Options { get; } = %s;", optionsType, options)
}

// deepestGraph returns a limit for the library that no valid packet reaches. It counts collections and unions as levels too.
func (s serializer) deepestGraph() int {
	perLevel := map[*model.Cycle]int{}
	for _, r := range s.Structs {
		for _, m := range r.Members {
			levels := 1
			model.WalkType(m.Type, func(t model.Type) {
				if model.RecordOf(t) == nil {
					levels++
				}
			})
			perLevel[r.Cycle] = max(perLevel[r.Cycle], levels)
		}
	}
	depth := libraryDepth
	for cycle, levels := range perLevel {
		if cycle != nil {
			depth += levels * cycle.MaxDepth
		}
	}
	return depth
}

// entryPoints prints Serialize and Deserialize for the C# type of t. The suffix tells apart those of several types.
func (s serializer) entryPoints(typeName, suffix string, t model.Type) {
	s.Gap()
	s.Doc("Returns the packet's bytes.")
	s.Open("public static byte[] Serialize(%s packet, %s? options = null)", typeName, optionsType)
	s.checkPacket(t, "Walk.Writing")
	s.Line("return global::MessagePack.MessagePackSerializer.Serialize(packet, options ?? Options);")
	s.Close()

	read, result := "ReadPlain<%s?>(bytes, 0, %d, options);", "Reads a packet. Nil gives null."
	if s.schema.LZ4 {
		read = "ReadCompressed<%s?>(bytes, %d, options);"
	}
	if !s.schema.Bare {
		result = "Reads a packet. Nil or an unknown union key gives null."
	}
	s.Gap()
	s.Doc(result)
	s.Open("public static %s? Deserialize%s(global::System.ReadOnlyMemory<byte> bytes, %s? options = null)", typeName, suffix, optionsType)
	s.Linef("var packet = "+read, typeName, s.shapes.indexOf(t))
	if mended := s.mend(&model.Nullable{Elem: t}, "packet", 1); mended != "packet" {
		s.Linef("packet = %s;", mended)
	}
	s.checkPacket(t, "Walk.Reading")
	s.Line("return packet;")
	s.Close()
}

// recordsWith returns the records in a packet that have a member for which a test holds, or that hold such a record.
func (o *output) recordsWith(test func(*model.Member) bool) map[*model.Record]bool {
	found := map[*model.Record]bool{}
	for r := range gen.Held(o.packetRecords()...) {
		for held := range gen.Held(r) {
			if slices.ContainsFunc(held.Members, test) {
				found[r] = true
			}
		}
	}
	return found
}

// holdsAny reports whether a value of t may hold one of some records directly.
func holdsAny(t model.Type, records map[*model.Record]bool) (found bool) {
	model.Held(t, func(r *model.Record) { found = found || records[r] })
	return found
}
