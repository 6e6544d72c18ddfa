package model

import "slices"

// HoldsSecret reports whether a record has a secret member, or holds a record that does.
func (r *Record) HoldsSecret() bool { return r.holdsSecret(map[*Record]bool{}) }

func (r *Record) holdsSecret(seen map[*Record]bool) bool {
	if r == nil || seen[r] {
		return false
	}
	seen[r] = true
	return slices.ContainsFunc(r.Members, func(m *Member) bool {
		found := m.Secret
		WalkType(m.Type, func(t Type) { found = found || RecordOf(t).holdsSecret(seen) })
		return found
	})
}

// IsSecret reports whether an operand reads a secret member, so that no message may show its value. A length is no secret.
func IsSecret(x Operand) (secret bool) {
	var measured Operand
	Inspect(x, func(x Operand) {
		if measure, ok := x.(*Measure); ok && measure.Function.IsLen() {
			measured = measure.Of
		}
		secret = secret || x != measured && slices.ContainsFunc(PathOf(x), func(m *Member) bool { return m.Secret })
	}, nil)
	return secret
}

// SecretResult is what every target says in place of the result of such an operand.
const SecretResult = "a secret number"

// SecretFault is what every target says in place of why a secret of type t is a bad value.
func SecretFault(t Type) string { return "the secret does not fit its type, " + t.String() }

// HoldsSecret reports whether any field of the block is a secret member, or holds one.
func (b *Bits) HoldsSecret() bool { return (&Record{Members: carried(b.Items)}).HoldsSecret() }

// HoldsSecret reports whether any part of the word is a secret member.
func (s *Split) HoldsSecret() bool {
	return slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Member != nil && p.Member.Secret })
}
