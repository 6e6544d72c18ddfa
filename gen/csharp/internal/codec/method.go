package codec

import (
	"fmt"
	"math"
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Lowering returns the lowering of some packets for the csharp target.
func Lowering(packets []*model.Packet) *lower.Lowering {
	return Plain.lowering(packets, lower.DropClears)
}

// lowering writes out no class in a bits block, since that would have to be made, paid for or tested for null at each member.
func (t Target) lowering(packets []*model.Packet, first ...lower.Pass) *lower.Lowering {
	passes := slices.Concat(first, []lower.Pass{lower.JoinPlainHeaders, lower.MergeRuns, lower.EndRunsAtFaults})
	return lower.New(packets, lower.Target{MaxLength: math.MaxInt32, InlinesInBits: t.IsStruct, Passes: passes})
}

// method prints one function of the lowering. It knows its record as `value`, takes the
// position `at`, and returns the position after the record, or -1 after a fault.
type method struct {
	*Output
	*cs.Printer
	*lower.Func
	self    string // what the record is called
	context string // what conditions read it from
	locals  cs.Locals
	vars    map[*lower.Var]string
	items   map[lower.Item]string // the items that are not reached through their list
	held    map[*lower.Var]int    // the lists of Hold and MakeList, with the zeros that null stands for. If none, it is not null
	made    map[lower.Expr]bool   // the lists that loops fill, and do not read
	loops   []loop

	offset    int  // the bytes from `at` on that have been passed
	inCells   bool // the code is inside a run, whose bytes it reaches through `b`
	usesRun   bool // so `b` must be declared
	usesStart bool // so `start` must be

	skims   bool                    // loops and searches go on where an earlier run left them
	peeks   bool                    // see converted.go
	refills bool                    // see refill.go
	quick   bool                    // see quick.go
	spills  map[*lower.PutBits]bool // see quick_bits.go
	search  *search                 // or nil
}

// loop is a list whose item the code is about.
type loop struct{ path, index string }

func (g *Output) newMethod(f *lower.Func) *method {
	m := &method{Output: g, Func: f, context: "context", vars: map[*lower.Var]string{}, items: map[lower.Item]string{}, held: map[*lower.Var]int{}, made: map[lower.Expr]bool{}, self: "value", skims: f.Mode == lower.Skim}
	m.locals = cs.NewLocals("r", "w", "b", "at", "start", "value", "context", "frame", "depth", "marks", "reuse", "room", "items", "size", "asServer", "i", "j", "k")
	for _, parameter := range slices.Concat(f.Captures, f.State, f.Values) {
		m.name(parameter)
	}
	if f.Depth != nil {
		m.vars[f.Depth] = "depth"
	}
	return m
}

// methodOf returns the name of the method for a function of the lowering, and has it printed.
func (g *Output) methodOf(key lower.Key) string {
	if key.Mode == lower.Encode && key.Packet != nil && !lower.Contested(key.Packet) && key.Packet.MaxSize == 0 { // it is the same inside another
		key = lower.Whole(lower.Encode, key.Packet)
	}
	var verb string
	switch key.Mode {
	case lower.Decode:
		verb = "Read"
	case lower.Skim:
		verb = "Skim"
	case lower.Encode:
		verb = "Write"
	case lower.Size, lower.Diff, lower.Patch, lower.Follow:
		panic(model.Unhandled{Case: key.Mode})
	}
	return g.need(key, methodName(verb, key), func(p *cs.Printer, name string) { g.newMethod(g.lowering.Func(key)).print(p, name) })
}

func methodName(verb string, key lower.Key) string {
	name := verb + names.Pascal(key.Record.Name)
	if key.Header != nil && key.Mode != lower.Skim {
		name += "_Nested"
	}
	if key.InBits {
		name += "_" + names.Pascal(model.BitOrderName(key.Order))
	}
	if key.Lenient {
		name += "_Lenient"
	}
	return name
}

func (m *method) signature(name string) string {
	if m.Mode == lower.Encode {
		access, needsContext := "private", lower.UsesContext(m.Record)
		value := m.ValueParameter(m.Record, "value")
		if m.IsWhole() {
			access, needsContext = "internal", m.NeedsContext(m.Key.Packet)
		}
		if m.IsWhole() && m.picksFrame(m.Key.Packet) {
			value += ", bool asServer"
		}
		return fmt.Sprintf("%s static int %s(ref %s w, int at, %s%s)", access, name, m.writerType(), value, m.parameters(needsContext))
	}
	parameters := m.ByReference(m.Record, m.Type(m.Record.Name)) + " value"
	if m.IsWhole() && m.Key.Packet.Frame != nil {
		parameters += ", " + m.TypeName(m.Key.Packet.Frame.Type) + " frame"
	}
	parameters += m.parameters(lower.UsesContext(m.Record))
	if m.skims {
		parameters += ", Marks marks"
	}
	if m.refills && m.holdsReferences(m.Record) {
		parameters += ", ref " + m.reuseType() + " reuse"
	}
	return fmt.Sprintf("private static int %s(ref %s r, int at, %s)", name, m.ReaderType(), parameters)
}

// parameters declares what a record needs from outside it.
func (m *method) parameters(needsContext bool) (list string) {
	for _, captured := range m.Captures {
		list += ", " + m.typeName(captured.Of) + " " + m.vars[captured]
	}
	if needsContext {
		list += ", " + m.Support("Context") + " context"
	}
	if m.Depth != nil {
		list += ", int depth"
	}
	for _, v := range m.State {
		list += ", ref " + m.typeName(v.Of) + " " + m.vars[v]
	}
	return list
}

// arguments passes the parameters of a record inside this one.
func (m *method) arguments(call *lower.Call) (list string) {
	for _, captured := range call.Captures {
		list += ", " + m.expr(captured)
	}
	if lower.UsesContext(call.Record) {
		list += ", context"
	}
	if call.Depth != nil {
		list += ", " + m.expr(call.Depth)
	}
	for _, v := range call.State {
		list += ", ref " + m.vars[v]
	}
	return list
}

func (m *method) print(p *cs.Printer, name string) {
	p.Gap()
	if isSmall(m.Key) {
		p.Line(inline)
	}
	p.Open("%s", m.signature(name))
	p.Open("unchecked")
	m.Printer = p.Inner()
	runType := m.Target.inputType()
	if m.Mode == lower.Encode {
		runType = m.Target.outputType()
		if !m.Target.IsStruct(m.Record) && len(m.Record.Members) > 0 {
			m.Linef("value = value ?? new %s();", m.Type(m.Record.Name))
		}
	}
	m.ops(m.Body)
	m.Linef("return %s;", m.here())
	if m.usesRun {
		p.Linef("%s b;", runType)
	}
	if m.usesStart {
		p.Line("int start = at;")
	}
	p.Append(m.Printer)
	p.Close()
	p.Close()
}

// isSmall reports whether a call would be a fair share of the work on a record. The limit is a guess.
func isSmall(key lower.Key) bool {
	const mostBytes = 48
	size := key.Record.Size
	if key.InBits {
		size = key.Record.InBits.Size.Bytes()
	}
	return size.Max <= mostBytes && !slices.ContainsFunc(key.Record.Members, func(m *model.Member) bool {
		t := model.NotNull(m.Type)
		_, isUnion := t.(*model.Union)
		return isUnion || model.RecordOf(t) != nil || model.ExtentOf(t) != nil
	})
}

// name gives a variable its local.
func (m *method) name(v *lower.Var) string {
	role := names.Pascal(v.Role)
	if role == "" && names.Camel(v.Field) == "" {
		role = "Value"
	}
	m.vars[v] = m.locals.Add(v.Field, role)
	return m.vars[v]
}

// nameList is name for a list or bytes, which have no field inside another list.
func (m *method) nameList(v *lower.Var, zerosOfNull int) string {
	m.vars[v], m.held[v] = m.locals.Add(v.Field, "List"), zerosOfNull
	return m.vars[v]
}

// here returns the position of the cursor.
func (m *method) here() string { return cs.Plus("at", int64(m.offset)) }

// advance makes `at` the cursor.
func (m *method) advance() {
	if m.offset > 0 {
		m.Linef("at += %d;", m.offset)
		m.offset = 0
	}
}

// inRun returns the index in `b` of an offset in the run. A span holds just the run, and an array the whole packet.
func (m *method) inRun(offset int) string {
	if m.Target.hasSpans() {
		return fmt.Sprint(offset)
	}
	return cs.Plus("at", int64(offset))
}

// throws reports whether the method has no bytes, and so no position to return after a fault.
func (m *method) throws() bool { return m.Mode == lower.Patch || m.Mode == lower.Follow }

// side returns the reader or the writer, or what else makes faults.
func (m *method) side() string {
	if m.throws() {
		return m.Support("_Apply")
	}
	if m.Mode == lower.Encode {
		return "w"
	}
	return "r"
}

// buffer returns all the bytes that positions count in.
func (m *method) buffer() string {
	if m.Mode == lower.Encode {
		return "w.Buffer"
	}
	if m.peeks {
		return "data"
	}
	return "r.Data"
}

func (m *method) do(function string, arguments ...any) { m.Line(cs.Call(function, arguments...) + ";") }
