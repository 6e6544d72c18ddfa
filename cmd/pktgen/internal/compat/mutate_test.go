package compat_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// mutant is a schema's tree under edit. An edit may spoil it; the checker is the judge.
type mutant struct {
	*rand.Rand
	root  *syntax.Node
	edits int
}

func newMutant(seed uint64, root *syntax.Node) *mutant {
	return &mutant{Rand: rand.New(rand.NewPCG(seed, 0)), root: root}
}

// parse reads YAML, and drops the docs and the examples, which few edits would survive.
func parse(text string) *syntax.Node {
	root := syntax.Parse("mutant.yaml", []byte(text), &diag.List{})
	each(root, func(n *syntax.Node) {
		if len(n.Pairs) > 1 {
			n.Pairs = slices.DeleteFunc(n.Pairs, func(p syntax.Pair) bool {
				return p.Key.Text == "examples" && n.Get("from") != nil || p.Key.Text == "doc" && p.Value.Quoted
			})
		}
	})
	return root
}

// excerpt returns a schema with a few of the packets and only the types that they name, so that edits meet.
func excerpt(random *rand.Rand, root *syntax.Node) *syntax.Node {
	root = clone(root)
	packets := root.Get("packets").Pairs
	wanted := []*syntax.Node{root.Get("frames"), root.Get("context")}
	kept := map[string]bool{}
	for range 2 {
		packet := packets[random.IntN(len(packets))]
		kept[packet.Key.Text], wanted = true, append(wanted, packet.Value)
	}
	sections := slices.DeleteFunc(slices.Clone(root.Pairs), func(p syntax.Pair) bool {
		return !slices.Contains([]string{"packets", "structs", "enums", "flags", "unions", "types"}, p.Key.Text)
	})
	for i := 0; i < len(wanted); i++ {
		if wanted[i] == nil {
			continue
		}
		for _, word := range token.FindAllString(format(wanted[i], ""), -1) {
			for _, section := range sections {
				if named := section.Value.Get(word); named != nil && !kept[word] {
					kept[word], wanted = true, append(wanted, named)
				}
			}
		}
	}
	for _, section := range sections {
		section.Value.Pairs = slices.DeleteFunc(section.Value.Pairs, func(p syntax.Pair) bool { return !kept[p.Key.Text] })
	}
	return root
}

func clone(n *syntax.Node) *syntax.Node {
	c := &syntax.Node{Kind: n.Kind, Text: n.Text, Quoted: n.Quoted}
	for _, item := range n.Items {
		c.Items = append(c.Items, clone(item))
	}
	for _, pair := range n.Pairs {
		c.Pairs = append(c.Pairs, syntax.Pair{Key: clone(pair.Key), Value: clone(pair.Value)})
	}
	return c
}

func each(n *syntax.Node, visit func(*syntax.Node)) {
	visit(n)
	for _, item := range n.Items {
		each(item, visit)
	}
	for _, pair := range n.Pairs {
		each(pair.Value, visit)
	}
}

// format prints a tree in block style, so that a failure is easy to compare.
func format(n *syntax.Node, indent string) string {
	var text strings.Builder
	for _, item := range n.Items {
		text.WriteString("\n" + indent + "- " + strings.TrimLeft(format(item, indent+"  "), "\n "))
	}
	for _, pair := range n.Pairs {
		text.WriteString("\n" + indent + format(pair.Key, "")[1:] + ":" + format(pair.Value, indent+"  "))
	}
	switch {
	case text.Len() > 0:
		return text.String()
	case n.Quoted:
		return " " + strconv.Quote(n.Text)
	}
	return " " + [...]string{"null", n.Text, "[]", "{}"}[n.Kind]
}

func scalar(text string) *syntax.Node { return &syntax.Node{Kind: syntax.Scalar, Text: text} }

func tree(format string, args ...any) *syntax.Node {
	return parse("x: " + fmt.Sprintf(format, args...)).Get("x")
}

func put(n *syntax.Node, key string, value *syntax.Node) {
	if value == nil {
		return
	}
	n.Pairs = slices.DeleteFunc(n.Pairs, func(p syntax.Pair) bool { return p.Key.Text == key })
	n.Pairs = append(n.Pairs, syntax.Pair{Key: scalar(key), Value: value})
}

func oneOf[T any](m *mutant, all ...T) T { return all[m.IntN(len(all))] }

// some returns a node that passes a test, or a throwaway one.
func (m *mutant) some(test func(*syntax.Node) bool) *syntax.Node {
	var all []*syntax.Node
	each(m.root, func(n *syntax.Node) {
		if test(n) {
			all = append(all, n)
		}
	})
	if len(all) == 0 {
		return nil
	}
	return oneOf(m, all...)
}

// edit applies a change to a random node that passes a test.
func edit(test func(*syntax.Node) bool, change func(*mutant, *syntax.Node)) func(*mutant) {
	return func(m *mutant) {
		if n := m.some(test); n != nil {
			m.edits++
			change(m, n)
		}
	}
}

func has(key string) func(*syntax.Node) bool {
	return func(n *syntax.Node) bool { return len(n.Pairs) > 1 && n.Get(key) != nil }
}

func isIf(n *syntax.Node) bool { return n.Get("if") != nil && n.Get("then") != nil }

func isContext(n *syntax.Node) bool { return n.Get("type") != nil && n.Get("default") != nil }

func isFields(n *syntax.Node) bool { return len(n.Items) > 0 && n.Items[0].Kind == syntax.Mapping }

var (
	numberTypes = strings.Fields("u8 u16 u32 u64 i8 i16 i32 i64 u24 f32 f64 bool")
	families    = [][]string{
		numberTypes,
		strings.Fields("ascii cp1251 cp1252 utf8 utf16be utf16le bytes string"),
		{"server", "client", "both"}, {"big", "little"}, {"lsb", "msb"}, strings.Fields("u1 u2 u3 u4 u5 u7 u12 i3 i9 u8"), {"true", "false"}, {"ignore", "error"},
		{"==", "!=", "<", "<=", ">", ">="}, {"and", "or"},
		{"varint", "zigzag", "u8"}, {"packet", "rest", "body"}, {"crc8", "sum8", "sum8-negated", "sum8-inverted", "xor8"}, {"crc32", "crc32c"},
		{"names", "indexes"}, {"timestamp", "guid", "i64"},
	}
	token   = regexp.MustCompile(`[\pL\pN_]+|[=!<>]+`)
	options = []string{
		"endian: little", "endian: big", "optional: true", "nul: true", "unit: bytes", "offset: 1", "stored: u16", "max: 9", "const: 0",
		"count: u8", "count: 2", "until: end", "sentinel: {none: 1}", "nullable: true", "default: 1", "key: 20", "key: 1",
		"stored: varint", "count: varint", "lenient: true", "key: other", "array: true", "min: 1", "count: {type: u8, max: 2}",
		"near: 3", "clamp: true", "step: 0.5", "stored: u4", "max: 3", "min: -1", "array: false",
	}
)

func (m *mutant) name() string { return fmt.Sprint("added", m.edits) }

// changeToken swaps a word of a scalar for one of its family, a number for one near it, or a name for another in the schema.
func (m *mutant) changeToken(n *syntax.Node) {
	places := token.FindAllStringIndex(n.Text, -1)
	if len(places) == 0 {
		return
	}
	at := oneOf(m, places...)
	word := n.Text[at[0]:at[1]]
	if number, err := strconv.ParseUint(word, 0, 64); err == nil {
		word = fmt.Sprint(oneOf(m, number+1, number-1, number*2, number/2, 0))
	} else if i := slices.IndexFunc(families, func(f []string) bool { return slices.Contains(f, word) }); i >= 0 {
		word = oneOf(m, families[i]...)
	} else {
		word = oneOf(m, m.some(func(n *syntax.Node) bool { return len(n.Pairs) > 0 }).Pairs...).Key.Text
	}
	n.Text = n.Text[:at[0]] + word + n.Text[at[1]:]
}

// body returns a list of fields inside an item, or nil.
func (m *mutant) body(item *syntax.Node) *syntax.Node {
	return (&mutant{Rand: m.Rand, root: item}).some(isFields)
}

// damages are edits that may or may not change the wire.
var damages = []func(*mutant){
	edit(func(n *syntax.Node) bool { return n.Kind == syntax.Scalar }, (*mutant).changeToken),
	edit(func(n *syntax.Node) bool { return slices.Contains(numberTypes, n.Text) }, (*mutant).changeToken),
	edit(has("values"), func(m *mutant, n *syntax.Node) { put(n, "closed", scalar(oneOf(m, "true", "false"))) }),
	edit(isIf, func(m *mutant, n *syntax.Node) { m.changeToken(n.Get("if")) }),
	edit(isContext, func(m *mutant, n *syntax.Node) { // a limit near the default
		limit := clone(n.Get("default"))
		for range m.IntN(3) {
			m.changeToken(limit)
		}
		put(n, oneOf(m, "min", "max"), limit)
	}),
	edit(has("opcode"), func(m *mutant, n *syntax.Node) { put(n, "opcode", scalar(oneOf(m, "else", "0", "1", "2"))) }),
	edit(func(n *syntax.Node) bool { return len(n.Items) > 1 }, func(m *mutant, n *syntax.Node) {
		i, j := m.IntN(len(n.Items)), m.IntN(len(n.Items))
		n.Items[i], n.Items[j] = n.Items[j], n.Items[i]
	}),
	edit(func(n *syntax.Node) bool { return len(n.Items) > 1 }, func(m *mutant, n *syntax.Node) {
		i, j := m.IntN(len(n.Items)), m.IntN(len(n.Items))
		if a, b := n.Items[i].Pairs, n.Items[j].Pairs; len(a) == 1 && len(b) == 1 {
			a[0].Key, b[0].Key = b[0].Key, a[0].Key
		}
	}),
	edit(func(n *syntax.Node) bool { return len(n.Pairs) > 1 }, func(m *mutant, n *syntax.Node) {
		i, j := m.IntN(len(n.Pairs)), m.IntN(len(n.Pairs))
		n.Pairs[i].Value, n.Pairs[j].Value = n.Pairs[j].Value, n.Pairs[i].Value
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		i := m.IntN(len(n.Items))
		n.Items = slices.Delete(n.Items, i, i+1)
	}),
	edit(func(n *syntax.Node) bool { return len(n.Pairs) > 1 }, func(m *mutant, n *syntax.Node) {
		i := m.IntN(len(n.Pairs))
		n.Pairs = slices.Delete(n.Pairs, i, i+1)
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		field := tree("{%s: %s}", m.name(), oneOf(m, "u8", "u16", "string", "{type: pad, count: 1}", "{type: u8, optional: true}"))
		n.Items = slices.Insert(n.Items, oneOf(m, len(n.Items), m.IntN(len(n.Items))), field)
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		field := oneOf(m, n.Items...)
		if len(field.Pairs) != 1 {
			return
		}
		if typ := field.Pairs[0].Value; typ.Kind == syntax.Scalar {
			field.Pairs[0].Value = tree("{type: %s}", typ.Text)
		}
		option := tree("{%s}", oneOf(m, options...)).Pairs[0]
		put(field.Pairs[0].Value, option.Key.Text, option.Value)
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) { // into the block before it, or out of it
		i := m.IntN(len(n.Items))
		if body := m.body(n.Items[i]); body != nil && i+1 < len(n.Items) && m.IntN(2) == 0 {
			body.Items = append(body.Items, n.Items[i+1])
			n.Items = slices.Delete(n.Items, i+1, i+2)
		} else if body != nil {
			n.Items = slices.Insert(n.Items, i+1, body.Items[len(body.Items)-1])
			body.Items = body.Items[:len(body.Items)-1]
		}
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) { // a new block around an item
		i, block := m.IntN(len(n.Items)), tree("{%s, fields: []}", oneOf(m, "size: u8", "bits: lsb", "bits: msb"))
		if other := m.some(isIf); other != nil && m.IntN(4) > 0 {
			block = tree("{if: x, then: []}")
			block.Pairs[0].Value = clone(other.Get("if"))
		}
		block.Pairs[1].Value.Items, n.Items[i] = []*syntax.Node{n.Items[i]}, block
	}),
	edit(func(n *syntax.Node) bool { return n.Get("_").Get("type") != nil }, func(m *mutant, n *syntax.Node) {
		field := tree("{%s: {type: %s}}", m.name(), oneOf(m, "u8", "u16", "u32", "bool"))
		if mask := n.Get("_").Get("mask"); mask != nil {
			put(field.Pairs[0].Value, "mask", mask)
		}
		*n = *field
	}),
	edit(has("opcode"), func(m *mutant, n *syntax.Node) { put(n, "maxSize", scalar(fmt.Sprint(4<<m.IntN(6)))) }),
	edit(has("cases"), func(m *mutant, n *syntax.Node) {
		put(n.Get("cases"), fmt.Sprint(m.IntN(5)), tree("[%s: u8]", m.name()))
	}),
	edit(has("opcode"), func(m *mutant, n *syntax.Node) { // a new packet, perhaps under a longer header
		packet, frames := clone(n), m.root.Get("frames")
		put(packet, "fields", tree("[a: u8]"))
		put(packet, "opcode", scalar(fmt.Sprint(m.IntN(3))))
		if frame := n.Get("frame"); frame != nil && frames.Get(frame.Text) != nil && m.IntN(2) == 0 {
			longer := clone(frames.Get(frame.Text))
			each(longer, func(field *syntax.Node) {
				if role := field.Get("role"); role != nil && role.Text == "opcode" {
					*field = *tree("{type: %s, const: %s}", field.Get("type").Text, n.Get("opcode").Text)
				}
			})
			longer.Items = append(longer.Items, tree("{more: {type: u8, role: opcode}}"))
			put(frames, m.name(), longer)
			put(packet, "frame", scalar(m.name()))
		}
		put(m.root.Get("packets"), "Packet"+m.name(), packet)
	}),
}

// isRead reports whether a condition or formula may name something in an item, whose name would then matter.
func (m *mutant) isRead(item *syntax.Node) (read bool) {
	names := map[string]bool{}
	each(item, func(n *syntax.Node) {
		for _, pair := range n.Pairs {
			names[pair.Key.Text] = true
		}
	})
	each(m.root, func(n *syntax.Node) {
		for _, formula := range formulasOf(n) {
			read = read || slices.ContainsFunc(token.FindAllString(formula.Text, -1), func(word string) bool { return names[word] })
		}
	})
	return read
}

// isShared reports whether a field of an item is also declared outside it, perhaps in another branch, which would keep the name.
func (m *mutant) isShared(item *syntax.Node) bool {
	count := func(root *syntax.Node) map[string]int {
		counts := map[string]int{}
		each(root, func(n *syntax.Node) {
			if len(n.Pairs) == 1 && n.Pairs[0].Key.Text != "_" {
				counts[n.Pairs[0].Key.Text]++
			}
		})
		return counts
	}
	all := count(m.root)
	for name, n := range count(item) {
		if all[name] > n {
			return true
		}
	}
	return false
}

func (m *mutant) shuffle(n *syntax.Node) {
	m.Shuffle(len(n.Pairs), func(i, j int) { n.Pairs[i], n.Pairs[j] = n.Pairs[j], n.Pairs[i] })
}

// refactors are edits that keep every byte.
var refactors = []func(*mutant){
	edit(func(n *syntax.Node) bool { return len(n.Pairs) > 1 }, (*mutant).shuffle),
	edit(has("cases"), func(m *mutant, n *syntax.Node) { m.shuffle(n.Get("cases")) }),
	edit(func(n *syntax.Node) bool {
		return n.Get("into") != nil && n.Get("split") != nil && n.Get("split").Text != ""
	}, func(_ *mutant, n *syntax.Node) { slices.Reverse(n.Get("into").Items) }),
	edit(has("packets"), func(m *mutant, n *syntax.Node) { oneOf(m, n.Get("packets").Pairs...).Key.Text = "Packet" + m.name() }),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		if field := oneOf(m, n.Items...); len(field.Pairs) == 1 && !m.isRead(field) && !m.isShared(field) {
			field.Pairs[0].Key = scalar(m.name())
		}
	}),
	edit(isIf, func(_ *mutant, n *syntax.Node) {
		then, otherwise := n.Get("then"), n.Get("else")
		put(n, "if", &syntax.Node{Kind: syntax.Scalar, Quoted: true, Text: "not (" + n.Get("if").Text + ")"})
		put(n, "then", pick(otherwise == nil, tree("[]"), otherwise))
		put(n, "else", then)
	}),
	regroup,
	unfoldBits,
	edit(isFields, func(m *mutant, n *syntax.Node) { // a prefix becomes a field
		i := m.IntN(len(n.Items))
		if len(n.Items[i].Pairs) != 1 {
			return
		}
		if count := n.Items[i].Pairs[0].Value.Get("count"); count != nil && slices.Contains(numberTypes, count.Text) {
			if list := n.Items[i].Pairs[0].Value.Get("list"); n.Items[i].Pairs[0].Value.Get("lenient") == nil && (list == nil || !regexp.MustCompile(`^u\d+$`).MatchString(list.Text)) {
				n.Items = slices.Insert(n.Items, i, tree("{%s: %s}", m.name(), count.Text))
				count.Text = m.name()
			}
		}
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) { // the field after an if goes into both branches
		i := m.IntN(len(n.Items))
		block := n.Items[i]
		if isIf(block) && i+1 < len(n.Items) && len(n.Items[i+1].Pairs) == 1 && !m.isRead(n.Items[i+1]) {
			if block.Get("else") == nil {
				put(block, "else", tree("[]"))
			}
			for _, arm := range []string{"then", "else"} {
				block.Get(arm).Items = append(block.Get(arm).Items, clone(n.Items[i+1]))
			}
			n.Items = slices.Delete(n.Items, i+1, i+2)
		}
	}),
}
