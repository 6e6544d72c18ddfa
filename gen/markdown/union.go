package markdown

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

func (p *page) union(u *model.Union) {
	p.heading(3, u.Name, u.Name)
	p.doc(u.Doc)
	p.paragraph(p.unionForm(u))
	t := newTable(pick(p.binary(), "Tag", "Key"), "Name", "Struct", "Summary")
	for _, c := range u.Cases {
		name, held := "", c.Struct.Record
		if member := (&model.Literal{Value: c.Tag, Enum: u.Enum}).Member(); member != nil {
			name = member.Name
		}
		t.add(p.number(c.Tag), mdtext.Code(name), p.link(held.Name), mdtext.Escape(firstSentence(held.Doc)))
	}
	p.table(t)
}

// unionForm says how a union is sent, in all the ways that the page uses it.
func (p *page) unionForm(u *model.Union) string {
	if !p.binary() {
		return "It is nil, or the array `[key, struct]` for one of these. A reader takes any other key for nil."
	}
	const refusal = " A reader refuses any other tag."
	if u.Tag == nil {
		return "It is one of these structs. Each field of this type says where its `tag` comes from." + refusal
	}
	uses := p.needs.unions[u.UnionDecl]
	text := "It is a tag of type " + p.typeText(u.Tag.String(), u.Tag) + ", and then the struct that has this tag."
	if i := slices.IndexFunc(uses, func(use *model.Union) bool { return use.InBits && use.From == nil }); i >= 0 {
		if tag := uses[i].Tag; tag.String() != u.Tag.String() {
			text += " In a bits block the tag is " + p.typeText(tag.String(), tag) + "."
		}
	}
	if slices.ContainsFunc(uses, func(use *model.Union) bool { return use.From != nil }) {
		text += " A field that says `tag` takes it from there, and is only the struct."
	}
	return text + refusal
}
