// Package selftest writes the module that checks a generated codec where it will run.
package selftest

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

//go:embed suite.ts
var suite string

// The import ends in .js, which tsc and bundlers take for the .ts beside it with no setting.
const head = `// %s

import * as codec from %s;

/**
 * Runs the schema's examples, and values that reach every branch: both ways, cut short and past their limits.
 * It logs a line for each failure and one with the totals, and returns the number of failures.
 */
export function selfTest(log: (line: string) => void = console.log): number {
  const suite = new Suite(log, codec.PacketError);
%s  return suite.finish(%s);
}

%s%s`

// printer gathers a function for each packet and each struct of changes, and the calls of those.
type printer struct {
	*shape.Shapes
	calls, functions strings.Builder
}

// File returns PROTOCOL.selftest.ts.
func File(shapes *shape.Shapes) gen.File {
	p, s := &printer{Shapes: shapes}, shapes.Schema
	for _, packet := range p.Packets {
		p.packet(packet)
	}
	for _, r := range p.Structs {
		if r.Changes != nil {
			p.changes(r)
		}
	}
	content := fmt.Appendf(nil, head, gen.Marker(s, "typescript"), shape.String("./"+s.Name+".js"),
		p.calls.String(), shape.String(s.Name), p.functions.String(), strings.Replace(suite, "export class", "class", 1))
	return gen.File{Name: s.Name + ".selftest.ts", Content: content}
}

// function adds the test of a record, unless it has no checks.
func (p *printer) function(r *model.Record, subject string, checks []string) {
	if len(checks) == 0 {
		return
	}
	name := "test" + names.TypeScriptType(r.Name)
	fmt.Fprintf(&p.calls, "  %s(suite);\n", name)
	fmt.Fprintf(&p.functions, "function %s(suite: Suite): void {\n  %s\n%s}\n\n", name, subject, strings.Join(checks, ""))
}

// check returns a call of one of the suite's methods. It leaves out the properties that are empty.
func check(method string, properties ...string) string {
	properties = slices.DeleteFunc(properties, func(property string) bool { return property == "" })
	if line := fmt.Sprintf("  suite.%s(subject, { %s });\n", method, strings.Join(properties, ", ")); len(line) <= shape.MaxLine {
		return line
	}
	return fmt.Sprintf("  suite.%s(subject, {\n    %s,\n  });\n", method, strings.Join(properties, ",\n    "))
}

func when(isWanted bool, text string) string {
	if isWanted {
		return text
	}
	return ""
}

func (p *printer) packet(packet *model.Packet) {
	cases := sample.WithExamples(p.Schema, packet)
	var checks []string
	for _, c := range cases {
		whole := c.WholeLengths(p.Schema, packet)
		checks = append(checks, check("check",
			"name: "+shape.String(c.Name),
			p.context(c.Context),
			when(packet.NeedsSender, sender(c.Codec(p.Schema, packet).Sender)),
			fmt.Sprintf(`bytes: "%X"`, c.Bytes),
			"value: "+p.record(packet.Record, c.Value),
			when(len(whole) > 0, "wholeAt: "+strings.ReplaceAll(fmt.Sprint(whole), " ", ", ")),
			when(packet.Compressed || holdsNaN(packet, c.Value), "bytesMayDiffer: true"),
		))
	}
	for _, r := range sample.Refusals(p.Schema, packet, cases) {
		checks = append(checks, check("checkRefusal",
			"path: "+shape.String(r.Path), p.context(r.Context), when(packet.NeedsSender, sender(r.Sender)), fmt.Sprintf(`bytes: "%X"`, r.Bytes)))
	}
	p.function(packet.Record, p.subject(packet), checks)
}

func (p *printer) subject(packet *model.Packet) string {
	name, context := names.TypeScriptType(packet.Name), "undefined"
	decode, withSender := exported("decode", packet.Record), "(bytes, _, sender) => %s(sender, bytes)"
	if len(p.Schema.Context) > 0 {
		context, withSender = "codec.Context", "(bytes, context, sender) => %s(sender, bytes, context)"
	}
	if packet.NeedsSender {
		decode = fmt.Sprintf(withSender, decode)
	}
	return fmt.Sprintf("const subject: Subject<codec.%s, %s> = { name: %s, encode: %s, decode: %s };",
		name, context, shape.String(packet.Name), exported("encode", packet.Record), decode)
}

func exported(verb string, r *model.Record) string {
	return "codec." + names.TypeScriptFunction(verb, r.Name)
}

func sender(side model.Direction) string { return "sender: " + shape.String(side.String()) }

// holdsNaN may also take a text for one, which only makes that case's check of the encoder less direct.
func holdsNaN(packet *model.Packet, v *model.StructValue) bool {
	return bytes.Contains(interp.AppendValue(nil, &model.Struct{Record: packet.Record}, v), []byte(`"NaN`))
}

func (p *printer) changes(changes *model.Record) {
	of := changes.Changes.Of
	var checks []string
	for _, t := range sample.Transitions(p.Schema, changes) {
		checks = append(checks, check("checkChanges",
			"name: "+shape.String(t.Name),
			"from: "+p.record(of, t.From),
			"to: "+p.record(of, t.To),
			"changes: "+p.record(changes, t.Changes),
			when(t.RefusedAt != "", "refusedAt: "+shape.String(t.RefusedAt)),
		))
	}
	subject := fmt.Sprintf("const subject = { name: %s, diff: %s, apply: %s };",
		shape.String(changes.Name), exported("diff", of), exported("apply", changes))
	p.function(changes, subject, checks)
}
