package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/locals"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/names"
)

// local is a variable that is declared only if something uses it.
type local struct {
	name string
	used bool
}

func (v *local) use() *jen.Statement {
	v.used = true
	return jen.Id(v.name)
}

// declared returns the declaration of a local, if it is used.
func (v *local) declared(declaration jen.Code) []jen.Code {
	if !v.used {
		return nil
	}
	return []jen.Code{declaration}
}

// function prints the body of one function.
type function struct {
	codec *printer
	*lower.Func
	cursor

	code     []jen.Code // of the innermost block
	lastIf   jen.Code   // the last that emitIf has emitted
	locals   *locals.Names
	used     map[*lower.Var]bool
	vars     map[*lower.Var]func() spell.Term
	pointers map[*lower.Var]jen.Code // to the values of nullables
	items    map[*lower.Var]*local   // by a loop's index: a pointer to its item

	wrappers []func(err *jen.Statement) // what an error learns on its way out, the outermost first

	start, whole local // where the packet begins, and in a decoder all that follows
	// before is what an encoder returns with an error. To cut b back instead would take a check,
	// behind which the compiler no longer sees that the branch is unlikely.
	before    local
	err, room local
	memory    local // what is left of the packet's budget
}

func (c *printer) newFunction(lowered *lower.Func) *function {
	return &function{
		codec: c, Func: lowered, locals: locals.New(c.globals), used: lower.Uses(lowered.Body),
		vars: map[*lower.Var]func() spell.Term{}, items: map[*lower.Var]*local{}, pointers: map[*lower.Var]jen.Code{},
		start: local{name: "start"}, whole: local{name: "whole"}, before: local{name: "given"},
		err: local{name: "err"}, room: local{name: "w"}, memory: local{name: "memory"},
	}
}

func (f *function) emit(statements ...jen.Code) { f.code = append(f.code, statements...) }

// emitIf emits an if that has no else.
func (f *function) emitIf(condition jen.Code, body ...jen.Code) {
	f.lastIf = jen.If(condition).Block(body...)
	f.emit(f.lastIf)
}

// block returns what build emits. The locals that it names go out of scope.
func (f *function) block(build func()) []jen.Code {
	outer := f.code
	f.code = nil
	f.locals.InBlock(build)
	inner := f.code
	f.code = outer
	return inner
}

// name returns an unused name for a local.
func (f *function) name(field, role string) string {
	return f.locals.Take(names.Pascal(field) + names.Pascal(role))
}

func (f *function) bind(v *lower.Var, code jen.Code) jen.Code {
	f.vars[v] = func() spell.Term { return spell.Primary(code) }
	return code
}

func (f *function) declare(v *lower.Var) *jen.Statement {
	if v.Field == "" && v.Role == "size" && f.Mode == lower.Size { // which no other local may take
		return jen.Add(f.bind(v, jen.Id("size")))
	}
	return jen.Add(f.bind(v, jen.Id(f.name(v.Field, v.Role))))
}

// parameters names what a struct's methods need from outside, and returns their declarations.
func (f *function) parameters() (declared []jen.Code) {
	for _, v := range slices.Concat(f.State, f.Captures) {
		declared = append(declared, f.declare(v).Add(spell.TypeOf(v.Of)))
	}
	if lower.UsesContext(f.Record) {
		declared = append(declared, jen.Id("c").Id("Codec"))
	}
	if f.Depth != nil {
		declared = append(declared, jen.Add(f.bind(f.Depth, jen.Id("depth"))).Int())
	}
	return declared
}

// stateOf lists the variables that say where in a bits block a function is. There may be none.
func (f *function) stateOf(state []*lower.Var) jen.Code {
	var values []jen.Code
	for _, v := range state {
		values = append(values, f.expr(v))
	}
	return jen.List(values...)
}

// eachState lists something for each variable of the function's own state.
func (f *function) eachState(code func(*lower.Var) jen.Code) jen.Code {
	var codes []jen.Code
	for _, v := range f.State {
		codes = append(codes, code(v))
	}
	return jen.List(codes...)
}

func stateType(v *lower.Var) jen.Code { return spell.TypeOf(v.Of) }

func noState(*lower.Var) jen.Code { return jen.Lit(0) }

// arguments returns the values of a callee's parameters, after some others.
func (f *function) arguments(call *lower.Call, args ...jen.Code) []jen.Code {
	args = append(append(args, f.stateOf(call.State)), f.exprs(call.Captures)...)
	if lower.UsesContext(call.Record) {
		args = append(args, jen.Id("c"))
	}
	if call.Depth != nil {
		args = append(args, f.expr(call.Depth))
	}
	return args
}

// body returns all of the function, which ends in what last emits.
func (f *function) body(last func()) []jen.Code {
	f.ops(f.Body)
	last()
	start := jen.Len(spell.Buffer())
	if f.Mode != lower.Encode {
		start = spell.Apply("at", spell.Buffer(), jen.Lit(0))
	}
	return slices.Concat(
		f.start.declared(jen.Id(f.start.name).Op(":=").Add(start)),
		f.before.declared(jen.Id(f.before.name).Op(":=").Add(spell.Buffer())),
		f.whole.declared(jen.Id(f.whole.name).Op(":=").Add(spell.Buffer())),
		f.room.declared(jen.Var().Id(f.room.name).Index().Byte()),
		f.budgetVariable(),
		f.err.declared(jen.Var().Err().Op("*").Id("PacketError")),
		f.code,
	)
}
