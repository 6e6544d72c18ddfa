package main

import (
	"bytes"
	"fmt"
	"reflect"
)

// codec is one side's way to write and read a value.
type codec[T any] struct {
	encode func(*T, []byte) ([]byte, error)
	decode func(*T, []byte) error
}

// sides is two codecs for the same bytes.
type sides[T any] struct{ generated, hand codec[T] }

// encode returns the bytes that both sides write, or nil if both refuse the value.
func (s sides[T]) encode(value *T) ([]byte, error) {
	ours, ourErr := s.generated.encode(value, nil)
	theirs, theirErr := s.hand.encode(value, nil)
	if (ourErr == nil) != (theirErr == nil) || !bytes.Equal(ours, theirs) {
		return nil, fmt.Errorf("the encoders differ on %+v: %X (accepted: %t) and %X (%t)", *value, ours, ourErr == nil, theirs, theirErr == nil)
	}
	if len(ours) == 0 {
		return nil, nil
	}
	return ours, nil
}

// decode reads data into a value for each side, and reports whether both accept it.
func (s sides[T]) decode(ours, theirs *T, data []byte) (bool, error) {
	weAccept, theyAccept := s.generated.decode(ours, data) == nil, s.hand.decode(theirs, data) == nil
	if weAccept != theyAccept || weAccept && !reflect.DeepEqual(ours, theirs) {
		return false, fmt.Errorf("the decoders differ on %X: %+v (accepted: %t) and %+v (%t)", data, *ours, weAccept, *theirs, theyAccept)
	}
	return weAccept, nil
}

// packets returns the bytes of each value, having checked that the sides agree on it both ways.
func (s sides[T]) packets(values []T) ([][]byte, error) {
	var ours, theirs T
	packets := make([][]byte, len(values))
	for i := range values {
		data, err := s.encode(&values[i])
		if err != nil {
			return nil, err
		}
		accepted, err := s.decode(&ours, &theirs, data)
		if err != nil {
			return nil, err
		}
		if !accepted {
			return nil, fmt.Errorf("both sides refuse %+v", values[i])
		}
		packets[i] = data
	}
	return packets, nil
}
