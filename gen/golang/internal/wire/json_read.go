package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// A jsonReader walks JSON that is known to be well formed. After a fault it reads no more.
type jsonReader struct {
	tokens *json.Decoder
	next   json.Token // the one to read
	err    *PacketError
}

// unmarshalJSON reads a new value of the named type, and puts it in *v unless there is a fault.
// As everywhere in encoding/json, null changes nothing.
func unmarshalJSON[T any](b []byte, name string, v *T, read func(*T, *jsonReader)) error {
	var whole json.RawMessage
	if err := json.Unmarshal(b, &whole); err != nil {
		return refuse("", "%v", err).encoding(name)
	}
	var r jsonReader
	r.tokens = json.NewDecoder(bytes.NewReader(whole))
	r.tokens.UseNumber()
	r.advance()
	if r.next == nil {
		return nil
	}
	var value T
	read(&value, &r)
	if r.err != nil {
		return r.err.encoding(name)
	}
	*v = value
	return nil
}

func (r *jsonReader) advance() {
	r.next, _ = r.tokens.Token() // The only error is the end, after the last value.
}

func (r *jsonReader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = refuse("", format, args...)
	}
}

func (r *jsonReader) unexpected(want string) {
	found := "a single value"
	switch r.next {
	case nil:
		found = "null"
	case json.Delim('['):
		found = "a list"
	case json.Delim('{'):
		found = "an object"
	}
	r.failf("expected %s, found %s", want, found)
}

// scalar returns the text of a string, a number or a bool. Like pktgen encode, it does not tell them apart.
func (r *jsonReader) scalar(want string) string {
	if _, isBracket := r.next.(json.Delim); isBracket || r.next == nil {
		r.unexpected(want)
		return ""
	}
	text := fmt.Sprint(r.next)
	r.advance()
	return text
}

// each calls read until the bracket that closes a list or an object.
func (r *jsonReader) each(opening, closing json.Delim, want string, read func()) {
	if r.next != opening {
		r.unexpected(want)
		return
	}
	r.advance()
	for r.err == nil && r.next != closing {
		read()
	}
	r.advance()
}

// object calls field for each key, to read its value.
func (r *jsonReader) object(field func(key string)) {
	seen := map[string]bool{}
	r.each('{', '}', "an object", func() {
		key := r.scalar("a key")
		if seen[key] {
			r.failf("it is given twice")
		}
		seen[key] = true
		field(key)
		if r.err != nil {
			r.err = r.err.inField(key)
		}
	})
}

func (r *jsonReader) unknownField(owner string) { r.failf("%s has no such field", owner) }

func readJSONList[T any](list *[]T, r *jsonReader, readItem func(*T, *jsonReader)) {
	*list = []T{}
	r.each('[', ']', "a list", func() {
		var item T
		readItem(&item, r)
		if r.err != nil {
			r.err = r.err.inItem("", len(*list))
		}
		*list = append(*list, item)
	})
}

func readJSONMap[K comparable, V any](m *map[K]V, r *jsonReader, readKey func(*K, *jsonReader), readValue func(*V, *jsonReader)) {
	*m = map[K]V{}
	r.each('{', '}', "an object", func() {
		var entry mapEntry[K, V]
		index := len(*m)
		readKey(&entry.key, r)
		if _, repeated := (*m)[entry.key]; repeated {
			r.failf("the key %v is repeated", entry.key)
		}
		readValue(&entry.value, r)
		if r.err != nil {
			r.err = r.err.inItem("", index)
		}
		(*m)[entry.key] = entry.value
	})
}

// readJSONNullable reads null as nil, for a type that has a nil of its own.
func readJSONNullable[T any](v *T, r *jsonReader, read func(*T, *jsonReader)) {
	if r.next != nil {
		read(v, r)
		return
	}
	var none T
	*v = none
	r.advance()
}

func readJSONPointer[T any](p **T, r *jsonReader, read func(*T, *jsonReader)) {
	readJSONNullable(p, r, func(p **T, r *jsonReader) {
		*p = new(T)
		read(*p, r)
	})
}

// readJSONUnion reads null, or an object whose one key names a case, which readCase then reads.
func readJSONUnion[U any](v *U, r *jsonReader, readCase func(name string)) {
	readJSONNullable(v, r, func(*U, *jsonReader) {
		cases := 0
		r.object(func(name string) {
			cases++
			readCase(name)
		})
		if cases != 1 {
			r.failf("expected an object with one key, the name of a case, but it has %d", cases)
		}
	})
}

func (r *jsonReader) unknownCase(union string) { r.failf("%s has no such case", union) }
