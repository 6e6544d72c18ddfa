package codec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// function prints one function of the lowering, or one search.
type function struct {
	*module
	*lower.Func
	code
	scope  *scope
	locals map[string]int

	cursor string // the name of the PacketCursor
	start  string // the position of the packet, unless that is 0
	cell   *cell  // while a run is printed
	hasAt  bool   // the local for where a run starts has been declared
	waits  bool   // it is a generator that yields until more bytes have come
	loops  int
	search *search

	vars    map[*lower.Var]term
	origins map[*lower.Var]lower.Expr // the place that a variable stands for
	// A variable that changes has the span of all its values. A first printing gathers those for the second.
	spans, gathered map[*lower.Var]span

	fillings []*filling // the first is the function's own
	slots    map[lower.Expr]*slot
}

func (m *module) newFunction(lowered *lower.Func) *function {
	return &function{
		module: m, Func: lowered, cursor: map[bool]string{false: "r", true: "w"}[lowered.Mode == lower.Encode],
		locals: map[string]int{}, vars: map[*lower.Var]term{}, origins: map[*lower.Var]lower.Expr{},
		gathered: map[*lower.Var]span{}, slots: map[lower.Expr]*slot{},
	}
}

func (f *function) decodes() bool { return f.Mode == lower.Decode || f.Mode == lower.Skim }

// changesValues reports whether the function works on a program's values in place, and trusts their types.
func (f *function) changesValues() bool { return f.Mode == lower.Diff || f.Mode == lower.Patch }

// print returns a function whose signature and body build gives, with the statements that depend on them.
func (m *module) print(lowered *lower.Func, build func(*function) signature) string {
	f := m.newFunction(lowered)
	f.spans = map[*lower.Var]span{}
	lower.Walk(lowered.Body, func(op lower.Op) {
		if v := lower.Assigned(op); v != nil {
			f.spans[v] = spanOfType(v.Of)
		}
	})
	var head signature
	f.inBlock(func() { head = build(f) })
	if len(f.gathered) > 0 {
		first := f
		f = m.newFunction(lowered)
		f.spans = first.spans
		maps.Copy(f.spans, first.gathered)
		f.inBlock(func() { head = build(f) })
	}
	return head.spell(f.dropUnread()) + " {\n" + f.code.String() + "\n}"
}

type signature struct {
	name       string // with any keywords before it
	parameters []string
	result     string
}

func (s signature) spell(reads map[string]int) string {
	parameters := slices.Clone(s.parameters)
	for i, parameter := range parameters {
		if name := parameter[:strings.IndexAny(parameter, "?:")]; reads[name] == 0 {
			parameters[i] = "_" + parameter
		}
	}
	return fmt.Sprintf("%s(%s): %s", s.name, strings.Join(parameters, ", "), s.result)
}

func spanOfType(t lower.Type) span {
	switch {
	case !isInteger(t):
		return span{}
	case t.Kind == lower.IsLength || t.Kind == lower.IsPosition:
		return lengths
	}
	return spanOf(scalarOf(t).Range())
}

// variant is a function of the lowering, as it is or as a generator.
type variant struct {
	lower.Key
	waits bool
}

// functionOf returns the name of the function that encodes, decodes or skims a record.
func (m *module) functionOf(key lower.Key, waits bool) string {
	verb := "read"
	switch {
	case key.Mode == lower.Encode:
		verb = "write"
	case key.Mode == lower.Skim:
		verb = "skim"
	case waits:
		verb = "await"
	}
	name := verb + names.Pascal(key.Record.Name) + only(key.Header != nil && !waits, "Inside") + only(key.Lenient, "Leniently") + only(key.InBits, "InBits")
	return m.declare(variant{key, waits}, name, func(name string) string {
		return m.print(m.lowering.Func(key), func(f *function) signature {
			f.waits = waits
			return f.codec(name)
		})
	})
}

// codec prints the body of a function for a record. Its errors learn the packet's name, or the field that the caller gives.
func (f *function) codec(name string) signature {
	record := names.TypeScriptType(f.Record.Name)
	head := signature{"function " + name, []string{f.cursor + ": PacketCursor"}, "void"}
	if f.Mode == lower.Encode {
		head.parameters = append(head.parameters, "value: "+record)
	}
	rethrown := call("inPacket", "error", shape.String(f.Record.Name))
	if !f.IsWhole() {
		head.parameters, rethrown = append(head.parameters, "field: string"), "inField(error, field)"
	} else if f.decodes() && isIdentified(f.Packet) {
		head.parameters = append(head.parameters, "senders: Sender[]")
	}
	head.parameters = append(head.parameters, f.handedDown()...)
	f.catching(rethrown, func() {
		if f.Header != nil {
			f.start = f.constant(f.name("", "start"), f.here(nil)).text
		}
		if f.Mode == lower.Encode {
			f.line(`checkObject(value, "");`)
		}
		f.filling(func() { f.ops(f.Body) })
		if f.Mode == lower.Decode || f.Mode == lower.Skim && f.keepsMember() {
			head.result = record
			f.returnRecord()
		}
	})
	if f.waits {
		head.name, head.result = "function* "+name, "Generator<void, "+head.result+">"
	}
	return head
}

// handedDown returns the parameters for what the records around this one know.
func (f *function) handedDown() (parameters []string) {
	for i, v := range f.Captures {
		m := f.Record.Captures[i]
		f.origins[v], f.vars[v] = lower.Member{Of: lower.Self{}, Member: m}, typed(f.name(v.Field, ""), m.Type, f.Big(m))
		parameters = append(parameters, f.vars[v].text+": "+localType(m.Type, f.Big(m)))
	}
	if f.Depth != nil {
		f.vars[f.Depth], parameters = plain("depth").within(uint31s, false), append(parameters, "depth: number")
	}
	return parameters
}

// catching prints statements whose errors are changed on their way out.
func (f *function) catching(rethrown string, body func()) {
	f.line("try {")
	f.inBlock(body)
	f.line("} catch (error) {")
	f.indented(func() { f.line("throw %s;", rethrown) })
	f.line("}")
}

// wideType returns the annotation that keeps a local from the narrow type of its first value, if it needs one.
func (f *function) wideType(value term) string {
	return only(f.scope.knows(narrowing(value.text)), ": "+shape.Integer(value.big))
}

// constant declares a local, and returns it as a term like its value.
func (f *function) constant(name string, value term) term {
	f.add(&line{local: name, typed: f.wideType(value), text: value.text})
	value.text, value.level, value.op, value.literal = name, tightest, "", false
	return value
}

func (f *function) call(op *lower.Call) {
	arguments := []any{f.cursor}
	if op.Mode == lower.Encode {
		arguments = append(arguments, f.recordToWrite(op.Value))
	}
	arguments = append(arguments, shape.String(op.Path))
	for i, capture := range op.Captures {
		value, m := f.value(capture), op.Record.Captures[i]
		if value.least != nil {
			value = value.as(f.Big(m))
		} else if op.Mode == lower.Encode && f.MayLack(m) && model.NotNull(m.Type) != m.Type { // whose local has not been checked for undefined
			value.text += "!"
		}
		arguments = append(arguments, value)
	}
	if op.Depth != nil {
		arguments = append(arguments, f.number(op.Depth))
	}
	invoke := func() {
		result := term{text: only(f.waits, "yield* ") + call(f.functionOf(op.Key, f.waits), arguments...), level: loosest}
		if op.Value != nil && f.decodes() {
			f.assign(op.Value, result)
		} else {
			f.line("%s;", result)
		}
	}
	if op.Secret == nil {
		invoke()
	} else {
		f.catching(call("inSecret", "error", shape.String(model.SecretFault(op.Secret))), invoke)
	}
}
