package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// match prints a type switch. A nil pointer is none of the cases.
func (f *function) match(op *lower.Match) {
	var clauses []jen.Code
	var held jen.Code
	f.locals.InBlock(func() {
		held = jen.Id(f.name("held", ""))
		otherwise := func() []jen.Code { return f.block(func() { f.ops(op.Else) }) }
		for _, c := range op.Cases {
			f.bind(c.Var, held)
			body, isNil := f.block(func() { f.ops(c.Body) }), jen.Add(held).Op("==").Nil()
			switch {
			case len(op.Else) == 0:
				body = spell.OnlyIf(jen.Add(held).Op("!=").Nil(), body)
			case lower.Ends(op.Else):
				body = slices.Concat(spell.OnlyIf(isNil, otherwise()), body)
			default:
				body = []jen.Code{jen.If(isNil).Block(otherwise()...).Else().Block(body...)}
			}
			if len(body) > 0 {
				clauses = append(clauses, jen.Case(jen.Op("*").Add(spell.TypeOf(c.Var.Of))).Block(body...))
			}
		}
		if len(op.Else) > 0 {
			clauses = append(clauses, jen.Default().Block(otherwise()...))
		}
	})
	if len(clauses) > 0 {
		f.emit(jen.Switch(jen.Add(held).Op(":=").Add(f.expr(op.Subject)).Assert(jen.Type())).Block(clauses...))
	}
}

// make gives a union or a nullable a value, and keeps the one that it has if it may.
func (f *function) make(op *lower.Make) {
	t, target := op.Var.Of.Model, func() *jen.Statement { return f.expr(op.Target) }
	nullable, isNullable := op.Target.Type().Model.(*model.Nullable)
	if isNullable {
		t = nullable.Elem
	}
	if op.Fresh {
		f.emit(target().Op("=").Nil())
	}
	if isNullable && !spell.IsPointer(nullable) {
		f.bind(op.Var, target())
		f.ops(op.Body)
		if _, isUnion := t.(*model.Union); !isUnion {
			f.emitIf(target().Op("==").Nil(), target().Op("=").Add(spell.Type(t)).Values())
		}
		return
	}
	f.charge(jen.Lit(1), memory.Size(t), op.Site)
	pointer := spell.Ident(f.name(op.Var.Field, op.Var.Role))
	switch {
	case !isNullable:
		f.emit(jen.List(pointer(), jen.Id("_")).Op(":=").Add(target()).Assert(jen.Op("*").Add(spell.Type(t))))
		f.emitIf(pointer().Op("==").Nil(), pointer().Op("=").New(spell.Type(t)), target().Op("=").Add(pointer()))
	case lower.Mentions(op.Body, op.Var):
		f.emit(pointer().Op(":=").Add(spell.Apply("ensure", f.address(op.Target))))
	default:
		f.emit(spell.Apply("ensure", f.address(op.Target)))
	}
	if f.bind(op.Var, pointer()); model.RecordOf(t) == nil {
		f.bind(op.Var, jen.Op("*").Add(pointer()))
		f.pointers[op.Var] = pointer()
	}
	f.ops(op.Body)
}

// address returns a pointer to a target.
func (f *function) address(target lower.Expr) jen.Code {
	if v, ok := target.(*lower.Var); ok && f.pointers[v] != nil {
		return f.pointers[v]
	}
	return jen.Op("&").Add(f.expr(target))
}

// receiver returns a value, or the pointer to it that a nullable has, for the call of a method.
func (f *function) receiver(value lower.Expr) *jen.Statement {
	if inside, ok := value.(lower.Inside); ok {
		return f.expr(inside.Nullable)
	}
	if v, ok := value.(*lower.Var); ok && f.pointers[v] != nil {
		return jen.Add(f.pointers[v])
	}
	return f.expr(value)
}

// tagFunctions prints what tells the tag of each union whose tag an encoder writes in another field.
func (c *printer) tagFunctions(file *jen.File) {
	tags := map[*model.UnionDecl]*model.Int{}
	for _, r := range c.Records() {
		model.Walk(r.Items, func(item model.Item) {
			model.Formulas(item, func(x model.Operand) {
				model.Inspect(x, func(x model.Operand) {
					if measure, ok := x.(*model.Measure); ok {
						if union, ok := model.TypeOf(measure.Of).(*model.Union); ok {
							tags[union.UnionDecl] = measure.Type
						}
					}
				}, nil)
			})
		})
	}
	for _, u := range c.Unions {
		if tags[u.UnionDecl] == nil {
			continue
		}
		var cases []jen.Code
		for _, one := range u.Cases {
			cases = append(cases, jen.Case(spell.PointerType(one.Struct.Record)).Block(jen.Return(spell.Number(one.Tag, false))))
		}
		spell.Declare(file).Func().Id(spell.TagFunction(u.UnionDecl)).Params(jen.Id("v").Add(spell.Type(u))).Add(spell.Type(tags[u.UnionDecl])).Block(
			jen.Switch(jen.Id("v").Assert(jen.Type())).Block(append(cases, jen.Default().Block(jen.Return(jen.Lit(0))))...),
		)
	}
}
