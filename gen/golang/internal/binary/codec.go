// Package binary prints the encoders and decoders of a binary schema, and what finds a packet's end in a stream.
package binary

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/helpers"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// binaryPrinter prints the codecs of a binary schema.
type binaryPrinter struct {
	*gopkg.Package
	hasStates bool
	selected  map[*model.Record]*model.Packet
	globals   map[string]bool // the unexported names of the package that come from the schema
	headers   map[*model.Header]string
	unknowns  []unknownHeader
	codePages map[model.Charset]bool
	crcs      []namedCRC

	// Unexported methods are printed only if something calls them.
	needed  map[methodKey]bool
	pending []methodKey

	measured       map[*model.Record]bool // packets whose size only decoding can tell, and what they hold
	counting       map[*model.Record]bool // records whose decoders charge the packet's budget
	searchesEither bool                   // findEither is called
}

// recordMethod is an unexported method of a struct, or of a packet inside another.
type recordMethod string

const (
	encodeMethod recordMethod = "encode"
	decodeMethod recordMethod = "decode"
	// A lenient field's struct has a decoder of its own. So has whatever forgives the end
	// of its input, to find a size in a stream, where more input may come.
	decodeLenientMethod  recordMethod = "decodeLenient"
	measureMethod        recordMethod = "measure"
	measureLenientMethod recordMethod = "measureLenient"
	sizeMethod           recordMethod = "size"
	resetMethod          recordMethod = "reset"
	isSetMethod          recordMethod = "isSet"
)

var recordMethods = []recordMethod{
	encodeMethod, decodeMethod, decodeLenientMethod, measureMethod, measureLenientMethod, sizeMethod, resetMethod, isSetMethod,
}

type methodKey struct {
	record *model.Record
	method recordMethod
}

// need has a method printed, and returns its name.
func (c *binaryPrinter) need(r *model.Record, method recordMethod) string {
	key := methodKey{r, method}
	if !c.needed[key] {
		c.needed[key] = true
		c.pending = append(c.pending, key)
	}
	return string(method)
}

// global returns an unused name for a declaration of the package.
func (c *binaryPrinter) global(base string) string {
	name := base
	for n := 2; c.globals[name] || helpers.Names()[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	c.globals[name] = true
	return name
}

func newBinaryPrinter(pkg *gopkg.Package) *binaryPrinter {
	c := &binaryPrinter{
		Package:   pkg,
		hasStates: plan.HasStates(pkg.Schema),
		selected:  map[*model.Record]*model.Packet{},
		globals:   map[string]bool{"findServer": true, "findClient": true, "findEither": true, "cp1251": true, "cp1252": true},
		headers:   map[*model.Header]string{},
		codePages: map[model.Charset]bool{},
		needed:    map[methodKey]bool{},
	}
	var unsized []*model.Record
	for _, p := range pkg.Packets {
		c.selected[p.Record] = p
		c.globals["id"+names.Go(p.Name)] = true
		if slices.ContainsFunc(p.Headers, c.isUnsized) {
			unsized = append(unsized, p.Record)
		}
	}
	c.measured = plan.Held(unsized...)
	c.counting = budgeted(pkg)
	c.nameHeaders()
	return c
}

// Print prints what api.Print leaves to the encoding.
func Print(f *jen.File, pkg *gopkg.Package) {
	c := newBinaryPrinter(pkg)
	for _, side := range api.Sides {
		c.packetSize(f, side)
	}
	for _, p := range pkg.Packets {
		c.packetMethods(f, p)
	}
	c.recordMethods(f)
	c.dispatch(f)
	c.headerTables(f)
	c.codePageTables(f)
	c.crcTables(f)
}

// recordMethods prints the methods that are needed, and those that they need, in the order of the schema.
func (c *binaryPrinter) recordMethods(f *jen.File) {
	printed := map[methodKey]jen.Code{}
	for i := 0; i < len(c.pending); i++ {
		printed[c.pending[i]] = c.recordMethod(c.pending[i].record, c.pending[i].method)
	}
	for _, r := range c.Records() {
		for _, method := range recordMethods {
			if code, ok := printed[methodKey{r, method}]; ok {
				spell.Declare(f).Add(code)
			}
		}
	}
}

func (c *binaryPrinter) recordMethod(r *model.Record, method recordMethod) jen.Code {
	declaration, packet := spell.Receiver(r).Id(string(method)), c.selected[r]
	results := jen.Params(jen.Index().Byte(), jen.Op("*").Id("PacketError"))
	switch method {
	case encodeMethod:
		w := c.newWriter(r)
		parameters := append([]jen.Code{spell.Input()}, w.parameters(r)...)
		w.exit = func(err *jen.Statement) jen.Code { return jen.Return(spell.Buffer(), err) }
		w.limitDepth(func(complaint jen.Code) []jen.Code { return []jen.Code{w.fail(refusal("", complaint))} })
		if packet != nil {
			w.packet(packet)
		} else {
			w.items(r.Items, "")
		}
		return declaration.Params(parameters...).Add(results).Block(w.body()...)
	case decodeMethod, decodeLenientMethod, measureMethod, measureLenientMethod:
		d := c.newReader(r)
		d.measuring = c.measured[r]
		d.lenient = method == decodeLenientMethod || method == measureLenientMethod
		d.streaming = method == measureMethod || method == measureLenientMethod
		parameters := []jen.Code{spell.Input()}
		if c.counting[r] {
			parameters, d.givenMemory = append(parameters, d.memory.use().Op("*").Id("memoryLeft")), true
		}
		parameters = append(parameters, d.parameters(r)...)
		d.exit = func(err *jen.Statement) jen.Code { return jen.Return(jen.Nil(), err) }
		d.limitDepth(func(complaint jen.Code) []jen.Code { return []jen.Code{d.fail(badValue(here(0), "", complaint))} })
		if packet != nil {
			d.openPacket(packet)
		} else {
			d.items(r.Items, "")
		}
		d.emit(jen.Return(d.rest(), jen.Nil()))
		return declaration.Params(parameters...).Add(results).Block(d.body()...)
	case sizeMethod:
		m := c.newMeasurer(r)
		parameters := m.parameters(r)
		return declaration.Params(parameters...).Int().Block(m.body(func() {
			m.limitDepth(func(jen.Code) []jen.Code { return []jen.Code{jen.Return(jen.Lit(tooDeep))} })
			if packet != nil {
				m.packet(packet)
			} else {
				m.items(r.Items)
			}
		})...)
	case resetMethod:
		return declaration.Params().Block(c.newFunction(r).clearing(r.Members)...)
	case isSetMethod:
		return declaration.Params().Bool().Block(jen.Return(c.newFunction(r).anySet(r.Members)))
	default:
		panic(model.Unhandled{Case: method})
	}
}

// decoderOf returns the method that decodes a struct or a nested packet.
func decoderOf(t model.Type, lenient, streaming bool) recordMethod {
	if _, isNested := t.(*model.Nested); isNested {
		lenient = false // it goes by its own
	}
	switch {
	case lenient && streaming:
		return measureLenientMethod
	case lenient:
		return decodeLenientMethod
	case streaming && model.Forgives(t):
		return measureMethod
	}
	return decodeMethod
}

// declareUsed returns the declaration of a local, if it is used.
func declareUsed(v local, declaration *jen.Statement) []jen.Code {
	if !v.used {
		return nil
	}
	return []jen.Code{declaration}
}

func (f *function) errorVariable() []jen.Code {
	return declareUsed(f.err, jen.Var().Err().Op("*").Id("PacketError"))
}

// body ends an encoder, and returns all of it.
func (w *writer) body() []jen.Code {
	w.flush()
	return slices.Concat(
		declareUsed(w.start, jen.Id("start").Op(":=").Len(spell.Buffer())),
		declareUsed(w.window, jen.Var().Id("w").Index().Byte()),
		w.errorVariable(), w.code, []jen.Code{jen.Return(spell.Buffer(), jen.Nil())})
}

// body returns all of a decoder.
func (r *reader) body() []jen.Code {
	return slices.Concat(declareUsed(r.start, jen.Id("start").Op(":=").Add(here(0)())), r.budgetVariable(), r.errorVariable(), r.code)
}

func (c *binaryPrinter) codePageTables(f *jen.File) {
	for _, charset := range []model.Charset{model.CP1251, model.CP1252} {
		if !c.codePages[charset] {
			continue
		}
		var rows []jen.Code
		for row := range slices.Chunk(charset.HighHalf()[:], 8) {
			rows = append(rows, jen.ListFunc(func(g *jen.Group) {
				for _, r := range row {
					g.Add(spell.Hex(uint64(r)))
				}
			}))
		}
		spell.Declare(f).Var().Id(charset.String()).Op("=").Id("codePage").Values(
			jen.Id("name").Op(":").Lit(charset.String()),
			jen.Id("high").Op(":").Index(jen.Lit(128)).Rune().Add(spell.ValueLines(rows...)),
		)
	}
}
