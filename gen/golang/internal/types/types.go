// Package types prints the structs, unions and enums that hold a schema's values.
package types

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Print prints the package's comment, packets, structs and enums.
func Print(f *jen.File, pkg *gopkg.Package) {
	for _, line := range spell.CommentLines(
		fmt.Sprintf("Package %s encodes and decodes the packets of the %s protocol.", pkg.Name, pkg.Schema.Name),
		pkg.Schema.Doc,
		"Each packet is a struct whose pointer is a [Packet]. [DecodeServer] and [DecodeClient] read whichever "+
			"packet that side sent, and a [Decoder] does so into values that it reuses. [ServerPacketSize] and "+
			"[ClientPacketSize] cut a stream into packets. An error in a packet is a [*PacketError].",
	) {
		f.PackageComment(line)
	}
	for _, p := range pkg.Packets {
		spell.Declare(f, packetSummary(pkg, p), p.Doc).Add(structType(p.Record))
	}
	for _, r := range pkg.Structs {
		spell.Declare(f, structSummary(r), r.Doc).Add(structType(r))
	}
	for _, u := range pkg.Unions {
		unionType(f, u, pkg.Schema.Encoding.SelfDescribing())
	}
	for _, e := range pkg.Enums {
		enumType(f, e)
	}
}

func structSummary(r *model.Record) string {
	name := names.Go(r.Name)
	if r.Changes == nil {
		return name + " is a part of a packet."
	}
	return fmt.Sprintf("%s is what has changed in a [%s]. See [%[1]s.Diff] and [%[1]s.Apply].", name, names.Go(r.Changes.Of.Name))
}

func packetSummary(pkg *gopkg.Package, p *model.Packet) string {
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
			text := "opcode " + spell.NumberText(opcode, true)
			if len(p.Headers) > 1 || h.Fields[0].Item != h.Opcode.Item {
				text += " in frame " + h.Frame.Name
			}
			if h.Senders() != p.From {
				text += " from the " + h.Senders().String()
			}
			opcodes = append(opcodes, text)
		}
	}
	if pkg.Schema.Encoding.SelfDescribing() && !pkg.Schema.Bare {
		opcodes = append(opcodes, fmt.Sprint("union key ", p.Key))
	}
	summary := names.Go(p.Name) + " is a packet from " + sender
	if len(opcodes) > 0 {
		summary += ", with " + strings.Join(opcodes, " or ")
	}
	if p.When != nil {
		summary += ". It is sent only when " + p.When.String()
	}
	for _, set := range p.Sets {
		summary += ". After it, " + set.Var.Name + " is " + set.To.String()
	}
	return summary + "."
}

func structType(r *model.Record) jen.Code {
	notes := memberNotes.Of(r)
	return jen.Type().Id(names.Go(r.Name)).StructFunc(func(g *jen.Group) {
		for _, m := range r.Members {
			spell.Comment(g, gen.Sentences(m.Doc, notes[m]))
			g.Id(names.GoField(m)).Add(spell.Type(m.Type))
			if m.Optional {
				g.Id(names.GoHas(m)).Bool()
			}
		}
	})
}

// unionType prints a sealed interface, and makes a pointer to each of its structs one.
func unionType(f *jen.File, u *model.Union, sendsNil bool) {
	var cases []string
	for _, c := range u.Cases {
		cases = append(cases, "[*"+names.Go(c.Struct.Record.Name)+"]")
	}
	name := names.Go(u.Name)
	summary := name + " is one of " + strings.Join(cases, ", ") + ". A type switch tells which. Only a nullable field takes nil."
	if sendsNil {
		summary = name + " is " + strings.Join(cases, ", ") + " or nil. A type switch tells which."
	}
	spell.Declare(f, summary, u.Doc).
		Type().Id(name).Interface(jen.Id("isCaseOf" + name).Params())
	f.Line()
	for _, c := range u.Cases {
		f.Func().Params(spell.PointerType(c.Struct.Record)).Id("isCaseOf" + name).Params().Block()
	}
}

var memberNotes = gen.Notes{
	Name:     names.Go,
	Optional: func(m *model.Member) string { return "It is left off unless " + names.GoHas(m) + " is set." },
	Secret:   "It is secret: fmt and log/slog do not show it.",
	Null:     "It may be nil.",
}
