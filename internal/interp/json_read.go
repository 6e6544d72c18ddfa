package interp

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// ReadMessage reads {"packet": ..., "value": ...}.
func ReadMessage(s *model.Schema, node *syntax.Node, diags *diag.List) (Message, bool) {
	before := diags.Errors()
	name := node.Get("packet")
	for _, pair := range node.Pairs {
		if keys := []string{"packet", "value"}; !slices.Contains(keys, pair.Key.Text) {
			diags.Errorf(pair.Key.Pos, "unknown key %q%s", pair.Key.Text, diag.Hint(pair.Key.Text, keys))
		}
	}
	if name == nil || name.Kind != syntax.Scalar {
		diags.Errorf(node.Pos, `expected {"packet": NAME, "value": {...}}`)
		return Message{}, false
	}
	packet := s.Packet(name.Text)
	if packet == nil {
		diags.Errorf(name.Pos, "%s has no packet %q%s", s.Name, name.Text, diag.Hint(name.Text, model.Names(s.Packets)))
		return Message{}, false
	}
	value := model.NewStruct(packet.Record)
	if given := node.Get("value"); given != nil {
		value = ReadStruct(packet.Record, given, diags)
	}
	return Message{packet, value}, diags.Errors() == before
}

// ReadStruct reads a record's value. The result means nothing if an error was added.
func ReadStruct(r *model.Record, node *syntax.Node, diags *diag.List) *model.StructValue {
	return reader{diags}.record(r, node)
}

// ReadValue reads a value, and returns nil after an error.
func ReadValue(t model.Type, node *syntax.Node, diags *diag.List) model.Value {
	before := diags.Errors()
	value := reader{diags}.value(t, node, "")
	if diags.Errors() > before {
		return nil
	}
	return value
}

type reader struct{ diags *diag.List }

// errorf reports a fault in a value, which belongs to the named field if there is one.
func (r reader) errorf(pos diag.Pos, field, format string, args ...any) {
	if field != "" {
		format, args = "%s: "+format, append([]any{field}, args...)
	}
	r.diags.Errorf(pos, format, args...)
}

func (r reader) expect(kind syntax.Kind, node *syntax.Node, field, want string) bool {
	if node.Kind != kind {
		found := [...]string{syntax.Null: "null", syntax.Scalar: "a single value", syntax.Sequence: "a list", syntax.Mapping: "an object"}
		r.errorf(node.Pos, field, "expected %s, found %s", want, found[node.Kind])
	}
	return node.Kind == kind
}

func (r reader) record(record *model.Record, node *syntax.Node) *model.StructValue {
	value := model.NewStruct(record)
	if !r.expect(syntax.Mapping, node, "", "an object with the fields of "+record.Name) {
		return value
	}
	for _, pair := range node.Pairs {
		name := pair.Key.Text
		member := record.Member(name)
		if member == nil {
			r.diags.Errorf(pair.Key.Pos, "%s has no field %q%s", record.Name, name, unknownFieldHint(record, name))
			continue
		}
		value.Members[member.Index] = r.member(member, pair.Value)
	}
	return value
}

func (r reader) member(m *model.Member, node *syntax.Node) model.Value {
	if hidden := node.Get("hidden"); m.Secret && hidden != nil && len(node.Pairs) == 1 && hidden.Text == "true" {
		r.errorf(node.Pos, m.Name, "the secret is hidden; write its value here, or decode again with --show-secrets")
		return nil
	}
	if !m.Secret {
		return r.value(m.Type, node, m.Name)
	}
	var faults diag.List // they would quote the value
	value := reader{&faults}.value(m.Type, node, m.Name)
	if faults.Errors() > 0 {
		r.errorf(faults.All()[0].Pos, m.Name, "%s", model.SecretFault(m.Type))
	}
	return value
}

const computedHint = "; it is computed, so leave it out"

func unknownFieldHint(record *model.Record, name string) string {
	hint := diag.Hint(name, model.Names(record.Members))
	if slices.Contains(model.Names(record.Computed), name) {
		hint = computedHint
	}
	model.Walk(record.Items, func(item model.Item) {
		computed := false
		switch item := item.(type) {
		case *model.Count:
			computed = item.Name == name
		case *model.Const:
			computed = item.Name == name
		case *model.Field, *model.Pad, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
		if computed {
			hint = computedHint
		}
	})
	return hint
}

func (r reader) value(t model.Type, node *syntax.Node, field string) model.Value {
	switch t := t.(type) {
	case *model.Nullable:
		if node.Kind == syntax.Null {
			return model.NullValue{}
		}
		return r.value(t.Elem, node, field)
	case *model.List:
		items := make(model.ListValue, len(node.Items))
		if r.expect(syntax.Sequence, node, field, "a list") {
			for i, item := range node.Items {
				items[i] = r.value(t.Item, item, field)
			}
		}
		return items
	case *model.Map:
		return r.entries(t, node, field)
	case *model.Struct, *model.Nested:
		return r.record(model.RecordOf(t), node)
	case *model.Int:
		if t.Enum != nil && t.Enum.Flags && node.Kind == syntax.Sequence {
			var bits uint64
			for _, item := range node.Items {
				bits |= model.NumOf(r.scalar(t, item, field)).Bits()
			}
			return model.Uint(bits)
		}
	case *model.Union:
		return r.union(t, node, field)
	case *model.Any:
		if node.Kind == syntax.Null {
			return model.Zero(t)
		}
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID:
	default:
		panic(model.Unhandled{Case: t})
	}
	return r.scalar(t, node, field)
}

func (r reader) union(t *model.Union, node *syntax.Node, field string) model.Value {
	if node.Kind == syntax.Null {
		return model.NullValue{}
	}
	names := make([]string, len(t.Cases))
	for i, c := range t.Cases {
		names[i] = c.Struct.Record.Name
	}
	if node.Kind != syntax.Mapping || len(node.Pairs) != 1 {
		orNull := "null, or "
		if t.Tag != nil || t.From != nil {
			orNull = ""
		}
		r.errorf(node.Pos, field, `expected %sone struct of %s under its name, such as {"%s": {...}}`, orNull, t.Name, names[0])
		return nil
	}
	name := node.Pairs[0].Key
	i := slices.Index(names, name.Text)
	if i < 0 {
		r.errorf(name.Pos, field, "%s has no struct %q%s", t.Name, name.Text, diag.Hint(name.Text, names))
		return nil
	}
	return model.UnionValue{Case: t.Cases[i], Value: r.record(t.Cases[i].Struct.Record, node.Pairs[0].Value)}
}

func (r reader) entries(t *model.Map, node *syntax.Node, field string) model.Value {
	entries := model.MapValue{}
	r.expect(syntax.Mapping, node, field, "an object")
	seen := map[model.Value]bool{}
	for _, pair := range node.Pairs {
		key := r.scalar(t.Key, pair.Key, field)
		if key == nil {
			continue
		}
		if seen[key] {
			r.errorf(pair.Key.Pos, field, "the key %s is repeated", pair.Key.Text)
		}
		seen[key] = true
		entries = append(entries, model.MapEntry{Key: key, Value: r.value(t.Value, pair.Value, field)})
	}
	slices.SortFunc(entries, model.CompareKeys)
	return entries
}

// scalar returns nil after an error.
func (r reader) scalar(t model.Type, node *syntax.Node, field string) (value model.Value) {
	integer, isInt := t.(*model.Int)
	namedNull := isInt && integer.Enum != nil && integer.Enum.ByName(node.Text) != nil
	if !namedNull && !r.expect(syntax.Scalar, node, field, describe(t)) {
		return nil
	}
	var err error
	switch t := t.(type) {
	case *model.Int:
		value, err = ParseMember(t, node.Text)
	case *model.Float:
		value, err = parseFloat(t, node.Text)
	case *model.Bool:
		var b bool
		b, err = ParseBool(node.Text)
		value = model.BoolValue(b)
	case *model.Bytes:
		var data []byte
		data, err = ParseHex(node.Text)
		value = model.BytesValue(data)
	case *model.Any:
		var data []byte
		data, err = ParseHex(node.Text)
		value = keptValue(data)
	case *model.Text:
		value = model.TextValue(node.Text)
	case *model.Timestamp:
		value, err = parseTime(node.Text)
	case *model.GUID:
		value, err = parseGUID(node.Text)
	case *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union:
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
	if err != nil {
		r.errorf(node.Pos, field, "%v", err)
		return nil
	}
	return value
}

func describe(t model.Type) string {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return "a member of " + t.Enum.Name + " or a number"
		}
	case *model.Bool:
		return "true or false"
	case *model.Text:
		return "text"
	case *model.Bytes:
		return "bytes in hex"
	case *model.Any:
		return "the bytes of a MessagePack value in hex"
	case *model.Timestamp:
		return "a time such as 2024-05-17T09:30:00Z"
	case *model.GUID:
		return "a GUID"
	case *model.Float:
	case *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union:
		panic(model.Unhandled{Case: t})
	}
	return "a number"
}
