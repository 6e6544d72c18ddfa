package check

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// packedField reads a field of a MessagePack record.
func (b *block) packedField(pair syntax.Pair) {
	bound := b.declare(pair.Key.Text, pair.Key.Pos)
	spec := b.typeSpec(pair.Value)
	if bound == nil || spec == nil {
		return
	}
	decl := model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}
	keyNode, defaultNode := spec.take("key"), spec.take("default")
	secrecy, lenient := secretOption(spec), spec.flag("lenient")
	t := b.valueType(spec, true)
	if t == nil {
		return
	}
	member := b.addMember(bound, decl, t, false)
	if member == nil {
		return
	}
	secrecy.mark(member)
	member.Key, member.Lenient = b.position, model.Leniency(lenient)
	if lenient && holdsRecord(t) {
		b.errorf(decl.Pos, "in a MessagePack schema `lenient` waives the limits of numbers; give it to the fields of the struct")
	}
	if b.record.NamedKeys {
		b.nameKey(member, keyNode)
	} else {
		b.indexKey(member, keyNode)
	}
	if defaultNode != nil {
		b.onceSettled(t, func() bool {
			member.Default = b.defaultValue(t, defaultNode)
			return true
		})
	}
	b.items = append(b.items, &model.Field{Decl: decl, Member: member, Type: t})
}

func holdsRecord(t model.Type) (found bool) {
	model.WalkType(t, func(inner model.Type) {
		_, isUnion := inner.(*model.Union) // its cases may not be known yet
		found = found || isUnion || model.RecordOf(inner) != nil
	})
	return found
}

// indexKey gives a member its place in the array.
func (b *block) indexKey(member *model.Member, node *syntax.Node) {
	known := true
	if node != nil && startsWithLetter(node.Text) {
		b.errorf(node.Pos, "a key is a number, unless the struct, the packet or the schema says `keys: names`")
		return
	}
	if node != nil {
		member.Key, known = b.bounded(node, "a key", 0, maxMemberKey)
	}
	if first := b.keys[member.Key]; first != nil && known {
		b.errorf(member.Pos, "%s has the key %d, as %s does on %v", member.Name, member.Key, first.Name, diag.Related(first.Pos))
	} else if known {
		b.keys[member.Key] = member
	}
}

// nameKey gives a member its key in the map.
func (b *block) nameKey(member *model.Member, node *syntax.Node) {
	member.KeyName = member.Name
	if node != nil {
		name, ok := b.text(node, "the key's name")
		if ok && (name == "" || len(name) > maxKeyName || strings.ContainsFunc(name, unicode.IsControl)) {
			b.errorf(node.Pos, "a key has 1 to %d bytes, and no control characters", maxKeyName)
		}
		member.KeyName = name
	}
	if first := b.keyNames[member.KeyName]; first != nil {
		b.errorf(member.Pos, "%s has the key %q, as %s does on %v", member.Name, member.KeyName, first.Name, diag.Related(first.Pos))
	}
	b.keyNames[member.KeyName] = member
}

// defaultValue returns nil after an error, and for a null, which is the default anyway.
func (b *block) defaultValue(t model.Type, node *syntax.Node) model.Value {
	if b.record.ValueType {
		b.errorf(node.Pos, "a field of a `value` struct cannot have a default, because C# 9 gives structs no initializers")
		return nil
	}
	value := interp.ReadValue(t, node, b.diags)
	if value == nil || node.Kind == syntax.Null && model.EqualValues(value, model.NullValue{}) {
		return nil
	}
	t = model.NotNull(t)
	switch t.(type) {
	case *model.Int, *model.Float:
		if _, err := interp.EncodeValue(t, value); err != nil {
			b.errorf(node.Pos, "this default cannot be written: %s", err.Detail)
		}
	case *model.Bool, *model.Text:
	case *model.Bytes, *model.List, *model.Map, *model.Struct, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		if !model.EqualValues(value, model.Zero(t)) {
			b.errorf(node.Pos, "%s can only default to empty", t)
		}
	}
	return value
}

func (b *block) mapType(spec *typeSpec) model.Type {
	spec.what = "a map"
	keySpec, valueNode := b.typeSpec(spec.take("map")), spec.need("to")
	if keySpec == nil || valueNode == nil {
		return nil
	}
	valueSpec := b.itemSpec(spec, valueNode)
	if valueSpec == nil {
		return nil
	}
	t := &model.Map{Key: b.valueType(keySpec, false), Value: b.valueType(valueSpec, false)}
	switch t.Key.(type) {
	case nil:
	case *model.Int, *model.Text, *model.GUID:
		if t.Value != nil {
			return t
		}
	case *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Map, *model.Struct, *model.Nested, *model.Nullable,
		*model.Union, *model.Timestamp, *model.Any:
		b.errorf(keySpec.namePos, "a map's key is an integer, an enum, a string or a guid, not %s", t.Key)
	}
	return nil
}

func (c *checker) unionKey(p *model.Packet, m *mapping) bool {
	if c.bare && !m.has("opcode") {
		return true
	}
	node := m.need("opcode")
	if node == nil {
		return false
	}
	key, ok := c.bounded(node, "a union key", math.MinInt32, math.MaxInt32)
	p.Key, c.opcodePos[p] = int32(key), node.Pos
	return ok
}

// uniqueUnionKeys refuses two packets with one key. Of imported packets, it drops those that a later one takes the place of.
func (c *checker) uniqueUnionKeys(s *model.Schema) {
	byKey := map[int32]*model.Packet{}
	gone := map[*model.Packet]bool{}
	for _, p := range s.Packets {
		if c.moduleAt(p.Pos).bare {
			gone[p] = true // it has no key to be known by
			continue
		}
		switch first := byKey[p.Key]; {
		case first == nil:
		case s == c.schema:
			c.errorf(c.opcodePos[p], "%s has the opcode %d, as %s does on %v; a union key names one packet, in both directions",
				p.Name, p.Key, first.Name, diag.Related(c.opcodePos[first]))
			continue
		case c.isOwn(p.Pos) && !c.tolerant && !slices.Contains(p.Replaces, first):
			c.errorf(c.opcodePos[p], "the opcode of %s is taken by %s on %v; choose another, or say `replaces: %s`",
				p.Name, first.Name, diag.Related(c.opcodePos[first]), first.Name)
		default:
			gone[first] = true
		}
		byKey[p.Key] = p
	}
	if len(gone) > 0 {
		packets := s.Packets
		*s = *s.WithoutPackets()
		for _, p := range keep(packets, func(p *model.Packet) bool { return !gone[p] }) {
			s.AddPacket(p)
		}
	}
}
