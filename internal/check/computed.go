package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// A computed field may read later members, so its formula is resolved once its record is whole. A count or a tag that lies
// apart is the same thing with the formula left unsaid: the length, or the case, of the first field that uses it. Only a
// count that nothing else reads stays a [model.Count], which an encoder can also fill in with a size in bytes.

// awaited is the formula of the computed field at pos.
type awaited struct {
	pos     diag.Pos
	member  *model.Member
	sentAs  model.Type
	resolve func() model.Operand
}

// computedField reads a field that says `is`, or that is a union's tag if is is nil.
func (b *block) computedField(bound *binding, decl model.Decl, spec *typeSpec, is *syntax.Node, lenient model.Leniency) {
	secrecy := secretOption(spec)
	t := b.valueType(spec, false)
	if t == nil {
		return
	}
	if member := b.computedMember(bound, decl, t, is); member != nil {
		secrecy.mark(member)
		b.add(&model.Field{Decl: decl, Member: member, Type: t, Lenient: lenient}, decl.Pos, nil)
	}
}

// computedMember binds a name to a computed field, and returns nil after an error.
func (b *block) computedMember(bound *binding, decl model.Decl, t model.Type, is *syntax.Node) *model.Member {
	if model.FormOf(t) == nil {
		b.errorf(decl.Pos, "%s is computed, so it must be an integer, an enum, flags or a bool, not %s", decl.Name, t)
		return nil
	}
	e, earlier := b.expression(is, "formula"), map[*model.Member]bool{}
	if e == nil && is != nil {
		return nil
	}
	e.words(func(word *expr) {
		if read, _ := b.lookup(word.text); read != nil && read.member != nil && read.member.Computed {
			earlier[read.member] = true
			b.capture(read.member)
		}
	})
	member := b.computed[decl.Name]
	switch {
	case member == nil || decl.Name == "_":
		member = b.newComputed(decl, t)
		b.computed[decl.Name], b.record.Computed = member, append(b.record.Computed, member)
	case !model.SameInCode(member.Type, t):
		b.errorf(decl.Pos, "%s is %s here but %s on %v; branches that share a name must give it one type in code", decl.Name, t, member.Type, diag.Related(member.Pos))
		return nil
	}
	b.widenLimits(member, t)
	*bound = binding{pos: decl.Pos, member: member}
	r := b.afterwards(t, func(m *model.Member) bool { return earlier[m] })
	resolve := func() model.Operand { return r.number(e, refTo(member)) }
	if is == nil {
		resolve = func() model.Operand { return r.tagFor(member) }
	}
	b.awaited = append(b.awaited, awaited{decl.Pos, member, t, resolve})
	return member
}

func (b *block) newComputed(decl model.Decl, t model.Type) *model.Member {
	return &model.Member{Decl: decl, Owner: b.record, Index: -1, Type: t, Computed: true}
}

// afterwards returns the resolver for a formula that reads a whole record, and gives a value of type t.
func (b *block) afterwards(t model.Type, earlier func(*model.Member) bool) resolver {
	r := b.resolver()
	r.afterwards, r.earlier, r.forU64 = true, earlier, b.forU64 || isU64(t)
	return r
}

func isU64(t model.Type) bool {
	integer, ok := t.(*model.Int)
	return ok && integer.Member == model.U64
}

// resolveComputed gives each computed field of a record its formula.
func (b *block) resolveComputed() {
	formulas := map[diag.Pos]model.Operand{}
	for _, field := range b.awaited {
		x := field.resolve()
		if x == nil {
			b.broken, x = true, literalOf(0)
		} else if results, held := model.RangeOf(x), model.Holdable(field.sentAs); results.Intersect(held).Empty() {
			b.errorf(field.pos, "%s would be %s, and it holds only %s", field.member.Name, spellRange(results), held)
		}
		formulas[field.pos], field.member.Secret = x, field.member.Secret || model.IsSecret(x)
		b.record.Breaks.AddFormula(x)
	}
	model.Walk(b.items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			if item.Member.Computed {
				item.Is = formulas[item.Pos]
			}
		case *model.Split:
			for _, part := range item.Parts {
				part.Is = formulas[part.Pos]
			}
		case *model.Const, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
	})
}

func spellRange(r model.Range) string {
	if r.Min == r.Max {
		return r.Min.String()
	}
	return r.String()
}

// bindCount binds a name to a count that lies apart.
func (b *block) bindCount(bound *binding, count *model.Count) {
	*bound = binding{pos: count.Pos, count: count, member: b.newComputed(count.Decl, count.Int)}
	b.widenLimits(bound.member, count.Int)
}

// computeReadCounts makes a computed field of each of the block's counts that a formula reads.
func (b *block) computeReadCounts() {
	for i, item := range b.items {
		if count, ok := item.(*model.Count); ok {
			field := &model.Field{Decl: count.Decl, Type: count.Int, Lenient: count.Lenient}
			if field.Member = b.computeIfRead(count); field.Member != nil {
				b.items[i] = field
			}
		}
		for _, part := range (frameField{item: item}).parts() {
			if part.Count == nil {
				continue
			}
			if part.Member = b.computeIfRead(part.Count); part.Member != nil {
				part.Count = nil
			}
		}
	}
}

func (b *block) computeIfRead(count *model.Count) *model.Member {
	bound := b.names[count.Name]
	member := bound.member
	if !b.isRead[member] {
		return nil
	}
	users, _ := firstUsers(b.items, func(item model.Item) bool { return model.CountOf(item) == count })
	r := b.afterwards(nil, nil)
	b.awaited = append(b.awaited, awaited{count.Pos, member, count.Int, func() model.Operand { return r.sumOver(member, users, r.lengthOf) }})
	b.record.Computed, bound.count = append(b.record.Computed, member), nil
	*count = *b.computedCount(count.Pos, refTo(member))
	return member
}

// firstUsers returns the first item on each path that uses something, and whether every path has one.
func firstUsers(items []model.Item, uses func(model.Item) bool) (users []model.Item, always bool) {
	for _, item := range items {
		if uses(item) {
			return []model.Item{item}, true
		}
		users, always = firstUsers(contentsOf(item), uses)
		if choice, ok := item.(*model.Choice); ok {
			always = true
			for _, arm := range choice.Arms {
				own, inArm := firstUsers(arm.Items, uses)
				users, always = append(users, own...), always && inArm
			}
		}
		if len(users) > 0 {
			return users, always
		}
	}
	return nil, false
}

// sumOver adds up what some users, of which just one is sent, would write in a field. The others are empty.
func (b resolver) sumOver(field *model.Member, users []model.Item, measure func(model.Item, bool) model.Operand) (sum model.Operand) {
	terms := map[*model.Member]string{}
	for _, user := range users {
		term := measure(user, len(users) > 1)
		if term == nil {
			sum = nil
			break
		}
		m := user.(*model.Field).Member
		switch spelled, repeated := terms[m]; {
		case repeated && spelled != term.String():
			return b.needsFormula(field)
		case repeated:
		case sum == nil:
			sum = term
		default:
			sum = model.NewArithmetic(model.Add, sum, term, isU64(field.Type))
		}
		terms[m] = term.String()
	}
	if sum == nil {
		return b.needsFormula(field)
	}
	return sum
}

func (b resolver) needsFormula(field *model.Member) model.Operand {
	if !b.broken {
		b.errorf(field.Pos, "an encoder cannot tell what to write for %s before it is read; say so with `is`, as in `%[1]s: {type: ..., is: len(items)}`", field.Name)
	}
	return nil
}

// lengthOf returns the count of a field, or nil if that is not known beforehand. With mayBeAbsent it must then be zero.
func (b resolver) lengthOf(user model.Item, mayBeAbsent bool) model.Operand {
	field, ok := user.(*model.Field)
	if !ok || len(model.ExtentOf(field.Type).Sentinels) > 0 || b.inCharsets[field.Member] {
		return nil
	}
	length := model.Operand(model.NewMeasure(model.Len, refTo(field.Member)))
	if text, ok := field.Type.(*model.Text); ok {
		if text.Nul && mayBeAbsent {
			return nil
		}
		if text.Nul {
			length = model.NewArithmetic(model.Add, length, literalOf(1), false)
		}
		if text.CountsBytes {
			length = model.NewArithmetic(model.Multiply, length, literalOf(uint64(text.Charset.Unit())), false)
		}
	}
	return b.ifSent(refTo(field.Member), length)
}

// tagFor returns the formula of a field that unions take their tag from.
func (b resolver) tagFor(tag *model.Member) model.Operand {
	users, always := firstUsers(b.items, func(item model.Item) bool {
		field, _ := item.(*model.Field)
		if field == nil {
			return false
		}
		union, ok := field.Type.(*model.Union)
		return ok && slices.Equal(model.PathOf(union.From), []*model.Member{tag})
	})
	if !always && len(users) > 0 {
		b.errorf(tag.Pos, "%s is a union's tag in one branch but not in another, where its value would be lost; say what to write with `is`", tag.Name)
		return nil
	}
	return b.sumOver(tag, users, func(user model.Item, _ bool) model.Operand {
		of := refTo(user.(*model.Field).Member)
		return b.ifSent(of, model.NewMeasure(model.TagOf, of))
	})
}

// widenLimits notes one of the ways in which a member is sent.
func (b *block) widenLimits(m *model.Member, t model.Type) {
	if text, ok := model.NotNull(t).(*model.Text); ok && text.Charset != model.NotNull(m.Type).(*model.Text).Charset {
		b.inCharsets[m] = true
	}
	if integer, ok := t.(*model.Int); ok {
		limits, known := b.limitsOf[m]
		if !known {
			limits = integer.Allowed
		}
		b.limitsOf[m] = limits.Union(integer.Allowed)
	}
}

// computedCount returns the count that a formula gives.
func (b *block) computedCount(pos diag.Pos, x model.Operand) *model.Count {
	allowed := model.RangeWith(x, b.withinLimits, true).Intersect(model.U64.Range())
	if allowed.Empty() {
		b.errorf(pos, "a count cannot be negative, and this one always is")
		allowed = model.Range{}
	}
	b.record.Breaks.AddFormula(x)
	t := &model.Int{Member: model.U64, Form: model.Token{Scalar: model.U64}, Allowed: allowed}
	return &model.Count{Decl: model.Decl{Name: x.String(), Pos: pos}, Int: t, Apart: true, Formula: x}
}

// withinLimits returns what an encoder lets a field or a context hold.
func (b *block) withinLimits(x model.Operand) model.Range {
	path := model.PathOf(x)
	if path == nil {
		return x.(*model.ContextRef).Var.Range()
	}
	limits, known := b.limitsOf[path[len(path)-1]]
	if !known {
		return model.RangeOf(x)
	}
	if slices.ContainsFunc(path, func(m *model.Member) bool { return m.Optional }) {
		return limits.Union(model.Range{})
	}
	return limits
}
