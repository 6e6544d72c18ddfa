package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// skimKey is a struct, or a packet and one of its headers.
type skimKey struct {
	record *model.Record
	header *model.Header
}

// skimWalker builds a function that takes wire's skimmer past a record, and returns the members that conditions test.
type skimWalker struct {
	*function
	cutter *Cutter
	fixed  int // bytes to pass before anything else
	counts map[*model.Count]typed
}

var skimState = spell.Ident("s")

// callSkim returns a call of a skim function, and has that function printed.
func (c *Cutter) callSkim(f *function, key skimKey, state jen.Code) *jen.Statement {
	if c.skimNames[key] == "" {
		c.skimNames[key] = c.global("skim" + names.Go(key.record.Name))
		c.toSkim = append(c.toSkim, key)
	}
	return spell.Apply(c.skimNames[key], append([]jen.Code{state}, f.arguments(key.record)...)...)
}

func (c *Cutter) skimFunction(key skimKey) jen.Code {
	k := &skimWalker{function: c.newFunction(key.record), cutter: c, counts: map[*model.Count]typed{}}
	k.exit = func(*jen.Statement) jen.Code { return skimState().Dot("giveUp").Call() }
	k.name("s", "")
	parameters := append([]jen.Code{skimState().Op("*").Id("skimmer")}, k.parameters(key.record)...)
	k.limitDepth(func(jen.Code) []jen.Code { return []jen.Code{k.fail(nil), jen.Return(jen.Id("p"))} })
	if key.header != nil {
		k.packet(key.header)
	} else {
		k.items(key.record.Items)
	}
	k.flush()
	return jen.Func().Id(c.skimNames[key]).Params(parameters...).Params(jen.Id("p").Id(names.Go(key.record.Name))).
		Block(append(k.code, jen.Return(jen.Id("p")))...)
}

// step returns a call of the skimmer, after what is fixed has been passed.
func (k *skimWalker) step(method string, args ...jen.Code) *jen.Statement {
	k.flush()
	return skimState().Dot(method).Call(args...)
}

func (k *skimWalker) flush() {
	if k.fixed > 0 {
		k.emit(skimState().Dot("pass").Call(jen.Lit(1), jen.Lit(k.fixed)))
	}
	k.fixed = 0
}

// inner returns the statements of a nested block.
func (k *skimWalker) inner(build func()) []jen.Code {
	k.flush()
	return k.block(func() {
		build()
		k.flush()
	})
}

// bind puts a number in a new local.
func (k *skimWalker) bind(name string, value *jen.Statement, typeName string) typed {
	local := spell.Ident(k.name(name, ""))
	k.emit(local().Op(":=").Add(value))
	return typed{code: local, typeName: typeName}
}

func (k *skimWalker) packet(h *model.Header) {
	fields := func(fields []*model.HeaderField) {
		for _, field := range fields {
			k.items([]model.Item{field.Item})
		}
	}
	if h.Length == nil {
		fields(h.Fields)
		k.items(h.Packet.Items)
	} else {
		covers := h.Length.Covers
		fields(h.Fields[:fieldIndex(h, covers.From)])
		k.flush()
		from := k.bind("from", skimState().Dot("pos"), "int")
		fields(h.Fields[fieldIndex(h, covers.From):])
		size := k.step("bodySize", from.code(), k.counts[h.Length.Count()].as("uint64"), jen.Lit(h.TrailerBytes()-covers.After))
		k.sized(k.bind("body", size, "uint64"), h.Packet.Items)
	}
	k.fixed += h.TrailerBytes()
}

func (k *skimWalker) items(items []model.Item) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			k.field(item)
		case *model.Const:
			if form, ok := model.FormOf(item.Type).(model.Varint); ok {
				k.emit(jen.Id("_").Op("=").Add(k.word(form).code()))
			} else {
				k.fixed += len(item.Bytes)
			}
		case *model.Pad:
			k.fixed += item.Size
		case *model.Count:
			k.setCount(item, k.word(item.Int.Form))
		case *model.Split:
			k.split(item)
		case *model.Choice:
			k.flush()
			k.branch(item, func(arm *model.Arm) {
				k.items(arm.Items)
				k.flush()
			}, func() { k.emit(k.fail(nil)) })
		case *model.Sized:
			k.sized(k.count(item.Count), item.Items)
		case *model.Zlib:
			k.zlib(item)
		case *model.Tail:
			for _, field := range item.Fields {
				k.emitIf(k.step("inBlockLeft"), k.inner(func() { k.field(field) })...)
			}
		default:
			panic(model.Unhandled{Case: item})
		}
	}
}

// word returns the bits of a number. The caller uses them exactly once, and at once.
func (k *skimWalker) word(form model.Form) typed {
	var call *jen.Statement
	switch form := form.(type) {
	case model.Word:
		call = k.step("passWord", jen.Lit(form.Bytes()), isLittle(form))
	case model.Varint:
		call = k.step("passVarint", jen.Lit(form.Scalar.Bits))
		return fromVarint(form, func() *jen.Statement { return jen.Add(call) })
	case model.BitField, model.Token:
		panic(model.Unhandled{Case: form})
	}
	return typed{code: func() *jen.Statement { return jen.Add(call) }, typeName: "uint64"}.to(wordName(form))
}

func (k *skimWalker) setCount(c *model.Count, word typed) {
	k.counts[c] = k.bindCount(c, word, k.name("count", ""))
}

// count returns a count that was read earlier, or reads a prefix. A sentinel's count is zero.
func (k *skimWalker) count(c *model.Count, sentinels ...model.Sentinel) typed {
	if !c.Apart {
		k.setCount(c, k.word(c.Int.Form))
	}
	k.unlessSentinel(sentinels, k.counts[c], func() { k.checkCount(c) })
	return k.counts[c]
}

// checkCount gives up at a count that is outside its limits, so that the reader does not wait for what it counts.
func (k *skimWalker) checkCount(c *model.Count) {
	if misfit := countPast(c, k.counts[c], c.Int.Natural()); misfit != nil {
		k.failIf(misfit, nil)
	}
	if model.Limited(c.Int) {
		k.emitIf(countPast(c, k.counts[c], c.Int.Allowed), skimState().Dot("giveUpIfStrict").Call())
	}
}

func (k *skimWalker) split(s *model.Split) {
	needed := func(part *model.Part) bool { return part.Count != nil || k.cutter.tested[part.Member] }
	if !slices.ContainsFunc(s.Parts, needed) {
		k.fixed += s.Form.Bytes()
		return
	}
	word, wordBits := k.bind("word", k.word(s.Form).code(), wordName(s.Form)), s.Form.Scalar.Storage().Bits
	for _, part := range s.Parts {
		if part.Count != nil {
			k.setCount(part.Count, extract(word, wordBits, part))
		} else if needed(part) {
			k.set(part.Type, extract(word, wordBits, part), wordBits, k.member(part.Member))
		}
	}
}

// set gives a tested member its value. What the end of a lenient block cuts off stays zero, whatever its offset.
func (k *skimWalker) set(t model.Type, word typed, wordBits int, target spell.Expr) {
	if integer, ok := t.(*model.Int); !ok || integer.Offset == 0 {
		k.number(t, word, wordBits, target, here(0), "number")
		return
	}
	word = k.bind("word", word.code(), word.typeName)
	k.emitIf(jen.Op("!").Add(skimState()).Dot("stopped"), k.block(func() { k.number(t, word, wordBits, target, here(0), "number") })...)
}

// holdsTested reports whether conditions read a member that the items carry.
func (k *skimWalker) holdsTested(items []model.Item) bool {
	return slices.ContainsFunc(model.Carried(items), func(m *model.Member) bool { return k.cutter.tested[m] })
}

// ignore stands for items that are passed unread, although they use counts that have been read.
func (k *skimWalker) ignore(items []model.Item) {
	for _, c := range plan.OuterCounts(items) {
		k.emit(jen.Id("_").Op("=").Add(k.counts[c].code()))
	}
}

func (k *skimWalker) sized(size typed, items []model.Item) {
	if !k.holdsTested(items) {
		k.emit(k.step("pass", size.as("uint64"), jen.Lit(1)))
		k.ignore(items)
		return
	}
	k.enter(k.step("openBlock", size.as("uint64")), items)
}

func (k *skimWalker) enter(open *jen.Statement, items []model.Item) {
	block := k.bind("block", open, "")
	k.items(items)
	k.emit(k.step("closeBlock", block.code()))
}

func (k *skimWalker) zlib(block *model.Zlib) {
	if !k.holdsTested(block.Items) {
		k.emit(k.step("passRest"))
		k.ignore([]model.Item{block})
		return
	}
	inflate := func() {
		k.enter(k.step("openZlib", k.count(block.Count).as("uint64"), jen.Lit(block.Max)), block.Items)
	}
	if block.OmitEmpty && !block.Count.Apart {
		k.emitIf(k.step("inBlockLeft"), k.inner(inflate)...)
	} else {
		inflate()
	}
}
