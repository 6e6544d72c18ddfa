package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// compareSteps judges two steps that stand in the same place.
func (a *alignment) compareSteps(x, y *flat.Step, paths logic.Set) {
	switch {
	case x.Is(flat.Filler) && y.Is(flat.Filler) && x.Constant != y.Constant && a.compareConversions(x, y, paths):
	case x.Opcode && y.Opcode && x.Constant != y.Constant && x.Varies() == y.Varies() && (x.Size == y.Size || x.Varies() && x.Kind == y.Kind):
		a.note(opcodeChanged, x, y, paths, "")
	case x.Is(flat.Filler) && y.Is(flat.Filler) && x.Size == y.Size:
		a.compareFillers(x, y, 0, 0, x.Size, paths)
	case x.Is(flat.Filler) && y.Is(flat.Filler) && x.Constant == "" && y.Constant == "":
		a.note(fieldResized, x, y, paths, "%s is now %s, not %s", y.Unit.Label(), bitSize(y.Size), bitSize(x.Size))
	case x.Is(flat.Filler) && y.Is(flat.Filler):
		a.note(constantChanged, x, y, paths, "%s is now %s", x.Unit.Label(), y.Unit.What)
	case x.Is(flat.Filler) && x.Constant == "":
		a.note(fieldAdded, x, y, paths, "%s (%s) takes the place of %s of padding", y.Unit.Label(), y.Spell(), bitSize(x.Size))
	case x.Is(flat.Filler):
		a.note(constantChanged, x, y, paths, "%s is now the field %s (%s)", x.Unit.Label(), y.Unit.Name, y.Spell())
	case y.Is(flat.Filler):
		a.note(fieldRemoved, x, y, paths, "%s (%s) is now %s", x.Unit.Label(), x.Spell(), y.Unit.What)
	case x.Is(flat.Open):
		a.compareBlocks(x, y, paths)
	case x.Is(flat.Count), y.Is(flat.Count), x.Is(flat.Length):
		a.compareCounts(x, y, paths)
	case x.Is(flat.Value):
		a.compareValues(x, y, paths)
	}
}

func bitSize(bits int) string {
	if bits%8 != 0 {
		return fmt.Sprint(bits, prose.Plural(bits, " bit", " bits"))
	}
	return fmt.Sprint(bits/8, prose.Plural(bits/8, " byte", " bytes"))
}

// constantBits returns some bits of a filler, or "" if it is padding.
func constantBits(s *flat.Step, from, size int) string {
	if s.Constant == "" {
		return ""
	}
	return s.Constant[from : from+size]
}

// mirrored returns whole bytes with their bits in the other order.
func mirrored(digits string) string {
	turned := make([]byte, len(digits))
	for i := range turned {
		turned[i] = digits[i^7]
	}
	return string(turned)
}

// compareFillers compares some bits of two fillers, past those that have been read of each.
func (a *alignment) compareFillers(x, y *flat.Step, usedOld, usedNew, size int, paths logic.Set) {
	old, new := constantBits(x, usedOld, size), constantBits(y, usedNew, size)
	isTurned := x.Packing.Order != y.Packing.Order && strings.Contains(old, "1")
	if isTurned && size%8 == 0 && x.Phases.Plus(usedOld)&y.Phases.Plus(usedNew) == flat.OnByte {
		old, isTurned = mirrored(old), false
	}
	switch {
	case old == new && !isTurned, a.compareConversions(x, y, paths):
	case x.Packing.Order != y.Packing.Order && x.Unit.What == y.Unit.What && x.Size == y.Size:
		a.note(endianChanged, x, y, paths, "%s has its bits in another order", y.Unit.Label())
	case new == "" && !strings.Contains(old, "1"):
		a.note(limitWidened, x, y, paths, "%s is now padding, so any bytes are read there", x.Unit.Label())
	default:
		a.note(constantChanged, x, y, paths, "%s %s now %s", x.Unit.Label(), pick(x.Is(flat.Align), "are", "is"), y.Unit.What)
	}
}

func (a *alignment) usesPadding(x, y *flat.Step, paths logic.Set) {
	a.note(paddingUsed, x, y, paths, "%s (%s) takes the place of %s", y.Unit.Label(), y.Spell(), x.Unit.What)
}

// appended notes an optional field that stands at the end of an old block or inner packet, or of the whole one if that is nil.
func (a *alignment) appended(end, y *flat.Step, paths logic.Set) {
	for _, s := range y.Unit.Steps {
		a.BindToZero(s.Variable, paths)
	}
	header := a.oldFlat.Header
	if end != nil {
		header = end.Header
	}
	fate := pick(header != nil && header.Packet.IgnoreTrailing, "ignore it", "refuse a packet that has it, so update them before you send it")
	a.note(fieldAppended, nil, y, paths, "%s (%s) is new and optional; old peers %s", y.Unit.Label(), y.Unit.Type, fate)
}

// contrast says how a step is now and how it was.
func contrast(x, y *flat.Step) string {
	if text := contrastScales(x, y); text != "" {
		return text
	}
	old, new := x.Spell(), y.Spell()
	if old == new {
		old, new = x.Type.String(), y.Type.String()
	}
	return "is now " + new + ", not " + old
}

func (a *alignment) compareValues(x, y *flat.Step, paths logic.Set) {
	a.became[x.Unit.Path] = appendNew(a.became[x.Unit.Path], y.Unit.Path)
	rule := shapeRule(x, y)
	if rule != typeChanged {
		a.compareItems(x, y, paths)
	}
	if rule == nil && !a.sameEnum(x.Type, y.Type) {
		rule = typeChanged
	}
	switch {
	case rule != nil && !sameName(x.Unit.Member.Name, y.Unit.Member.Name):
		a.note(rule, x, y, paths, "%s (%s) is now %s (%s)", x.Unit.Label(), x.Spell(), y.Unit.Short(), y.Spell())
	case rule != nil:
		a.note(rule, x, y, paths, "%s %s", y.Unit.Label(), contrast(x, y)).pin = newSentinel(x, y)
	default:
		a.keptOrder = a.keptOrder || hasByteOrder(x)
		if !a.compareConversions(x, y, paths) {
			a.compareLimits(x, y, paths)
		}
		a.compareGiven(x, y, paths)
		a.compareSentinels(x, y, paths)
		a.compareNames(x, y, paths)
		a.carried = append(a.carried, carried{x.Unit, y.Unit, paths})
	}
	a.noteEnumUse(x, paths)
}

func (a *alignment) noteEnumUse(x *flat.Step, paths logic.Set) {
	if enum := enumOf(x.Type); a.isRenumbered(enum, a.enums[enum]) {
		a.uses = append(a.uses, enumUse{enum, site{route: a.route, paths: paths, path: x.Unit.Path}})
	}
}

func hasByteOrder(s *flat.Step) bool {
	return s.Size > 8 && s.Size%8 == 0 && s.Bits != nil && s.Word == nil && !s.Packing.InBits
}

// sameEnum reports whether no name has a new number because a field took another enum.
func (c *comparer) sameEnum(old, new model.Type) bool {
	from, to := enumOf(old), enumOf(new)
	if from == nil || to == nil || c.enums[from] == to {
		return true
	}
	values := valuesOf(to)
	return !slices.ContainsFunc(from.Members, func(m *model.EnumMember) bool {
		now := values.get(m.Name)
		return now != nil && now.Value != m.Value
	})
}

func enumOf(t model.Type) *model.Enum {
	if number, ok := t.(*model.Int); ok {
		return number.Enum
	}
	return nil
}

// compareCounts compares two numbers, of which at least one is no member.
func (a *alignment) compareCounts(x, y *flat.Step, paths logic.Set) {
	if !x.Has(flat.Tags) {
		a.noteEnumUse(x, paths)
	}
	if rule := shapeRule(x, y); rule != nil {
		if (x.Is(flat.Length) || x.Has(flat.Measures)) && rule != endianChanged && rule != maskChanged {
			rule = countChanged
		}
		a.note(rule, x, y, paths, "%s %s", y.Label(), contrast(x, y))
		return
	}
	a.keptOrder = a.keptOrder || hasByteOrder(x)
	a.compareWritten(x, y, paths)
	switch {
	case a.compareConversions(x, y, paths):
	case x.Has(flat.Tags) && y.Has(flat.Tags):
		a.compareTagLimits(x, y, paths)
	default:
		a.compareLimits(x, y, paths)
	}
}

// compareCountUse checks that two values or blocks take their counts from the same bits.
func (a *alignment) compareCountUse(x, y *flat.Step, paths logic.Set) {
	if x.Count == nil || a.Within(paths, a.pairs[[2]*flat.Step{x.Count, y.Count}]) {
		return
	}
	change := a.note(countChanged, x, y, paths, "%s takes its count from another place", y.Unit.Label())
	change.secondary = a.strays[x.Count] != nil || a.strays[y.Count] != nil
}

func (a *alignment) compareSentinels(x, y *flat.Step, paths logic.Set) {
	for i := range y.Sentinels {
		now := model.ExtentOf(y.Type).Sentinels[i]
		at := sentinelIndex(x, now.Value)
		if at < 0 {
			a.note(caseAdded, x, y, paths, "%s has the new sentinel %s, a count that was refused", y.Unit.Label(), now.Member.Name).detail = now.Member.Name
			continue
		}
		if was := model.ExtentOf(x.Type).Sentinels[at].Member; was.Name != now.Member.Name {
			rule, text := a.renaming(fieldRenamed, was.Name, now.Member.Name)
			a.note(rule, x, y, paths, "%s.%s %s", was.Owner.Name, was.Name, text).detail = was.Name
			a.became[sibling(x.Unit, was)] = []string{sibling(y.Unit, now.Member)}
			a.carried = append(a.carried, carried{beside(x.Unit, was), beside(y.Unit, now.Member), paths})
		}
	}
}

func sibling(u *flat.Unit, m *model.Member) string {
	return strings.TrimSuffix(u.Path, u.Name) + m.Name
}

// beside returns a unit for a sentinel's member, which has no steps of its own.
func beside(u *flat.Unit, m *model.Member) *flat.Unit {
	return &flat.Unit{Decl: m.Decl, Path: sibling(u, m), Outer: u.Outer, Owner: u.Owner, Member: m, Type: m.Type}
}

func (a *alignment) compareBlocks(x, y *flat.Step, paths logic.Set) {
	if x.Block == nil {
		a.compareFraming(x.Header, y.Header, x.Unit.Path, paths)
		return
	}
	a.compareGiven(x, y, paths)
	old, isZlib := x.Block.(*model.Zlib)
	if !isZlib {
		return
	}
	switch new := y.Block.(*model.Zlib); {
	case old.OmitEmpty != new.OmitEmpty:
		a.note(blockChanged, x, y, paths, "%s now has omitEmpty: %t", y.Unit.Label(), new.OmitEmpty)
	case old.OmitEmpty && old.Count.Apart != new.Count.Apart:
		a.note(blockChanged, x, y, paths, "when %s is empty, only one of the schemas sends its count", y.Unit.Label())
	case new.Max < old.Max:
		a.note(blockChanged, x, y, paths, "%s inflates to at most %d bytes, not %d", y.Unit.Label(), new.Max, old.Max)
	case new.Max > old.Max:
		a.note(limitWidened, x, y, paths, "%s inflates to at most %d bytes, not %d", y.Unit.Label(), new.Max, old.Max)
	}
}
