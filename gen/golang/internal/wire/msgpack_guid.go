package wire

func packGUID(b []byte, g GUID) []byte { return appendGUID(append(b, codeString8, guidLength), g) }

func unpackGUID(u *unpacker, pos int, v *GUID) (int, *PacketError) {
	t, err := expectToken(u.b, pos, stringToken, false)
	if err != nil {
		return 0, err
	}
	if err := v.UnmarshalText(u.b[t.end-int(t.number) : t.end]); err != nil {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "%v", err)
	}
	return t.end, nil
}

// putPackedGUID fills the start of w, which has room.
func putPackedGUID(w []byte, g GUID) { packGUID(w[:0], g) }
