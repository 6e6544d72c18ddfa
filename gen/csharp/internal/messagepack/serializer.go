package messagepack

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// The private parts of the serializer that are the same for every schema.
var (
	//go:embed scanner.cs.txt
	scannerSource string
	//go:embed lz4.cs.txt
	lz4Source string
)

const optionsType = "global::MessagePack.MessagePackSerializerOptions"

// libraryDepth is the library's own limit on objects and collections inside each other.
const libraryDepth = 500

// serializer prints the class that holds the library to a schema's maxMemory and maxDepth, which it has no options for.
type serializer struct {
	*output
	*cs.Printer
	shapes *shapeTable
}

func (o *output) serializerFile() gen.File {
	s := serializer{o, o.start(o.packetsNamespace, nil), newShapeTable()}
	s.Doc("Writes and reads packets through MessagePack, within the schema's limits on memory and depth.",
		"A packet past them is a MessagePackSerializationException, which is thrown before the library allocates for it.")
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
	s.depthChecks()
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
	if holdsTree(t) {
		s.Line("const int tree = 0, level = 0;")
	}
	s.checkDepth(t, "packet", 1)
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
	s.Linef("public static %s? Deserialize%s(global::System.ReadOnlyMemory<byte> bytes, %s? options = null) =>", typeName, suffix, optionsType)
	s.Indented(func() { s.Linef(read, typeName, s.shapes.indexOf(t)) })
}

// holdsTree reports whether a value of t may have, anywhere in it, a struct that holds itself.
func holdsTree(t model.Type) (found bool) {
	model.Held(t, func(r *model.Record) {
		for held := range plan.Held(r) {
			found = found || held.Cycle != nil
		}
	})
	return found
}

// depthChecks prints the walk over a value that is to be written. The library would follow a cycle until the stack ends.
func (s serializer) depthChecks() {
	sent := plan.Held(s.packetRecords()...)
	for _, r := range slices.Concat(s.packetRecords(), s.Structs) {
		t := &model.Struct{Record: r}
		if !sent[r] || !holdsTree(t) {
			continue
		}
		s.Gap()
		s.Open("private static void CheckDepth(%s value, int tree, int level)", s.qualified(t))
		if r.Cycle != nil {
			s.Linef("Descend(ref tree, ref level, %d, %d);", s.shapes.treeNumber(r.Cycle), r.Cycle.MaxDepth)
		}
		for _, m := range r.Members {
			s.checkDepth(m.Type, "value."+s.names.Property(m), 1)
		}
		s.Close()
	}
}

// checkDepth prints the walk over one value, which may be null whatever its type says. Depth is that of the blocks around it.
func (s serializer) checkDepth(t model.Type, value string, depth int) {
	if !holdsTree(t) {
		return
	}
	held, item := fmt.Sprint("held", depth), fmt.Sprint("item", depth)
	each := func(items string, itemType model.Type) {
		s.Open("foreach (var %s in %s)", item, items)
		s.checkDepth(itemType, item, depth+1)
		s.Close()
	}
	// The cases of a switch keep their variables to themselves, as an if does not.
	when := func(pattern string, body func()) {
		s.Linef("case %s %s:", pattern, held)
		s.Indented(func() {
			body()
			s.Line("break;")
		})
	}
	check := func() { s.Linef("CheckDepth(%s, tree, level);", held) }
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
	}
	s.Open("switch (%s)", value)
	switch t := t.(type) {
	case *model.List:
		when("{ }", func() { each(held, t.Item) })
	case *model.Map:
		when("{ }", func() { each(held+".Values", t.Value) })
	case *model.Struct:
		when("{ }", check)
	case *model.Union:
		for _, c := range t.Cases {
			if holdsTree(c.Struct) {
				when(s.qualified(c.Struct), check)
			}
		}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Nullable, *model.Nested:
		panic(model.Unhandled{Case: t})
	}
	s.Close()
}
