package values

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// jsonPrinter prints the methods that write and read values in the JSON form of decode and encode.
type jsonPrinter struct {
	*gopkg.Package
	frames     map[*model.Member]bool // the members that say which frame a packet has
	usedEnums  map[*model.Enum]bool
	usedUnions map[*model.UnionDecl]bool
	globals    map[string]bool // names that no local may hide
	needsBlank map[*model.Record]bool
	hasFixed   map[*model.Record]bool // known answers of holdsFixed
}

func newJSONPrinter(pkg *gopkg.Package) *jsonPrinter {
	j := &jsonPrinter{
		Package: pkg, frames: map[*model.Member]bool{}, usedEnums: map[*model.Enum]bool{}, usedUnions: map[*model.UnionDecl]bool{},
		globals: map[string]bool{}, needsBlank: map[*model.Record]bool{}, hasFixed: map[*model.Record]bool{},
	}
	for _, e := range pkg.Enums {
		j.globals[enumTableName(e)] = true
	}
	for _, u := range pkg.Unions {
		j.globals[spell.TagFunction(u.UnionDecl)] = true
	}
	for _, p := range pkg.Packets {
		j.frames[p.Frame] = true
	}
	return j
}

func writeAlone(r *model.Record) []jen.Code {
	return []jen.Code{jen.Var().Id("w").Id("jsonWriter"), writeWhole(r)}
}

// writeWhole returns the call that writes p to the local w.
func writeWhole(r *model.Record) jen.Code {
	return jen.Id("p").Dot("writeJSON").Call(append([]jen.Code{jen.Op("&").Id("w")}, standingAlone(r)...)...)
}

func (j *jsonPrinter) stringMethod(f *jen.File, r *model.Record) {
	doc := "String returns the schema's name for the type, and then the value as JSON"
	body := append(writeAlone(r), jen.Return(jen.Id("w").Dot("named").Call(jen.Lit(r.Name))))
	if r.HoldsSecret() {
		doc, body = doc+", without its secrets", []jen.Code{jen.Return(jen.Id("p").Dot("withoutSecrets").Call().Dot("String").Call())}
	}
	spell.Declare(f, doc+".").Add(spell.ValueReceiver(r)).Id("String").Params().String().Block(body...)
}

func (j *jsonPrinter) writeMethod(file *jen.File, r *model.Record) {
	f, params := j.conditions(r)
	w, sent := spell.Ident("w"), model.SentWhen(r.Items)
	var body []jen.Code
	if r.Cycle != nil {
		body = spell.OnlyIf(w().Dot("tooDeep"), []jen.Code{jen.Return()})
	}
	body = append(body, w().Dot("begin").Call(jen.LitRune('{')))
	for _, m := range r.Members {
		write := j.write(f, m.Type, spell.Member(m), w().Dot("key").Call(jen.Lit(m.Name)), 0)
		if m.Secret {
			write = []jen.Code{jen.If(w().Dot("hides")).Block(w().Dot("key").Call(jen.Lit(m.Name)).Dot("hidden").Call()).Else().Block(write...)}
		}
		switch {
		case m.Optional:
			write = spell.OnlyIf(jen.Id("p").Dot(names.GoHas(m)), write)
		case j.frames[m]:
			write = spell.OnlyIf(j.isNotBlank(m), write)
		case sent[m] != nil:
			// A value is never dropped: it may be sent in another context than the one that is known here.
			write = spell.OnlyIf(f.condition(sent[m]).Op("||").Add(j.isNotBlank(m)), write)
		}
		body = append(body, write...)
	}
	spell.Declare(file).Add(spell.Receiver(r)).Id("writeJSON").Params(append([]jen.Code{w().Op("*").Id("jsonWriter")}, params...)...).
		Block(slices.Concat(f.prelude(), body, []jen.Code{w().Dot("end").Call(jen.LitRune('}'))})...)
}

// write returns the statements that write x. The first of them gets the writer from start, which may write a key.
func (j *jsonPrinter) write(f *methodScope, t model.Type, x spell.Expr, start *jen.Statement, depth loopNames) []jen.Code {
	w := spell.Ident("w")
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			j.usedEnums[t.Enum] = true
			return []jen.Code{spell.Apply("write"+enumKind(t.Enum), start, x(), enumNames(t.Enum))}
		}
		return []jen.Code{spell.Apply("writeJSONInt", start, x())}
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
		return []jen.Code{spell.Apply("writeJSON"+spell.TypeWords(t), start, x())}
	case *model.Union:
		j.usedUnions[t.UnionDecl] = true
		return []jen.Code{spell.Apply("writeJSON"+spell.TypeWords(t), start, x(), inContext(t, jen.Id("c")))}
	case *model.List:
		i := spell.Ident(f.locals.Take("i"))
		return []jen.Code{
			start.Dot("begin").Call(jen.LitRune('[')),
			eachIndex(i, x, j.write(f, t.Item, x.Index(i), w(), depth))[0],
			w().Dot("end").Call(jen.LitRune(']')),
		}
	case *model.Map:
		entry := depth.of("entry")
		return []jen.Code{
			start.Dot("begin").Call(jen.LitRune('{')),
			jen.For(jen.List(jen.Id("_"), entry()).Op(":=").Range().Add(spell.Apply("sorted"+spell.KeyOrder(t)+"Entries", x()))).Block(
				j.write(f, t.Value, entry.Dot("value"), w().Dot("key").Call(j.keyText(t.Key, entry.Dot("key"))), depth+1)...),
			w().Dot("end").Call(jen.LitRune('}')),
		}
	case *model.Nullable:
		return []jen.Code{jen.If(x().Op("==").Nil()).Block(start.Clone().Dot("null").Call()).
			Else().Block(j.write(f, t.Elem, behind(t, x), start.Clone(), depth)...)}
	case *model.Struct, *model.Nested:
		return []jen.Code{x().Dot("writeJSON").Call(append([]jen.Code{start}, passedDown(f, model.RecordOf(t))...)...)}
	}
	panic(model.Unhandled{Case: t})
}

// writeUnion prints the function that writes {"Case": {...}}, or null.
func (j *jsonPrinter) writeUnion(f *jen.File, u *model.Union) {
	w, v := spell.Ident("w"), spell.Ident("v")
	spell.Declare(f).Func().Id("writeJSON"+spell.TypeWords(u)).Params(w().Op("*").Id("jsonWriter"), v().Add(spell.Type(u)), inContext(u, contextParam())).Block(
		spell.EachCase(u, v, v, func(c *model.UnionCase, held spell.Expr) []jen.Code {
			return spell.OnlyIf(held().Op("!=").Nil(), []jen.Code{
				w().Dot("begin").Call(jen.LitRune('{')),
				held().Dot("writeJSON").Call(append([]jen.Code{w().Dot("key").Call(jen.Lit(c.Struct.Record.Name))}, passedDown(nil, c.Struct.Record)...)...),
				w().Dot("end").Call(jen.LitRune('}')),
				jen.Return(),
			})
		}),
		w().Dot("null").Call(),
	)
}

// keyText returns a map's key as a string.
func (j *jsonPrinter) keyText(t model.Type, key spell.Expr) jen.Code {
	switch t := t.(type) {
	case *model.Text:
		return key()
	case *model.GUID:
		return key().Dot("String").Call()
	case *model.Int:
		if t.Enum == nil {
			return spell.Apply("integerText", key())
		}
		j.usedEnums[t.Enum] = true
		return spell.Apply("enumKeyText", key(), enumNames(t.Enum))
	case *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// isNotBlank returns the condition that a member of a binary record holds something other than a new variable does.
func (j *jsonPrinter) isNotBlank(m *model.Member) *jen.Statement {
	x := spell.Member(m)
	if r := model.RecordOf(m.Type); r != nil {
		j.needsBlank[r] = true
		return x().Dot("isNotBlank").Call()
	}
	return spell.IsNonZero(m.Type, x)
}

// blankMethods prints the methods that isNotBlank has called, and those that they call.
func (j *jsonPrinter) blankMethods(f *jen.File) {
	printed := map[*model.Record]bool{}
	for len(printed) < len(j.needsBlank) {
		for _, r := range j.Records() {
			if j.needsBlank[r] && !printed[r] {
				printed[r] = true
				spell.Declare(f).Add(spell.Receiver(r)).Id("isNotBlank").Params().Bool().Block(jen.Return(j.anyNotBlank(r)))
			}
		}
	}
}

func (j *jsonPrinter) anyNotBlank(r *model.Record) jen.Code {
	if len(r.Members) == 0 {
		return jen.False()
	}
	var terms []jen.Code
	for i, m := range r.Members {
		term := jen.Null()
		if i > 0 {
			term = jen.Line()
		}
		if m.Optional {
			term.Id("p").Dot(names.GoHas(m)).Op("||")
		}
		terms = append(terms, term.Add(j.isNotBlank(m)))
	}
	return spell.Joined("||", terms)
}
