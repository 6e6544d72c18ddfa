package check

import (
	"math"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// packedField reads a field of a MessagePack record.
func (b *block) packedField(pair syntax.Pair, position int) {
	bound := b.declare(pair.Key.Text, pair.Key.Pos)
	spec := b.typeSpec(pair.Value)
	if bound == nil || spec == nil {
		return
	}
	decl := model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}
	keyNode, defaultNode := spec.take("key"), spec.take("default")
	t := b.valueType(spec, true)
	if t == nil {
		return
	}
	member := b.addMember(bound, decl, t, false)
	if member == nil {
		return
	}
	member.Key = position
	keyIsKnown := true
	if keyNode != nil {
		member.Key, keyIsKnown = b.bounded(keyNode, "a key", 0, maxMemberKey)
	}
	if first := b.keys[member.Key]; first != nil && keyIsKnown {
		b.errorf(decl.Pos, "%s has the key %d, as %s does on line %d", member.Name, member.Key, first.Name, first.Pos.Line)
	} else if keyIsKnown {
		b.keys[member.Key] = member
	}
	if defaultNode != nil {
		member.Default = b.defaultValue(t, defaultNode)
	}
	b.items = append(b.items, &model.Field{Decl: decl, Member: member, Type: t})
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
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
	}
	switch t.(type) {
	case *model.Int, *model.Float:
		if _, err := interp.EncodeValue(t, value); err != nil {
			b.errorf(node.Pos, "this default cannot be written: %s", err.Detail)
		}
	case *model.Bool, *model.Text:
	default:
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
	case *model.Int, *model.Text:
		if t.Value != nil {
			return t
		}
	default:
		b.errorf(keySpec.namePos, "a map's key is an integer, an enum or a string, not %s", t.Key)
	}
	return nil
}

func (c *checker) unionKey(p *model.Packet, node *syntax.Node) bool {
	if node == nil {
		return false
	}
	key, ok := c.bounded(node, "a union key", math.MinInt32, math.MaxInt32)
	p.Key, c.opcodePos[p] = int32(key), node.Pos
	return ok
}

func (c *checker) uniqueUnionKeys() {
	byKey := map[int32]*model.Packet{}
	for _, p := range c.schema.Packets {
		if first := byKey[p.Key]; first != nil {
			c.errorf(c.opcodePos[p], "%s has the opcode %d, as %s does on line %d; a union key names one packet, in both directions",
				p.Name, p.Key, first.Name, c.opcodePos[first].Line)
			continue
		}
		byKey[p.Key] = p
	}
}
