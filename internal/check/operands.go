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
	return bound.isBroken || bound.member != nil && model.RecordOf(bound.member.Type) != nil
}

// fieldOperand resolves a word that names a field, or one inside it. It returns nil after an error.
func (b *block) fieldOperand(e *expr, report func(format string, args ...any)) model.Operand {
	var path []*model.Member
	names := strings.Split(e.text, ".")
	for i, name := range names {
		spelled := strings.Join(names[:i+1], ".")
		bound, _ := b.lookup(name)
		if i > 0 {
			bound = b.innerBinding(path[i-1], name, report)
		}
		switch {
		case bound == nil || bound.isBroken:
		case bound.mayLack:
			report("%s (%v) may be absent, so a condition here cannot read it", spelled, diag.Related(bound.pos))
		case bound.member == nil:
			report("%s (%v) is a count, a constant or padding, so a condition cannot read it", spelled, diag.Related(bound.pos))
		default:
			path = append(path, bound.member)
			continue
		}
		return nil
	}
	var operand model.Operand = &model.InnerRef{Path: path}
	if len(path) == 1 {
		operand = &model.MemberRef{Member: path[0]}
	}
	if model.IntOf(operand) == nil && !isBool(operand) {
		report("%s is %s; a condition reads only integers, bools, enums, flags and versions", e.text, model.TypeOf(operand))
		return nil
	}
	return operand
}

func (b *block) innerBinding(holder *model.Member, name string, report func(format string, args ...any)) *binding {
	r := model.RecordOf(holder.Type)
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

// rootOf returns the member that an operand reads or reads into, or nil.
func rootOf(x model.Operand) *model.Member {
	switch x := x.(type) {
	case *model.MemberRef:
		return x.Member
	case *model.InnerRef:
		return x.Path[0]
	case *model.ContextRef, *model.Literal, *model.Masked:
	}
	return nil
}
