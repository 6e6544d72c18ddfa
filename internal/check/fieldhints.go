package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// isMisshapenField reports whether an item that has a block's key is rather a field with `size` or `if` beside its name.
func isMisshapenField(item *syntax.Node, kind string) bool {
	keys := blockKeys[kind]
	first := item.Pairs[0]
	_, isMisspelt := diag.Nearest(first.Key.Text, keys)
	startsAsBlock := isMisspelt || slices.Contains(keys, first.Key.Text)
	return item.Get(keys[1]) == nil && (!startsAsBlock || first.Value.Kind == syntax.Null)
}

// misshapenField explains an item with several keys that is no block.
func (b *block) misshapenField(item *syntax.Node) {
	first, second := item.Pairs[0], item.Pairs[1]
	if i := b.namingPair(item); i >= 0 {
		name := item.Pairs[i].Value
		b.errorf(item.Pos, "a field is its name and then its type; write `- %s`",
			b.fieldText(name.Text, slices.Delete(slices.Clone(item.Pairs), i, i+1)))
		b.declare(name.Text, name.Pos)
		return
	}
	name := first.Key.Text
	b.declare(name, first.Key.Pos)
	if first.Value.Kind == syntax.Null {
		b.errorf(second.Key.Pos, "%q stands beside %q, not under it; indent the options further than the name, or write `- %s`",
			second.Key.Text, name, b.fieldText(name, item.Pairs[1:]))
		return
	}
	options := first.Value.Pairs
	if first.Value.Kind != syntax.Mapping {
		options = []syntax.Pair{{Key: &syntax.Node{Text: "type"}, Value: first.Value}}
	}
	advice := "start a new field with a dash: `- " + flowPair(second) + "`"
	if key := b.optionKey(second, typeKeys); key == "if" || key != "type" && slices.Contains(typeKeys, key) {
		advice = "write `- " + b.fieldText(name, slices.Concat(options, item.Pairs[1:])) + "`, or start a new field with a dash"
	}
	b.errorf(second.Key.Pos, "a field has one key, but %q stands beside %q; %s", second.Key.Text, name, advice)
}

// namingPair finds `name: x` beside `type: u8`, and returns -1 if there is none.
func (b *block) namingPair(item *syntax.Node) int {
	if item.Get("type") == nil && item.Get("list") == nil && item.Get("size") == nil {
		return -1
	}
	return slices.IndexFunc(item.Pairs, func(pair syntax.Pair) bool {
		return slices.Contains([]string{"name", "id", "field"}, pair.Key.Text) && pair.Value.Kind == syntax.Scalar &&
			!isBuiltinType(pair.Value.Text) && b.named(pair.Value.Text, pair.Value.Pos) == nil
	})
}

// optionKey returns our spelling of an option's key.
func (b *block) optionKey(option syntax.Pair, likely []string) string {
	if !slices.Contains(typeKeys, option.Key.Text) {
		if meant, _ := b.meantKey(option, typeKeys, keyGuide{keys: likely}); meant != "" && option.Key.Text != "if" {
			return meant
		}
	}
	return option.Key.Text
}

// fieldText writes a field as it should have been written.
func (b *block) fieldText(name string, options []syntax.Pair) string {
	var t respelled
	var condition *syntax.Node
	guide := b.typeKeyGuide(&syntax.Node{Pairs: options})
	for _, option := range options[:min(len(options), maxListedKeys)] {
		switch key := b.optionKey(option, guide.keys); key {
		case "type":
			t.name = flow(option.Value)
		case "if":
			condition = option.Value
		default:
			t = t.with(key, flow(option.Value))
		}
	}
	field := name + ": " + t.String()
	if condition != nil {
		return "{if: " + flow(condition) + ", then: [" + field + "]}"
	}
	return field
}

// flow writes a value on one line, with "..." for what is too long for a message.
func flow(node *syntax.Node) string {
	const most = 60
	var parts []string
	for _, item := range node.Items {
		parts = append(parts, flow(item))
	}
	for _, pair := range node.Pairs {
		parts = append(parts, flowPair(pair))
	}
	text := strings.Join(parts, ", ") + node.Text
	if len(text) > most {
		text = "..."
	}
	switch {
	case node.Kind == syntax.Sequence:
		return "[" + text + "]"
	case node.Kind == syntax.Mapping:
		return "{" + text + "}"
	case strings.ContainsAny(text, ",:#[]{}\n"):
		return strconv.Quote(text)
	}
	return text
}

func flowPair(pair syntax.Pair) string { return flow(pair.Key) + ": " + flow(pair.Value) }
