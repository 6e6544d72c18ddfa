package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// String returns the function as text, for developers and for tests.
func (f *Func) String() string {
	heading := f.Key.String()
	for _, parameter := range slices.Concat(f.Captures, f.State, f.Values) {
		heading += " " + Spell(parameter)
	}
	if f.Budgeted && f.Mode == Decode {
		heading += " (budgeted)"
	}
	return heading + "\n" + text(f.Body, "  ")
}

func (k Key) String() string {
	name := k.Mode.String() + " " + k.Record.Name
	if k.Header != nil {
		name += " in " + k.Header.Frame.Name
	}
	return name + flag(k.Lenient, "lenient") + flag(k.Streaming, "streaming") + flag(k.InBits, "in bits")
}

// Text returns operations as text, one to a line.
func Text(ops []Op) string { return text(ops, "") }

func text(ops []Op, indent string) string {
	var lines strings.Builder
	for _, op := range ops {
		for _, part := range describe(op) {
			lines.WriteString(indent + part.line + "\n" + text(part.body, indent+"  "))
		}
	}
	return lines.String()
}

// paragraph is a line, and what is indented under it.
type paragraph struct {
	line string
	body []Op
}

func line(body []Op, format string, args ...any) []paragraph {
	for i, arg := range args {
		if x, ok := arg.(Expr); ok || arg == nil {
			args[i] = Spell(x)
		}
	}
	return []paragraph{{fmt.Sprintf(format, args...), body}}
}

func flag(set bool, word string) string {
	if !set {
		return ""
	}
	return " " + word
}

func (s Site) String() string {
	return fmt.Sprintf("%q%s%s", s.Path, flag(s.At != nil, "at "+Spell(s.At)), flag(s.Secret != nil, "secret"))
}

func describe(op Op) []paragraph {
	switch o := op.(type) {
	case *Let:
		return line(nil, "Let %s = %s", o.Var, o.Value)
	case *Set:
		return line(nil, "Set %s = %s", o.Target, o.Value)
	case *Clear:
		return line(nil, "Clear %s", o.Target)
	case *If:
		return describeIf(o)
	case *Match:
		parts := line(nil, "Match %s", o.Subject)
		for _, c := range o.Cases {
			parts = append(parts, line(c.Body, "| %s", c.Var)...)
		}
		return append(parts, line(o.Else, "Else")...)
	case *Make:
		return line(o.Body, "Make %s = %s", o.Target, o.Var)
	case *Widen:
		return line(nil, "Widen at %s by %s", o.At, o.By)
	case *Peeked:
		return line(nil, "Peeked %s of size %s", o.Value, o.Size)
	case *Refuse:
		problem := strings.TrimPrefix(fmt.Sprintf("%T", o.Problem), "lower.")
		if lost, ok := o.Problem.(Lost); ok && lost.IfStrict {
			problem += " if strict"
		}
		return line(nil, "Refuse %s %s%s", problem, o.Site, flag(o.When != nil, "if "+Spell(o.When)))
	case *Return:
		return line(nil, "Return %s", o.Value)
	case *Call:
		return line(nil, "Call %s %s", Expr(SizeOf{o}), o.Site)
	case *Run:
		return describeRun(o)
	case *Each:
		return line(o.Body, "Each of %s in %s%s", o.Count, o.List, flag(o.Stride > 0, fmt.Sprint("stride ", o.Stride)))
	case *Head:
		return line(o.Body, "Head %s", o.Header.Frame.Name)
	case *Identify:
		return line(nil, "Identify %s", o.Packet.Name)
	case *Varint:
		return line(o.Body, "Varint %s of %d bits", o.Value, o.Bits)
	case *Until:
		return line(o.Body, "Until %X%s -> %s", o.Terminator, flag(o.OrEnd, "or the end"), o.Size)
	case *Data:
		return line(nil, "Data %s = %s bytes%s", o.Target, o.Size, flag(o.Trim != KeepAll, "trimmed")+flag(o.NoNul, "with no NUL")+flag(o.Mend, "mended"))
	case *Advance:
		return line(nil, "Advance %s", o.Bytes())
	case *MakeList:
		return line(nil, "MakeList %s = %s of %s", o.List, o.Target, o.Count)
	case *Gather:
		return line(o.Body, "Gather %s while %s", o.List, o.More)
	case *Limit:
		return line(o.Body, "Limit %s", o.Size)
	case *FromEnd:
		return line(o.Body, "FromEnd %d", o.Size)
	case *Inflate:
		return append(line(o.Prefix, "Inflate%s", flag(o.When != nil, "if "+Spell(o.When))), line(o.Body, "to %s", o.Size)...)
	case *Finish:
		return line(nil, "Finish %s%s", o.Site, flag(o.Ignores, "ignoring the rest"))
	case *Hold:
		return line(nil, "Hold %s = %s", o.Var, o.Value)
	case *PutVarint:
		return line(nil, "PutVarint %s", o.Value)
	case *PutText:
		return line(nil, "PutText %s as %s%s", o.Value, o.Charset, flag(o.Size > 0, fmt.Sprint("in ", o.Size))+flag(o.MayHoldNul, "with NULs"))
	case *PutBytes:
		return line(nil, "PutBytes %s", o.Value)
	case *Terminate:
		return line(nil, "Terminate from %s with %X", o.Start, o.Terminator)
	case *Store:
		return line(nil, "Store %s at %s = %s", o.Word, o.At, o.Value)
	case *StoreVarint:
		return line(nil, "StoreVarint at %s = %s", o.At, o.Value)
	case *PutBits:
		return line(nil, "PutBits %d %s = %s", o.Width, model.BitOrderName(o.Order), o.Value)
	case *FlushBits:
		return line(nil, "FlushBits")
	case *Ensure:
		return line(nil, "Ensure %s", o.Target)
	case *CopyBytes:
		return line(nil, "CopyBytes %s = %s", o.Target, o.Value)
	case *Deflate:
		return line(nil, "Deflate %s", o.Size)
	case *Rewind:
		return line(nil, "Rewind to %s", o.To)
	case *Recognize:
		return line(nil, "Recognize %s", o.Header.Packet.Name)
	case *PeekNumber:
		if o.Converted != nil {
			return line(nil, "PeekNumber %s as %s at %s", o.Value, o.Converted, o.Offset)
		}
		return line(nil, "PeekNumber %s of %d bits at %s", o.Value, o.Bits, o.Offset)
	case *Found:
		if o.Header == nil {
			return line(nil, "Found another")
		}
		return line(nil, "Found %s", o.Header.Packet.Name)
	case *Missed:
		return line(nil, "Missed %q: %s", o.Field, o.Why)
	case *Stated:
		return line(nil, "Stated %s + %s, at least %s", o.Bits, o.Uncounted, o.Least)
	}
	panic(model.Unhandled{Case: op})
}

func describeIf(o *If) (parts []paragraph) {
	keyword := "If"
	for _, c := range o.Cases {
		parts, keyword = append(parts, line(c.Body, "%s %s", keyword, c.When)...), "Else if"
	}
	if len(o.Else) > 0 {
		parts = append(parts, line(o.Else, "Else")...)
	}
	return parts
}

func describeRun(o *Run) []paragraph {
	parts := line(nil, "Run %d%s", o.Bytes(), flag(o.Checked, "checked"))
	for _, cell := range o.Cells {
		parts = append(parts, line(cell.Body, "| %d%s", cell.Size,
			flag(cell.Path != "", cell.Path)+
				flag(cell.Constant != nil, fmt.Sprintf("= %X", cell.Constant))+
				flag(cell.Value != nil, "= "+Spell(cell.Value))+
				flag(cell.Slot != nil, "-> "+Spell(cell.Slot)))...)
	}
	return parts
}

// Spell returns an expression as text. Two with the same text in one scope have the same value.
func Spell(x Expr) string {
	switch x := x.(type) {
	case nil:
		return "_"
	case *Var:
		if x == nil {
			return "_"
		}
		return strings.Trim(x.Field+"_"+x.Role, "_")
	case Const:
		return x.String()
	case Float:
		return fmt.Sprint(x.Value)
	case Self:
		return ""
	case Member:
		return Spell(x.Of) + "." + x.Member.Name
	case Has:
		return "has(" + Spell(Member(x)) + ")"
	case Item:
		return Spell(x.List) + "[" + Spell(x.Index) + "]"
	case Inside:
		return called("inside", x.Nullable)
	case Context:
		return "context." + x.Var.Name
	case Frame:
		if x.Header == nil {
			return "frame"
		}
		return x.Header.Frame.Name
	case Binary:
		return grouped(x.X, x.Op) + " " + x.Op + " " + grouped(x.Y, "")
	case Not:
		return "!" + grouped(x.X, "")
	case Convert:
		return called(x.To.String(), x.X)
	case Apply:
		return called(string(x.Function), x.Args...)
	case Left:
		return "left"
	case Here:
		return "here" + flag(!isZero(x.Offset), "+ "+Spell(x.Offset))
	case InPacket:
		if x.Place.After != nil {
			return fmt.Sprint("end(", x.Place.After.Name, ") + ", x.Place.Offset)
		}
		return fmt.Sprint("start + ", x.Place.Offset)
	case Load:
		return called(fmt.Sprint("word", x.Word.Scalar.Bits, flag(x.Word.Endian == model.Little, "little")), x.At)
	case Bits:
		return called(model.BitOrderName(x.Order), x.Bit)
	case BitField:
		return called(model.BitOrderName(x.Order), x.Bit, length(x.Width))
	case Holds:
		return fmt.Sprintf("holds(%s, %X)", Spell(x.At), x.Bytes)
	case Before:
		return fmt.Sprintf("before(%X)", x.Terminator)
	case Checksum:
		return called(x.Algorithm.String(), InPacket{x.From}, Here{})
	case SizeOf:
		return called(x.Call.Key.String(), append([]Expr{x.Call.Value}, x.Call.Captures...)...)
	}
	panic(model.Unhandled{Case: x})
}

// grouped puts an operation in parentheses, unless its operator is the one given.
func grouped(x Expr, op string) string {
	if b, ok := x.(Binary); ok && b.Op != op {
		return "(" + Spell(x) + ")"
	}
	return Spell(x)
}

func called(name string, args ...Expr) string {
	var spelled []string
	for _, arg := range args {
		spelled = append(spelled, Spell(arg))
	}
	return name + "(" + strings.Join(spelled, ", ") + ")"
}

func (t Type) String() string {
	switch {
	case t.Model != nil:
		return t.Model.String()
	case t.Kind == IsInteger:
		return t.Scalar.String()
	}
	return [...]string{IsBool: "bool", IsLength: "int", IsPosition: "position", IsValue: "version"}[t.Kind]
}
