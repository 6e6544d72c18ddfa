package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// The functions of a struct in a cycle, and of a list, map or union of such structs, take the level of their holder.

// holdsTree reports whether there is a struct that holds itself anywhere in r.
func holdsTree(r *model.Record) bool {
	for held := range gen.Held(r) {
		if held.Cycle != nil {
			return true
		}
	}
	return false
}

func takesLevel(t model.Type) (takes bool) {
	model.Held(t, func(r *model.Record) { takes = takes || r.Cycle != nil })
	return takes
}

func levelParam(t model.Type) jen.Code {
	if !takesLevel(t) {
		return jen.Null()
	}
	return jen.Id("level").Id("treeLevel")
}

// levelArgument returns what is given for the levelParam of a value at this place.
func (p valuePlace) levelArgument(t model.Type) jen.Code {
	switch {
	case !takesLevel(t):
		return jen.Null()
	case p.member != nil && p.member.Owner.Cycle == nil:
		return jen.Id("treeLevel").Values()
	}
	return jen.Id("level")
}

// ownLevel returns what one method of r gives to another, which does not descend again.
func ownLevel(r *model.Record) jen.Code { return inCollection.levelArgument(&model.Struct{Record: r}) }

// descend returns the statements that give a struct in a cycle its own level, and fail if that is too deep.
// Counts continues the condition for that.
func (plan *packPlan) descend(r *model.Record, counts jen.Code, fail func(format, limit jen.Code) jen.Code) []jen.Code {
	if r.Cycle == nil {
		return nil
	}
	level, limit := spell.Ident("level"), jen.Lit(r.Cycle.MaxDepth)
	return []jen.Code{
		level().Op("=").Add(level()).Dot("below").Call(jen.Lit(plan.trees[r.Cycle])),
		jen.If(level().Dot("depth").Op(">").Add(limit, counts)).Block(fail(jen.Id("tooDeepFormat"), limit)),
	}
}
