package binary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/locals"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// plus returns x + n, or x - -n.
func plus(x *jen.Statement, n int64) *jen.Statement {
	switch {
	case n > 0:
		return x.Op("+").Add(spell.Number(model.Signed(n), false))
	case n < 0:
		return x.Op("-").Add(spell.Number(model.Signed(-n), false))
	}
	return x
}

// local is a variable that is declared only if something uses it.
type local struct {
	name string
	used bool
}

func (v *local) use() *jen.Statement {
	v.used = true
	return jen.Id(v.name)
}

// function builds the body of one function of a binary codec.
type function struct {
	codec   *binaryPrinter
	record  *model.Record // the one that it is for
	decodes bool
	code    []jen.Code // of the innermost block
	lastIf  jen.Code   // the last that emitIf has emitted
	locals  *locals.Names

	records  map[*model.Record]spell.Expr
	captured map[*model.Member]spell.Expr
	decided  map[*model.Choice]*model.Arm // choices that have been made outside a loop

	wrappers []func(err *jen.Statement) // what an error learns on its way out, the outermost first
	secret   model.Type                 // of the secret member that the code is inside, or nil
	exit     func(err *jen.Statement) jen.Code
	start    local // where the packet begins
	err      local

	memory      local // what is left of the packet's budget
	givenMemory bool  // as a pointer, by the caller
}

func (c *binaryPrinter) newFunction(r *model.Record) *function {
	return &function{
		codec:    c,
		record:   r,
		locals:   locals.New(c.globals),
		records:  map[*model.Record]spell.Expr{r: spell.Ident("p")},
		captured: map[*model.Member]spell.Expr{},
		decided:  map[*model.Choice]*model.Arm{},
		start:    local{name: "start"},
		err:      local{name: "err"},
		memory:   local{name: "memory"},
	}
}

func (f *function) emit(statements ...jen.Code) { f.code = append(f.code, statements...) }

// name returns an unused name for a local, after the last name in a path and a suffix.
func (f *function) name(path, suffix string) string {
	return f.locals.Take(names.Pascal(lastName(path)) + names.Pascal(suffix))
}

// remember returns a local for what a value is now. It is declared only if something uses it.
func (f *function) remember(name string, value jen.Code) spell.Expr {
	name, declaration := f.name(name, ""), jen.Null()
	f.emit(declaration)
	return func() *jen.Statement {
		*declaration = *jen.Id(name).Op(":=").Add(value)
		return jen.Id(name)
	}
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

// within runs build with one more thing that its errors learn.
func (f *function) within(wrapper func(err *jen.Statement), build func()) {
	f.wrappers = append(f.wrappers, wrapper)
	build()
	f.wrappers = f.wrappers[:len(f.wrappers)-1]
}

// fail returns the statement that leaves the function with a *PacketError.
func (f *function) fail(err *jen.Statement) jen.Code {
	for _, wrapper := range slices.Backward(f.wrappers) {
		wrapper(err)
	}
	return f.exit(spell.Hiding(err, f.secret))
}

// inMember runs build for a member that is sent as the type t. The member may be nil.
func (f *function) inMember(m *model.Member, t model.Type, build func()) {
	outer := f.secret
	if m != nil && m.Secret && outer == nil {
		f.secret = t
	}
	build()
	f.secret = outer
}

func (f *function) failIf(condition jen.Code, err *jen.Statement) {
	f.emitIf(condition, f.fail(err))
}

// emitIf emits an if that has no else.
func (f *function) emitIf(condition jen.Code, body ...jen.Code) {
	f.lastIf = jen.If(condition).Block(body...)
	f.emit(f.lastIf)
}

// ifElse returns an if with an else, or with an else if where the block that was built last is no more than that.
func (f *function) ifElse(condition jen.Code, then, otherwise []jen.Code) jen.Code {
	if len(otherwise) == 1 && otherwise[0] == f.lastIf {
		return jen.If(condition).Block(then...).Else().Add(f.lastIf)
	}
	return jen.If(condition).Block(then...).Else().Block(otherwise...)
}

// try emits a call that returns the buffer and an error, which locate completes.
func (f *function) try(invocation jen.Code, locate func(err *jen.Statement) *jen.Statement) {
	f.emit(jen.If(jen.List(spell.Buffer(), f.err.use()).Op("=").Add(invocation), jen.Err().Op("!=").Nil()).Block(f.fail(locate(jen.Err()))))
}

// inField says that an error is in the field at path, which is empty for the item of a list.
func inField(path string) func(err *jen.Statement) *jen.Statement {
	return func(err *jen.Statement) *jen.Statement {
		if path == "" {
			return err
		}
		return err.Dot("inField").Call(jen.Lit(path))
	}
}

// below returns the path of a field in the struct at path.
func below(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }

// member returns a member of a record that is in scope now.
func (f *function) member(m *model.Member) spell.Expr {
	if parameter, ok := f.captured[m]; ok {
		return parameter
	}
	return f.records[m.Owner].Dot(names.GoField(m))
}

// has returns the bool that says whether an optional member is there.
func (f *function) has(m *model.Member) spell.Expr { return f.records[m.Owner].Dot(names.GoHas(m)) }

// parameters names what a struct's methods need from outside, and returns their declarations.
func (f *function) parameters(r *model.Record) []jen.Code {
	var declared []jen.Code
	for _, m := range r.Captures {
		name := f.name(m.Name, "")
		f.captured[m] = spell.Ident(name)
		declared = append(declared, jen.Id(name).Add(spell.Type(m.Type)))
	}
	if f.takesContext(r) {
		declared = append(declared, jen.Id("c").Id("Codec"))
	}
	if r.Cycle != nil {
		declared = append(declared, jen.Id("depth").Int())
	}
	return declared
}

// invoke returns a call of one of a record's unexported methods, and has that method printed.
func (f *function) invoke(value spell.Expr, r *model.Record, method recordMethod, args ...jen.Code) *jen.Statement {
	return value().Dot(f.codec.need(r, method)).Call(append(args, f.arguments(r)...)...)
}

// arguments returns the values of a record's parameters.
func (f *function) arguments(r *model.Record) (args []jen.Code) {
	for _, m := range r.Captures {
		args = append(args, f.member(m)())
	}
	if f.takesContext(r) {
		args = append(args, jen.Id("c"))
	}
	if r.Cycle != nil && f.record.Deepens(r) {
		args = append(args, jen.Id("depth").Op("+").Lit(1))
	} else if r.Cycle != nil {
		args = append(args, jen.Lit(1))
	}
	return args
}

func (f *function) takesContext(r *model.Record) bool {
	p := f.codec.selected[r]
	return plan.UsesContext(r) || p != nil && p.Frame != nil && f.codec.hasStates
}

// limitDepth leaves a function of a tree's struct that is too deep.
func (f *function) limitDepth(leave func(complaint jen.Code) []jen.Code) {
	if cycle := f.record.Cycle; cycle != nil {
		complaint := jen.Lit(fmt.Sprintf("it is nested deeper than the maxDepth of %d", cycle.MaxDepth))
		f.emitIf(jen.Id("depth").Op(">").Lit(cycle.MaxDepth), leave(complaint)...)
	}
}

// eachItem returns the index of a loop over list, and what build emits for the item at that index.
func (f *function) eachItem(list spell.Expr, path string, build func(item, index spell.Expr)) (index *local, body []jen.Code) {
	return f.loopBody(list, build, func(err, index *jen.Statement) { err.Dot("inItem").Call(jen.Lit(path), index) })
}

func (f *function) loopBody(list spell.Expr, build func(item, index spell.Expr), locate func(err, index *jen.Statement)) (index *local, body []jen.Code) {
	body = f.block(func() {
		index = &local{name: f.name("i", "")}
		f.within(func(err *jen.Statement) { locate(err, index.use()) }, func() {
			build(func() *jen.Statement { return list().Index(index.use()) }, index.use)
		})
	})
	return index, body
}

// eachWindow returns a loop, unless it would be empty, over items that take size bytes each in a slice. The
// window is an item's bytes, and within it the compiler drops all bounds checks. The position is its offset.
func (f *function) eachWindow(t *model.List, list, slice spell.Expr, size int, path string, build func(item, window, position spell.Expr)) []jen.Code {
	var position spell.Expr
	locate := func(err, index *jen.Statement) {
		cause := *err
		*err = *spell.Apply("itemOf", jen.Lit(path), index).Dot("has").Call(&cause)
	}
	index, body := f.loopBody(list, func(item, index spell.Expr) {
		position = spell.Ident(f.name("pos", ""))
		window, pointer := &local{name: f.name("raw", "")}, &local{name: f.name("item", "")}
		if model.RecordOf(t.Item) != nil {
			item = pointer.use
		}
		build(item, window.use, position)
		if end := position().Op("+").Lit(size); window.used {
			f.code = slices.Insert(f.code, 0, jen.Code(window.use().Op(":=").Add(slice()).Index(position(), end, end)))
		}
		if pointer.used {
			f.code = slices.Insert(f.code, 0, jen.Code(pointer.use().Op(":=").Add(spell.Apply("itemAt", list(), index(), position()))))
		}
	}, locate)
	if len(body) == 0 {
		return nil
	}
	both := jen.List(index.use(), position())
	return []jen.Code{jen.For(
		jen.Add(both).Op(":=").List(jen.Lit(0), jen.Lit(0)),
		index.use().Op("<").Len(list()),
		jen.Add(both).Op("=").List(index.use().Op("+").Lit(1), position().Op("+").Lit(size)),
	).Block(body...)}
}

// held returns a local for a list. In a loop, the compiler would load a member again after each store.
func (f *function) held(list *jen.Statement, path string) spell.Expr {
	name := spell.Ident(f.name(path, ""))
	f.emit(name().Op(":=").Add(list))
	return name
}

// rangeOver returns the loop whose index and body eachItem has returned.
func rangeOver(list spell.Expr, index *local, body []jen.Code) jen.Code {
	if !index.used {
		return jen.For(jen.Range().Add(list())).Block(body...)
	}
	return jen.For(index.use().Op(":=").Range().Add(list())).Block(body...)
}
