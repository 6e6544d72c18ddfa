package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

func (p *page) record(r *model.Record) {
	p.heading(3, r.Name, r.Name)
	p.doc(r.Doc)
	p.tree(r)
	if !p.binary() {
		p.paragraph(fmt.Sprintf("Size: %s. %s", recordSize(r, sizes{}), pick(r.ValueType, "It is a value struct, and never nil.", "It is a class.")))
		p.members(r)
		return
	}
	p.changes(r)
	packed := model.Struct{Record: r, InBits: true}
	inBytes, inBits := p.layouts[model.Struct{Record: r}], p.layouts[packed]
	if inBytes {
		p.paragraph(fmt.Sprintf("Size%s: %s. Offsets are from the start of the struct.", pick(inBits, " outside a bits block", ""), p.sizes.Record(r)))
		p.fields(layout.Record(r, 0, withinLimits))
	}
	if inBits {
		size := layout.BitCount(p.sizes.TypeInBits(&packed).Anywhere())
		p.paragraph(fmt.Sprintf("Size in a bits block: %s. Offsets are from the first bit of the struct.", size))
		p.fields(layout.RecordInBits(r, withinLimits))
	}
	p.blocks((&model.Struct{Record: r, InBits: !inBytes}).Items(), nil)
}

// changes says whose changes a struct holds.
func (p *page) changes(r *model.Record) {
	if r.Changes != nil {
		p.paragraph("It holds the changes of " + p.link(r.Changes.Of.Name) + ".")
	}
}

// findLayouts finds which structs stand outside bits blocks, and which inside. One that no packet sends has its likelier layout.
func (p *page) findLayouts() {
	p.layouts = map[model.Struct]bool{}
	for _, packet := range p.Packets {
		p.useLayout(model.Struct{Record: packet.Record})
	}
	for _, r := range slices.Backward(p.Structs) { // before those that it holds
		if !p.layouts[model.Struct{Record: r}] {
			p.useLayout(model.Struct{Record: r, InBits: r.InBits != nil})
		}
	}
}

func (p *page) useLayout(s model.Struct) {
	if p.layouts[s] {
		return
	}
	p.layouts[s] = true
	model.Walk(s.Items(), func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			model.WalkType(field.Type, func(t model.Type) {
				if inner, ok := t.(*model.Struct); ok {
					p.useLayout(*inner)
				} else if r := model.RecordOf(t); r != nil {
					p.useLayout(model.Struct{Record: r})
				}
			})
		}
	})
}

// tree says how deep a struct that holds itself may go.
func (p *page) tree(r *model.Record) {
	if r.Cycle == nil {
		return
	}
	var others []string
	for _, other := range r.Cycle.Records {
		if other != r {
			others = append(others, p.link(other.Name))
		}
	}
	text := "It may hold itself"
	if len(others) > 0 {
		text += " by way of " + strings.Join(others, ", ") + ", each of which is a level too"
	}
	p.paragraph(fmt.Sprintf("%s. The outermost is at level 1, and a level past %d is an error for both writer and reader.", text, r.Cycle.MaxDepth))
}
