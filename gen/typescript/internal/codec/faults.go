package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

func (f *function) refuse(op *lower.Refuse) {
	missing, isMissing := op.Problem.(lower.Missing)
	misstated, isMisstated := op.Problem.(lower.Misstated)
	switch {
	case op.When == nil:
		f.line("%s", f.leave([]lower.Op{op}))
	case isMissing && f.needs(missing.Member), f.checksRange(op):
	case f.waits && isMisstated:
		if misstated.TooShort != nil {
			f.throwIf(misstated.TooShort, op)
		}
		f.wait(f.term(misstated.TooLong))
	case f.waits && isTruncation(op.Problem):
		f.wait(f.term(op.When))
	default:
		f.throwIf(op.When, op)
	}
}

func (f *function) throwIf(when lower.Expr, op *lower.Refuse) {
	test := f.term(when)
	var thrown string
	f.supposing(func() {
		f.assume(when, true)
		thrown = f.fault(op.Problem, op.Site)
	})
	f.guarded("if ("+test.text+")", "throw "+thrown+";")
	f.learn(when, false)
}

// isTruncation reports whether more bytes may mend a problem.
func isTruncation(problem lower.Problem) bool {
	switch problem.(type) {
	case lower.Cut, lower.CutBits, lower.CutItem, lower.TooMany, lower.TooManyBits, lower.MissingItem, lower.Unterminated:
		return true
	case lower.Bad, lower.Complaint, lower.Misfit, lower.OutOfRange, lower.BadLength, lower.WrongSize, lower.Mismatch, lower.WrongChecksum, lower.Misstated,
		lower.Malformed, lower.NoLayout, lower.NoFrame, lower.NotSent, lower.NotThere, lower.Missing, lower.Absent, lower.TooDeep, lower.Lost:
	}
	return false
}

// kindOfMismatch takes the opcode of a packet inside another for a constant like any other.
func (f *function) kindOfMismatch(isOpcode bool) string {
	if isOpcode && f.IsWhole() {
		return "unknown opcode"
	}
	return "bad value"
}

// fault returns the error for a problem.
func (f *function) fault(problem lower.Problem, site lower.Site) string {
	placed := func(helper string, args ...any) string {
		if args = append(args, shape.String(site.Path)); site.At != nil {
			args = append(args, f.number(site.At))
		}
		return call(helper, args...)
	}
	bad := func(detail string) string { return placed("badValue", shape.String(detail)) }
	// What quotes a number goes through this.
	quoting := func(fault string) string {
		if site.Secret != nil {
			return bad(model.SecretFault(site.Secret))
		}
		return fault
	}
	switch p := problem.(type) {
	case lower.Bad:
		return bad(p.Words)
	case lower.Complaint:
		return quoting(placed("badValue", shape.Template(p.Before, f.value(p.Value).text, p.After)))
	case lower.Cut:
		return placed("truncated", shape.String("the input ends inside it"))
	case lower.CutBits:
		return call("cutOff", f.cursor, sum(arithmetic(small(8), "*", f.here(nil)), f.number(p.Bit)), layoutOf(p.Cells), 1)
	case lower.MissingItem:
		return placed("truncated", shape.String("the input ends before it"))
	case lower.TooMany:
		return placed("tooMany", f.exact(p.Count))
	case lower.TooManyBits:
		return placed("tooMany", f.exact(p.Count))
	case lower.Unterminated:
		return placed("unterminated")
	case lower.Misfit:
		return quoting(placed("outOfRange", f.exact(p.Value), shape.String("from "+p.In.Range().String())))
	case lower.OutOfRange:
		return quoting(placed("outOfRange", f.value(p.Value), shape.String(wanted(p))))
	case lower.BadLength:
		return quoting(placed("wrongLength", f.exact(p.Length), shape.String(p.Allowed.String())))
	case lower.WrongSize:
		return placed("wrongLength", f.exact(p.Length), shape.String(fmt.Sprint(p.Want)))
	case lower.Mismatch:
		return quoting(placed("mismatch", shape.String(f.kindOfMismatch(p.IsOpcode)), f.exact(p.Found), integer(model.Uint(p.Want), true)))
	case lower.WrongChecksum:
		return placed("mismatch", shape.String("bad value"), f.exact(p.Found), f.exact(p.Want))
	case lower.Misstated:
		end := f.exact(p.Size).number()
		if f.start != "" {
			end = join(plain(f.start), "+", end)
		}
		return placed("misstated", f.cursor, end, f.here(nil).plus(p.Header.TrailerBytes()))
	case lower.NoLayout:
		return quoting(f.noLayout(p, placed))
	case lower.NoFrame:
		return bad(noFrame(p))
	case lower.NotSent:
		return placed("notSent", shape.String(p.Choice))
	case lower.NotThere:
		return bad("it is undefined, but a member that is sent with it is set")
	case lower.Missing:
		return bad("it is undefined, but is sent in this branch")
	case lower.Absent:
		return placed("new PacketError", shape.String(f.kindOfMismatch(f.decodes())), shape.String("it is sent only when "+p.When.String()))
	case lower.TooDeep:
		return bad(fmt.Sprintf("it is nested deeper than the maxDepth of %d", p.MaxDepth))
	case lower.CutItem, lower.Malformed, lower.Lost: // from passes that this target leaves out
	}
	panic(model.Unhandled{Case: problem})
}

// wanted says what a number must be.
func wanted(p lower.OutOfRange) string {
	if float, ok := p.Of.(*model.Float); ok {
		return only(!strings.HasPrefix(float.SpellLimits(), "at "), "from ") + float.SpellLimits()
	}
	t := p.Of.(*model.Int)
	if p.Breaks == lower.Names {
		return "named in " + t.Enum.Name
	}
	return "from " + t.Allowed.String()
}

func (f *function) noLayout(p lower.NoLayout, placed func(string, ...any) string) string {
	variable, isContext := p.Value.(lower.Context)
	switch {
	case p.Value == nil:
		return placed("badValue", shape.String("there is no layout unless "+p.Choice.Arms[0].When.String()))
	case model.IsSecret(p.Choice.Selector):
		return placed("badValue", shape.String("there is no layout for its value"))
	case isContext: // a version, and not its rank
		return placed("badValue", shape.Template("there is no layout for ", f.contextName()+"."+variable.Var.Name, ""))
	}
	return placed("badValue", shape.Template("there is no layout for ", f.value(p.Value).text, ""))
}

func noFrame(p lower.NoFrame) string {
	if p.Unchosen == nil {
		return "it names no frame"
	}
	return "each side has its own header, and none is chosen: set it to " + p.Unchosen.FrameChoices(func(h *model.Header) string {
		return shape.EnumMember(p.Unchosen.Frame.Type.(*model.Int).Enum, h.FrameValue())
	})
}
