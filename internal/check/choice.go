package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// choiceBuilder gathers the arms of an if or a switch.
type choiceBuilder struct {
	*block
	choice  *model.Choice
	bodies  []*block
	invalid bool // a condition has an error, so the choice stays out of the model
}

func (b *choiceBuilder) arm(arm *model.Arm, body *syntax.Node) {
	inner := b.newBlock(b.block)
	holds := arm.When
	if holds == nil { // only then, since it takes time for each arm so far
		holds = b.choice.Otherwise()
	}
	inner.known = b.resolver().given(holds).known
	inner.fields(body)
	arm.Items = inner.items
	b.choice.Arms, b.bodies = append(b.choice.Arms, arm), append(b.bodies, inner)
}

// otherwise reads `else`, which is `error` or a list of fields.
func (b *choiceBuilder) otherwise(node *syntax.Node) {
	if node == nil || node.Kind != syntax.Scalar {
		b.arm(&model.Arm{}, node)
		return
	}
	b.choice.Refuses = true
	if node.Text != "error" {
		b.errorf(node.Pos, "expected a list of fields or `error`, found %q", node.Text)
	}
}

func (b *choiceBuilder) done() {
	b.absorb(b.bodies...)
	all := model.Carried([]model.Item{b.choice})
	if b.invalid || !b.affordAbsent(b.choice, len(all)) {
		b.broken = true
		return
	}
	var end *ending
	b.choice.ByContext = true
	for i, arm := range b.choice.Arms {
		names := b.bodies[i].names
		arm.Absent = slices.DeleteFunc(slices.Clone(all), func(m *model.Member) bool {
			return names[m.Name] != nil && names[m.Name].carries
		})
		end = cmp.Or(end, b.bodies[i].ending)
		b.record.Breaks.AddCond(arm.When)
		b.choice.ByContext = b.choice.ByContext && model.OnContextsAlone(arm.When)
	}
	model.Operands(b.choice.Arms[0].When, func(x model.Operand) {
		if _, isLiteral := x.(*model.Literal); !isLiteral && b.choice.Name == "" {
			b.choice.Name = x.String()
		}
	})
	b.addChoice(b.choice, end)
}

func (b *block) ifBlock(decl model.Decl, m *mapping) {
	builder := &choiceBuilder{block: b, choice: &model.Choice{Decl: decl}}
	when := b.branchCondition(m.need("if"))
	builder.invalid = when == nil
	builder.arm(&model.Arm{When: when}, m.need("then"))
	builder.otherwise(m.take("else"))
	builder.done()
}

func (b *block) switchBlock(decl model.Decl, m *mapping) {
	builder := &choiceBuilder{block: b, choice: &model.Choice{Decl: decl}}
	var selector model.Operand
	if e, r := b.expression(m.need("switch"), "condition"), b.resolver(); e != nil {
		r.branches = true
		selector = r.variable(e)
	}
	casesNode, errorsBefore := m.need("cases"), b.diags.Errors()
	cases := b.pairs(casesNode, "a mapping from values to lists of fields")
	if casesNode != nil && len(cases) == 0 && b.diags.Errors() == errorsBefore {
		b.errorf(casesNode.Pos, "a switch needs at least one case")
	}
	builder.invalid = selector == nil || len(cases) == 0
	seen := map[model.Num]diag.Pos{}
	for _, pair := range cases {
		arm := &model.Arm{}
		if selector != nil && !b.caseValues(arm, selector, pair.Key, seen) {
			builder.invalid = true
		}
		builder.arm(arm, pair.Value)
	}
	switch otherwise := m.take("else"); {
	case otherwise != nil:
		builder.otherwise(otherwise)
	case selector != nil && isBool(selector) && len(seen) == 2 && len(cases) == 2:
		builder.choice.Arms[1].When = nil
	default:
		builder.choice.Refuses = true
	}
	if selector != nil && !isBool(selector) {
		builder.choice.Selector = selector
	}
	builder.done()
}

// caseValues reads a case's key: one value, or several with commas between them. seen has the place of each so far.
func (b *block) caseValues(arm *model.Arm, selector model.Operand, key *syntax.Node, seen map[model.Num]diag.Pos) bool {
	ok, offset := true, 0
	for _, piece := range strings.Split(key.Text, ",") {
		text := strings.TrimSpace(piece)
		at := key.TextPos(offset + len(piece) - len(strings.TrimLeft(piece, " \n")))
		offset += utf8.RuneCountInString(piece) + 1
		if (text == "else" || text == "default") && enumMember(selector, text) == nil {
			b.errorf(at, "write `else:` beside `cases:`, not inside it")
			ok = false
			continue
		}
		literal := b.resolver().literal(&expr{text: text, pos: at}, selector)
		if literal == nil {
			ok = false
			continue
		}
		if first, repeated := seen[literal.Value]; repeated {
			b.errorf(at, "the value %s already has a case, on %v", text, diag.Related(first))
		}
		seen[literal.Value] = at
		test := compare(model.Equal, selector, literal)
		if arm.When != nil {
			test = &model.Or{X: arm.When, Y: test}
		}
		arm.When = test
		if !isBool(selector) {
			arm.Values = append(arm.Values, literal)
		}
	}
	return ok
}
