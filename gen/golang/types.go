package golang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// types prints the package's comment, packets, structs and enums.
func (g *generator) types(f *jen.File) {
	for _, line := range commentLines(
		fmt.Sprintf("Package %s encodes and decodes the packets of the %s protocol.", g.pkg, g.schema.Name),
		g.schema.Doc,
		"Each packet is a struct whose pointer is a [Packet]. [DecodeServer] and [DecodeClient] read whichever "+
			"packet that side sent, and a [Decoder] does so into values that it reuses. [ServerPacketSize] and "+
			"[ClientPacketSize] cut a stream into packets. An error in a packet is a [*PacketError].",
	) {
		f.PackageComment(line)
	}
	for _, p := range g.Packets {
		declare(f, g.packetSummary(p), p.Doc).Add(structType(p.Record))
	}
	for _, r := range g.Structs {
		declare(f, names.Go(r.Name)+" is a part of a packet.", r.Doc).Add(structType(r))
	}
	for _, u := range g.Unions {
		unionType(f, u)
	}
	for _, e := range g.Enums {
		enumType(f, e)
	}
}

func (g *generator) packetSummary(p *model.Packet) string {
	sender := "the " + p.From.String()
	if p.From == model.FromBoth {
		sender = "either side"
	}
	var opcodes []string
	for _, h := range p.Headers {
		if h.CatchAll() {
			opcodes = append(opcodes, "any opcode that no other packet of frame "+h.Frame.Name+" has")
		} else if h.Opcode != nil {
			opcode, _ := h.OpcodeValue()
			text := "opcode " + spellNumber(opcode, true)
			if len(p.Headers) > 1 || h.Fields[0].Item != h.Opcode.Item {
				text += " in frame " + h.Frame.Name
			}
			opcodes = append(opcodes, text)
		}
	}
	if g.schema.Encoding == model.MessagePack && !g.schema.Bare {
		opcodes = append(opcodes, fmt.Sprint("union key ", p.Key))
	}
	summary := names.Go(p.Name) + " is a packet from " + sender
	if len(opcodes) > 0 {
		summary += ", with " + strings.Join(opcodes, " or ")
	}
	if p.When != nil {
		summary += ". It is sent only when " + p.When.String()
	}
	return summary + "."
}

func structType(r *model.Record) jen.Code {
	notes := memberNotes(r)
	return jen.Type().Id(names.Go(r.Name)).StructFunc(func(g *jen.Group) {
		for _, m := range r.Members {
			comment(g, sentences(m.Doc, notes[m]))
			g.Id(names.GoField(m)).Add(goType(m.Type))
			if m.Optional {
				g.Id(names.GoHas(m)).Bool()
			}
		}
	})
}

// unionType prints a sealed interface, and makes a pointer to each of its structs one.
func unionType(f *jen.File, u *model.Union) {
	var cases []string
	for _, c := range u.Cases {
		cases = append(cases, "[*"+names.Go(c.Struct.Record.Name)+"]")
	}
	name := names.Go(u.Name)
	declare(f, name+" is "+strings.Join(cases, ", ")+" or nil. A type switch tells which.", u.Doc).
		Type().Id(name).Interface(jen.Id("is" + name).Params())
	f.Line()
	for _, c := range u.Cases {
		f.Func().Params(pointerType(c.Struct.Record)).Id("is" + name).Params().Block()
	}
}

// goType returns the type that holds a value of t.
func goType(t model.Type) *jen.Statement {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return jen.Id(names.Go(t.Enum.Name))
		}
		return scalarType(t.Member)
	case *model.Bool:
		return jen.Bool()
	case *model.Float:
		return jen.Id("float" + strconv.Itoa(t.Bits))
	case *model.Text:
		return jen.String()
	case *model.Bytes:
		return jen.Index().Byte()
	case *model.List:
		return jen.Index().Add(goType(t.Item))
	case *model.Map:
		return jen.Map(goType(t.Key)).Add(goType(t.Value))
	case *model.Nullable:
		if isPointer(t) {
			return jen.Op("*").Add(goType(t.Elem))
		}
		return goType(t.Elem)
	case *model.Union:
		return jen.Id(names.Go(t.Name))
	case *model.Timestamp:
		return jen.Qual("time", "Time")
	case *model.GUID:
		return jen.Id("GUID")
	case *model.Struct, *model.Nested:
		return jen.Id(names.Go(model.RecordOf(t).Name))
	default:
		panic(model.Unhandled{Case: t})
	}
}

// isPointer reports whether nil takes a pointer. A slice or a map has a nil of its own.
func isPointer(t *model.Nullable) bool {
	switch t.Elem.(type) {
	case *model.Bytes, *model.List, *model.Map, *model.Union:
		return false
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Struct, *model.Nested, *model.Nullable, *model.Timestamp, *model.GUID:
		return true
	default:
		panic(model.Unhandled{Case: t.Elem})
	}
}

// scalarType returns the smallest integer type that holds s.
func scalarType(s model.Scalar) *jen.Statement {
	name := "int" + strconv.Itoa(s.Storage().Bits)
	if !s.Signed {
		name = "u" + name
	}
	return jen.Id(name)
}

func (g *generator) hasVersion() bool {
	return slices.ContainsFunc(g.schema.Context, (*model.ContextVar).IsVersion)
}
