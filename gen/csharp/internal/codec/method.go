package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// method is one C# method that reads or writes a record, which it knows as `value`. It takes
// the position `at`, and returns the position after the record, or -1 after a fault.
type method struct {
	*Output
	*cs.Printer
	record   *model.Record
	context  string // what conditions read it from
	locals   cs.Locals
	captures map[*model.Member]string // the parameter that holds each

	field   string     // the one that a fault is about
	secret  model.Type // of the secret member that the code is inside, or nil
	indexes []string   // of the loops inside that field

	run       run
	usesRun   bool // so `b` must be declared
	usesStart bool // so `start` must be

	headerEnds map[*model.HeaderField]string // a local for the end of each landmark
}

// run is fields of fixed size that lie side by side from `at` on. They share one size check, so
// their statements wait until the run is flushed. Those reach the run's bytes through `b`.
type run struct {
	size      int
	lines     []string
	constants []constant
}

// constant is known bytes at an offset in a run.
type constant struct {
	offset int
	bytes  []byte
}

// addConstant grows the run by some known bytes, which join those just before them.
func (r *run) addConstant(bytes []byte) {
	last := len(r.constants) - 1
	if last >= 0 && r.constants[last].offset+len(r.constants[last].bytes) == r.size {
		r.constants[last].bytes = append(r.constants[last].bytes, bytes...)
	} else {
		r.constants = append(r.constants, constant{r.size, slices.Clone(bytes)})
	}
	r.size += len(bytes)
}

// words cuts a constant into the fewest pieces of 8, 4, 2 and 1 bytes.
func (c constant) words() []constant {
	var words []constant
	for _, size := range []int{8, 4, 2, 1} {
		for len(c.bytes) >= size {
			words = append(words, constant{c.offset, c.bytes[:size]})
			c = constant{c.offset + size, c.bytes[size:]}
		}
	}
	return words
}

func (g *Output) newMethod(r *model.Record) method {
	m := method{Output: g, record: r, context: "context", captures: map[*model.Member]string{}, headerEnds: map[*model.HeaderField]string{}}
	m.locals = cs.NewLocals("r", "w", "b", "at", "start", "value", "context", "frame", "depth", "marks", "room", "items", "i", "j", "k")
	for _, captured := range r.Captures {
		m.captures[captured] = m.locals.Add(captured.Name, "")
	}
	return m
}

// print writes the whole method. runType is that of `b`.
func (m *method) print(p *cs.Printer, signature, runType string, body func()) {
	p.Gap()
	if isSmall(m.record) {
		p.Line(inline)
	}
	p.Open("%s", signature)
	m.Printer = p.Inner()
	body()
	if m.usesRun {
		p.Linef("%s b;", runType)
	}
	if m.usesStart {
		p.Line("int start = at;")
	}
	p.Append(m.Printer)
	p.Close()
}

// isSmall reports whether a call would be a fair share of the work on a record. The limit is a guess.
func isSmall(r *model.Record) bool {
	const mostBytes = 48
	return r.Size.Max <= mostBytes && !slices.ContainsFunc(r.Members, func(m *model.Member) bool {
		return model.RecordOf(m.Type) != nil || model.ExtentOf(m.Type) != nil
	})
}

// here returns the position of the next field.
func (m *method) here() string { return cs.Plus("at", int64(m.run.size)) }

// inRun returns the index in `b` of an offset in the run. A span holds just the run, and an array the whole packet.
func (m *method) inRun(offset int) string {
	if m.Target.hasSpans() {
		return fmt.Sprint(offset)
	}
	return cs.Plus("at", int64(offset))
}

// packetStart returns the local that keeps where the packet begins.
func (m *method) packetStart() string {
	m.usesStart = true
	return "start"
}

// isLandmark reports whether a length or a checksum finds its place from the end of a header's varint.
func isLandmark(h *model.Header, field *model.HeaderField) bool {
	if h.Length != nil && (h.Length.At.After == field || h.Length.Covers.From.After == field) {
		return true
	}
	return slices.ContainsFunc(h.Trailer, func(t *model.TrailerField) bool { return t.Checksum != nil && t.Checksum.From.After == field })
}

// place returns the position of a place in the packet's header.
func (m *method) place(at model.Place) string {
	from, ok := m.headerEnds[at.After]
	if !ok {
		from = m.packetStart()
	}
	return cs.Plus(from, int64(at.Offset))
}

// about says which field the faults from here on are about.
func (m *method) about(field string) { m.field = field }

// inMember prints what concerns a member that is sent as the type t.
func (m *method) inMember(member *model.Member, t model.Type, body func()) {
	if member.Secret {
		m.secret = t
	}
	body()
	m.secret = nil
}

// hidden keeps a fault from quoting the secret that it is about.
func (m *method) hidden(fault string) string {
	if m.secret == nil {
		return fault
	}
	return cs.Call(fault+".Hiding", cs.String(model.SecretFault(m.secret)))
}

// path returns the arguments that name the current field.
func (m *method) path() string {
	return strings.Join(append([]string{cs.String(m.field)}, m.indexes...), ", ")
}

// nextIndex names the index of a loop that starts here.
func (m *method) nextIndex() string {
	if usual := []string{"i", "j", "k"}; len(m.indexes) < len(usual) {
		return usual[len(m.indexes)]
	}
	return m.locals.Add("", "Index")
}

// atIndex prints what concerns one item of a list.
func (m *method) atIndex(index string, body func()) {
	m.indexes = append(m.indexes, index)
	body()
	m.indexes = m.indexes[:len(m.indexes)-1]
}

// extraParameters declares what a record needs from outside it.
func (m *method) extraParameters(needsContext bool) string {
	var list string
	for _, captured := range m.record.Captures {
		list += ", " + m.TypeName(captured.Type) + " " + m.captures[captured]
	}
	if needsContext {
		list += ", " + m.Support("Context") + " context"
	}
	if m.record.Cycle != nil {
		list += ", int depth"
	}
	return list
}

// extraArguments passes the extraParameters of a record inside this one.
func (m *method) extraArguments(inner *model.Record) string {
	var list string
	for _, captured := range inner.Captures {
		list += ", " + m.member(captured)
	}
	if plan.UsesContext(inner) {
		list += ", context"
	}
	switch {
	case m.record.Deepens(inner):
		list += ", depth + 1"
	case inner.Cycle != nil:
		list += ", 1"
	}
	return list
}

func (m *method) member(member *model.Member) string {
	if parameter, ok := m.captures[member]; ok {
		return parameter
	}
	return "value." + names.Pascal(member.Name)
}

func (m *method) do(function string, arguments ...any) { m.Line(cs.Call(function, arguments...) + ";") }
