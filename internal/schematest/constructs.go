package schematest

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Unreached returns the constructs of the language that none of the schemas uses. They all have one encoding.
func Unreached(schemas ...*model.Schema) []string {
	c := census{}
	for _, s := range schemas {
		c.schema(s)
	}
	var unreached []string
	for _, construct := range constructs(schemas[0].Encoding) {
		if !c[construct] {
			unreached = append(unreached, construct)
		}
	}
	return unreached
}

func constructs(encoding model.Encoding) []string {
	both := []string{
		"u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64", "bool", "enum", "flags", "min", "max", "float limit",
		"bytes", "list", "list of lists", "struct", "from server", "from client", "from both", "no fields", "doc", "example",
	}
	if encoding == model.MessagePack {
		return append(both, "utf8", "value struct", "map by number", "map by enum", "map by text", "nullable",
			"nullable item", "default", "key out of place")
	}
	return append(both,
		"little endian", "stored", "stored bool", "offset", "const number", "const bytes", "const text", "pad",
		"ascii", "cp1251", "cp1252", "utf8", "utf16be", "utf16le", "NUL-terminated", "unit bytes", "nul",
		"fixed count", "prefix count", "count apart", "count offset", "until end", "terminator", "sentinel",
		"packed list", "nested packet", "in place", "capture", "optional",
		"if", "else error", "switch", "shared case", "switch refuses", "member in several arms",
		"split", "part in pieces", "part const", "part pad", "part count", "part bool",
		"size prefix", "size apart", "zlib prefix", "zlib apart", "zlib max", "omitEmpty",
		"==", "!=", "<", "<=", ">", ">=", "&", "and", "or", "not", "truth", "two fields",
		"context version", "context bool", "context number", "example context",
		"no length", "length offset", "header member", "several frames", "opcode else", "overlapping headers", "trailing ignore",
	)
}

// census is the constructs that have been seen.
type census map[string]bool

func (c census) note(construct string, seen bool) { c[construct] = c[construct] || seen }

func (c census) schema(s *model.Schema) {
	for _, r := range s.Structs {
		c.record(r)
	}
	for _, p := range s.Packets {
		c.record(p.Record)
		c.note("from "+p.From.String(), true)
		c.note("several frames", p.Frame != nil)
		c.note("trailing ignore", p.IgnoreTrailing)
		for _, example := range p.Examples {
			c.note("example", true)
			c.note("example context", !slices.Equal(example.Context, s.DefaultContext()))
		}
		for _, h := range p.Headers {
			c.note("no length", h.Length == nil)
			c.note("length offset", h.Length != nil && h.Length.Count().Int.Offset != 0)
			c.note("opcode else", h.CatchAll())
			c.note("overlapping headers", h.Contested)
			for _, f := range h.Fields {
				_, isMember := f.Item.(*model.Field)
				c.note("header member", isMember && f != h.Opcode)
			}
		}
	}
}

func (c census) record(r *model.Record) {
	c.note("no fields", len(r.Items) == 0)
	c.note("in place", r.InPlace)
	c.note("capture", len(r.Captures) > 0)
	c.note("value struct", r.ValueType)
	for _, m := range r.Members {
		c.note("doc", m.Doc != "")
		c.note("optional", m.Optional)
		c.note("default", m.Default != nil)
		c.note("key out of place", m.Key != m.Index)
	}
	carried := map[*model.Member]bool{}
	model.Walk(r.Items, func(item model.Item) {
		if f, ok := item.(*model.Field); ok {
			c.note("member in several arms", carried[f.Member])
			carried[f.Member] = true
		}
		c.item(item)
	})
}

func (c census) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		model.WalkType(item.Type, c.valueType)
	case *model.Const:
		switch item.Type.(type) {
		case *model.Bytes:
			c["const bytes"] = true
		case *model.Text:
			c["const text"] = true
		default:
			c["const number"] = true
		}
	case *model.Pad:
		c["pad"] = true
	case *model.Split:
		c["split"] = true
		for _, part := range item.Parts {
			_, isBool := part.Type.(*model.Bool)
			c.note("part bool", isBool)
			c.note("part in pieces", len(part.Masks) > 1)
			c.note("part const", part.Const != nil)
			c.note("part pad", part.Type == nil)
			c.note("part count", part.Count != nil)
		}
	case *model.Choice:
		isSwitch := item.Selector != nil
		c.note("if", !isSwitch)
		c.note("else error", !isSwitch && item.Refuses)
		c.note("switch", isSwitch)
		c.note("switch refuses", isSwitch && item.Refuses)
		for _, arm := range item.Arms {
			c.note("shared case", len(arm.Values) > 1)
			if !isSwitch {
				c.condition(arm.When)
			}
		}
	case *model.Sized:
		c.note("size prefix", !item.Count.Apart)
		c.note("size apart", item.Count.Apart)
	case *model.Zlib:
		c.note("zlib prefix", !item.Count.Apart)
		c.note("zlib apart", item.Count.Apart)
		c.note("zlib max", item.Max < 1<<20)
		c.note("omitEmpty", item.OmitEmpty)
	}
}

func (c census) condition(cond model.Cond) {
	switch cond := cond.(type) {
	case *model.Not:
		c["not"] = true
		c.condition(cond.X)
	case *model.And:
		c["and"] = true
		c.condition(cond.X)
		c.condition(cond.Y)
	case *model.Or:
		c["or"] = true
		c.condition(cond.X)
		c.condition(cond.Y)
	case *model.Truth:
		_, isContext := cond.X.(*model.ContextRef)
		c.note("truth", !isContext)
		c.note("context bool", isContext)
	case *model.Compare:
		c[string(cond.Op)] = true
		_, isMasked := cond.X.(*model.Masked)
		_, isField := cond.Y.(*model.MemberRef)
		c.note("&", isMasked)
		c.note("two fields", isField)
		if ref, ok := cond.X.(*model.ContextRef); ok {
			c.note("context version", ref.Var.IsVersion())
			c.note("context number", !ref.Var.IsVersion())
		}
	}
}

func (c census) valueType(t model.Type) {
	switch t := t.(type) {
	case *model.Int:
		c[t.Member.String()] = true
		c.note("enum", t.Enum != nil && !t.Enum.Flags)
		c.note("flags", t.Enum != nil && t.Enum.Flags)
		c.note("little endian", t.Endian == model.Little)
		c.note("stored", t.Wire != t.Member && t.Wire == t.Wire.Storage())
		c.note("offset", t.Offset != 0)
		fits := t.Member.Range().Intersect(t.Decoded())
		c.note("min", t.Allowed.Min != fits.Min)
		c.note("max", t.Allowed.Max != fits.Max)
	case *model.Bool:
		c["bool"] = true
		c.note("stored bool", t.Wire.Bits > 8)
	case *model.Float:
		c[fmt.Sprint("f", t.Bits)] = true
		c.note("float limit", t.Min != nil || t.Max != nil)
	case *model.Text:
		c[t.Charset.String()] = true
		c.note("NUL-terminated", t.NulTerminated())
		c.note("unit bytes", t.CountsBytes)
		c.note("nul", t.Nul)
	case *model.Bytes:
		c["bytes"] = true
	case *model.List:
		_, ofLists := t.Item.(*model.List)
		_, ofNullable := t.Item.(*model.Nullable)
		c["list"] = true
		c.note("list of lists", ofLists)
		c.note("nullable item", ofNullable)
		c.note("packed list", t.Packed)
		c.note("terminator", t.Extent.Kind == model.Terminated)
	case *model.Struct:
		c["struct"] = true
	case *model.Nested:
		c["nested packet"] = true
	case *model.Map:
		key, isNumber := t.Key.(*model.Int)
		c.note("map by text", !isNumber)
		c.note("map by number", isNumber && key.Enum == nil)
		c.note("map by enum", isNumber && key.Enum != nil)
	case *model.Nullable:
		c["nullable"] = true
	}
	if e := model.ExtentOf(t); e != nil {
		c.note("fixed count", e.Kind == model.Fixed)
		c.note("until end", e.Kind == model.ToEnd)
		c.note("prefix count", e.Kind == model.Counted && !e.Count.Apart)
		c.note("count apart", e.Kind == model.Counted && e.Count.Apart)
		c.note("count offset", e.Kind == model.Counted && e.Count.Int.Offset != 0)
		c.note("sentinel", len(e.Sentinels) > 0)
	}
}
