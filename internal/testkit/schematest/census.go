package schematest

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// census is the constructs that have been seen.
type census map[string]bool

func (c census) note(construct string, seen bool) { c[construct] = c[construct] || seen }

func (c census) schema(s *model.Schema) {
	c.note("maxMemory", s.SetsBudget)
	c.note("import", len(s.Imports) > 0)
	c.note("no envelope", s.Bare)
	c.note("lz4", s.LZ4)
	c.dispatch(s.ServerDispatch)
	c.dispatch(s.ClientDispatch)
	c.note("context limits", len(s.LimitedContexts()) > 0)
	for _, r := range s.Structs {
		c.record(r)
	}
	bits := newBitsCensus(c)
	for _, p := range s.Packets {
		c.record(p.Record)
		c.formulasOfPacket(p)
		c.note("from "+p.From.String(), true)
		c.note("several frames", p.Frame != nil)
		c.note("a frame for each side", p.Sided())
		c.note("trailing ignore", p.IgnoreTrailing)
		for _, example := range p.Examples {
			c.note("example", true)
			c.note("example context", !slices.Equal(example.Context, s.DefaultContext()))
		}
		c.note("when", p.When != nil)
		c.note("maxSize", p.MaxSize > 0)
		c.note("maxSize without a length", p.MaxSize > 0 && p.Headers[0].Length == nil && !s.Datagram)
		bits.packet(p)
		c.note("salt", len(p.Salt) > 0)
		c.note("lenient packet", bool(p.Lenient))
		for _, h := range p.Headers {
			c.header(h)
			c.note("shared header", slices.ContainsFunc(s.Packets, func(other *model.Packet) bool {
				return other != p && other.From.Has(p.From) && sameOpcode(other.Headers[0], h)
			}))
		}
	}
}

func (c census) dispatch(node *model.Dispatch) {
	if node == nil {
		return
	}
	c.note("datagram may end", node.MayEnd)
	c.dispatch(node.Then)
	c.dispatch(node.Default)
	for _, each := range node.Cases {
		c.dispatch(each.Next)
	}
}

func (c census) header(h *model.Header) {
	c.note("no length", h.Length == nil)
	c.note("datagram", h.FillsInput)
	c.note("opcode else", h.CatchAll())
	c.note("overlapping headers", h.Contested)
	if length := h.Length; length != nil {
		c.note("length offset", length.Count().Int.Offset != 0)
		c.note("length limit", model.Limited(length.Count().Int))
		c.note("varint length", isVarint(length.Form()))
		c.note("length part", length.Part != nil)
		c["of "+length.Covers.Of.String()] = true
	}
	if opcode := h.Opcode; opcode != nil {
		c.note("varint opcode", isVarint(opcode.Form()))
		c.note("opcode part", opcode.Part != nil)
	}
	for _, f := range h.Fields {
		_, isMember := f.Item.(*model.Field)
		c.note("header member", isMember && f != h.Opcode)
	}
	for _, f := range h.Trailer {
		c.note("trailer const", f.Const != nil)
		if sum := f.Checksum; sum != nil {
			_, isCRC := sum.Algorithm.(model.CRC)
			c.note("crc", isCRC)
			c.note("byte checksum", !isCRC)
			c.note("checksum from", sum.From.Least() > 0)
		}
	}
}

func sameOpcode(a, b *model.Header) bool {
	x, _ := a.OpcodeValue()
	y, _ := b.OpcodeValue()
	return a.Frame == b.Frame && a.CatchAll() == b.CatchAll() && x == y
}

func isVarint(form model.Form) bool {
	_, is := form.(model.Varint)
	return is
}

func (c census) record(r *model.Record) {
	if cycle := r.Cycle; cycle != nil {
		c["tree"] = true
		c.note("tree of several structs", len(cycle.Records) > 1)
		c.note("maxDepth", cycle.MaxDepth != model.DefaultMaxDepth)
	}
	c.formulasOfRecord(r)
	c.note("named keys", r.NamedKeys)
	c.note("no fields", len(r.Items) == 0)
	c.note("in place", r.InPlace)
	c.note("capture", len(r.Captures) > 0)
	c.note("value struct", r.ValueType)
	for _, m := range r.Members {
		c.note("doc", m.Doc != "")
		c.note("optional", m.Optional)
		c.note("secret", m.Secret)
		c.note("lenient field", bool(m.Lenient))
		c.note("default", m.Default != nil)
		c.note("key renamed", r.NamedKeys && m.KeyName != m.Name)
		if union, ok := m.Type.(*model.Union); ok {
			model.Held(union, func(inner *model.Record) { c.note("tree through a union", r.Deepens(inner)) })
		}
		c.note("key out of place", m.Key != m.Index)
	}
	carried := map[*model.Member]bool{}
	model.Walk(r.Items, func(item model.Item) {
		if f, ok := item.(*model.Field); ok {
			c.note("member in several arms", carried[f.Member])
			carried[f.Member] = true
		}
		c.item(item)
		c.formulasOfItem(item)
	})
}

func (c census) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		c.note("lenient field", bool(item.Lenient))
		model.WalkType(item.Type, c.valueType)
		model.WalkType(item.Type, c.formulasOfType)
	case *model.Const:
		_, isBytes := item.Type.(*model.Bytes)
		_, isText := item.Type.(*model.Text)
		c.note("lenient const", bool(item.Lenient))
		c.note("varint const", isVarint(model.FormOf(item.Type)))
		c.note("const bytes", isBytes)
		c.note("const text", isText)
		c.note("const number", !isBytes && !isText)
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
			model.Operands(arm.When, c.operand)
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
	case *model.Count:
		c.note("lenient count", bool(item.Lenient))
	case *model.Bits, *model.Tail: // noted by a bitsCensus, and by the members
	}
}

func (c census) operand(x model.Operand) {
	_, isInner := x.(*model.InnerRef)
	ref, isMember := x.(*model.MemberRef)
	c.note("inner field", isInner)
	c.note("optional read", isMember && ref.Member.Optional)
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
		c.note("closed enum", t.Closed() && !t.Enum.Flags)
		c.note("closed flags", t.Closed() && t.Enum.Flags)
		c.form(t.Form, t.Member)
		c.note("offset", t.Offset != 0)
		fits := t.Natural()
		c.note("min", t.Allowed.Min != fits.Min)
		c.note("max", t.Allowed.Max != fits.Max)
	case *model.Bool:
		c["bool"] = true
		c.note("varint bool", isVarint(t.Form))
		c.note("stored bool", t.Form.Holds().Bits > 8)
	case *model.Float:
		c[fmt.Sprint("f", t.Bits)] = true
		c.note("float limit", t.Steps == nil && (t.Min != nil || t.Max != nil))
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
		c.note("array", t.Array)
		c.note("array false", !t.Array)
		c.note("packed list", t.Packed)
		c.note("lowest bit first", t.BitOrder == model.Little)
		c.note("terminator", t.Extent.Kind == model.Terminated)
	case *model.Struct:
		c["struct"] = true
	case *model.Nested:
		c["nested packet"] = true
	case *model.Map:
		key, isNumber := t.Key.(*model.Int)
		isGUID := model.SameInCode(t.Key, &model.GUID{})
		c.note("map by text", !isNumber && !isGUID)
		c.note("map by guid", isGUID)
		c.note("map by number", isNumber && key.Enum == nil)
		c.note("map by enum", isNumber && key.Enum != nil)
	case *model.Nullable:
		c["nullable"] = true
	case *model.Union:
		c["union"] = true
	case *model.Timestamp, *model.GUID, *model.Any:
		c[t.String()] = true
	}
	if e := model.ExtentOf(t); e != nil {
		c.note("fixed count", e.Kind == model.Fixed)
		c.note("until end", e.Kind == model.ToEnd)
		c.note("prefix count", e.Kind == model.Counted && !e.Count.Apart)
		c.note("count apart", e.Kind == model.Counted && e.Count.Apart)
		c.note("count offset", e.Kind == model.Counted && e.Count.Int.Offset != 0)
		c.note("varint count", e.Kind == model.Counted && isVarint(e.Count.Int.Form))
		c.note("count limit", e.Kind == model.Counted && model.Limited(e.Count.Int))
		c.note("sentinel", len(e.Sentinels) > 0)
		c.note("sentinel below any count", slices.ContainsFunc(e.Sentinels, func(s model.Sentinel) bool { return s.Value.Negative() }))
	}
}

func (c census) form(form model.Form, inCode model.Scalar) {
	switch form := form.(type) {
	case model.Word:
		c.note("little endian", form.Endian == model.Little)
		c.note("stored", form.Scalar != inCode)
		c.note("odd width", form.Scalar != form.Scalar.Storage())
		c.note("i24", form.Scalar == model.Scalar{Bits: 24, Signed: true})
	case model.Varint:
		c[form.String()] = true
	case model.BitField, model.BitRange, model.Token, *model.Converted:
	}
}
