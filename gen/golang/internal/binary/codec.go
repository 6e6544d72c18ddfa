// Package binary prints the operations of package lower as Go: the encoders and decoders of
// a binary schema, and what finds a packet's end in a stream. It holds no logic of the wire.
package binary

import (
	"math"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/helpers"
	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// printer prints the codecs of a binary schema.
type printer struct {
	*gopkg.Package
	hasStates  bool
	selected   map[*model.Record]*model.Packet
	globals    map[string]bool // the unexported names of the package that come from the schema
	headers    map[*model.Header]string
	unknowns   []unknownHeader
	codePages  map[model.Charset]bool
	crcs       []namedCRC
	converters []namedConverter

	lowering *lower.Lowering
	budgeted map[*model.Record]bool // records whose decoders charge the packet's budget
	measured map[*model.Record]bool // packets whose size only decoding can tell, and what they hold

	// Unexported functions are printed only if something calls them.
	needed         map[method]bool
	pending        []pendingMethod
	skimNames      map[lower.Key]string
	toSkim         []lower.Key
	searchesEither bool
}

// method is an unexported method of a struct, or of a packet inside another.
type method struct {
	record *model.Record
	name   string
}

type pendingMethod struct {
	method
	print func(*model.Record) jen.Code // all that follows the name
}

// needMethod has a method printed, and returns its name.
func (c *printer) needMethod(r *model.Record, name string, print func(*model.Record) jen.Code) string {
	if m := (method{r, name}); !c.needed[m] {
		c.needed[m], c.pending = true, append(c.pending, pendingMethod{m, print})
	}
	return name
}

// need is needMethod for a function of the lowering.
func (c *printer) need(key lower.Key) string {
	name := key.Mode.String()
	if key.Streaming {
		name = "measure"
	}
	if key.Lenient {
		name += "Lenient"
	}
	if key.InBits && key.Mode == lower.Size {
		name += "InBits"
	} else if key.InBits {
		name += bitsHelper("", "", key.Order)
	}
	if key.Header != nil && key.Packet.Frame != nil {
		name += "In" + names.Go(key.Header.Frame.Name)
	}
	return c.needMethod(key.Record, name, func(*model.Record) jen.Code { return c.loweredMethod(key) })
}

// global returns an unused name for a declaration of the package.
func (c *printer) global(base string) string {
	name := base
	for n := 2; c.globals[name] || helpers.Names()[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	c.globals[name] = true
	return name
}

// Lowering returns the lowering of some packets for Go, and the records that it leaves budgeted.
func Lowering(s *model.Schema, packets []*model.Packet) (*lower.Lowering, map[*model.Record]bool) {
	budgeted := lower.Budgeted(packets, s.Budget, lower.Costs{Item: memory.Size, TextByte: textCost})
	return lower.New(packets, lower.Target{MaxLength: math.MaxInt64, MeasuresText: true, InlinesInBits: func(*model.Record) bool { return true }, Passes: []lower.Pass{
		lower.PruneSkims, lower.DropCharges(budgeted), lower.CheckLengthFirst, lower.HoistChoices, lower.InlineStructs,
		lower.FixedDataInRuns, lower.MergeRuns, lower.StrideLoops, lower.CheckHeadersAtOnce,
	}}), budgeted
}

func newPrinter(pkg *gopkg.Package) *printer {
	c := &printer{
		Package:   pkg,
		hasStates: lower.HasStates(pkg.Schema),
		selected:  map[*model.Record]*model.Packet{},
		globals:   map[string]bool{"findServer": true, "findClient": true, "findEither": true, "findFrom": true, "namedStates": true, "fromServer": true, "cp1251": true, "cp1252": true},
		headers:   map[*model.Header]string{},
		codePages: map[model.Charset]bool{},
		needed:    map[method]bool{},
		skimNames: map[lower.Key]string{},
	}
	var unsized []*model.Record
	for _, p := range pkg.Packets {
		c.selected[p.Record] = p
		c.globals["id"+names.Go(p.Name)] = true
		if slices.ContainsFunc(p.Headers, c.isUnsized) {
			unsized = append(unsized, p.Record)
		}
	}
	for _, u := range pkg.Unions {
		c.globals[spell.TagFunction(u.UnionDecl)] = true
	}
	c.measured = gen.Held(unsized...)
	c.lowering, c.budgeted = Lowering(pkg.Schema, pkg.Packets)
	c.nameHeaders()
	return c
}

// Print prints what api.Print leaves to the encoding.
func Print(f *jen.File, pkg *gopkg.Package) {
	c := newPrinter(pkg)
	for _, side := range api.Sides {
		c.packetSize(f, side)
	}
	for _, p := range pkg.Packets {
		c.packetMethods(f, p)
		c.followMethod(f, p)
	}
	for _, r := range pkg.Structs {
		if r.Changes != nil {
			c.changesMethods(f, r)
		}
	}
	c.recordMethods(f)
	c.dispatch(f)
	c.stateNaming(f)
	c.headerTables(f)
	c.codePageTables(f)
	c.crcTables(f)
	c.converterFunctions(f)
	c.tagFunctions(f)
}

// recordMethods prints the methods that are needed, and those that they need, in the order of the schema.
func (c *printer) recordMethods(f *jen.File) {
	printed := map[*model.Record][]jen.Code{}
	for i := 0; i < len(c.pending); i++ {
		m := c.pending[i]
		printed[m.record] = append(printed[m.record], spell.Receiver(m.record).Id(m.name).Add(m.print(m.record)))
	}
	for _, r := range c.Records() {
		for _, code := range printed[r] {
			spell.Declare(f).Add(code)
		}
	}
}

func (c *printer) loweredMethod(key lower.Key) jen.Code {
	f := c.newFunction(c.lowering.Func(key))
	if key.Mode == lower.Size {
		return jen.Params(f.parameters()...).Int().Block(f.body(func() {})...)
	}
	parameters := []jen.Code{spell.Input()}
	if f.Budgeted {
		parameters = append(parameters, f.memory.use().Op("*").Id("memoryLeft"))
	}
	return jen.Params(append(parameters, f.parameters()...)...).Params(jen.Index().Byte(), f.eachState(stateType), jen.Op("*").Id("PacketError")).
		Block(f.body(func() { f.emit(jen.Return(f.rest(), f.stateOf(f.State), jen.Nil())) })...)
}
