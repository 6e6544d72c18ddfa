package codec

import (
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// Null stands for zeros where a length is fixed, but a formula counts it as empty. So that a decoder's formula
// cannot give another result than the encoder's, a member that one measures gets no zeros, and null is too short for it.

// measuredIn returns the members whose length a formula of some records reads.
func measuredIn(records []*model.Record, packets []*model.Packet) map[*model.Member]bool {
	measured := map[*model.Member]bool{}
	note := func(x model.Operand) {
		if measure, ok := x.(*model.Measure); ok {
			switch path := model.PathOf(measure.Of); measure.Function {
			case model.Len:
				measured[path[len(path)-1]] = true
			case model.Ones, model.TagOf: // zeros have no set bits either
			}
		}
	}
	for _, r := range records {
		model.Walk(r.Items, func(item model.Item) {
			model.Formulas(item, func(x model.Operand) { model.Inspect(x, note, nil) })
			if choice, ok := item.(*model.Choice); ok {
				model.InspectCond(choice.Arms[0].When, note, nil) // the other arms read the same
			}
		})
	}
	for _, p := range packets {
		for _, set := range p.Sets {
			model.Inspect(set.To, note, nil)
		}
	}
	return measured
}

// zerosOfNull returns how many zeros stand for a held list or bytes if that is null.
func (m *method) zerosOfNull(op *lower.Hold) int {
	if member, ok := op.Value.(lower.Member); ok && m.Mode == lower.Encode && m.measured[member.Member] {
		return 0
	}
	return model.ExtentOf(op.Var.Of.Model).N
}
