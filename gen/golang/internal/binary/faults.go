package binary

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// within runs build with one more thing that its errors learn.
func (f *function) within(wrapper func(err *jen.Statement), build func()) {
	f.wrappers = append(f.wrappers, wrapper)
	build()
	f.wrappers = f.wrappers[:len(f.wrappers)-1]
}

// fail returns the statement that leaves the function with a *PacketError.
func (f *function) fail(err *jen.Statement, site lower.Site) jen.Code {
	for _, wrapper := range slices.Backward(f.wrappers) {
		wrapper(err)
	}
	err = spell.Hiding(err, site.Secret)
	switch {
	case f.Mode == lower.Encode && f.IsWhole():
		return jen.Return(f.before.use(), err.Dot("encoding").Call(jen.Lit(f.Record.Name)))
	case f.Mode == lower.Patch || f.Mode == lower.Follow:
		return jen.Return(err.Dot("encoding").Call(jen.Lit(f.Record.Name)))
	case f.IsWhole():
		return jen.Return(err.Dot("decoding").Call(jen.Lit(f.Record.Name), f.start.use()))
	}
	return jen.Return(jen.Nil(), f.eachState(noState), err)
}

// try emits a call that returns the buffer, any state and an error, which locate completes.
func (f *function) try(invocation jen.Code, locate func(err *jen.Statement), site lower.Site, state ...*lower.Var) {
	err := jen.Err()
	locate(err)
	f.emit(jen.If(jen.List(spell.Buffer(), f.stateOf(state), f.err.use()).Op("=").Add(invocation), spell.ErrIsSet()).Block(f.fail(err, site)))
}

// inField says that an error is in the field at path, which is empty for the item of a list.
func inField(path string) func(err *jen.Statement) {
	return func(err *jen.Statement) {
		if path != "" {
			err.Dot("inField").Call(jen.Lit(path))
		}
	}
}

// placed gives an error its place and its field.
func (f *function) placed(site lower.Site) func(err *jen.Statement) {
	return func(err *jen.Statement) { err.Dot("placed").Call(f.expr(site.At), jen.Lit(site.Path)) }
}

func inOpcode(err *jen.Statement, isOpcode bool) *jen.Statement {
	if isOpcode {
		err.Dot("inOpcode").Call()
	}
	return err
}

// withSameFault returns the first operation and 1 or, for checks in a row that make the same error, one check and their number.
func withSameFault(ops []lower.Op) (lower.Op, int) {
	first, ok := ops[0].(*lower.Refuse)
	if !ok || sharedFault(first) == "" {
		return ops[0], 1
	}
	all, taken := *first, 1
	for ; taken < len(ops); taken++ {
		next, ok := ops[taken].(*lower.Refuse)
		if !ok || sharedFault(next) != sharedFault(first) {
			break
		}
		all.When, all.Problem = lower.Binary{Op: "||", X: all.When, Y: next.When}, next.Problem
	}
	return &all, taken
}

// sharedFault names the error of a check that says the same for several problems.
func sharedFault(op *lower.Refuse) string {
	if number, ok := op.Problem.(lower.OutOfRange); ok {
		return lower.Spell(number.Value)
	}
	_, isMisstated := op.Problem.(lower.Misstated)
	if length, _ := op.Problem.(lower.BadLength); isMisstated || length.Header != nil {
		return "the length"
	}
	return ""
}

func (f *function) refuse(op *lower.Refuse) {
	var leave jen.Code
	if malformed, ok := op.Problem.(lower.Malformed); ok && f.IsWhole() {
		leave = jen.Return(f.codec.header(malformed.Header).Dot("explain").Call(spell.Buffer(), layoutOf(malformed.Cells)))
	} else {
		leave = f.fail(f.fault(op.Problem, op.Site), op.Site)
	}
	if op.When == nil {
		f.emit(leave)
	} else {
		f.emitIf(f.expr(op.When), leave)
	}
}

// fault returns the error for a problem.
func (f *function) fault(problem lower.Problem, site lower.Site) *jen.Statement {
	path := jen.Lit(site.Path)
	placed := func(helper string, args ...jen.Code) *jen.Statement {
		return spell.Apply(helper, append([]jen.Code{f.expr(site.At), path}, args...)...)
	}
	eitherWay := func(helper string, args ...jen.Code) *jen.Statement {
		err := spell.Apply(helper, append([]jen.Code{path}, args...)...)
		if site.At != nil {
			err.Dot("readAt").Call(f.expr(site.At))
		}
		return err
	}
	ofKind := func(kind, format string, args ...jen.Code) *jen.Statement {
		args = append([]jen.Code{jen.Lit(format)}, args...)
		if site.At == nil {
			return eitherWay("refuse", args...)
		}
		return spell.Apply("failure", append([]jen.Code{jen.Id(kind), f.expr(site.At), path}, args...)...)
	}
	bad := func(format string, args ...jen.Code) *jen.Statement { return ofKind("ErrBadValue", format, args...) }
	literal := strings.NewReplacer("%", "%%").Replace

	switch p := problem.(type) {
	case lower.Bad:
		return bad(literal(p.Words))
	case lower.Complaint:
		return bad(literal(p.Before)+"%d"+literal(p.After), f.expr(p.Value))
	case lower.Cut:
		return spell.Apply("truncated", spell.Buffer(), jen.Lit(0), layoutOf([]lower.Cell{{Size: p.Size, Site: site}}))
	case lower.CutBits:
		return spell.Apply("truncatedBits", spell.Buffer(), f.expr(p.Bit), layoutOf(p.Cells))
	case lower.TooManyBits:
		return ofKind("ErrTruncated", "a count of %d is too many for the %d bits left", f.expr(p.Count), f.expr(p.Left))
	case lower.CutItem:
		return spell.Apply("truncatedItem", spell.Buffer(), path, layoutOf(p.Cells))
	case lower.MissingItem:
		return spell.Apply("missingItem", f.expr(site.At))
	case lower.TooMany:
		return placed("truncatedCount", f.expr(p.Count), jen.Len(spell.Buffer()))
	case lower.Unterminated:
		return placed("missingTerminator", spell.ByteString(p.Terminator))
	case lower.Misfit:
		return bad("%d does not fit in "+p.In.String(), f.expr(p.Value))
	case lower.OutOfRange:
		return eitherWay("outOfRange", f.expr(p.Value), jen.Lit(f.mustBe(p.Of)))
	case lower.BadLength:
		return eitherWay("wrongLength", f.expr(p.Length), jen.Lit(p.Allowed.String()))
	case lower.WrongSize:
		return eitherWay("wrongLength", f.expr(p.Length), jen.Lit(strconv.Itoa(p.Want)))
	case lower.Mismatch:
		return inOpcode(bad(fmt.Sprintf("expected %#x, found %%#x", p.Want), f.expr(p.Found)), p.IsOpcode)
	case lower.WrongChecksum:
		return placed("wrongChecksum", f.expr(p.Found), f.expr(p.Want))
	case lower.Misstated:
		header := jen.Len(f.whole.use()).Op("-").Len(spell.Buffer())
		if f.offset > 0 {
			header.Op("+").Lit(f.offset)
		}
		return f.codec.header(p.Header).Dot("frame").Dot("misstated").Call(f.whole.use(), header)
	case lower.Malformed:
		return f.codec.header(p.Header).Dot("unopened").Call(spell.Buffer())
	case lower.NoLayout:
		return f.noLayout(p, bad)
	case lower.NoFrame:
		if p.Unchosen != nil {
			return bad(unchosenFrame(p.Unchosen))
		}
		return bad("there is no frame %d", f.expr(p.Value))
	case lower.NotSent:
		return spell.Apply("notSent", path, jen.Lit(p.Choice))
	case lower.NotThere:
		return bad("it has a value, but " + names.GoHas(p.Member) + " is not set")
	case lower.Absent:
		return ofKind("ErrUnknownOpcode", literal("it is sent only when "+p.When.String()))
	case lower.TooDeep:
		return bad(fmt.Sprintf("it is nested deeper than the maxDepth of %d", p.MaxDepth))
	case lower.Lost, lower.Missing: // only in a skim, and for another target
	}
	panic(model.Unhandled{Case: problem})
}

// mustBe puts all the limits of a number in words, but for a range that its value cannot leave.
func (f *function) mustBe(t model.Type) string {
	possible := (*model.Int).Natural
	if f.Mode == lower.Encode {
		possible = spell.AnyInCode
	}
	_, words := spell.PastLimits(t, jen.Null, possible)
	return words
}

func (f *function) noLayout(p lower.NoLayout, bad func(string, ...jen.Code) *jen.Statement) *jen.Statement {
	context, isContext := p.Value.(lower.Context)
	switch {
	case p.Value == nil:
		return bad("there is no layout unless " + p.Choice.Arms[0].When.String())
	case model.IsSecret(p.Choice.Selector):
		return bad("there is no layout for its value")
	case isContext: // a version, and not its rank
		return bad("there is no layout for %v", spell.ContextValue(context))
	}
	return bad("there is no layout for %v", f.expr(p.Value))
}
