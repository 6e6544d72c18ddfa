package markdown

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// needs is what the packets and structs of a page use.
type needs struct {
	encoding   model.Encoding
	notes      map[note]bool
	algorithms []model.Algorithm
	converted  []*model.Converted
	unions     map[*model.UnionDecl][]*model.Union // the uses of each
}

func (n *needs) add(which note, needed bool) { n.notes[which] = n.notes[which] || needed }

func (p *page) findNeeds() *needs {
	n := &needs{encoding: p.schema.Encoding, notes: map[note]bool{}, unions: map[*model.UnionDecl][]*model.Union{}}
	for _, r := range p.Structs {
		n.record(r)
		for _, s := range []model.Struct{{Record: r}, {Record: r, InBits: true}} {
			if p.layouts[s] {
				n.items(s.Items(), s.InBits)
			}
		}
	}
	for _, packet := range p.Packets {
		n.record(packet.Record)
		n.items(packet.Items, false)
		n.add(states, packet.When != nil)
		n.add(leniency, bool(packet.Lenient))
		for _, h := range packet.Headers {
			n.frame(h)
		}
		for _, set := range packet.Sets {
			n.add(setting, true)
			model.Inspect(set.To, n.operand, nil)
		}
	}
	for _, union := range p.Unions {
		if union.Tag != nil {
			n.valueType(union.Tag)
		}
	}
	slices.SortStableFunc(n.converted, func(a, b *model.Converted) int { return strings.Compare(a.Name, b.Name) })
	return n
}

func (n *needs) frame(h *model.Header) {
	n.add(bodyLengths, h.Length != nil && h.Length.Covers.Of.IsBodyAlone())
	for _, field := range h.Fields {
		n.item(field.Item)
	}
	for _, field := range h.Trailer {
		sum := field.Checksum
		if sum == nil {
			n.item(field.Const)
			continue
		}
		n.add(checksums, true)
		n.form(sum.Form)
		if !slices.Contains(n.algorithms, sum.Algorithm) {
			n.algorithms = append(n.algorithms, sum.Algorithm)
		}
	}
}

func (n *needs) record(r *model.Record) {
	n.add(namedKeys, r.NamedKeys)
	n.add(computedFields, len(r.Computed) > 0)
	for _, m := range r.Members {
		n.add(secrets, m.Secret)
		n.add(waivedLimits, bool(m.Lenient))
		n.add(requiredMembers, n.encoding.SelfDescribing() && m.Required())
	}
	if r.Changes != nil {
		n.add(changes, true)
		n.add(nearChanges, slices.ContainsFunc(r.Changes.Members, func(c *model.Change) bool { return c.Near != nil }))
	}
}

func (n *needs) items(items []model.Item, inBits bool) {
	model.Walk(items, n.item)
	if inBits {
		n.block(items)
	}
}

// block notes what is special about items that are in bits.
func (n *needs) block(items []model.Item) {
	n.add(bitBlocks, true)
	note := func(t model.Type) {
		_, isList := t.(*model.List)
		n.add(bitData, model.ExtentOf(t) != nil && !isList)
	}
	model.Walk(items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			model.WalkType(item.Type, note)
		case *model.Const:
			note(item.Type)
		case *model.Pad, *model.Count, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
	})
}

func (n *needs) item(item model.Item) {
	n.add(leniency, model.IsLenient(item))
	model.Formulas(item, func(x model.Operand) { model.Inspect(x, n.operand, nil) })
	switch item := item.(type) {
	case *model.Field:
		model.WalkType(item.Type, n.valueType)
	case *model.Const:
		n.valueType(item.Type)
	case *model.Count:
		n.count(item)
	case *model.Split:
		n.form(item.Form)
		for _, part := range item.Parts {
			n.add(limits, model.Limited(part.Type))
		}
	case *model.Sized, *model.Zlib:
		n.count(model.CountOf(item))
	case *model.Bits:
		n.block(item.Items)
	case *model.Choice:
		model.InspectCond(item.Arms[0].When, n.operand, nil)
	case *model.Pad:
	case *model.Tail: // the walk goes on inside
	default:
		panic(model.Unhandled{Case: item})
	}
}

func (n *needs) operand(x model.Operand) {
	measure, isMeasure := x.(*model.Measure)
	if !isMeasure {
		n.add(formulas, model.IsFormula(x))
		return
	}
	switch measure.Function {
	case model.Len, model.Ones:
		n.add(formulas, true)
	case model.TagOf:
		n.add(tagsApart, true)
	}
}

func (n *needs) count(c *model.Count) {
	if c != nil && c.Formula == nil {
		n.valueType(c.Int)
	}
}

func (n *needs) valueType(t model.Type) {
	n.add(limits, model.Limited(t))
	list, isList := t.(*model.List)
	n.add(packedLists, isList && list.Packed)
	switch t := t.(type) {
	case *model.Int, *model.Bool:
		n.form(model.FormOf(t))
	case *model.Float:
		if t.Steps != nil {
			n.add(steps, true)
			n.add(clamping, t.Steps.Clamp)
			n.form(t.Form)
		}
	case *model.Text, *model.Bytes, *model.List:
		n.count(model.ExtentOf(t).Count)
	case *model.Timestamp:
		n.add(timestamps, true)
	case *model.GUID:
		n.add(pick(n.encoding.SelfDescribing(), guids, binaryGUIDs), true)
	case *model.Any:
		n.add(anyValues, true)
	case *model.Nullable:
		n.add(nullables, t.Flag != nil)
	case *model.Union:
		n.unions[t.UnionDecl] = append(n.unions[t.UnionDecl], t)
		if t.Tag != nil {
			n.valueType(t.Tag)
		}
	case *model.Struct, *model.Nested, *model.Map:
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (n *needs) form(form model.Form) {
	switch form := form.(type) {
	case model.Word:
		n.add(oddWidths, form.Scalar != form.Scalar.Storage())
	case model.Varint:
		n.add(varints, true)
		n.add(zigzags, form.Zigzag)
	case model.BitRange:
		n.add(bitRanges, true)
	case *model.Converted:
		if !slices.Contains(n.converted, form) {
			n.converted = append(n.converted, form)
			n.record(form.Wire)
			n.items(form.Wire.Items, false)
			model.Inspect(form.Value, n.operand, nil)
		}
	case model.BitField, model.Token: // its row, or MessagePack itself, says it all
	default:
		panic(model.Unhandled{Case: form})
	}
}
