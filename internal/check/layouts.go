package check

import (
	"cmp"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// layouts gives structs their form in a bits block. All that it meets have been built.
type layouts struct {
	*checker
	fresh    []*model.Record
	lists    map[*model.List]bool
	fields   []*model.Field // that hold those lists
	measured map[*model.Record]bool

	errorsBefore int
}

// settleBits lays out what the bits blocks of some records hold, and finds out which of them need a block around them.
func (c *checker) settleBits(records []*model.Record, arePackets bool) {
	l := c.newLayouts()
	for _, r := range records {
		model.Walk(r.Items, func(item model.Item) {
			if block, ok := item.(*model.Bits); ok {
				l.reach(block.Items)
			}
		})
		odd := c.oddItem(r, map[*model.Record]bool{})
		c.facts[r].odd, r.NeedsBits = odd, odd != nil && !arePackets
		if r.NeedsBits {
			l.layOut(r, &blockUse{words: odd.cause.Name + " " + odd.what, pos: odd.cause.Pos, inDoubt: true})
		} else if odd != nil {
			c.refuseOdd(odd)
		}
	}
	l.finish()
}

func (c *checker) newLayouts() *layouts {
	return &layouts{checker: c, lists: map[*model.List]bool{}, measured: map[*model.Record]bool{}, errorsBefore: c.diags.Errors()}
}

func (l *layouts) layOut(r *model.Record, use *blockUse) {
	if r.InBits == nil {
		r.InBits = &model.Layout{Items: l.newPacker(use).items(r.Items), Size: model.UnknownBits}
		l.fresh, l.measured[r] = append(l.fresh, r), false
		l.reach(r.InBits.Items)
	}
}

func (l *layouts) reach(items []model.Item) {
	eachField(items, func(field *model.Field) {
		if list, ok := model.NotNull(field.Type).(*model.List); ok && !l.lists[list] {
			l.lists[list], l.fields = true, append(l.fields, field)
		}
		model.Held(field.Type, func(r *model.Record) { l.layOut(r, usedAt(r, field.Pos)) })
	})
}

func eachField(items []model.Item, visit func(*model.Field)) {
	model.Walk(items, func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			visit(field)
		}
	})
}

func (l *layouts) finish() {
	for _, r := range l.fresh {
		l.measure(r)
	}
	for _, field := range l.fields {
		model.WalkType(field.Type, func(t model.Type) {
			list, ok := t.(*model.List)
			if ok && l.isSound(list) && (model.Sizer{}).TypeInBits(list.Item).Anywhere().Min == 0 {
				l.errorf(field.Pos, "a list item must take at least one bit, and %s may take none", list.Item)
			}
		})
	}
}

// isSound reports whether no error has taken a field from what a list holds.
func (l *layouts) isSound(list *model.List) bool {
	return l.diags.Errors() == l.errorsBefore && l.sizeIsKnown(list)
}

// measure sizes a layout after those that it holds. Only in a tree is one of them still being measured.
func (l *layouts) measure(r *model.Record) {
	if done, isFresh := l.measured[r]; done || !isFresh {
		return
	}
	l.measured[r] = true
	order := []*model.Record{r}
	if r.Cycle != nil {
		order = r.Cycle.Records
	}
	for _, r := range order {
		if _, isFresh := l.measured[r]; !isFresh {
			continue
		}
		l.measured[r] = true
		eachField(r.InBits.Items, func(field *model.Field) {
			model.Held(field.Type, func(inner *model.Record) {
				if !r.Deepens(inner) {
					l.measure(inner)
				}
			})
		})
		r.InBits.Size = model.Sizer{}.ItemsInBits(r.InBits.Items)
	}
}

// oddity is an item outside any bits block that is not whole bytes.
type oddity struct {
	model.Decl
	holder *model.Record // the struct that it holds, if the cause lies there
	cause  model.Decl
	what   string
}

func (c *checker) refuseOdd(odd *oddity) {
	switch {
	case odd.holder == nil:
		c.errorf(odd.Pos, "%s %s, so it must be in a `bits` block", odd.Name, odd.what)
	case odd.holder.Changes != nil:
		c.errorf(odd.Pos, "`changes` must be in a `bits` block")
	default:
		c.errorf(odd.Pos, "%s must be in a `bits` block, since %s on %v %s", odd.holder.Name, odd.cause.Name, diag.Related(odd.cause.Pos), odd.what)
	}
}

func (c *checker) oddItem(r *model.Record, seen map[*model.Record]bool) (odd *oddity) {
	if c.facts[r].settled || seen[r] {
		return c.facts[r].odd
	}
	seen[r] = true
	inBlock := map[model.Item]bool{}
	model.Walk(r.Items, func(item model.Item) {
		if odd != nil || inBlock[item] {
			return
		}
		switch item := item.(type) {
		case *model.Bits:
			model.Walk(item.Items, func(inner model.Item) { inBlock[inner] = true })
		case *model.Field:
			odd = c.oddType(item.Decl, item.Type, seen)
		case *model.Const:
			odd = c.oddType(item.Decl, item.Type, seen)
		case *model.Count:
			odd = c.oddType(item.Decl, item.Int, seen)
		case *model.Sized:
			odd = c.oddPrefix(item.Decl, item.Count)
		case *model.Zlib:
			odd = c.oddPrefix(item.Decl, item.Count)
		case *model.Pad, *model.Split, *model.Choice, *model.Tail:
		}
	})
	return odd
}

func (c *checker) oddPrefix(decl model.Decl, count *model.Count) *oddity {
	if count == nil || count.Apart || !model.IsBitForm(count.Int.Form) {
		return nil
	}
	return &oddity{Decl: decl, cause: decl, what: "has a count of " + count.Int.Form.String() + ", which is not whole bytes"}
}

func (c *checker) oddType(decl model.Decl, t model.Type, seen map[*model.Record]bool) *oddity {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		if form := model.NumberForm(t); model.IsBitForm(form) {
			return &oddity{Decl: decl, cause: decl, what: "is sent as " + form.String() + ", which is not whole bytes"}
		}
	case *model.Text, *model.Bytes:
		return c.oddPrefix(decl, model.ExtentOf(t).Count)
	case *model.List:
		if !t.Packed {
			return cmp.Or(c.oddType(decl, t.Item, seen), c.oddPrefix(decl, t.Extent.Count))
		}
	case *model.Struct:
		if odd := c.oddItem(t.Record, seen); odd != nil {
			return &oddity{Decl: decl, holder: t.Record, cause: odd.cause, what: odd.what}
		}
	case *model.Nullable:
		return c.oddType(decl, t.Elem, seen)
	case *model.Union:
		var odd *oddity
		if t.Tag != nil {
			odd = c.oddType(decl, t.Tag, seen)
		}
		for _, unionCase := range t.Cases {
			odd = cmp.Or(odd, c.oddType(decl, unionCase.Struct, seen))
		}
		return odd
	case *model.Nested, *model.Map, *model.Timestamp, *model.GUID, *model.Any:
	}
	return nil
}
