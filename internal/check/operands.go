package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// readsInside reports whether a word such as info.flags starts with a field that holds a struct.
// Where an enum has the field's name, its member wins.
func (b *block) readsInside(e *expr) bool {
	first, rest, dotted := strings.Cut(e.text, ".")
	bound, _ := b.lookup(first)
	if !dotted || bound == nil {
		return false
	}
	if def := b.types[first]; def != nil && def.enum != nil && def.enum.ByName(rest) != nil {
		return false
	}
	return bound.isBroken || bound.member != nil && model.RecordOf(model.NotNull(bound.member.Type)) != nil
}

// field resolves a word that names a field of any type, or one inside it, and lets the record read it.
func (b resolver) field(e *expr) model.Operand {
	x := b.fieldOperand(e, func(format string, args ...any) { b.errorf(e.pos, format, args...) })
	if x != nil {
		b.capture(model.PathOf(x)[0])
	}
	return x
}

// fieldOperand is field without any effect but on report.
func (b resolver) fieldOperand(e *expr, report func(format string, args ...any)) model.Operand {
	var path []*model.Member
	names := strings.Split(e.text, ".")
	for i, name := range names {
		spelled := strings.Join(names[:i+1], ".")
		bound, owner := b.lookup(name)
		items, isOwn := owner.itemsSoFar(), b.afterwards && (i > 0 || owner.record == b.record)
		if i > 0 {
			if bound = b.innerBinding(path[i-1], name, report); bound != nil {
				items = model.RecordOf(path[i-1].Type).Items
			}
		}
		switch {
		case bound == nil || bound.isBroken:
		case bound.mayLack && (bound.member == nil || !isOwn && !b.isKnownSent(bound.member, items, path)):
			report("%s (%v) may be absent, so a condition here cannot read it", spelled, diag.Related(bound.pos))
		case bound.member == nil:
			report("%s (%v) is a count, a constant or padding, so a condition cannot read it", spelled, diag.Related(bound.pos))
		case bound.member.Computed && i > 0:
			report("%s (%v) is computed, so only its own struct can read it", spelled, diag.Related(bound.pos))
		case bound.member.Computed && b.afterwards && !b.earlier(bound.member):
			report("%s (%v) is computed, and is not known here; read the members that it is computed from", spelled, diag.Related(bound.pos))
		default:
			path = append(path, bound.member)
			continue
		}
		return nil
	}
	return refTo(path...)
}

func refTo(path ...*model.Member) model.Operand {
	if len(path) == 1 {
		return &model.MemberRef{Member: path[0]}
	}
	return &model.InnerRef{Path: path}
}

// itemsSoFar is nil for no block.
func (b *block) itemsSoFar() []model.Item {
	if b == nil {
		return nil
	}
	return b.items
}

func (b *block) innerBinding(holder *model.Member, name string, report func(format string, args ...any)) *binding {
	r := model.RecordOf(holder.Type)
	if r == nil && model.RecordOf(model.NotNull(holder.Type)) != nil {
		report("%s may be null, so its fields cannot be read from outside it", holder.Name)
		return nil
	}
	if r == nil {
		report("%s is %s, which has no fields", holder.Name, holder.Type)
		return nil
	}
	fields := b.facts[r].fields
	if fields[name] == nil {
		report("%s has no field %q%s", r.Name, name, b.hint(name, func() []string { return slices.Sorted(maps.Keys(fields)) }))
	}
	return fields[name]
}
