package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// formulaConstructs are those of formulas, converted types and binary unions.
var formulaConstructs = []string{
	"+", "-", "*", "/", "%", "|", "^", "<<", ">>", "if else", "comparison as a number", "len", "ones",
	"formula in if", "formula in switch", "formula in count", "formula in size", "formula in zlib", "formula in tag", "context in a formula",
	"computed field", "computed part", "count that is read", "guarded read", "sets",
	"converted", "converted count", "converted const", "converted opcode", "converted length", "converted enum", "converted bool",
	"union", "tag from a field", "tree through a union", "nullable", "guid", "little-endian guid",
}

// formulaUses are the same in each of their places and with each kind of operand.
func formulaUses() []string {
	uses := []string{
		"len of a list", "len of text", "len of bytes", "ones of a number", "ones of a list", "ones of bytes", "ones of a formula",
		"formula may overflow", "divisor may be zero", "formula reads a bool", "formula reads a nullable", "formula reads inside", "formula for a u64",
		"context tested in a formula", "count of an item", "count of a nullable",
		"computed bool", "computed enum", "computed in a branch", "computed in bits", "computed is captured", "computed reads computed", "captured is measured",
		"formula in count in bits", "formula in count without a length", "sets by a formula", "sets a version",
		"converted flat", "converted varies", "converted narrow", "converted wide", "converted signed", "converted u64",
		"varint digit", "split digit", "const digit", "switch in wire",
		"converted size", "converted tag", "converted step", "converted item", "converted header member", "converted length varies", "converted opcode varies",
		"list of unions", "tag of an item", "enum tag", "empty case", "open-ended case", "union in bits", "union without a length", "nullable union", "changes of a union",
		"nullable item", "nullable struct", "nullable list", "tree through a nullable", "nullable in bits", "changes of a nullable", "guid in bits", "changes of a guid",
	}
	for _, op := range operators {
		for _, kind := range []string{"signed", "unsigned", "i64", "u64"} {
			uses = append(uses, string(op)+" of "+kind)
		}
	}
	return uses
}

// UnreachedUses returns the places and operands of formulas, converted types and unions that none of some binary schemas has.
func UnreachedUses(schemas ...*model.Schema) []string {
	c := censusOf(schemas)
	return slices.DeleteFunc(formulaUses(), func(use string) bool { return c[use] })
}

func (c census) formulasOfPacket(p *model.Packet) {
	for _, set := range p.Sets {
		c["sets"] = true
		c.note("sets by a formula", model.IsFormula(set.To))
		c.note("sets a version", set.Var.IsVersion())
		c.formula(set.To)
	}
	for _, h := range p.Headers {
		for _, f := range h.Fields {
			form := model.ConvertedOf(f.Form())
			_, isMember := f.Item.(*model.Field)
			c.note("converted header member", form != nil && isMember && f != h.Opcode)
			for role, own := range map[string]*model.HeaderField{"opcode": h.Opcode, "length": h.Length} {
				c.note("converted "+role, form != nil && f == own)
				c.note("converted "+role+" varies", form != nil && f == own && !form.Size().Fixed())
			}
		}
		model.Walk(p.Items, func(item model.Item) {
			if field, ok := item.(*model.Field); ok && h.Length == nil && !h.FillsInput {
				_, isUnion := field.Type.(*model.Union)
				c.note("union without a length", isUnion)
				c.note("formula in count without a length", formulaOf(model.CountOf(field)) != nil)
			}
		})
	}
}

func formulaOf(count *model.Count) model.Operand {
	if count == nil {
		return nil
	}
	return count.Formula
}

func (c census) formulasOfRecord(r *model.Record) {
	sent := model.SentWhen(r.Items)
	for _, m := range r.Computed {
		c.note("computed in a branch", sent[m] != nil)
	}
	for _, m := range r.Captures {
		c.note("computed is captured", m.Computed)
		c.note("captured is measured", model.ExtentOf(m.Type) != nil)
	}
	for _, m := range r.Members {
		if nullable, ok := m.Type.(*model.Nullable); ok && nullable.Flag != nil {
			c.note("tree through a nullable", model.RecordOf(nullable.Elem) == r)
		}
	}
	for _, item := range r.Items {
		if choice, ok := item.(*model.Choice); ok {
			model.Operands(choice.Arms[0].When, func(x model.Operand) {
				path := model.PathOf(x)
				c.note("guarded read", path != nil && sent[path[0]] != nil)
			})
		}
	}
}

func (c census) formulasOfItem(item model.Item) {
	model.Formulas(item, c.formula)
	switch item := item.(type) {
	case *model.Field:
		c.computed("field", item.Type, item.Is)
		if x := formulaOf(model.CountOf(item)); x != nil {
			c.note("count that is read", !model.IsFormula(x) && model.PathOf(x) != nil && model.PathOf(x)[0].Computed)
		}
	case *model.Split:
		for _, part := range item.Parts {
			c.computed("part", part.Type, part.Is)
		}
	case *model.Const:
		c.note("converted const", isConverted(item.Type))
	case *model.Choice:
		model.Tests(item.Arms[0].When, func(test model.Cond) {
			for _, x := range model.Sides(test) {
				c.note("formula in if", item.Selector == nil && model.IsFormula(x))
				c.note("formula in switch", item.Selector != nil && model.IsFormula(x))
				if _, isMask := x.(*model.Masked); isMask || model.IsFormula(x) {
					c.formula(x)
				}
			}
		})
	case *model.Sized:
		c.note("formula in size", item.Count.Formula != nil)
		c.note("converted size", isConverted(item.Count.Int))
	case *model.Zlib:
		c.note("formula in zlib", item.Count.Formula != nil)
	case *model.Pad, *model.Count, *model.Bits, *model.Tail:
	}
}

func (c census) computed(what string, t model.Type, is model.Operand) {
	if is == nil {
		return
	}
	integer, isInt := t.(*model.Int)
	c["computed "+what] = true
	c.note("computed bool", !isInt)
	c.note("computed enum", isInt && integer.Enum != nil)
	c.note("formula for a u64", isInt && integer.Member == model.U64)
	model.Inspect(is, func(x model.Operand) {
		c.note("computed reads computed", model.PathOf(x) != nil && model.PathOf(x)[0].Computed)
	}, nil)
}

func (c census) formula(whole model.Operand) {
	model.Inspect(whole, func(x model.Operand) {
		switch x := x.(type) {
		case *model.Arithmetic:
			c.step(x)
		case *model.Select:
			c.note("if else", !x.IsCondition())
			c.note("comparison as a number", x.IsCondition())
			c.note("context tested in a formula", model.ReadsContext(x.When))
		case *model.Measure:
			c[string(x.Function)] = true
			c[string(x.Function)+" of "+measured(x.Of)] = true
		case *model.MemberRef:
			c.note("formula reads a nullable", x.Member.Type != model.NotNull(x.Member.Type))
		case *model.InnerRef:
			c["formula reads inside"] = true
		case *model.Masked:
			c["& of "+model.IntOf(x).Member.String()] = true
		case *model.ContextRef, *model.Literal:
		}
	}, nil)
}

func (c census) step(x *model.Arithmetic) {
	op := string(x.Op)
	c[op] = true
	c.note("formula may overflow", x.Overflows)
	c.note("divisor may be zero", x.Op == model.Divide && model.RangeOf(x.Y).Has(model.Num{}))
	for _, side := range []model.Operand{x.X, x.Y} {
		_, isBool := model.TypeOf(side).(*model.Bool)
		_, isContext := side.(*model.ContextRef)
		c.note("formula reads a bool", isBool)
		c.note("context in a formula", isContext)
		if t := model.IntOf(side); t != nil && model.PathOf(side) != nil {
			c.note(op+" of signed", t.Member.Signed && t.Member.Bits < 64)
			c.note(op+" of unsigned", !t.Member.Signed && t.Member.Bits < 64)
			c[op+" of "+t.Member.String()] = true
		}
	}
}

func measured(x model.Operand) string {
	switch model.TypeOf(x).(type) {
	case *model.List:
		return "a list"
	case *model.Text:
		return "text"
	case *model.Bytes:
		return "bytes"
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	if model.IsFormula(x) {
		return "a formula"
	}
	return "a number"
}

func isConverted(t model.Type) bool { return model.ConvertedOf(model.NumberForm(t)) != nil }

func hasComputedCount(t model.Type) bool {
	e := model.ExtentOf(t)
	return e != nil && formulaOf(e.Count) != nil
}

// formulasOfType takes each type that model.WalkType visits.
func (c census) formulasOfType(t model.Type) {
	c.note("formula in count", hasComputedCount(t))
	if e := model.ExtentOf(t); e != nil && e.IsCounted() {
		c.note("converted count", isConverted(e.Count.Int))
	}
	if form := model.ConvertedOf(model.NumberForm(t)); form != nil {
		c.converted(form)
	}
	switch t := t.(type) {
	case *model.Int:
		c.note("converted enum", isConverted(t) && t.Enum != nil)
	case *model.Bool:
		c.note("converted bool", isConverted(t))
	case *model.Float:
		c.note("converted step", isConverted(t))
	case *model.List:
		union, ofUnions := t.Item.(*model.Union)
		c.note("converted item", isConverted(t.Item))
		c.note("count of an item", hasComputedCount(t.Item))
		c.note("list of unions", ofUnions)
		c.note("tag of an item", ofUnions && union.From != nil)
	case *model.Nullable:
		_, ofUnion := t.Elem.(*model.Union)
		_, ofList := t.Elem.(*model.List)
		c.note("nullable union", ofUnion)
		c.note("nullable list", ofList)
		c.note("nullable struct", model.RecordOf(t.Elem) != nil)
		c.note("count of a nullable", hasComputedCount(t.Elem))
	case *model.Union:
		c.union(t)
	case *model.GUID:
		c.note("little-endian guid", t.Order == model.Little)
	case *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
}

func (c census) union(t *model.Union) {
	c.note("converted tag", t.Tag != nil && isConverted(t.Tag))
	c.note("enum tag", t.Enum != nil)
	c.note("formula in tag", t.From != nil && model.IsFormula(t.From))
	c.note("tag from a field", t.From != nil && model.PathOf(t.From) != nil && model.PathOf(t.From)[0].Computed)
	for _, each := range t.Cases {
		c.note("empty case", len(each.Struct.Record.Items) == 0)
		c.note("open-ended case", each.Struct.Record.OpenEnded)
	}
}

func (c census) converted(form *model.Converted) {
	c["converted"] = true
	c.note("converted flat", form.IsFlat())
	c.note("converted varies", !form.Size().Fixed())
	c.note("converted narrow", form.Proven)
	c.note("converted wide", !form.Proven)
	c.note("converted signed", form.Scalar.Signed)
	c.note("converted u64", form.Scalar == model.U64)
	model.Walk(form.Wire.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			c.note("varint digit", isVarint(model.FormOf(item.Type)))
		case *model.Split:
			c["split digit"] = true
		case *model.Const:
			c["const digit"] = true
		case *model.Choice:
			c.note("switch in wire", item.Selector != nil)
		case *model.Pad, *model.Count, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
	})
}
