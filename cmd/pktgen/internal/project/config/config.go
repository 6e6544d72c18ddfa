// Package config reads pktgen.yaml.
package config

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/target"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/syntax"
)

// FileName is where the outputs are looked for.
const FileName = "pktgen.yaml"

// Output is one schema turned into one target's files.
type Output struct {
	Schema  string // a built-in name, or a path from the working directory
	Target  target.Target
	Dir     string // from the working directory
	Shared  bool   // the folder also holds output that this file does not list
	Options gen.Options
	Pos     diag.Pos // of the schema's name; none if the output came from flags
}

// Load reads the file at path. It returns the outputs that have no errors.
func Load(path string, diags *diag.List) []Output {
	data, err := source.ReadFile(path)
	if err != nil {
		diags.Errorf(diag.Pos{}, "%v", err)
		return nil
	}
	return Parse(path, data, diags)
}

// IsConfig reports whether the file at path has the usual name and lists outputs.
func IsConfig(path string) bool {
	if filepath.Base(path) != FileName {
		return false
	}
	data, _ := source.ReadFile(path) // whoever loads it reports that
	return syntax.Parse(path, data, new(diag.List)).Get("outputs") != nil
}

// Parse is Load for a file that is already read.
func Parse(path string, data []byte, diags *diag.List) []Output {
	root := syntax.Parse(path, data, diags)
	if root == nil {
		return nil
	}
	if root.Get("protocol") != nil {
		diags.Errorf(root.Pos, "this is a schema, not a list of outputs; pass it to generate with --target and --out")
		return nil
	}
	p := parser{filepath.Dir(path), diags}
	if !p.mapping(root, "the file", []string{"pktgen", "outputs"}, nil) {
		return nil
	}
	if format := root.Get("pktgen"); format != nil && format.Text != strconv.Itoa(model.Format) {
		diags.Errorf(format.Pos, "this pktgen reads format %d, not %q", model.Format, format.Text)
		return nil
	}
	list := root.Get("outputs")
	if list == nil {
		return nil
	}
	if len(list.Items) == 0 {
		diags.Errorf(list.Pos, `"outputs" must be a list of one or more items, each starting with "- "`)
	}
	var outputs []Output
	for _, item := range list.Items {
		before := diags.Errors()
		if output := p.output(item); diags.Errors() == before {
			outputs = append(outputs, output)
		}
	}
	return outputs
}

// SchemaArguments returns the schemas that a config names, as it spells them. It asks nothing
// else of the file, which may be an old one with a mistake that has been mended since.
func SchemaArguments(name string, data []byte, diags *diag.List) (args []string) {
	outputs := syntax.Parse(name, data, diags).Get("outputs")
	if outputs == nil {
		return nil
	}
	for _, item := range outputs.Items {
		if n := item.Get("schema"); n != nil && source.CheckName(n.Text) == nil {
			args = append(args, n.Text)
		}
	}
	return args
}

type parser struct {
	dir   string
	diags *diag.List
}

// otherNames are what other generators call our keys.
var otherNames = map[string]string{
	"output": "out", "dir": "out", "folder": "out", "dest": "out", "outDir": "out",
	"input": "schema", "source": "schema", "src": "schema", "file": "schema",
	"language": "target", "lang": "target", "generator": "target", "plugin": "target",
	"pkg": "package", "only": "packets", "features": "with",
	"version": "pktgen", "targets": "outputs", "generate": "outputs", "plugins": "outputs",
}

// mapping reports unknown and missing keys. It returns false if n is no mapping.
func (p parser) mapping(n *syntax.Node, what string, required, optional []string) bool {
	if n.Kind != syntax.Mapping {
		p.diags.Errorf(n.Pos, "%s must be a mapping with the keys %s", what, strings.Join(required, ", "))
		return false
	}
	known, misspelled := slices.Concat(required, optional), map[string]bool{}
	for _, pair := range n.Pairs {
		if key := pair.Key.Text; !slices.Contains(known, key) {
			nearest, ok := diag.Nearest(key, known)
			if meant := otherNames[key]; slices.Contains(known, meant) {
				nearest, ok = meant, true
			}
			hint := "; the keys are " + strings.Join(known, ", ")
			if ok {
				misspelled[nearest], hint = true, "; did you mean "+strconv.Quote(nearest)+"?"
			}
			p.diags.Errorf(pair.Key.Pos, "unknown key %q%s", key, hint)
		}
	}
	for _, key := range required {
		if n.Get(key) == nil && !misspelled[key] {
			p.diags.Errorf(n.Pos, "%s needs the key %q", what, key)
		}
	}
	return true
}

func (p parser) output(n *syntax.Node) Output {
	optional := []string{"shared"}
	for _, option := range target.Options {
		optional = append(optional, string(option))
	}
	if !p.mapping(n, "an output", []string{"schema", "target", "out"}, optional) {
		return Output{}
	}
	output := Output{
		Target: p.target(n),
		Dir:    p.path(p.text(n, "out")),
		Shared: p.flag(n, "shared"),
		Options: gen.Options{
			Package:        p.text(n, target.Package),
			Namespace:      p.text(n, target.Namespace),
			TypesNamespace: p.text(n, target.TypesNamespace),
			Prefix:         p.text(n, target.Prefix),
			SelfTest:       p.flag(n, target.SelfTest),
		},
	}
	for _, list := range target.Lists {
		p.words(n.Get(string(list.Option)), list, &output.Options)
	}
	output.Schema = p.text(n, "schema")
	if output.Schema == "" {
		return output
	}
	output.Pos = n.Get("schema").Pos
	if err := source.CheckName(output.Schema); err != nil {
		p.diags.Errorf(output.Pos, "%v", err)
	}
	if source.IsPath(output.Schema) {
		output.Schema = p.path(output.Schema)
		if !source.IsPath(output.Schema) {
			output.Schema = "./" + output.Schema
		}
	}
	return output
}

func (p parser) target(output *syntax.Node) target.Target {
	name := p.text(output, "target")
	if name == "" {
		return target.Target{}
	}
	t, err := target.Find(name)
	if err != nil {
		p.diags.Errorf(output.Get("target").Pos, "%v", err)
		return t
	}
	for _, pair := range output.Pairs {
		if option := target.Option(pair.Key.Text); slices.Contains(target.Options, option) {
			if err := t.Accept(option); err != nil {
				p.diags.Errorf(pair.Key.Pos, "%v", err)
			}
		}
	}
	return t
}

// text returns a key's value, or "" if it is missing or wrong.
func (p parser) text(output *syntax.Node, key target.Option) string {
	n := output.Get(string(key))
	switch {
	case n == nil:
		return ""
	case n.Kind == syntax.Sequence || n.Kind == syntax.Mapping:
		p.diags.Errorf(n.Pos, "%q takes one value; for several, add an output for each", key)
	case n.Kind == syntax.Null || n.Text == "" && key != target.Prefix:
		p.diags.Errorf(n.Pos, "%q needs a value", key)
	case strings.ContainsFunc(n.Text, func(r rune) bool { return r < ' ' }):
		p.diags.Errorf(n.Pos, `%q has a control character; inside double quotes "\" starts an escape, so write "/"`, key)
	default:
		return n.Text
	}
	return ""
}

func (p parser) flag(output *syntax.Node, key target.Option) bool {
	text := strings.ToLower(p.text(output, key))
	if text != "" && text != "true" && text != "false" {
		p.diags.Errorf(output.Get(string(key)).Pos, "%q must be true or false", key)
	}
	return text == "true"
}

// words reads a list, or words with commas between them as the flag takes them.
func (p parser) words(n *syntax.Node, list target.List, options *gen.Options) {
	if n == nil {
		return
	}
	items := n.Items
	if len(items) == 0 {
		items = []*syntax.Node{n}
	}
	for _, item := range items {
		more := SplitNames(item.Text)
		if item.Kind != syntax.Scalar || len(more) == 0 {
			p.diags.Errorf(item.Pos, "%q must be a list of one or more %s", list.Option, list.Words)
		}
		for _, word := range more {
			if err := list.Add(options, word); err != nil {
				p.diags.Errorf(item.Pos, "%v", err)
			}
		}
	}
}

// SplitNames cuts text at commas and spaces.
func SplitNames(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// path takes either slash, so that one file serves every system.
func (p parser) path(text string) string {
	path := filepath.FromSlash(strings.ReplaceAll(text, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, path)
}
