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
	isNull bool // all of the input is null
}

// newJSONReader returns a reader at the start of b. It has a fault already if b is not JSON.
func newJSONReader(b []byte) *jsonReader {
	var whole json.RawMessage
	if err := json.Unmarshal(b, &whole); err != nil {
		return &jsonReader{err: refuse("", "%v", err)}
	}
	r := &jsonReader{tokens: json.NewDecoder(bytes.NewReader(whole))}
	r.tokens.UseNumber()
	r.advance()
	r.isNull = r.next == nil
	return r
}

// result returns the fault in a value of the named type. As everywhere in
// encoding/json, null is no error, though it gives no value to store.
//
//go:noinline
func (r *jsonReader) result(name string) error {
	if r.err == nil || r.isNull {
		return nil
	}
	return r.err.encoding(name)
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

// A jsonObject is a walk over the keys of an object. After each, the caller reads the value.
type jsonObject struct {
	r    *jsonReader
	name string // the current key
	seen map[string]bool
}

// object starts on an object. The result has no keys if something else is there.
//
//go:noinline
func (r *jsonReader) object() *jsonObject {
	if r.next == json.Delim('{') {
		r.advance()
	} else {
		r.unexpected("an object")
	}
	return &jsonObject{r: r, seen: map[string]bool{}}
}

// nextKey reports whether there is another key. It places a fault in the value of the one before.
func (o *jsonObject) nextKey() bool {
	r := o.r
	if r.err != nil {
		r.err = r.err.inField(o.name)
		return false
	}
	if r.next == json.Delim('}') {
		r.advance()
		return false
	}
	o.name = r.scalar("a key")
	if o.seen[o.name] {
		r.failf("it is given twice")
	}
	o.seen[o.name] = true
	return true
}

// isKey reports whether this is the current key. A switch on the key itself takes much longer to compile.
//
//go:noinline
func (o *jsonObject) isKey(name string) bool { return o.name == name }

//go:noinline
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
		for o := r.object(); o.nextKey(); cases++ {
			readCase(o.name)
		}
		if cases != 1 {
			r.failf("expected an object with one key, the name of a case, but it has %d", cases)
		}
	})
}

func (r *jsonReader) unknownCase(union string) { r.failf("%s has no such case", union) }
