// Package wireshark writes a dissector in Lua. The file is a reader that is the same for every schema,
// from the folder lua, and then the schema as tables, conditions too. So Lua's limits on locals, jumps and functions
// cannot bind a schema, and those on one expression are met by cutting tables into pieces.
package wireshark

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

//go:embed lua/*.lua
var support embed.FS

// enclosed are the parts whose locals no other names. Each is a function, because one has room for only 200 of them.
var enclosed = []string{"formulas", "converted", "binary_unions", "states", "litenet", "uo"}

const (
	schemaStart = `
-- The schema. A record is a struct or a packet. It is a function so that the locals above leave it all of Lua's registers.

local function describe_schema(_ENV)
local pieces = {} -- of tables that are too deep for one statement

`
	schemaEnd = "end\n\ndescribe_schema(words)\nregister()\n"
)

// Generate returns PROTOCOL.lua.
func Generate(own *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	if _, err := gen.SelectOnly(own, options.Packets); err != nil {
		return nil, err
	}
	// A dissector reads whole connections, so unlike a codec it needs the imported packets too.
	s := own
	if own.WithImports != nil {
		s = own.WithImports
	}
	d := &dissector{schema: s, latin: map[string]string{}, parts: map[string]bool{}}
	d.schemaTables(own.Name, options)

	var out strings.Builder
	fmt.Fprintf(&out, "-- %s\n--\n-- A Wireshark dissector. Put it in the folder of personal Lua plugins, or run: tshark -X lua_script:%s.lua\n", gen.Marker(own, "wireshark"), own.Name)
	for _, part := range d.supportParts() {
		text, err := support.ReadFile("lua/" + part + ".lua")
		if err != nil {
			return nil, err
		}
		lua := strings.ReplaceAll(string(text), "\r\n", "\n")
		if slices.Contains(enclosed, part) {
			lua = "do (function()\n" + lua + "end)() end\n"
		}
		out.WriteString("\n" + lua)
	}
	out.WriteString(schemaStart + d.out.String() + schemaEnd)
	return []gen.File{{Name: own.Name + ".lua", Content: []byte(out.String())}}, nil
}

// dissector writes the tables of one schema.
type dissector struct {
	schema *model.Schema
	out    strings.Builder
	pieces int           // that have been cut from tables
	inBits bool          // what is being written is in a bits block
	digits *model.Record // the wire of the converted type that is being written

	enums       index[*model.Enum]
	records     index[*model.Record]
	unions      index[*model.UnionDecl]
	conversions index[*model.Converted]
	cycles      index[*model.Cycle]
	headers     index[*model.Header]
	nodes       index[*model.Dispatch]

	latin    map[string]string // the names that filters spell otherwise
	charsets index[model.Charset]
	parts    map[string]bool // the files of lua that only some schemas need
}

func (d *dissector) supportParts() []string {
	parts := []string{"numbers", "text", "reader", "limits"}
	switch d.schema.Encoding {
	case model.MessagePack:
		parts = append(parts, "msgpack")
	case model.Binary:
		parts = append(parts, "conditions", "binary_bits", "binary_types", "binary_items", "binary_frames")
	}
	return slices.Concat(parts, d.needed("zlib", "checksums"), []string{"fields", "show", "register"}, d.needed("contexts"), d.needed(enclosed...))
}

func (d *dissector) needed(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !d.parts[part] })
}

func (d *dissector) assign(target string, value fmt.Stringer) {
	d.out.WriteString(d.assignment(target, value))
}

func (d *dissector) schemaTables(protocol string, options gen.Options) {
	s := d.schema
	var ports []string
	for _, port := range options.Ports {
		ports = append(ports, strconv.Itoa(int(port)))
	}
	top := block("").set("name", quote(protocol)).flag("reserved", names.IsWiresharkKeyword(protocol) || d.startsAPreference(protocol)).set("ports", quote(strings.Join(ports, ","))).
		set("budget", number(s.Budget)).flag("datagram", s.Datagram).set("contexts", d.contexts())
	packets := table("")
	for _, p := range s.Packets {
		packets.add(number(d.records.of(p.Record)))
	}
	top.set("packets", packets)
	switch s.Encoding {
	case model.MessagePack:
		top.flag("bare", s.Bare).flag("enveloped", !s.Bare).flag("lz4", s.LZ4)
	case model.Binary:
		top.set("dispatch", d.dispatch())
	}
	top.flag("imports_litenet", slices.Contains(model.Names(s.Imports), "litenetlib"))
	d.parts["uo"] = isUltimaOnline(s)
	d.parts["litenet"] = !d.parts["uo"]
	if d.parts["uo"] {
		d.ultimaOnline(top)
	}

	// Records and unions come to light as others are written, and enums must be there before all that name them.
	byRecord := map[*model.Record]*model.Packet{}
	for _, p := range s.Packets {
		byRecord[p.Record] = p
	}
	var rest []string
	for i, unions := 0, 0; i < len(d.records.all); i++ {
		r := d.records.all[i]
		leftOut := len(options.Packets) > 0 && !slices.Contains(options.Packets, r.Name)
		rest = append(rest, d.assignment(fmt.Sprintf("records[%d]", i+1), d.record(r, byRecord, leftOut)))
		for ; unions < len(d.unions.all); unions++ {
			rest = append(rest, d.assignment(fmt.Sprintf("unions[%d]", unions+1), d.cases(d.unions.all[unions])))
		}
	}
	rest = append(rest, d.frames()...)
	for i, form := range d.conversions.all {
		rest = append(rest, d.assignment(fmt.Sprintf("conversions[%d]", i+1), d.conversion(form)))
	}
	for i, e := range d.enums.all {
		d.assign(fmt.Sprintf("enums[%d]", i+1), d.enum(e))
	}
	d.out.WriteString(strings.Join(rest, ""))
	d.codePages()
	for _, name := range slices.Sorted(maps.Keys(d.latin)) {
		d.assign(fmt.Sprintf("latin[%s]", quote(name)), quote(d.latin[name]))
	}
	d.assign("schema", top)
}

func (d *dissector) record(r *model.Record, packets map[*model.Record]*model.Packet, leftOut bool) *luaTable {
	t := block("").set("name", d.name(r.Name)).flag("named_keys", r.NamedKeys)
	if r.Cycle != nil {
		t.set("cycle", number(d.cycles.of(r.Cycle))).set("max_depth", number(r.Cycle.MaxDepth))
	}
	if d.schema.Encoding.SelfDescribing() && r.HasRequired() {
		t.set("required", required(r))
	}
	if p := packets[r]; p != nil {
		t.doc(p.Doc).flag("client", p.From.Has(model.FromClient)).flag("server", p.From.Has(model.FromServer)).flag("left_out", leftOut).
			flag("lenient", bool(p.Lenient)).flag("ignore_trailing", p.IgnoreTrailing).flag("lenient_trailing", p.LenientTrailing)
		if d.schema.Encoding.SelfDescribing() {
			t.set("key", number(int(p.Key)))
		}
		if p.MaxSize > 0 {
			t.set("max_size", number(p.MaxSize))
		}
		if len(p.Sets) > 0 {
			t.set("sets", d.sets(p.Sets))
		}
		for _, h := range p.Headers {
			d.headers.of(h)
		}
	}
	if !r.NeedsBits {
		t.set("items", d.items(block(""), r.Items))
	}
	if r.InBits != nil {
		t.set("items_in_bits", d.withinBits(func() *luaTable { return d.items(block(""), r.InBits.Items) }))
	}
	return t
}

func (d *dissector) enum(e *model.Enum) *luaTable {
	t := block("").flag("flags", e.Flags).flag("closed", e.Closed)
	if e.Flags && e.Closed {
		t.set("named_bits", num(model.Uint(e.NamedBits())))
	}
	for _, m := range e.Members {
		member := table("").set("name", quote(m.Name)).set("value", num(m.Value))
		if e.Flags {
			d.name(m.Name)
			member.doc(m.Doc)
		}
		t.add(member)
	}
	return t
}

func (d *dissector) codePages() {
	for _, charset := range d.charsets.all {
		if high := charset.HighHalf(); high != nil {
			page := table("")
			for _, r := range high {
				page.add(code(fmt.Sprintf("0x%04X", r)))
			}
			d.assign("code_pages."+charset.String(), page)
		}
	}
}

// name quotes a name that becomes part of a filter.
func (d *dissector) name(name string) code {
	if latin := names.Wireshark(name); latin != name {
		d.latin[name] = latin
	}
	return quote(name)
}

// index numbers things from 1, as they are first met.
type index[T comparable] struct {
	all     []T
	numbers map[T]int
}

func (x *index[T]) of(thing T) int {
	if x.numbers == nil {
		x.numbers = map[T]int{}
	}
	if x.numbers[thing] == 0 {
		x.all = append(x.all, thing)
		x.numbers[thing] = len(x.all)
	}
	return x.numbers[thing]
}
