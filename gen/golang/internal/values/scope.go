package values

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/locals"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// methodScope is what a method of a record can name, so that it can test the schema's conditions.
type methodScope struct {
	reading *lower.Reading
	locals  *locals.Names
	vars    map[*lower.Var]string
	read    []lower.Expr
}

// conditions starts a method of r, and returns the parameters that its conditions need.
func (j *jsonPrinter) conditions(r *model.Record) (f *methodScope, params []jen.Code) {
	f = &methodScope{reading: lower.NewReading(r), locals: locals.New(j.globals), vars: map[*lower.Var]string{}}
	for _, v := range f.reading.Captures {
		params = append(params, f.print(v).Add(spell.TypeOf(v.Of)))
	}
	if lower.UsesContext(r) {
		params = append(params, contextParam())
	}
	return f, params
}

func contextParam() jen.Code { return jen.Id("c").Id("Codec") }

func (f *methodScope) print(x lower.Expr) *jen.Statement {
	return jen.Add(spell.Leaves(func(x lower.Expr) spell.Term {
		v, ok := x.(*lower.Var)
		if !ok {
			return spell.Term{}
		}
		if f.vars[v] == "" {
			f.vars[v] = f.locals.Take(names.Pascal(v.Field))
		}
		return spell.Primary(jen.Id(f.vars[v]))
	}).Term(x).Code)
}

// use is print for the method's own statements, before which prelude must put what they need.
func (f *methodScope) use(x lower.Expr) *jen.Statement {
	f.read = append(f.read, x)
	return f.print(x)
}

func (f *methodScope) condition(c model.Cond) *jen.Statement { return f.use(f.reading.Condition(c)) }

// onlyIf returns statements under a condition, or nothing if there are none.
func (f *methodScope) onlyIf(c model.Cond, body []jen.Code) []jen.Code {
	if len(body) == 0 {
		return nil
	}
	return spell.OnlyIf(f.condition(c), body)
}

// prelude returns the statements that work out the computed fields which the method has used.
func (f *methodScope) prelude() []jen.Code { return f.statements(f.reading.Prelude(f.read)) }

func (f *methodScope) statements(ops []lower.Op) (code []jen.Code) {
	for _, op := range ops {
		if let, ok := op.(*lower.Let); ok {
			declaration := jen.Var().Add(f.print(let.Var), spell.TypeOf(let.Var.Of))
			if _, isConstant := let.Value.(lower.Const); isConstant {
				declaration.Op("=").Add(f.print(let.Value))
			} else if let.Value != nil {
				declaration = f.print(let.Var).Op(":=").Add(f.print(let.Value))
			}
			code = append(code, declaration)
		} else if set, ok := op.(*lower.Set); ok {
			code = append(code, f.print(set.Target).Op("=").Add(f.print(set.Value)))
		} else {
			code = append(code, f.branch(op.(*lower.If)))
		}
	}
	return code
}

func (f *methodScope) branch(op *lower.If) jen.Code {
	var clauses []jen.Code
	for _, c := range op.Cases {
		clauses = append(clauses, jen.Case(f.print(c.When)).Block(f.statements(c.Body)...))
	}
	return jen.Switch().Block(append(clauses, jen.Default().Block(f.statements(op.Else)...))...)
}

// passedDown returns what such a method gives for those parameters of the struct r, which it holds.
func passedDown(f *methodScope, r *model.Record) (args []jen.Code) {
	for _, m := range r.Captures {
		args = append(args, f.use(f.reading.Member(m)))
	}
	if lower.UsesContext(r) {
		args = append(args, jen.Id("c"))
	}
	return args
}

// standingAlone returns what an exported method gives for those: zero for the members around r, and the default context.
func standingAlone(r *model.Record) (args []jen.Code) {
	for _, m := range r.Captures {
		args = append(args, spell.Literal(m.Type, model.Zero(m.Type)))
	}
	if lower.UsesContext(r) {
		args = append(args, spell.Apply("DefaultCodec"))
	}
	return args
}

// inContext returns some code if any of a union's structs needs the context, and otherwise nothing.
func inContext(u *model.Union, code jen.Code) jen.Code {
	if slices.ContainsFunc(u.Cases, func(c *model.UnionCase) bool { return lower.UsesContext(c.Struct.Record) }) {
		return code
	}
	return jen.Null()
}
