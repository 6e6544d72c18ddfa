package shape

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// MaxLine is the width after which a statement is broken, where that is easy.
const MaxLine = 120

// Declarations returns the exported types and enums, each as its text.
func (s *Shapes) Declarations() (all []string) {
	for _, p := range s.Packets {
		all = append(all, s.record(p.Record, p.Doc, senders[p.From]))
	}
	all = append(all, s.side("ServerPacket", model.FromServer), s.side("ClientPacket", model.FromClient))
	for _, r := range s.Structs {
		all = append(all, s.record(r, r.Doc, ""))
	}
	for _, u := range s.Unions {
		var cases []string
		for _, c := range u.Cases {
			cases = append(cases, Type(c.Struct, false))
		}
		all = append(all, alias(u.Doc, names.TypeScriptType(u.Name), cases))
	}
	for _, e := range s.Enums {
		all = append(all, enum(e))
	}
	if len(s.Schema.Context) > 0 {
		all = append(all, context(s.Schema))
	}
	return all
}

var senders = map[model.Direction]string{
	model.FromServer: "The server sends it.", model.FromClient: "The client sends it.", model.FromBoth: "Both sides send it.",
}

// Documented returns some lines of code after their comment.
func Documented(doc string, lines ...string) string {
	return strings.Join(append(Doc(doc), lines...), "\n")
}

// braced returns the lines of a declaration with a body.
func braced(head string, body []string, tail string) []string {
	if len(body) == 0 {
		return []string{head + " {}" + tail}
	}
	return []string{head + " {", "  " + strings.ReplaceAll(strings.Join(body, "\n"), "\n", "\n  "), "}" + tail}
}

var memberNotes = gen.Notes{
	Name:     func(name string) string { return name },
	Optional: func(*model.Member) string { return "It is left off if it is undefined." },
	Secret:   "It is secret: no error quotes it.",
}

func (s *Shapes) record(r *model.Record, doc, note string) string {
	var body []string
	if tag := s.Tag(r); tag != "" {
		body = append(body, tag+": "+String(r.Name)+";")
	}
	notes := memberNotes.Of(r)
	for _, m := range r.Members {
		format := "%s: %s;"
		if s.MayLack(m) {
			format = "%s?: %s | undefined;"
		}
		if s.MayLack(m) && IsInherited(m.Name) {
			notes[m] += " Every object inherits this name, so the compiler wants `undefined` where it is left out."
		}
		body = append(body, Documented(gen.Sentences(m.Doc, notes[m]), fmt.Sprintf(format, m.Name, Type(m.Type, s.Big(m)))))
	}
	return Documented(gen.Sentences(doc, note), braced("export interface "+names.TypeScriptType(r.Name), body, "")...)
}

func (s *Shapes) side(name string, side model.Direction) string {
	var packets []string
	for _, p := range s.Packets {
		if p.From.Has(side) {
			packets = append(packets, names.TypeScriptType(p.Name))
		}
	}
	return alias("Any packet that the "+side.String()+" sends. Its `$packet` tells which.", name, packets)
}

func alias(doc, name string, cases []string) string {
	if len(cases) == 0 {
		cases = []string{"never"}
	}
	head := "export type " + name + " ="
	if line := head + " " + strings.Join(cases, " | ") + ";"; len(line) <= MaxLine {
		return Documented(doc, line)
	}
	return Documented(doc, head+"\n  | "+strings.Join(cases, "\n  | ")+";")
}

func enum(e *model.Enum) string {
	name, big := names.TypeScriptEnum(e.Name), IsBigEnum(e)
	var body []string
	for _, m := range e.Members {
		body = append(body, Documented(m.Doc, m.Name+": "+Number(m.Value, e.Flags, big)+","))
	}
	values, note := Integer(big), "A number that has no name is valid too."
	switch {
	case IsLiteralUnion(e):
		values, note = fmt.Sprintf("(typeof %[1]s)[keyof typeof %[1]s]", name), ""
	case e.Flags:
		note = "Join these flags with `|`."
	}
	return Documented(gen.Sentences(e.Doc, note), append(braced("export const "+name+" =", body, " as const;"), "export type "+name+" = "+values+";")...)
}

func context(s *model.Schema) string {
	var body []string
	for _, v := range s.Context {
		t := "string"
		if !v.IsVersion() {
			t = Type(v.Type, model.IsBigInt(v.Type))
		}
		body = append(body, Documented(gen.Sentences(v.Doc, gen.ContextNote(v)), v.Name+"?: "+t+";"))
	}
	return Documented("What both sides know without sending it. A variable that is left out has its default.", braced("export interface Context", body, "")...)
}
