package compat

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// Witness is bytes that the old schema writes and the new one refuses or reads differently.
type Witness struct {
	From    model.Direction // one side
	Context []string        // name=value, for each context that is not at its default
	Bytes   []byte
	Old     string // what was written, as a line of `pktgen decode --format json`
	New     string // what the new schema reads, likewise; "" if it refuses
	Outcome string // what the new schema does, such as "reads hue as 3, not 2"
}

// The search for a witness gives up after this many sites, and this many values at each.
const (
	maxSites    = 4
	maxAttempts = 24
)

// illustrate gives a finding its contexts, its layouts and, if it breaks the wire, a witness.
func (c *comparer) illustrate(f *Finding) {
	if len(f.sites) == 0 {
		return
	}
	c.renew()
	f.When = c.spellContexts(f)
	shown := f.sites[0]
	if f.Rule.Class == Wire {
		for _, s := range f.sites[:min(len(f.sites), maxSites)] {
			if f.Witness = s.witness(f.Rule); f.Witness != nil {
				shown = s
				break
			}
		}
	}
	if shown.oldRecord != nil {
		f.Old, f.New = recordLayout(shown.oldRecord, f.marks), recordLayout(shown.newRecord, f.marks)
		return
	}
	contexts, _ := c.settle(shown)
	marks := append(slices.Clone(f.marks), f.Pos, f.OldPos)
	f.Old = packetLayout(shown.old, shown.oldFlat, contexts.old, marks)
	if shown.new != nil {
		f.New = packetLayout(shown.new, shown.newFlat, contexts.new, marks)
	}
}

// packetLayout lays a packet out in the frame of f, or in its first if f is nil.
func packetLayout(p *model.Packet, f *flat, context model.Context, marks []diag.Pos) *Layout {
	if len(p.Headers) == 0 {
		return recordLayout(p.Record, marks)
	}
	header := p.Headers[0]
	if f != nil {
		header = f.header
	}
	rows := layout.Packet(header, layout.Options{Context: context, Expand: true})
	return &Layout{Name: p.Name, Rows: marked(rows, marks)}
}

func recordLayout(r *model.Record, marks []diag.Pos) *Layout {
	return &Layout{Name: r.Name, Keyed: true, Rows: marked(layout.Members(r), marks)}
}

func marked(rows []layout.Row, marks []diag.Pos) []Row {
	all := make([]Row, len(rows))
	for i, row := range rows {
		all[i] = Row{row, row.Pos.File != nil && slices.Contains(marks, row.Pos)}
	}
	return all
}

// witness tries values until the two schemas disagree about the site's own member. A break that moves
// later bytes may show anywhere, so for those any disagreement will do if there is no better.
func (s site) witness(rule *Rule) (fallback *Witness) {
	contexts, paths := s.settle(s)
	s.paths = paths
	local := s.oldFlat == nil && (rule == typeChanged || rule == defaultChanged) || rule == enumValueChanged || rule == encodingChanged
	var header *model.Header
	if s.oldFlat != nil {
		header = s.oldFlat.header
	}
	for attempt := range maxAttempts {
		f := &filler{
			site: s, style: style(attempt), rand: rand.New(rand.NewPCG(uint64(attempt), 0)),
			context: contexts.old, numbers: map[*model.Member]model.Num{},
		}
		value := f.packet(header, s.old, "")
		if f.made > maxValues {
			continue
		}
		w, at := s.try(value, contexts, rule)
		switch {
		case w == nil:
		case s.path == "" || inside(at, s.path) || at != "" && inside(s.path, at):
			return w
		case fallback == nil && !local:
			fallback = w
		}
	}
	return fallback
}

// try writes a value with the old schema and reads it with the new. It also returns the path at which they disagree.
func (s site) try(value *model.StructValue, contexts setting, rule *Rule) (*Witness, string) {
	writer := interp.Codec{Schema: s.comparer.old, Context: contexts.old}
	reader := interp.Codec{Schema: s.comparer.new, Context: contexts.new}
	data, err := writer.Encode(interp.Message{Packet: s.old, Value: value})
	if err != nil {
		return nil, ""
	}
	for offset, b := range s.start {
		if offset >= len(data) {
			return nil, ""
		}
		data[offset] = b
	}
	for _, side := range sides {
		if !s.from.Has(side) {
			continue
		}
		written, err := writer.Decode(side, data)
		if err != nil || written.Packet != s.old {
			continue
		}
		if again, err := writer.Encode(written); err != nil || !bytes.Equal(again, data) {
			continue
		}
		w := &Witness{From: side, Context: contexts.text, Bytes: data, Old: string(interp.AppendJSON(nil, written))}
		read, err := reader.Decode(side, data)
		if refusal := new(interp.Error); errors.As(err, &refusal) {
			w.Outcome = "refuses them: " + refusal.Error()
			return w, withoutIndexes(refusal.Path)
		}
		w.New = string(interp.AppendJSON(nil, read))
		if read.Packet != s.new {
			w.Outcome = fmt.Sprintf("reads them as %s %s", read.Packet.Name, interp.AppendValue(nil, &model.Struct{Record: read.Packet.Record}, read.Value))
			return w, s.path
		}
		if outcome, at := s.disagreement(written, read, rule); outcome != "" {
			w.Outcome = outcome
			return w, at
		}
	}
	return nil, ""
}

func withoutIndexes(path string) string {
	parts := strings.Split(path, "[")
	for i := 1; i < len(parts); i++ {
		_, rest, _ := strings.Cut(parts[i], "]")
		parts[i] = "]" + rest
	}
	return strings.Join(parts, "[")
}

// found is a value that a decoder found.
type found struct {
	path    string // with indexes
	text    string // as JSON
	meaning string // the same for all types in code that hold the same bytes
}

// inventory is a packet's values, by their paths without indexes.
type inventory struct {
	paths  []string
	values map[string][]found
}

func takeInventory(m interp.Message) *inventory {
	all := &inventory{values: map[string][]found{}}
	all.add(&model.Struct{Record: m.Packet.Record}, m.Value, "")
	return all
}

func (all *inventory) add(t model.Type, value model.Value, path string) {
	if nullable, ok := t.(*model.Nullable); ok && value != (model.NullValue{}) {
		t = nullable.Elem
	}
	meaning := ""
	switch value := value.(type) {
	case nil:
		return
	case *model.StructValue:
		for _, m := range model.RecordOf(t).Members {
			all.add(m.Type, value.Members[m.Index], strings.TrimPrefix(path+"."+m.Name, "."))
		}
		return
	case model.ListValue:
		all.note(path, fmt.Sprint(len(value), plural(len(value), " item", " items")), fmt.Sprint(len(value)))
		for i, item := range value {
			all.add(t.(*model.List).Item, item, fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.MapValue:
		for i, entry := range value {
			all.add(t.(*model.Map).Key, entry.Key, path+"{}")
			all.add(t.(*model.Map).Value, entry.Value, fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.BytesValue:
		all.note(path, string(interp.AppendValue(nil, t, value)), fmt.Sprint(len(value)))
		for i, b := range value {
			all.add(plainByte, model.Uint(uint64(b)), fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.Num:
		meaning = value.String()
	case model.BoolValue:
		meaning = pick(bool(value), "1", "0")
	default:
		meaning = string(interp.AppendValue(nil, t, value))
	}
	all.note(path, string(interp.AppendValue(nil, t, value)), meaning)
}

func (all *inventory) note(path, text, meaning string) {
	key := withoutIndexes(path)
	if all.values[key] == nil {
		all.paths = append(all.paths, key)
	}
	all.values[key] = append(all.values[key], found{path, text, meaning})
}

// disagreement says how a value was misread: one at the site if there is any, else the first.
func (s site) disagreement(written, read interp.Message, rule *Rule) (outcome, at string) {
	old, new := takeInventory(written), takeInventory(read)
	for _, path := range old.paths {
		if s.old.Frame != nil && path == s.old.Frame.Name {
			continue
		}
		now := new.values[path]
		for _, heir := range s.became[path] {
			if now == nil {
				now = new.values[heir]
			}
		}
		for i, was := range old.values[path] {
			text := ""
			switch {
			case i >= len(now):
				text = fmt.Sprintf("loses %s, which is %s", was.path, was.text)
			case was.meaning != now[i].meaning || rule == enumValueChanged && path == s.path && was.text != now[i].text:
				text = fmt.Sprintf("reads %s as %s, not %s", now[i].path, now[i].text, was.text)
			default:
				continue
			}
			if inside(path, s.path) {
				return text, path
			}
			if outcome == "" {
				outcome, at = text, path
			}
		}
	}
	return outcome, at
}
