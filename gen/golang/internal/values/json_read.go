package values

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

const (
	marshalJSONDoc   = "MarshalJSON returns the value as pktgen decode prints it."
	unmarshalJSONDoc = "UnmarshalJSON replaces the whole value with one in the form that pktgen encode reads."
)

func marshalJSONSignature() jen.Code {
	return jen.Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error())
}

func unmarshalJSONSignature() jen.Code { return jen.Id("UnmarshalJSON").Params(spell.Input()).Error() }

func jsonReaderParam() jen.Code { return jen.Id("r").Op("*").Id("jsonReader") }

func (j *jsonPrinter) marshalMethods(f *jen.File, r *model.Record) {
	spell.Declare(f, marshalJSONDoc).Add(spell.ValueReceiver(r)).Add(marshalJSONSignature()).Block(
		append(writeAlone(r), jen.Return(jen.Id("w").Dot("result").Call(jen.Lit(r.Name))))...)
	var complete []jen.Code
	if j.holdsFixed(r) {
		complete = append(complete, jen.Id("value").Dot("fillFixed").Call(standingAlone(r)...))
	}
	spell.Declare(f, unmarshalJSONDoc).Add(spell.Receiver(r)).Add(unmarshalJSONSignature()).Block(
		unmarshalBody("p", r.Name, jen.Id("value").Dot("readJSON").Call(jen.Id("r")), complete...)...)
}

// unmarshalBody reads a new value of the named type, completes it, and stores it in the receiver. A generic
// helper would be shorter to call, but the compiler would make a copy of it for each type.
func unmarshalBody(receiver, name string, read jen.Code, complete ...jen.Code) []jen.Code {
	return []jen.Code{
		jen.Var().Id("value").Id(names.Go(name)),
		jen.Id("r").Op(":=").Add(spell.Apply("newJSONReader", spell.Buffer())),
		read,
		jen.If(jen.Id("r").Dot("err").Op("==").Nil()).Block(append(complete, jen.Op("*").Id(receiver).Op("=").Id("value"))...),
		jen.Return(jen.Id("r").Dot("result").Call(jen.Lit(name))),
	}
}

// readMethods prints readJSON, which fills a value that is zero or has its defaults.
func (j *jsonPrinter) readMethods(f *jen.File, r *model.Record) {
	var cases []jen.Code
	for _, m := range r.Members {
		body := []jen.Code{readCall(m.Type, jen.Op("&").Add(spell.Member(m)()))}
		if model.RecordOf(m.Type) != nil {
			body[0] = spell.Member(m)().Dot("readJSON").Call(jen.Id("r"))
		}
		if m.Secret {
			body = append(body, jen.Id("r").Dot("hideFault").Call(jen.Lit(model.SecretFault(m.Type))))
		}
		if m.Optional {
			body = append(body, jen.Id("p").Dot(names.GoHas(m)).Op("=").True())
		}
		cases = append(cases, jen.Case(jen.Id("o").Dot("isKey").Call(jen.Lit(m.Name))).Block(body...))
	}
	field := jen.Id("r").Dot("unknownField").Call(jen.Lit(r.Name))
	if len(cases) > 0 {
		field = jen.Switch().Block(append(cases, jen.Default().Block(field))...)
	}
	spell.Declare(f).Add(spell.Receiver(r)).Id("readJSON").Params(jsonReaderParam()).BlockFunc(func(body *jen.Group) {
		if names.GoConstructor(r) != "" {
			body.Id("p").Dot("reset").Call()
		}
		body.For(jen.Id("o").Op(":=").Id("r").Dot("object").Call(), jen.Id("o").Dot("nextKey").Call(), jen.Empty()).Block(field)
	})
	if j.holdsFixed(r) {
		j.fillMethod(f, r)
	}
}

func readUnion(f *jen.File, u *model.Union) {
	var cases []jen.Code
	for _, c := range u.Cases {
		cases = append(cases, jen.Case(jen.Lit(c.Struct.Record.Name)).Block(spell.EnsureCase(c).Dot("readJSON").Call(jen.Id("r"))))
	}
	cases = append(cases, jen.Default().Block(jen.Id("r").Dot("unknownCase").Call(jen.Lit(u.Name))))
	spell.Declare(f).Func().Id("readJSON"+spell.TypeWords(u)).Params(jen.Id("v").Op("*").Add(spell.Type(u)), jsonReaderParam()).Block(
		spell.Apply("readJSONUnion", spell.Idents("v", "r"), jen.Func().Params(jen.Id("name").String()).Block(jen.Switch(jen.Id("name")).Block(cases...))),
	)
}

// readCall returns the call that reads a value from r into *address.
func readCall(t model.Type, address jen.Code) jen.Code {
	function, more := jsonReadFunction(t)
	return jen.Add(function).Call(append([]jen.Code{address, jen.Id("r")}, more...)...)
}

// readerOf returns a func(*T, *jsonReader) for t.
func readerOf(t model.Type) jen.Code {
	function, more := jsonReadFunction(t)
	if len(more) == 0 {
		return function
	}
	return jen.Func().Params(jen.Id("v").Op("*").Add(spell.Type(t)), jsonReaderParam()).Block(
		jen.Add(function).Call(append([]jen.Code{spell.Idents("v", "r")}, more...)...))
}

// jsonReadFunction returns the function that reads t, and the arguments that it takes after the address and the reader.
func jsonReadFunction(t model.Type) (function jen.Code, more []jen.Code) {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return jen.Id("read" + enumKind(t.Enum)), []jen.Code{enumNames(t.Enum)}
		}
		return jen.Id("readJSONInt"), nil
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any, *model.Union:
		return jen.Id("readJSON" + spell.TypeWords(t)), nil
	case *model.List:
		return jen.Id("readJSONList"), []jen.Code{readerOf(t.Item)}
	case *model.Map:
		return jen.Id("readJSONMap"), []jen.Code{readerOf(t.Key), readerOf(t.Value)}
	case *model.Nullable:
		if spell.IsPointer(t) {
			return jen.Id("readJSONPointer"), []jen.Code{readerOf(t.Elem)}
		}
		return jen.Id("readJSONNullable"), []jen.Code{readerOf(t.Elem)}
	case *model.Struct, *model.Nested:
		return jen.Parens(jen.Op("*").Add(spell.Type(t))).Dot("readJSON"), nil
	}
	panic(model.Unhandled{Case: t})
}

// fixedLength returns the length of a list or of bytes that always have the same, and otherwise 0.
func fixedLength(t model.Type) int {
	_, isText := t.(*model.Text)
	if extent := model.ExtentOf(t); extent != nil && !isText && extent.IsFixed() {
		return extent.N
	}
	return 0
}

// holdsFixed reports whether there is a list or bytes of a fixed length anywhere in r.
func (j *jsonPrinter) holdsFixed(r *model.Record) bool {
	found, known := j.hasFixed[r]
	if known {
		return found
	}
	for held := range gen.Held(r) {
		for _, m := range held.Members {
			model.WalkType(m.Type, func(t model.Type) { found = found || fixedLength(t) > 0 })
		}
	}
	j.hasFixed[r] = found
	return found
}

// fillMethod prints fillFixed, which gives its length to a fixed list that the JSON left out. Whether
// the list is sent may depend on any other member, so this comes after all has been read.
func (j *jsonPrinter) fillMethod(file *jen.File, r *model.Record) {
	f, params := j.conditions(r)
	sent := model.SentWhen(r.Items)
	var body []jen.Code
	for _, m := range r.Members {
		fill := j.fill(f, m.Type, spell.Member(m))
		if m.Measured && fixedLength(m.Type) > 0 {
			fill = j.fillInside(f, m.Type, spell.Member(m))
		}
		if m.Optional {
			fill = spell.OnlyIf(jen.Id("p").Dot(names.GoHas(m)), fill)
		} else if sent[m] != nil {
			fill = f.onlyIf(sent[m], fill)
		}
		body = append(body, fill...)
	}
	spell.Declare(file).Add(spell.Receiver(r)).Id("fillFixed").Params(params...).Block(append(f.prelude(), body...)...)
}

func (j *jsonPrinter) fill(f *methodScope, t model.Type, x spell.Expr) (body []jen.Code) {
	if n := fixedLength(t); n > 0 {
		body = spell.OnlyIf(x().Op("==").Nil(), []jen.Code{x().Op("=").Make(spell.Type(t), jen.Lit(n))})
	}
	return append(body, j.fillInside(f, t, x)...)
}

func (j *jsonPrinter) fillInside(f *methodScope, t model.Type, x spell.Expr) []jen.Code {
	switch t := t.(type) {
	case *model.List:
		i := spell.Ident(f.locals.Take("i"))
		return eachIndex(i, x, j.fill(f, t.Item, x.Index(i)))
	case *model.Struct, *model.Nested:
		if r := model.RecordOf(t); j.holdsFixed(r) {
			return []jen.Code{x().Dot("fillFixed").Call(passedDown(f, r)...)}
		}
	case *model.Nullable:
		return spell.OnlyIf(x().Op("!=").Nil(), j.fill(f, t.Elem, behind(t, x)))
	case *model.Union:
		if slices.ContainsFunc(t.Cases, func(c *model.UnionCase) bool { return j.holdsFixed(c.Struct.Record) }) {
			return []jen.Code{spell.EachCase(t, x, spell.Ident(f.locals.Take("held")), func(c *model.UnionCase, held spell.Expr) []jen.Code {
				return j.fill(f, c.Struct, held)
			})}
		}
	case *model.Map: // only in MessagePack, where no length is fixed
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
	}
	return nil
}
