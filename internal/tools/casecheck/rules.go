package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// complete lists the model's enums that can never gain a case.
var complete = []string{"Direction", "Endian", "CompareOp"}

// neverSingledOut lists the sealed types whose cases all do one job, so that what holds for one is a question for each.
var neverSingledOut = []string{"Form", "Algorithm"}

type finding struct {
	pos     token.Pos
	message string
}

type inspector struct {
	*types.Info
	findings []finding
}

// inspect applies every rule to a file.
func inspect(file *ast.File, info *types.Info) []finding {
	in := &inspector{Info: info}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			in.comparison(node)
		case *ast.IndexExpr:
			in.index(node)
		case *ast.FuncDecl:
			in.assertions(node.Type, node.Body, in.Defs[node.Name])
		case *ast.AssignStmt:
			in.recursiveLiteral(node)
		case *ast.FuncLit:
			in.assertions(node.Type, node.Body, nil)
		}
		return true
	})
	return in.findings
}

// report gives a place its first finding only.
func (in *inspector) report(node ast.Node, format string, args ...any) {
	if !slices.ContainsFunc(in.findings, func(f finding) bool { return f.pos == node.Pos() }) {
		in.findings = append(in.findings, finding{node.Pos(), fmt.Sprintf(format, args...)})
	}
}

// comparison refuses `kind == Fixed`. Two values may be compared with each other.
func (in *inspector) comparison(e *ast.BinaryExpr) {
	withConstant := in.Types[e.X].Value != nil || in.Types[e.Y].Value != nil
	if name := in.enum(e.X); name != "" && withConstant && e.Op.Precedence() == token.EQL.Precedence() {
		in.report(e, "model.%s is compared with a constant: switch over it, or call a method of the model that does", name)
	}
}

// index refuses an array that has an element for each case. The linter checks the keys of a map.
func (in *inspector) index(e *ast.IndexExpr) {
	if name := in.enum(e.Index); name != "" && !in.Types[e.Index].IsType() {
		if _, isMap := in.TypeOf(e.X).Underlying().(*types.Map); !isMap {
			in.report(e, "model.%s is an index: use a map or a switch", name)
		}
	}
}

// recursiveLiteral looks at `walk = func(...) {...}`, which may call itself by that name.
func (in *inspector) recursiveLiteral(s *ast.AssignStmt) {
	name, isName := s.Lhs[0].(*ast.Ident)
	literal, isLiteral := s.Rhs[0].(*ast.FuncLit)
	if isName && isLiteral {
		in.assertions(literal.Type, literal.Body, in.Uses[name])
	}
}

// assertions refuses those of a function that stand for a switch. Asking once whether a value is one case is fine.
func (in *inspector) assertions(signature *ast.FuncType, body *ast.BlockStmt, self types.Object) {
	if body == nil {
		return
	}
	first := map[string]*ast.TypeAssertExpr{} // by what is asked
	for _, e := range in.quietAssertions(body) {
		name, asked := in.sealed(e.X), types.ExprString(e.X)
		if first[asked] == nil {
			first[asked] = e
		}
		switch {
		case slices.Contains(neverSingledOut, name):
			in.report(e, "one model.%s is singled out: switch over them all", name)
		case !types.Identical(in.TypeOf(first[asked].Type), in.TypeOf(e.Type)):
			in.report(e, "%s is tested for several cases of model.%s: switch over them all", asked, name)
		case in.isParameter(e.X, signature) && in.mentions(body, self):
			in.report(e, "%s calls itself, but knows only some cases of model.%s: switch over them all", self.Name(), name)
		}
	}
}

// quietAssertions returns a function's own assertions on sealed types that have an ok, since the others panic.
// It leaves out those on a type that the function also switches over, since the linter brings the reader there.
func (in *inspector) quietAssertions(body *ast.BlockStmt) (quiet []*ast.TypeAssertExpr) {
	switched := map[string]bool{}
	ast.Inspect(body, func(node ast.Node) bool {
		if e, isAssertion := node.(*ast.TypeAssertExpr); isAssertion && in.sealed(e.X) != "" {
			if e.Type == nil {
				switched[in.sealed(e.X)] = true
			} else if _, hasOK := in.TypeOf(e).(*types.Tuple); hasOK {
				quiet = append(quiet, e)
			}
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	return slices.DeleteFunc(quiet, func(e *ast.TypeAssertExpr) bool { return switched[in.sealed(e.X)] })
}

func (in *inspector) isParameter(e ast.Expr, signature *ast.FuncType) bool {
	name, isName := e.(*ast.Ident)
	return isName && signature.Params.Pos() < in.Uses[name].Pos() && in.Uses[name].Pos() < signature.Params.End()
}

func (in *inspector) mentions(body *ast.BlockStmt, object types.Object) bool {
	for node := range ast.Preorder(body) {
		if name, isName := node.(*ast.Ident); isName && object != nil && in.Uses[name] == object {
			return true
		}
	}
	return false
}

// enum returns the name of an expression's type, if that is an enum of the model which may gain a case.
func (in *inspector) enum(e ast.Expr) string {
	declared := in.modelType(e)
	if declared == nil || slices.Contains(complete, declared.Name()) {
		return ""
	}
	for _, name := range declared.Parent().Names() {
		if constant, ok := declared.Parent().Lookup(name).(*types.Const); ok && constant.Type() == declared.Type() {
			return declared.Name()
		}
	}
	return ""
}

// sealed returns the name of an expression's type, if that is an interface of the model.
// Value is left out: which one it is follows from a Type, and that is checked.
func (in *inspector) sealed(e ast.Expr) string {
	if declared := in.modelType(e); declared != nil && types.IsInterface(declared.Type()) && declared.Name() != "Value" {
		return declared.Name()
	}
	return ""
}

// modelType returns the declaration of an expression's type, or nil if that is not the model's.
func (in *inspector) modelType(e ast.Expr) *types.TypeName {
	named, isNamed := in.TypeOf(e).(*types.Named)
	if !isNamed || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != modelPath {
		return nil
	}
	return named.Obj()
}
