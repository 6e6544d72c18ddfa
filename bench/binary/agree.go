package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/generated/go/orion"
)

// agreement returns a check that a hand-written codec and the generated one accept the same bytes, give the
// same value, and then write the same bytes or both refuse.
func agreement[T any, P interface {
	*T
	orion.Packet
}](encode func([]byte, P) ([]byte, error), decode func([]byte, P) error) func([]byte) error {
	return func(data []byte) error {
		ours, theirs := P(new(T)), P(new(T))
		weAccept, theyAccept := ours.UnmarshalBinary(data) == nil, decode(data, theirs) == nil
		if weAccept != theyAccept || weAccept && !reflect.DeepEqual(ours, theirs) {
			return fmt.Errorf("the decoders differ on %X: %+v (accepted: %t) and %+v (%t)", data, ours, weAccept, theirs, theyAccept)
		}
		if !weAccept {
			return nil
		}
		ourBytes, ourErr := ours.AppendBinary(nil)
		theirBytes, theirErr := encode(nil, theirs)
		if (ourErr == nil) != (theirErr == nil) || !bytes.Equal(ourBytes, theirBytes) {
			return fmt.Errorf("the encoders differ on %+v: %X and %X", ours, ourBytes, theirBytes)
		}
		return nil
	}
}

// checkHandWritten compares the codecs on the packet, and on it cut or changed at each of its first bytes.
func (w work) checkHandWritten() error {
	inputs := [][]byte{w.data, append(slices.Clone(w.data), 0)}
	for i := range min(len(w.data), 128) {
		inputs = append(inputs, w.data[:i])
		for _, c := range []byte{0, 1, 0xD8, 0xFF} {
			changed := slices.Clone(w.data)
			changed[i] = c
			inputs = append(inputs, changed)
		}
	}
	for _, data := range inputs {
		if err := w.agree(data); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// checkKaitai compares each of our members with the peer's field of that name.
func (w work) checkKaitai(theirs any) error {
	var trees [2]any
	for i, value := range []any{w.value, theirs} {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		plain := strings.NewReplacer(`ID"`, `Id"`, ":true", ":1", ":false", ":0").Replace(string(text))
		if err := json.Unmarshal([]byte(plain), &trees[i]); err != nil {
			return err
		}
	}
	if !within(trees[0], trees[1]) {
		return fmt.Errorf("%s: Kaitai Struct reads another value: %.500v", w.name, fmt.Sprint(trees[1]))
	}
	return nil
}

// within reports whether two JSON values are equal, apart from keys that only theirs has: headers and counts.
func within(ours, theirs any) bool {
	switch ours := ours.(type) {
	case map[string]any:
		other, _ := theirs.(map[string]any)
		for key, value := range ours {
			if !within(value, other[key]) {
				return false
			}
		}
		return true
	case []any:
		other, _ := theirs.([]any)
		return slices.EqualFunc(ours, other, within)
	}
	return ours == theirs
}
