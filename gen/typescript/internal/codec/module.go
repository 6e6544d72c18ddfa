// Package codec prints the operations of package lower as TypeScript. It holds no logic of the wire. What it decides
// is the language's own: which integers are number and which bigint, and that an encoder is given values of any type.
package codec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/runtime"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// module is one output. Its declarations are printed only if something that is exported reaches them.
type module struct {
	*shape.Shapes
	lowering *lower.Lowering
	budgeted map[*model.Record]bool
	selected map[*model.Packet]bool
	costs    *costs

	printers map[string]func() string // by the name that they declare
	names    map[any]string           // by what the declaration is for
}

// Lowering returns the lowering for TypeScript.
func Lowering(shapes *shape.Shapes) *lower.Lowering { return newModule(shapes).lowering }

func newModule(shapes *shape.Shapes) *module {
	m := &module{Shapes: shapes, selected: map[*model.Packet]bool{}, printers: map[string]func() string{}, names: map[any]string{}, costs: newCosts(shapes)}
	for _, p := range m.Packets {
		m.selected[p] = true
	}
	m.budgeted = lower.Budgeted(m.Packets, m.Schema.Budget, lower.Costs{Item: m.costs.item, TextByte: textCost})
	m.lowering = lower.New(m.Packets, lower.Target{
		MaxLength: maxLength, NarrowWords: true, KnowsAbsence: true,
		Passes: []lower.Pass{
			lower.DropCharges(m.budgeted), lower.DropAbsences, lower.CheckLengthFirst,
			forEncoders(lower.InlineItems), lower.MergeRuns, forEncoders(lower.StrideLoops),
		},
	})
	return m
}

// forEncoders leaves a decoder as it is. That spends its time on making objects, and gains nothing by the pass.
func forEncoders(pass lower.Pass) lower.Pass {
	return func(l *lower.Lowering, f *lower.Func) {
		if f.Mode == lower.Encode {
			pass(l, f)
		}
	}
}

// Module returns the text of a module.
func Module(shapes *shape.Shapes) string {
	m := newModule(shapes)
	helpers := runtime.Declarations(m.features())
	for _, d := range helpers {
		m.printers[d.Name] = func() string { return d.Text }
	}
	m.declareForRuntime()
	exported := m.exports()
	roots := append(m.emptyValues(), "PacketError", "PacketBytes", "Sender")
	if !m.Schema.Datagram {
		roots = append(roots, "PacketReader")
	}
	printed, order := m.reach(slices.Concat(exported, roots))

	parts := []string{"// " + gen.Marker(m.Schema, "typescript") + "\n/* eslint-disable */"}
	if m.Schema.Doc != "" {
		parts = append(parts, strings.Join(shape.Doc(m.Schema.Doc), "\n"))
	}
	if printed["deflateLast"] != "" {
		parts = append(parts, `import { Unzlib, inflateSync, zlibSync } from "fflate";`)
	}
	var last []string
	for _, d := range helpers {
		if text, isReached := printed[d.Name]; isReached {
			last = append(last, text)
			delete(printed, d.Name)
		}
	}
	parts = slices.Concat(parts, m.Declarations(), exported)
	for _, name := range order {
		if text, isOwn := printed[name]; isOwn {
			parts = append(parts, text)
		}
	}
	return strings.Join(append(parts, last...), "\n\n") + "\n"
}

// reach prints the declarations that some code names, and those that they name, each just after its first use.
func (m *module) reach(roots []string) (printed map[string]string, order []string) {
	printed = map[string]string{}
	var visit func(code string)
	visit = func(code string) {
		for name := range identifiers(code) {
			if _, done := printed[name]; !done && m.printers[name] != nil {
				printed[name], order = m.printers[name](), append(order, name)
				visit(printed[name])
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return printed, order
}

// declare returns the name of the declaration for a key, which is printed if it is reached.
func (m *module) declare(key any, name string, print func(name string) string) string {
	if m.names[key] == "" {
		unused := name
		for n := 2; m.printers[unused] != nil; n++ {
			unused = name + strconv.Itoa(n)
		}
		m.names[key], m.printers[unused] = unused, func() string { return print(unused) }
	}
	return m.names[key]
}

// declareForRuntime has those things printed on demand that the runtime expects of a schema.
func (m *module) declareForRuntime() {
	m.printers["maxMemory"] = func() string { return "const maxMemory = " + strconv.Itoa(m.Schema.Budget) + ";" }
	m.printers["defaultContext"], m.printers["checkVariables"] = m.defaultContext, m.checkVariables
	m.printers["namedStates"] = m.namedStates
	for _, side := range sides {
		m.printers["headerFrom"+sideName(side)] = func() string { return m.headerSearch(side) }
		m.printers["sizeFrom"+sideName(side)] = func() string { return m.sizeSearch(side) }
		m.printers["readFrom"+sideName(side)] = func() string { return m.readSearch(side) }
	}
}

// features says which optional parts of the runtime the module has.
func (m *module) features() map[string]bool {
	features := map[string]bool{"context": m.hasContext(), "budget": len(m.budgeted) > 0, "sets": len(m.Schema.Settable()) > 0}
	for _, p := range m.Packets {
		features["skims"] = features["skims"] || m.skims(p)
		for r := range gen.Held(p.Record) {
			model.Walk(r.Items, func(item model.Item) { features["bits"] = features["bits"] || holdsBits(item) })
		}
	}
	return features
}

func holdsBits(item model.Item) (holds bool) {
	switch item := item.(type) {
	case *model.Bits:
		return true
	case *model.Field:
		model.WalkType(item.Type, func(t model.Type) {
			list, isList := t.(*model.List)
			holds = holds || isList && list.Packed
		})
	case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Tail:
	}
	return holds
}

func (m *module) hasContext() bool { return len(m.Schema.Context) > 0 }
