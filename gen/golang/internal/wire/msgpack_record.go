package wire

import "math"

// recordHeader reads the length of a record's array or map. With orNil, nil is the same as no members.
func (u *unpacker) recordHeader(pos int, want tokenKind, orNil bool) (n, end int, err *PacketError) {
	t, err := expectToken(u.b, pos, want, orNil)
	switch {
	case err == nil:
	case t.kind == mapToken:
		err.Detail += ": if the class has string keys, give it `keys: names` in the schema"
	case t.kind == arrayToken:
		err.Detail += ": if the class has integer keys, give it `keys: indexes` in the schema"
	}
	return int(t.number), t.end, err
}

// lacksMember is the error for a record that ends at pos without a member that its default cannot stand for.
func (u *unpacker) lacksMember(pos int, name string) *PacketError {
	return failure(ErrBadValue, at(u.b, pos), name, "it is left out, and its default is outside its limits")
}

// memberName reads the key of a member. Nil names none, like any other key that the schema lacks.
func (u *unpacker) memberName(pos int) (name []byte, end int, err *PacketError) {
	if b := u.b[pos:]; len(b) > 0 && b[0]&0xE0 == codeFixString && int(b[0]&0x1F) < len(b) {
		name = b[1 : 1+b[0]&0x1F]
		return name, pos + 1 + len(name), nil
	}
	t, err := expectToken(u.b, pos, stringToken, true)
	if err != nil {
		return nil, 0, err
	}
	return u.b[t.end-int(t.number) : t.end], t.end, nil
}

// isPresent reports whether a whole token other than nil is at pos. Only such a struct is a level of a tree.
func (u *unpacker) isPresent(pos int) bool {
	t, err := readToken(u.b, pos)
	return err == nil && t.kind != nilToken
}

// nilUnion is what unionHeader gives for nil. No key is that large.
const nilUnion = math.MaxInt64

// unionHeader reads the start of the array [key, struct].
func (u *unpacker) unionHeader(pos int) (key int64, end int, err *PacketError) {
	if isShortArray(u.b, pos, 2) && isSmallInt(u.b, pos+1) {
		return int64(u.b[pos+1]), pos + 2, nil
	}
	t, err := expectToken(u.b, pos, arrayToken, true)
	switch {
	case err != nil:
		return 0, 0, err
	case t.kind == nilToken:
		return nilUnion, t.end, nil
	case t.number != 2:
		return 0, 0, failure(ErrBadValue, at(u.b, pos), "", "expected an array of a union's key and its value, found one of %d", t.number)
	}
	var narrow int32
	end, err = unpackAnyInt(u.b, t.end, &narrow)
	return int64(narrow), end, err
}

// ensureCase returns the struct in the union *v, after putting a new one there unless it has this type.
func ensureCase[T, U any](v *U) *T {
	p, _ := any(*v).(*T)
	if p == nil {
		p = new(T)
		*v = any(p).(U)
	}
	return p
}

// notACase is the error for a union that holds a nil pointer, or a type that only embeds one of its cases.
func notACase(v any) *PacketError {
	return refuse("", "this %T is a nil pointer, or is not one of the union's cases", v)
}

// A treeLevel is how deep a struct lies among structs that hold each other. Those are numbered
// from 1 as trees, and a walk that has left one of them never comes back to it.
type treeLevel struct{ tree, depth int32 }

// below returns the level of a struct of that tree, which is held at this level.
func (l treeLevel) below(tree int32) treeLevel {
	if l.tree != tree {
		return treeLevel{tree, 1}
	}
	return treeLevel{tree, l.depth + 1}
}

const tooDeepFormat = "it has more levels than the schema's maxDepth of %d"
