package frozen_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// exportedGo lists what the public packages among the patterns export, as their users see it:
// without the names of parameters, and with a type of an internal package under its public alias.
func exportedGo(t *testing.T, p project, patterns ...string) listing {
	exports := map[string]string{}
	var public []string
	args := append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.DepOnly}}\t{{.Export}}"}, patterns...)
	for _, line := range lines(p.run(t, "", "go", args...)) {
		fields := append(strings.Split(line, "\t"), "")
		exports[fields[0]] = fields[2]
		if fields[1] == "false" && !isInternal(fields[0]) {
			public = append(public, fields[0])
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })

	l := goLister{aliases: map[*types.TypeName]types.Object{}}
	var objects []types.Object
	for _, path := range public {
		pkg, err := packages.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	for _, object := range objects {
		l.noteAlias(object)
	}
	for _, object := range objects {
		l.object(object)
	}
	return l.listing
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

type goLister struct {
	aliases map[*types.TypeName]types.Object // the public name of each internal type that has one
	listing listing
}

func (l *goLister) noteAlias(object types.Object) {
	named, ok := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !ok || named.Obj().Pkg() == nil || !isInternal(named.Obj().Pkg().Path()) {
		return
	}
	if l.aliases[named.Obj()] == nil || object.Name() == named.Obj().Name() {
		l.aliases[named.Obj()] = object
	}
}

func (l *goLister) add(format string, args ...any) {
	l.listing = append(l.listing, fmt.Sprintf(format, args...))
}

func qualified(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func (l *goLister) object(object types.Object) {
	name := qualified(object)
	switch object := object.(type) {
	case *types.Const:
		l.add("%s const %s = %s", name, l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add("%s var %s", name, l.spell(object.Type()))
	case *types.Func:
		l.add("%s func %s", name, l.signature(object.Signature()))
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && l.name(named) == name {
			l.definition(name, named)
		} else {
			l.add("%s alias %s", name, l.spell(object.Type()))
		}
	}
}

func (l *goLister) definition(name string, t *types.Named) {
	kind := l.spell(t.Underlying())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		l.fields(name, under)
		if types.Comparable(t) {
			l.add("%s comparable", name)
		}
	case *types.Interface:
		// An interface that users can implement stays on one line, since it cannot gain a method.
		if !slices.ContainsFunc(slices.Collect(under.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
			l.add("%s type %s%s", name, l.typeParams(t.TypeParams()), kind)
			return
		}
		kind = "sealed interface"
	}
	l.add("%s type %s%s", name, l.typeParams(t.TypeParams()), kind)

	ofValue := types.NewMethodSet(t)
	for _, set := range []*types.MethodSet{ofValue, types.NewMethodSet(types.NewPointer(t))} {
		for method := range set.Methods() {
			m, receiver := method.Obj(), "method"
			if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
				receiver = "pointer method"
			} else if set != ofValue {
				continue
			}
			if m.Exported() {
				l.add("%s.%s %s %s", name, m.Name(), receiver, l.signature(m.Type().(*types.Signature)))
			}
		}
	}
}

// fields includes those that an embedded struct promotes.
func (l *goLister) fields(owner string, s *types.Struct) {
	for field := range s.Fields() {
		if field.Exported() {
			l.add("%s.%s field %s", owner, field.Name(), l.spell(field.Type()))
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			l.fields(owner, inner)
		}
	}
}

func (l *goLister) name(t *types.Named) string {
	if alias := l.aliases[t.Obj()]; alias != nil {
		return qualified(alias)
	}
	return qualified(t.Obj())
}

func (l *goLister) spell(t types.Type) string {
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // uint8 for byte
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, l.spell(arg))
		}
		return l.name(t) + bracketed(parts)
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index())
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", l.spell(t.Key()), l.spell(t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + l.spell(t.Elem())
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Name()+" "+l.spell(field.Type()))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Name()+l.signature(method.Signature()))
		}
		for embedded := range t.EmbeddedTypes() {
			if !t.IsMethodSet() {
				parts = append(parts, l.spell(embedded))
			}
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	case *types.Union:
		for term := range t.Terms() {
			parts = append(parts, map[bool]string{true: "~"}[term.Tilde()]+l.spell(term.Type()))
		}
		return strings.Join(parts, " | ")
	default:
		panic(fmt.Sprintf("cannot spell %T", t))
	}
}

func (l *goLister) signature(s *types.Signature) string {
	params := l.tuple(s.Params())
	if s.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	text := l.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if results := l.tuple(s.Results()); len(results) > 0 {
		text += " (" + strings.Join(results, ", ") + ")"
	}
	return text
}

func (l *goLister) tuple(t *types.Tuple) (spelled []string) {
	for v := range t.Variables() {
		spelled = append(spelled, l.spell(v.Type()))
	}
	return spelled
}

func (l *goLister) typeParams(params *types.TypeParamList) string {
	var parts []string
	for param := range params.TypeParams() {
		parts = append(parts, l.spell(param)+" "+l.spell(param.Constraint()))
	}
	return bracketed(parts)
}

func bracketed(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
