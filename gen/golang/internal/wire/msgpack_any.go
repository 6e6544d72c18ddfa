package wire

// A member of the type any holds the bytes of one MessagePack value, or none for nil.

func packAny(b, value []byte) ([]byte, *PacketError) {
	if len(value) == 0 {
		return append(b, codeNil), nil
	}
	end, err := skipValues(value, 0, 1)
	if err != nil {
		return nil, refuse("", "its bytes are not a MessagePack value: %s", err.Detail)
	}
	if end < len(value) {
		return nil, refuse("", "its bytes are not one MessagePack value: the first leaves %s", byteCount(len(value)-end))
	}
	return append(b, value...), nil
}

func unpackAny(u *unpacker, pos int, v *[]byte) (int, *PacketError) {
	end, err := skipValues(u.b, pos, 1)
	switch {
	case err != nil:
		return 0, err
	case u.b[pos] == codeNil:
		*v = (*v)[:0]
	case u.memory.lacks(end-pos, 1):
		return 0, u.overBudget(pos)
	default:
		*v = append((*v)[:0], u.b[pos:end]...)
	}
	return end, nil
}

func writeJSONAny(w *jsonWriter, value []byte) { writeJSONBytes(w, value) }

func readJSONAny(v *[]byte, r *jsonReader) {
	readJSONNullable(v, r, readJSONBytes)
	if len(*v) == 1 && (*v)[0] == codeNil {
		*v = nil
	}
}
