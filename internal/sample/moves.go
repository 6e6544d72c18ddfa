package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Alone returns a packet with no header whose only member is a struct in a bits block, so
// that all that works on packets works on the struct. The struct must have that layout.
func Alone(r *model.Record) *model.Packet {
	t := &model.Struct{Record: r, InBits: true}
	p := &model.Packet{Record: &model.Record{Decl: r.Decl, Breaks: r.Breaks, OpenEnded: r.OpenEnded}, From: model.FromBoth}
	member := &model.Member{Decl: model.Decl{Name: "value"}, Owner: p.Record, Type: t}
	p.Members = []*model.Member{member}
	p.Items = []model.Item{&model.Bits{Decl: member.Decl, Order: model.Little, Items: []model.Item{&model.Field{Decl: member.Decl, Member: member, Type: t}}}}
	p.Headers = []*model.Header{{Packet: p}}
	return p
}

func wrapped(v *model.StructValue) *model.StructValue {
	return &model.StructValue{Members: []model.Value{v}}
}

func unwrapped(v *model.StructValue) *model.StructValue { return v.Members[0].(*model.StructValue) }

// Carried returns a struct as it comes back from a bits block, with no absent member, or false if it cannot be sent.
func Carried(s *model.Schema, context model.Context, r *model.Record, v *model.StructValue) (*model.StructValue, bool) {
	codec, p := interp.Codec{Schema: s, Context: context}, Alone(r)
	b, err := codec.Encode(interp.Message{Packet: p, Value: wrapped(v)})
	if err != nil {
		return nil, false
	}
	back, err := codec.DecodeAs(p, b)
	if err != nil {
		return nil, false
	}
	return inCode(r, unwrapped(back)), true
}

// Move is two values of a struct that has changes. They have no absent member.
type Move struct {
	Context  model.Context
	From, To *model.StructValue
}

// RandomMove returns two values as a decoder gives them, for a struct of changes. Some
// members are the same in both, and some differ by about as much as `near` can say.
func RandomMove(r *rand.Rand, s *model.Schema, changes *model.Record) (Move, bool) {
	of := changes.Changes.Of
	first, ok := Random(r, s, Alone(of))
	if !ok {
		return Move{}, false
	}
	second, ok := RandomIn(r, s, Alone(of), first.Context)
	if !ok {
		second = first
	}
	return moveTowards(r, s, changes, first, second), true
}

// moveTowards takes two cases of the struct Alone, in one context.
func moveTowards(r *rand.Rand, s *model.Schema, changes *model.Record, first, second Case) Move {
	of := changes.Changes.Of
	move := Move{first.Context, inCode(of, unwrapped(first.Value)), inCode(of, unwrapped(second.Value))}
	for range 4 {
		if to, ok := Carried(s, move.Context, of, blended(r, changes.Changes, move.From, move.To)); ok {
			move.To = to
			break
		}
	}
	return move
}

// blended returns a value with members of both. It may be one that cannot be sent.
func blended(r *rand.Rand, changes *model.Changes, from, other *model.StructValue) *model.StructValue {
	to := &model.StructValue{Members: slices.Clone(other.Members)}
	for _, c := range changes.Members {
		place, before := &to.Members[c.Of.Index], from.Members[c.Of.Index]
		switch roll := r.IntN(6); {
		case roll == 0:
		case roll < 3:
			*place = before
		case c.Inner() != nil:
			*place = blended(r, c.Inner(), before.(*model.StructValue), (*place).(*model.StructValue))
		case c.Near != nil:
			reach := c.By.Type.(*model.Int).Allowed
			by := pick(r, []model.Num{model.Signed(1), model.Signed(-1), reach.Min, reach.Max, reach.Min.Plus(-1), reach.Max.Plus(1), within(r, reach)})
			if moved, ok := movedBy(c.Type, before, by); ok {
				*place = moved
			}
		}
	}
	clearAbsent(changes, to)
	return to
}

// Roughened returns a move whose values may lie off their grids, or be spoiled so that they cannot be sent.
func Roughened(r *rand.Rand, changes *model.Record, move Move) Move {
	p := Alone(changes.Changes.Of)
	roughened := func(v *model.StructValue) *model.StructValue {
		if r.IntN(3) == 0 {
			return unwrapped(Spoil(r, p, wrapped(v)))
		}
		return unwrapped(OffGrid(r, p, wrapped(v)))
	}
	from := roughened(move.From)
	return Move{move.Context, from, roughened(pick(r, []*model.StructValue{move.To, move.To, move.From, from}))}
}

// RandomChanges returns any changes that can be sent, with no absent member. Apply may have to refuse them.
func RandomChanges(r *rand.Rand, s *model.Schema, changes *model.Record, context model.Context) (*model.StructValue, bool) {
	c, ok := RandomIn(r, s, Alone(changes), context)
	if !ok {
		return nil, false
	}
	return inCode(changes, unwrapped(c.Value)), true
}
