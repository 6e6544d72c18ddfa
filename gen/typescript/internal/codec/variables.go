package codec

import (
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// inCursor reports whether a variable is the state of a bits block, which calls share through the cursor.
func (f *function) inCursor(v *lower.Var) bool {
	return v.Field == "" && (v.Role == "bit" || f.Mode == lower.Encode && (v.Role == "word" || v.Role == "filled"))
}

func (f *function) readVar(v *lower.Var) term {
	if f.inCursor(v) {
		return plain(f.cursor+".bit").within(between(0, 8*maxPacket), false)
	}
	return f.vars[v]
}

func (f *function) let(op *lower.Let) {
	v := op.Var
	all, changes := f.spans[v]
	switch {
	case f.inCursor(v): // a decoder sets it before it reads it, and an encoder leaves it zero
	case f.waits && op.Value == lower.Expr(lower.Left{}): // which grows while the function waits
		from := f.constant(f.name(v.Field, v.Role+"From"), f.here(nil))
		f.vars[v] = join(plain(f.cursor+".end"), "-", from).within(positions, false)
	case changes && isInteger(v.Of):
		f.vars[v] = plain(f.name(v.Field, v.Role)).within(all, !all.fits(safe))
		f.add(&line{local: f.vars[v].text, typed: ": " + shape.Integer(f.vars[v].big), text: f.gather(v, f.initial(op)).text})
	default:
		value := f.initial(op)
		if isInteger(v.Of) {
			value = value.fastest()
		}
		if f.vars[v] = value; changes || !f.isChecked(op.Value, value) {
			f.vars[v] = f.constant(f.name(v.Field, v.Role), value)
		}
	}
}

// isChecked reports whether a value is just an encoder's local, and so needs no other.
func (f *function) isChecked(x lower.Expr, value term) bool {
	if conversion, ok := x.(lower.Convert); ok {
		return f.isChecked(conversion.X, value)
	}
	member, isMember := x.(lower.Member)
	local, _ := f.scope.local(member)
	return isMember && local.text == value.text
}

func (f *function) initial(op *lower.Let) term {
	switch {
	case op.Value != nil:
		return f.value(op.Value)
	case isInteger(op.Var.Of):
		return small(0)
	}
	return f.zero(f.typeOf(op.Var), false)
}

// gather notes a value of a variable that changes, and returns it as the variable holds it.
func (f *function) gather(v *lower.Var, value term) term {
	all := value.clamped(spanOfType(v.Of))
	if before, ok := f.gathered[v]; ok {
		all = all.union(before)
	}
	f.gathered[v] = all
	return value.as(f.vars[v].big)
}

func (f *function) setVar(v *lower.Var, value term) {
	switch {
	case f.inCursor(v) && f.Mode == lower.Encode: // to zero, as flushBits has done
	case f.inCursor(v):
		f.line("%s", assignment(f.readVar(v).text, value.number().text))
	case f.origins[v] != nil: // it is what a Make fills
		f.add(&line{local: f.vars[v].text, sets: true, text: stored(value, f.typeOf(v), f.isBig(v)).text})
	case isInteger(v.Of):
		f.add(&line{local: f.vars[v].text, sets: true, text: f.gather(v, value).text})
	default:
		f.add(&line{local: f.vars[v].text, sets: true, text: value.text})
	}
}

// hold gives a list or bytes a local, unless it has one.
func (f *function) hold(op *lower.Hold) {
	f.origins[op.Var], f.vars[op.Var] = op.Value, f.read(op.Value)
	if f.changesValues() {
		f.vars[op.Var] = f.constant(f.name(op.Var.Field, op.Var.Role), f.vars[op.Var])
	}
}

// variable returns a variable of the context, and for a version its rank.
func (f *function) variable(v *model.ContextVar) term {
	name := f.contextName() + "." + v.Name
	if v.IsVersion() {
		return called("versionRank", name).within(spanOf(model.U64.Range()), true)
	}
	value := typed(name, v.Type, model.IsBigInt(v.Type))
	value.narrowed = literalUnion(v.Type) != nil
	return value
}

func (f *function) contextName() string {
	if f.Mode == lower.Follow {
		return "context"
	}
	return f.cursor + ".context"
}

func (f *function) set(op *lower.Set) {
	variable, isContext := op.Target.(lower.Context)
	if !isContext {
		f.assign(op.Target, f.value(op.Value))
		return
	}
	v, value := variable.Var, ""
	switch literal, isLiteral := op.Value.(lower.Const); {
	case isLiteral:
		value = shape.ContextValue(v, literal.Value)
	case v.IsVersion():
		value = call("versionText", f.exact(op.Value).bigint())
	default:
		value = stored(f.value(op.Value), v.Type, model.IsBigInt(v.Type)).text
	}
	f.line("context.%s = %s;", v.Name, value)
}
