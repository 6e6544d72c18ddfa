package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (c *checker) examples(def *definition) {
	defer func(diags *diag.List) { c.diags = diags }(c.diags)
	c.diags = c.exampleDiags
	for i, node := range c.list(def.examples, "a list of examples") {
		errorsBefore := c.diags.Errors()
		m := c.mapping(node, "an example", "name", "doc", "context", "bytes", "value")
		example := &model.Example{Decl: model.Decl{Name: fmt.Sprint("example ", i+1), Doc: m.doc(), Pos: node.Pos}}
		if name := m.take("name"); name != nil {
			example.Name, _ = c.text(name, "the example's name")
		}
		example.Context = c.exampleContext(m.take("context"), def)
		run := exampleRun{checker: c, packet: def.packet, example: example, bytesNode: m.take("bytes"), valueNode: m.take("value")}
		if run.bytesNode != nil {
			example.Bytes, _ = parse(c, run.bytesNode, "bytes in hex", interp.ParseHex)
		}
		if def.packet == nil || c.facts[def.record].broken {
			continue
		}
		if run.valueNode != nil && run.valueNode.Kind != syntax.Null {
			example.Value = interp.ReadStruct(def.record, run.valueNode, c.diags)
		} else if run.bytesNode == nil || run.valueNode != nil {
			example.Value = model.NewStruct(def.record)
		}
		if c.diags.Errors() == errorsBefore && run.roundTrip() {
			def.packet.Examples = append(def.packet.Examples, example)
		}
	}
}

// exampleContext starts from the defaults, or from the first context in which the packet exists.
func (c *checker) exampleContext(node *syntax.Node, def *definition) model.Context {
	given := map[int]model.Num{}
	for _, pair := range c.pairs(node, "a mapping such as {client: 5.0.9.1}") {
		name := pair.Key.Text
		if v := c.contextVar(name); v != nil {
			given[v.Index] = c.contextValue(v, pair.Value)
		} else {
			c.errorf(pair.Key.Pos, "unknown context %q%s", name, diag.Hint(name, c.contextNames()))
		}
	}
	withGiven := func(context model.Context) model.Context {
		context = slices.Clone(context)
		for i := range context {
			if value, ok := given[i]; ok {
				context[i] = value
			}
		}
		return context
	}
	context := withGiven(c.schema.DefaultContext())
	if p := def.packet; p != nil && !p.ExistsIn(context) {
		for _, region := range p.Regions(context) {
			if other := withGiven(region.Sample); p.ExistsIn(other) {
				return other
			}
		}
	}
	return context
}

type exampleRun struct {
	*checker
	packet               *model.Packet
	example              *model.Example
	bytesNode, valueNode *syntax.Node // either may be nil
}

func (r exampleRun) failf(node *syntax.Node, format string, args ...any) bool {
	pos := r.example.Pos
	if node != nil {
		pos = node.Pos
	}
	r.errorf(pos, "example %q: %s", r.example.Name, fmt.Sprintf(format, args...))
	return false
}

// roundTrip runs the example both ways, and completes its bytes and value.
func (r exampleRun) roundTrip() bool {
	e, codec := r.example, interp.Codec{Schema: r.schema, Context: r.example.Context, ShowSecrets: true}
	var decoded *model.StructValue
	var err error
	if p := r.packet; p.Sided() && (e.Value != nil || p.NeedsSender) {
		if e.Value == nil || p.HeaderOf(e.Value) == nil {
			return r.failf(r.valueNode, "each side has its own header, so `value` must have %s",
				p.FrameChoices(func(h *model.Header) string { return "`frame: " + h.Frame.Name + "`" }))
		}
		codec = codec.ForValue(p, e.Value)
	}
	if r.bytesNode != nil {
		decoded, err = codec.DecodeAs(r.packet, e.Bytes)
		if err != nil {
			return r.failf(r.bytesNode, "the bytes do not decode: %v", err)
		}
	}
	written, err := codec.Encode(interp.Message{Packet: r.packet, Value: cmp.Or(e.Value, decoded)})
	if err != nil {
		return r.failf(cmp.Or(r.valueNode, r.bytesNode), "the value does not encode: %v", err)
	}
	var spans []interp.Span
	codec.Trace = func(span interp.Span) { spans = append(spans, span) }
	e.Value, err = codec.DecodeAs(r.packet, written)
	if err != nil {
		return r.failf(r.valueNode, "the encoded value does not decode: %v", err)
	}
	switch {
	case r.drifts(written):
		return r.failf(cmp.Or(r.valueNode, r.bytesNode), "a float is too narrow to tell its steps apart here, so the decoded value encodes differently; use f64, a larger `step` or another value")
	case r.bytesNode == nil:
		e.Bytes = written
	case !model.EqualValues(e.Value, decoded):
		return r.failf(r.bytesNode, "the bytes and the value differ in %s", difference(r.packet.Record, decoded, e.Value))
	case !r.packet.Compressed && !bytes.Equal(written, e.Bytes):
		return r.failf(r.bytesNode, "the bytes give this value, but an encoder writes it differently%s: %.48X", firstDifference(e.Bytes, written, spans), written)
	}
	return true
}

// drifts reports whether a coarse float keeps the decoded value from giving the same bytes, as the emitted tests expect of it.
func (r exampleRun) drifts(written []byte) bool {
	if !slices.ContainsFunc(r.packet.SteppedFloats(), (*model.Float).IsCoarse) {
		return false
	}
	again, _ := interp.Codec{Schema: r.schema, Context: r.example.Context}.Encode(interp.Message{Packet: r.packet, Value: r.example.Value})
	return !bytes.Equal(again, written)
}

// difference describes the first member that two values do not agree on.
func difference(record *model.Record, inBytes, inValue *model.StructValue) string {
	for i, member := range record.Members {
		if model.EqualValues(inBytes.Members[i], inValue.Members[i]) {
			continue
		}
		spell := func(v model.Value) []byte {
			if v == nil {
				return []byte("nothing")
			}
			return interp.AppendValue(nil, member.Type, v)
		}
		return fmt.Sprintf("%s: the bytes have %.200s, and the value has %.200s", member.Name, spell(inBytes.Members[i]), spell(inValue.Members[i]))
	}
	return record.Name
}

func firstDifference(given, written []byte, spans []interp.Span) string {
	for _, span := range spans {
		if span.Offset > len(given) || !bytes.HasPrefix(given[span.Offset:], written[span.Offset:][:span.Size]) {
			return fmt.Sprintf(" from offset %d (%s)", span.Offset, cmp.Or(span.Path, span.Text))
		}
	}
	return ""
}
