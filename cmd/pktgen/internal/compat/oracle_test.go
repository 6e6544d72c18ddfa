package compat_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// requireTrueWitness replays a witness as a user would, from what is printed.
func requireTrueWitness(t *testing.T, old, new *model.Schema, f *compat.Finding) {
	w := f.Witness
	var sent struct{ Packet string }
	require.NoError(t, json.Unmarshal([]byte(w.Old), &sent))
	if f.Rule.Name == "packet-ambiguous" {
		sent.Packet = ""
	}
	decode := func(s *model.Schema) (interp.Codec, interp.Message, error) {
		s = cmp.Or(s.WithImports, s)
		codec := interp.New(s)
		for _, setting := range w.Context {
			name, text, _ := strings.Cut(setting, "=")
			v := contextNamed(s, name)
			if now := contextNamed(new, name); v == nil && now != nil {
				v = formerContext(s, new, now)
			}
			if v != nil {
				value, err := interp.ParseContextValue(v, text)
				require.NoError(t, err)
				codec.Context[v.Index] = value
			}
		}
		message, err := decodeLike(codec, w.From, sent.Packet, w.Bytes)
		return codec, message, err
	}
	writer, written, err := decode(old)
	require.NoError(t, err)
	require.Equal(t, w.Old, string(interp.AppendJSON(nil, written)))
	data, err := writer.Encode(written)
	require.NoError(t, err)
	require.Equal(t, w.Bytes, data)
	if sent.Packet != "" && w.New != "" { // with no envelope, a reader is told the packet's new name
		require.NoError(t, json.Unmarshal([]byte(w.New), &sent))
	}
	reader, read, err := decode(new)
	if err != nil {
		require.Empty(t, w.New)
		return
	}
	require.Equal(t, w.New, string(interp.AppendJSON(nil, read)))
	if w.Old == w.New {
		again, _ := reader.Encode(read)
		require.True(t, !bytes.Equal(data, again) || otherSequel(writer, reader, written, read) != "", w.Outcome)
	}
}

// otherSequel names a context that differs after a packet which both schemas have read, or returns "".
func otherSequel(writer, reader interp.Codec, written, read interp.Message) string {
	before, err := writer.After(written)
	if err != nil {
		return ""
	}
	after, err := reader.After(read)
	if err != nil {
		return err.Error()
	}
	for _, v := range reader.Schema.Context {
		if was := formerContext(writer.Schema, reader.Schema, v); was != nil && constantIn(enumOf(was.Type), enumOf(v.Type), before[was.Index]) != after[v.Index] {
			return "the context " + v.Name
		}
	}
	return ""
}

func contextNamed(s *model.Schema, name string) *model.ContextVar {
	for _, v := range s.Context {
		if names.Go(v.Name) == names.Go(name) {
			return v
		}
	}
	return nil
}

// formerContext returns the old context of a name, or else one of that type which is gone.
func formerContext(old, new *model.Schema, v *model.ContextVar) *model.ContextVar {
	if was := contextNamed(old, v.Name); was != nil {
		return was
	}
	for _, was := range old.Context {
		if contextNamed(new, was.Name) == nil && fmt.Sprint(was.Type) == fmt.Sprint(v.Type) {
			return was
		}
	}
	return nil
}

func packetNamed(s *model.Schema, name string) *model.Packet {
	for _, p := range s.Packets {
		if names.Go(p.Name) == names.Go(name) {
			return p
		}
	}
	return nil
}

// decodeLike is told the packet's name, as a program is where there is no envelope.
func decodeLike(c interp.Codec, side model.Direction, name string, data []byte) (interp.Message, error) {
	p := packetNamed(c.Schema, name)
	if !c.Schema.Bare || p == nil {
		return c.Decode(side, data)
	}
	value, err := c.DecodeAs(p, data)
	return interp.Message{Packet: p, Value: value}, err
}

func enumOf(t model.Type) *model.Enum {
	if number, ok := t.(*model.Int); ok {
		return number.Enum
	}
	return nil
}

// constantIn returns the number that a program's constant for a value of the old enum has in the new one.
func constantIn(old, new *model.Enum, value model.Num) model.Num {
	if old == nil || new == nil || old.ByValue(value) == nil {
		return value
	}
	for _, m := range new.Members {
		if names.Go(m.Name) == names.Go(old.ByValue(value).Name) {
			return m.Value
		}
	}
	return value
}

// readerFor sets the new schema's contexts as the same program would. It fails if the program cannot say them.
func (m mutation) readerFor(context model.Context) (reader interp.Codec, ok bool) {
	reader = interp.New(m.new)
	for _, v := range m.new.Context {
		was := formerContext(m.old, m.new, v)
		if was == nil {
			continue
		}
		value := constantIn(enumOf(was.Type), enumOf(v.Type), context[was.Index])
		if !v.Natural().Has(value) || m.has("enum-renumbered") && !sameConstant(enumOf(was.Type), enumOf(v.Type), context[was.Index], value) {
			return reader, false
		}
		reader.Context[v.Index] = value
	}
	return reader, true
}

func sameConstant(old, new *model.Enum, was, now model.Num) bool {
	return old == nil || new == nil || old.ByValue(was) != nil && new.ByValue(now) != nil && names.Go(old.ByValue(was).Name) == names.Go(new.ByValue(now).Name)
}

func (m mutation) has(rule string) bool { return slices.Contains(rulesOf(m.findings), rule) }

// requireSameReading is the oracle: no program that compiles against both outputs may see another value.
// It shares nothing with the comparison but the interpreter and the names of generated Go.
func requireSameReading(t *testing.T, m mutation) {
	for _, p := range m.old.Packets {
		for _, c := range m.casesOf(p) {
			reader, ok := m.readerFor(c.Context)
			for _, side := range []model.Direction{model.FromServer, model.FromClient} {
				written, err := decodeLike(interp.Codec{Schema: m.old, Context: c.Context}, side, p.Name, c.Bytes)
				if err != nil || written.Packet != p || !ok || !p.From.Has(side) {
					continue
				}
				if m.new.Bare && packetNamed(m.new, p.Name) == nil {
					continue // it was renamed, and nothing in its bytes says to what
				}
				_, untold := interp.Codec{Schema: m.old, Context: c.Context}.Decode(side, c.Bytes)
				read, err := decodeLike(reader, side, pick(untold == nil, "", p.Name), c.Bytes)
				problem := misreading(m, side, written, read, err)
				if problem == "" && err == nil && names.Go(read.Packet.Name) == names.Go(p.Name) {
					writer := interp.Codec{Schema: m.old, Context: c.Context}
					problem = cmp.Or(m.miswriting(writer, reader, written, read), otherSequel(writer, reader, written, read))
				}
				if problem != "" {
					t.Fatalf("%s from the %s, % X in context %v: %s\n%s", p.Name, side, c.Bytes, c.Context, problem, m)
				}
			}
		}
	}
}

// miswriting says how the new schema's formulas give other bytes than the old one's, for a value that both have read.
func (m mutation) miswriting(writer, reader interp.Codec, written, read interp.Message) string {
	if m.new.Encoding != model.Binary || read.Packet.Compressed || m.has("padding-used") || m.has("sending-narrowed") {
		return ""
	}
	before, err := writer.Encode(written)
	if after, newErr := reader.Encode(read); err == nil && !bytes.Equal(before, after) {
		return fmt.Sprintf("written back as % X (%v)", after, newErr)
	}
	return ""
}

func misreading(m mutation, side model.Direction, written, read interp.Message, err error) string {
	isCatchAll := slices.ContainsFunc(written.Packet.Headers, (*model.Header).CatchAll)
	isIt := func(p *model.Packet) bool { return names.Go(p.Name) == names.Go(written.Packet.Name) }
	if isCatchAll && m.has("catch-all-narrowed") && (err != nil || !isIt(read.Packet)) {
		return ""
	}
	if err != nil {
		return err.Error()
	}
	sameAPI := !slices.ContainsFunc(m.findings, func(f *compat.Finding) bool { // Go's, so what breaks only TypeScript excuses nothing
		return f.Rule.Class >= compat.API && !strings.Contains(f.Message, "in TypeScript")
	})
	if !isIt(read.Packet) && (sameAPI || slices.ContainsFunc(m.new.Packets, func(p *model.Packet) bool { return isIt(p) && p.From.Has(side) })) {
		return "read as " + read.Packet.Name
	}
	old, new := leavesOf(written), leavesOf(read)
	unclaimed := map[string]int{}
	for _, now := range new {
		if now.sent {
			unclaimed[now.value]++
		}
	}
	for path, was := range old {
		now, kept := new[path]
		if was.sent {
			unclaimed[was.value]--
		}
		switch {
		case kept && now.value != was.value, was.sent && (!kept && sameAPI || unclaimed[was.value] < 0):
			return fmt.Sprintf("%s was %q and is %q", path, was.value, now.value)
		case kept && was.sent && constantIn(was.enum, now.enum, was.number) != was.number:
			return fmt.Sprintf("%s is no longer %s", path, was.enum.ByValue(was.number).Name)
		}
	}
	return ""
}

// leaf is what a program can read of a packet.
type leaf struct {
	value  string // "" for any zero
	sent   bool   // it comes from the wire, and is not only the zero of an absent member
	enum   *model.Enum
	number model.Num
}

type leaves map[string]leaf

// leavesOf returns a message's numbers and texts by their Go expressions. A bool is 0 or 1, and bytes are a list of numbers.
func leavesOf(m interp.Message) leaves {
	all := leaves{}
	all.add(&model.Struct{Record: m.Packet.Record}, m.Value, "")
	if m.Packet.Frame != nil {
		delete(all, "."+names.Go(m.Packet.Frame.Name))
	}
	return all
}

func (all leaves) add(t model.Type, v model.Value, path string) {
	nullable, isNullable := t.(*model.Nullable)
	if isNullable {
		t = nullable.Elem
		if isNull := v == (model.NullValue{}); nullable.Flag != nil && v != nil { // as a bool and a member that may be absent
			all[path+"?"] = leaf{value: pick(isNull, "", "1"), sent: true}
			if isNull {
				return
			}
		}
	}
	switch v := v.(type) {
	case nil:
		if record := model.RecordOf(t); record != nil && !isNullable {
			for _, member := range record.Members {
				all.add(member.Type, nil, path+"."+names.Go(member.Name))
			}
		} else {
			all[path] = leaf{}
		}
	case *model.StructValue:
		for _, member := range model.RecordOf(t).Members {
			all.add(member.Type, v.Members[member.Index], path+"."+names.Go(member.Name))
			if member.Optional {
				all[path+"."+names.GoHas(member)] = leaf{value: pick(v.Members[member.Index] == nil, "", "1")}
			}
		}
	case model.ListValue:
		all[path] = leaf{value: strings.Repeat("*", len(v))}
		for i, item := range v {
			all.add(t.(*model.List).Item, item, fmt.Sprintf("%s[%d]", path, i))
		}
	case model.UnionValue:
		all.add(v.Case.Struct, v.Value, fmt.Sprintf("%s(%s)", path, names.Go(v.Case.Struct.Record.Name)))
	case model.MapValue:
		for i, entry := range v {
			all.add(t.(*model.Map).Key, entry.Key, fmt.Sprintf("%s{%d}", path, i))
			all.add(t.(*model.Map).Value, entry.Value, fmt.Sprintf("%s[%d]", path, i))
		}
	case model.BytesValue:
		all[path] = leaf{value: strings.Repeat("*", len(v))}
		for i, b := range v {
			all.add(nil, model.Uint(uint64(b)), fmt.Sprintf("%s[%d]", path, i))
		}
	case model.BoolValue, model.Num:
		number := model.NumOf(v)
		all[path] = leaf{pick(number.IsZero(), "", number.String()), true, enumOf(t), number}
	case model.FloatValue:
		all[path] = floatLeaf(t.(*model.Float), v)
	case model.GUIDValue:
		all.add(nil, model.BytesValue(v[:]), path)
	case model.TextValue, model.NullValue, model.TimeValue:
		all[path] = leaf{value: pick(model.EqualValues(v, model.Zero(t)), "", fmt.Sprintf("%T %v", v, v)), sent: true}
	}
}

// floatLeaf knows a float with a step by the step that it is on, since its width and its limits only round that.
func floatLeaf(t *model.Float, v model.FloatValue) leaf {
	if t.Steps == nil {
		return leaf{value: pick(v == 0, "", fmt.Sprint("float ", v)), sent: true}
	}
	onStep := t.Steps.Origin + t.Steps.Round(t.Float64(v))*t.Steps.Size
	return leaf{value: pick(onStep == 0, "", fmt.Sprint("step ", onStep)), sent: true}
}
