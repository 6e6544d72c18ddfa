package check

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// module is one file's names and defaults.
type module struct {
	model.Decl
	top      *mapping
	order    int // from 1 once it is read; a module comes after those that it imports
	imported bool
	imports  map[string]*module

	endian         model.Endian
	ignoreTrailing bool
	datagram       bool
	namedKeys      bool
	bare           bool
	maxDepth       int
	maxSize        int
	budget         int // that its zlib blocks need

	types     map[string]*definition
	typeNames []string
	contexts  map[string]*model.ContextVar // with those of its imports
	declares  []*model.ContextVar
	frames    []*frame
	packets   []*definition

	visibleFrames []string // with those of its imports
}

// moduleAt returns the module whose text has pos. An alias brings one module's words into another's fields.
func (c *checker) moduleAt(pos diag.Pos) *module { return c.modules[pos.File] }

// additions are the contexts and packets that built-in schemas have gained within format 1.
var additions = map[string][]string{
	"uo": {"server", "menuColors", "GlobalChat", "TimeSyncRequest"},
	"litenetlib": {
		"version", "customData", "ReliableMerged",
		"AckV2", "PingV2", "PongV2", "ConnectV2", "AcceptV2", "DisconnectV2", "MergedV2", "DisconnectedV2", "PeerNotFoundV2",
	},
}

// givesWay reports an addition. An importer may have had its name or its header first, and keeps it.
func (c *checker) givesWay(d model.Decl) bool {
	m := c.moduleAt(d.Pos)
	return m.imported && slices.Contains(additions[m.Name], strings.TrimPrefix(d.Name, m.Name+"."))
}

// qualified returns the module that a name such as uo.Direction points to, and the name there.
func (m *module) qualified(name string) (*module, string) {
	if protocol, rest, ok := strings.Cut(name, "."); ok && m.imports[protocol] != nil {
		return m.imports[protocol], rest
	}
	return m, name
}

// named returns the type that a name written at pos stands for, or nil.
func (c *checker) named(name string, pos diag.Pos) *definition {
	m, name := c.moduleAt(pos).qualified(name)
	return m.types[name]
}

// withImported returns some of a module's names, and the same of its imports in qualified form.
func (m *module) withImported(names func(*module) []string) []string {
	all := slices.Clone(names(m))
	for _, protocol := range slices.Sorted(maps.Keys(m.imports)) {
		for _, name := range names(m.imports[protocol]) {
			all = append(all, protocol+"."+name)
		}
	}
	return all
}

func (m *module) visibleTypes() []string {
	return m.withImported(func(m *module) []string { return m.typeNames })
}

// open reads a file's settings. It returns nil if nothing else can be read.
func (c *checker) open(f *file, imported bool) *module {
	node := f.root
	if node.Kind != syntax.Mapping {
		c.errorf(node.Pos, "this is not a schema; one starts with `pktgen: %d` and `protocol: NAME`", model.Format)
		return nil
	}
	if !c.formatIsKnown(node.Get("pktgen")) {
		return nil
	}
	m := &module{imported: imported, imports: map[string]*module{}, types: map[string]*definition{}, contexts: map[string]*model.ContextVar{}}
	c.module, c.modules[node.Pos.File] = m, m
	m.top = c.mapping(node, "a schema", "pktgen", "protocol", "doc", "import", "encoding", "endian", "trailing", "datagram",
		"union", "envelope", "compression", "keys", "maxDepth", "maxMemory", "maxSize",
		"context", "types", "frames", "enums", "flags", "structs", "unions", "packets")
	m.top.need("pktgen")
	m.top.take("import")
	s := c.settings(m.top)
	if s == nil {
		return nil
	}
	if !imported {
		c.schema = s
	}
	return m
}

// read builds all that a file declares, after what it imports. It returns nil if it cannot.
func (c *checker) read(f importedFile) *module {
	m := c.modules[f.root.Pos.File]
	if m != nil && m.order > 0 {
		return m
	}
	if m == nil {
		if f.schema.Encoding != c.schema.Encoding {
			c.errorf(f.pos, "%s is a %s schema, and %s is a %s one", f.schema.Name, f.schema.Encoding, c.schema.Name, c.schema.Encoding)
			return nil
		}
		m = c.openImported(f.file)
		c.schema.Imports = append(c.schema.Imports, m.Decl)
	}
	for _, imported := range f.imports {
		other := c.read(imported)
		if other == nil {
			return nil
		}
		m.imports[other.Name] = other
		for name, v := range other.contexts {
			if v.Name == name { // or it has given way
				m.contexts[name] = v
			}
		}
	}
	c.modulesRead++
	c.module, m.order = m, c.modulesRead
	c.declareOnce(f.file)
	return m
}

func (c *checker) declarations(top *mapping) {
	aliases := c.aliases(top.take("types"))
	c.enums(top.take("enums"), top.take("flags"))
	for _, def := range aliases {
		if def.kind == convertedKind {
			c.convertedType(def, def.Pos)
		}
	}
	structs := c.defineAll(top.take("structs"), structKind)
	c.packets = c.defineAll(top.take("packets"), packetKind)
	unions := c.defineAll(top.take("unions"), unionKind)
	if c.binary() {
		c.context(top.take("context"))
		c.readFrames(top.take("frames"))
	}
	top.refuseRest("the " + c.schema.Encoding.String() + " encoding")

	for _, def := range structs {
		c.resolve(def)
	}
	for _, def := range unions {
		if union := c.newRecord(def.Decl, nil).declaredUnion(def, def.Pos); union != nil {
			c.schema.Unions = append(c.schema.Unions, def.union)
		}
	}
	for _, def := range c.packets {
		c.resolve(def)
		if def.packet != nil {
			c.schema.AddPacket(def.packet)
		}
	}
	c.unusedAliases(aliases)
}

// formatIsKnown stops at a later format, whose keys would all be errors here.
func (c *checker) formatIsKnown(node *syntax.Node) bool {
	if node == nil {
		return true
	}
	format, ok := c.integer(node)
	if ok && format != model.Uint(model.Format) {
		c.errorf(node.Pos, "this schema has format %s, and this pktgen reads format %d", format, model.Format)
		return false
	}
	return true
}

var protocolName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// settings returns a schema with no declarations yet, or nil if its encoding is not known.
func (c *checker) settings(top *mapping) *model.Schema {
	s := &model.Schema{Decl: model.Decl{Name: "unnamed", Doc: top.doc(), Pos: top.pos}, Budget: model.DefaultBudget}
	if node := top.need("protocol"); node != nil {
		if name, ok := c.text(node, "the protocol's name"); ok && !protocolName.MatchString(name) {
			c.errorf(node.Pos, "%q cannot name a protocol; use an ASCII letter, then up to 63 letters, digits, _ or -", name)
		} else if ok {
			s.Name, s.Pos = name, node.Pos
		}
	}
	c.Decl = s.Decl
	if node := top.take("encoding"); node != nil {
		encoding, ok := oneOf(c, node, model.Binary, model.MessagePack)
		if !ok {
			return nil
		}
		s.Encoding = encoding
	}
	if node := top.take("maxMemory"); node != nil {
		s.Budget, s.SetsBudget = c.byteCount(node, "`maxMemory`", minBudget, maxBudget), true
	}
	c.maxDepth = c.depthOption(top, model.DefaultMaxDepth)
	if !s.Encoding.SelfDescribing() {
		c.endian = c.endianOption(top)
		c.ignoreTrailing = c.trailingOption(top)
		c.maxSize = c.maxSizeOption(top)
		c.datagram = top.flag("datagram")
		s.Datagram = c.datagram
		return s
	}
	c.namedKeys = c.keysOption(top)
	c.bare = top.says("envelope", "union", "none", false)
	s.Bare = c.bare
	s.LZ4 = top.says("compression", "none", "lz4", false)
	s.Union = "IPacket"
	if node := top.take("union"); node != nil {
		if name, ok := c.text(node, "the name of an interface"); ok && c.validName(name, node.Pos) {
			s.Union = name
		}
	}
	return s
}

func (c *checker) endianOption(m *mapping) model.Endian {
	if node := m.take("endian"); node != nil {
		endian, _ := oneOf(c, node, model.Big, model.Little)
		return endian
	}
	return *cmp.Or(m.order, &m.home.endian)
}

func (c *checker) trailingOption(m *mapping) bool {
	return m.says("trailing", "error", "ignore", c.ignoreTrailing)
}

func (c *checker) maxSizeOption(m *mapping) int {
	if node := m.take("maxSize"); node != nil {
		return c.byteCount(node, "`maxSize`", 1, maxPacketSize)
	}
	return c.maxSize
}

func (c *checker) keysOption(m *mapping) bool { return m.says("keys", "indexes", "names", c.namedKeys) }

func (c *checker) depthOption(m *mapping, otherwise int) int {
	if node := m.take("maxDepth"); node != nil {
		if depth, ok := c.bounded(node, "`maxDepth`", 1, maxTreeDepth); ok {
			return depth
		}
	}
	return otherwise
}
