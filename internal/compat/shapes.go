package compat

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// compareSteps judges two steps that stand in the same place.
func (a *alignment) compareSteps(x, y *step, paths set) {
	switch {
	case x.opcode && y.opcode && x.size == y.size && x.constant != y.constant:
		a.note(opcodeChanged, x, y, paths, "")
	case x.is(fillerStep) && y.is(fillerStep) && x.size == y.size:
		a.compareFillers(x, y, x.constant, y.constant, paths)
	case x.is(fillerStep) && y.is(fillerStep) && x.constant == "" && y.constant == "":
		a.note(fieldResized, x, y, paths, "padding in %s is now %s, not %s", y.unit.owner.Name, bitSize(y.size), bitSize(x.size))
	case x.is(fillerStep) && y.is(fillerStep):
		a.note(constantChanged, x, y, paths, "%s is now %s", x.unit.label(), y.unit.what)
	case x.is(fillerStep) && x.constant == "":
		a.note(fieldAdded, x, y, paths, "%s (%s) takes the place of %s of padding", y.unit.label(), y.spell(), bitSize(x.size))
	case x.is(fillerStep):
		a.note(constantChanged, x, y, paths, "%s is now the field %s (%s)", x.unit.label(), y.unit.Name, y.spell())
	case y.is(fillerStep):
		a.note(fieldRemoved, x, y, paths, "%s (%s) is now %s", x.unit.label(), x.spell(), y.unit.what)
	case x.is(openStep):
		a.compareBlocks(x, y, paths)
	case x.is(countStep), x.is(lengthStep):
		a.compareCounts(x, y, paths)
	case x.is(valueStep):
		a.compareValues(x, y, paths)
	}
}

func bitSize(bits int) string {
	if bits%8 != 0 {
		return fmt.Sprint(bits, plural(bits, " bit", " bits"))
	}
	return fmt.Sprint(bits/8, plural(bits/8, " byte", " bytes"))
}

func (a *alignment) compareFillers(x, y *step, old, new string, paths set) {
	switch {
	case old == new:
	case new == "" && !strings.Contains(old, "1"):
		a.note(limitWidened, x, y, paths, "%s is now padding, so any bytes are read there", x.unit.label())
	default:
		a.note(constantChanged, x, y, paths, "%s is now %s", x.unit.label(), y.unit.what)
	}
}

func (a *alignment) usesPadding(x, y *step, paths set) {
	a.note(paddingUsed, x, y, paths, "%s (%s) takes the place of %s", y.unit.label(), y.spell(), x.unit.what)
}

func (a *alignment) appended(y *step, paths set) {
	a.note(fieldAppended, nil, y, paths, "%s (%s) is new and optional", y.unit.label(), y.unit.typ)
}

// shapeRule returns the rule by which two values or counts differ on the wire, or nil. It does not look into items.
func shapeRule(x, y *step) *Rule {
	if model.ExtentOf(x.typ) != nil || model.ExtentOf(y.typ) != nil {
		return runRule(x, y)
	}
	switch {
	case x.size != y.size:
		return fieldResized
	case !sameNumber(x.typ, y.typ):
		return typeChanged
	case slices.Equal(x.bits, y.bits):
		return nil
	case x.word == nil && y.word == nil:
		return endianChanged
	}
	return maskChanged
}

// sameNumber reports whether the new type reads each number as the old one does, given the same bits.
func sameNumber(old, new model.Type) bool {
	to, isInt := new.(*model.Int)
	switch from := old.(type) {
	case *model.Int:
		return isInt && from.Wire.Signed == to.Wire.Signed && from.Offset == to.Offset && readable(to).Covers(readable(from))
	case *model.Bool:
		_, isBool := new.(*model.Bool)
		return isBool || isInt && to.Offset == 0 && readable(to).Covers(model.Range{Max: model.Uint(1)})
	}
	_, isFloat := new.(*model.Float)
	return isFloat
}

func runRule(x, y *step) *Rule {
	old, new := model.ExtentOf(x.typ), model.ExtentOf(y.typ)
	oldText, _ := x.typ.(*model.Text)
	newText, _ := y.typ.(*model.Text)
	switch {
	case old == nil || new == nil || (oldText == nil) != (newText == nil):
		return typeChanged
	case oldText != nil && oldText.Charset != newText.Charset:
		return encodingChanged
	case oldText != nil && (oldText.Nul != newText.Nul || countsBytes(oldText) != countsBytes(newText)):
		return countChanged
	case old.Kind != new.Kind || old.N != new.N || !bytes.Equal(old.Terminator, new.Terminator):
		return countChanged
	case (x.count == nil) != (y.count == nil):
		return countChanged
	case old.Count != nil && x.count == nil && (old.Count.Int.Wire != new.Count.Int.Wire || !sameNumber(old.Count.Int, new.Count.Int)):
		return countChanged
	case !keepsSentinels(old, new):
		return countChanged
	}
	return nil
}

func countsBytes(t *model.Text) bool { return t.CountsBytes && t.Charset.Unit() > 1 }

// keepsSentinels reports whether each count means what it did. A new sentinel must be a count that was never written.
func keepsSentinels(old, new *model.Extent) bool {
	for _, was := range old.Sentinels {
		if !slices.ContainsFunc(new.Sentinels, func(s model.Sentinel) bool { return s.Value == was.Value }) {
			return false
		}
	}
	for _, now := range new.Sentinels {
		known := false
		for _, was := range old.Sentinels {
			if was.Member.Name == now.Member.Name && was.Value != now.Value {
				return false
			}
			known = known || was.Value == now.Value
		}
		if !known && old.Count.Int.Allowed.Has(now.Value) {
			return false
		}
	}
	return true
}

// newSentinel returns a count that was a length and is now a sentinel, or nil.
func newSentinel(x, y *step) *model.Num {
	for i := range y.sentinels {
		if value := model.ExtentOf(y.typ).Sentinels[i].Value; model.ExtentOf(x.typ) != nil && sentinelIndex(x, value) < 0 {
			return &value
		}
	}
	return nil
}

func sentinelIndex(s *step, value model.Num) int {
	if len(s.sentinels) == 0 {
		return -1
	}
	return slices.IndexFunc(model.ExtentOf(s.typ).Sentinels, func(s model.Sentinel) bool { return s.Value == value })
}

func (s *step) spell() string {
	if s.part != nil {
		return layout.Masks(s.part, s.word)
	}
	if s.is(valueStep) {
		return s.typ.String()
	}
	return layout.CountType(&model.Count{Int: s.typ.(*model.Int)})
}

// contrast says how a step is now and how it was.
func contrast(x, y *step) string {
	old, new := x.spell(), y.spell()
	if old == new {
		old, new = x.typ.String(), y.typ.String()
	}
	return "is now " + new + ", not " + old
}

func (a *alignment) compareValues(x, y *step, paths set) {
	a.became[x.unit.path] = appendNew(a.became[x.unit.path], y.unit.path)
	rule := shapeRule(x, y)
	if rule != typeChanged && x.item != nil && y.item != nil {
		a.align(x.item, y.item, paths)
	}
	if rule == nil && !a.sameEnum(x.typ, y.typ) {
		rule = typeChanged
	}
	switch {
	case rule != nil && x.unit.member.Name != y.unit.member.Name:
		a.note(rule, x, y, paths, "%s (%s) is now %s (%s)", x.unit.label(), x.spell(), y.unit.Name, y.spell())
	case rule != nil:
		a.note(rule, x, y, paths, "%s %s", y.unit.label(), contrast(x, y)).pin = newSentinel(x, y)
	default:
		a.keptOrder = a.keptOrder || x.size > 8 && x.size%8 == 0 && x.bits != nil && x.word == nil && !isPacked(x.unit)
		a.compareLimits(x, y, paths)
		a.compareCountUse(x, y, paths)
		a.compareSentinels(x, y, paths)
		a.compareNames(x, y, paths)
	}
	if number, ok := x.typ.(*model.Int); ok && number.Enum != nil {
		a.uses = append(a.uses, enumUse{number.Enum, site{route: a.route, paths: paths, path: x.unit.path}})
	}
}

func isPacked(item *unit) bool {
	if item.outer == nil {
		return false
	}
	list, ok := item.outer.typ.(*model.List)
	return ok && list.Packed
}

// sameEnum reports whether no name has a new number because a field took another enum.
func (c *comparer) sameEnum(old, new model.Type) bool {
	from, to := enumOf(old), enumOf(new)
	if from == nil || to == nil || c.enums[from] == to {
		return true
	}
	return !slices.ContainsFunc(from.Members, func(m *model.EnumMember) bool {
		return to.ByName(m.Name) != nil && to.ByName(m.Name).Value != m.Value
	})
}

func enumOf(t model.Type) *model.Enum {
	if number, ok := t.(*model.Int); ok {
		return number.Enum
	}
	return nil
}

func (a *alignment) compareCounts(x, y *step, paths set) {
	rule := shapeRule(x, y)
	switch {
	case rule == nil:
		a.keptOrder = a.keptOrder || x.size > 8 && x.word == nil
		a.compareLimits(x, y, paths)
		return
	case rule != endianChanged && rule != maskChanged:
		rule = countChanged
	}
	a.note(rule, x, y, paths, "%s %s", y.label(), contrast(x, y))
}

// compareCountUse checks that two values or blocks take their counts from the same bits.
func (a *alignment) compareCountUse(x, y *step, paths set) {
	if x.count == nil || a.within(paths, a.pairs[[2]*step{x.count, y.count}]) {
		return
	}
	change := a.note(countChanged, x, y, paths, "%s takes its count from another place", y.unit.label())
	change.secondary = a.strays[x.count] != nil || a.strays[y.count] != nil
}

func (a *alignment) compareSentinels(x, y *step, paths set) {
	for i := range y.sentinels {
		now := model.ExtentOf(y.typ).Sentinels[i]
		at := sentinelIndex(x, now.Value)
		if at < 0 {
			a.note(caseAdded, x, y, paths, "%s has the new sentinel %s, a count that was refused", y.unit.label(), now.Member.Name).detail = now.Member.Name
			continue
		}
		if was := model.ExtentOf(x.typ).Sentinels[at].Member; was.Name != now.Member.Name {
			a.note(fieldRenamed, x, y, paths, "%s.%s is now named %s", was.Owner.Name, was.Name, now.Member.Name).detail = was.Name
			a.became[sibling(x.unit, was)] = []string{sibling(y.unit, now.Member)}
		}
	}
}

func sibling(u *unit, m *model.Member) string { return strings.TrimSuffix(u.path, u.Name) + m.Name }

func (a *alignment) compareBlocks(x, y *step, paths set) {
	if x.block == nil {
		a.compareTrailing(x.header.Packet, y.header.Packet, paths)
		return
	}
	a.compareCountUse(x, y, paths)
	old, isZlib := x.block.(*model.Zlib)
	if !isZlib {
		return
	}
	switch new := y.block.(*model.Zlib); {
	case old.OmitEmpty != new.OmitEmpty:
		a.note(blockChanged, x, y, paths, "%s now has omitEmpty: %t", y.unit.label(), new.OmitEmpty)
	case old.OmitEmpty && old.Count.Apart != new.Count.Apart:
		a.note(blockChanged, x, y, paths, "when %s is empty, only one of the schemas sends its count", y.unit.label())
	case new.Max < old.Max:
		a.note(blockChanged, x, y, paths, "%s inflates to at most %d bytes, not %d", y.unit.label(), new.Max, old.Max)
	case new.Max > old.Max:
		a.note(limitWidened, x, y, paths, "%s inflates to at most %d bytes, not %d", y.unit.label(), new.Max, old.Max)
	}
}

func (a *alignment) compareLimits(x, y *step, paths set) {
	old, new := x.typ, y.typ
	if extent := model.ExtentOf(old); extent != nil && extent.Count != nil && x.count == nil {
		old, new = extent.Count.Int, model.ExtentOf(new).Count.Int
	}
	if rule, text := limitRule(old, new); rule != nil {
		a.note(rule, x, y, paths, "%s %s", y.label(), text)
	}
}

// limitRule compares what the encoders take, unless the types in code account for the difference.
func limitRule(old, new model.Type) (*Rule, string) {
	narrowed, was, now := false, "", ""
	switch from := old.(type) {
	case *model.Int:
		to, ok := new.(*model.Int)
		if !ok || from.Allowed == readable(from) && to.Allowed == readable(to) {
			return nil, ""
		}
		narrowed, was, now = !to.Allowed.Covers(from.Allowed), from.Allowed.String(), to.Allowed.String()
	case *model.Float:
		oldMin, oldMax := floatLimits(from)
		newMin, newMax := floatLimits(new.(*model.Float))
		narrowed = newMin > oldMin || newMax < oldMax
		was, now = fmt.Sprint(oldMin, " to ", oldMax), fmt.Sprint(newMin, " to ", newMax)
	}
	text := "may now be " + now + ", not " + was
	switch {
	case was == now:
		return nil, ""
	case narrowed:
		return limitNarrowed, text
	}
	return limitWidened, text
}

func floatLimits(t *model.Float) (low, high float64) {
	below, above := math.Inf(-1), math.Inf(1)
	return *cmp.Or(t.Min, &below), *cmp.Or(t.Max, &above)
}

// holders returns the members that lead to a step within its program, from the outermost in.
func (p *program) holders(s *step) (chain []*unit) {
	for u := s.unit; u != nil && u.path != p.prefix; u = u.outer {
		chain = append(chain, u)
	}
	slices.Reverse(chain)
	return chain
}

// compareNames reports a value that has the same bytes and another path.
func (a *alignment) compareNames(x, y *step, paths set) {
	old, new := a.before.holders(x), a.after.holders(y)
	for len(old) > 0 && len(new) > 0 {
		from, to := old[0], new[0]
		if from.Name != to.Name {
			stays := a.newFlat.units[sibling(to, from.member)] != nil || a.oldFlat.units[sibling(from, to.member)] != nil
			if len(old) != len(new) || len(old) > 1 && stays {
				break
			}
			a.noteUnits(fieldRenamed, from, to, paths, "%s is now named %s", from.label(), to.Name)
		}
		a.partners = append(a.partners, [2]*model.Member{from.member, to.member})
		old, new = old[1:], new[1:]
	}
	if len(old) == 0 || len(new) == 0 {
		return // a value that became a struct, or the reverse, has a new type in code
	}
	change := a.noteUnits(fieldRegrouped, x.unit, y.unit, paths, "")
	change.pos, change.names = new[0].Pos, []string{x.unit.Name}
	for _, u := range old {
		change.members = append(change.members, u.member)
	}
	owner := new[0].owner.Name
	if len(new) > 1 {
		change.cause = &cause{new: new[0].Pos}
		change.phrase = func(names []string) string { return series(names) + " moved into " + new[0].label() }
	} else {
		change.cause = &cause{old: old[0].Pos}
		change.phrase = func(names []string) string { return series(names) + " moved out of " + owner + "." + old[0].Name }
	}
}
