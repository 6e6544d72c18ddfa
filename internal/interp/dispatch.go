package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// dispatch follows the tree as model.Dispatch describes.
func dispatch(node *model.Dispatch, b []byte) (*model.Header, *Error) {
	if node == nil {
		return nil, &Error{Kind: UnknownOpcode, Detail: "this side sends no packets"}
	}
	for node.Header == nil {
		var err *Error
		if node, err = nextNode(node, b); err != nil {
			return nil, err
		}
	}
	return node.Header, nil
}

func nextNode(node *model.Dispatch, b []byte) (*model.Dispatch, *Error) {
	if field := node.Length; field != nil {
		if len(b) < field.Offset+field.Size {
			return nil, cutHeader(field.Name, field.Offset)
		}
		t := field.Count().Int
		length := model.Uint(t.Endian.Read(b[field.Offset:][:field.Size])).Plus(-t.Offset)
		if length.Cmp(model.Signed(int64(node.Offset+node.Size))) < 0 {
			if node.Default == nil {
				detail := fmt.Sprintf("a length of %s leaves no room for %s", length, node.Field)
				return nil, &Error{Kind: BadValue, Path: field.Name, Offset: field.Offset, Detail: detail}
			}
			return node.Default, nil
		}
	}
	if len(b) < node.Offset+node.Size {
		return nil, cutHeader(node.Field, node.Offset)
	}
	value := node.Endian.Read(b[node.Offset:][:node.Size])
	byValue := func(c model.DispatchCase, value uint64) int { return cmp.Compare(c.Value, value) }
	if i, found := slices.BinarySearchFunc(node.Cases, value, byValue); found {
		return node.Cases[i].Next, nil
	}
	if node.Default == nil {
		detail := fmt.Sprintf("no packet has 0x%0*X here", 2*node.Size, value)
		return nil, &Error{Kind: UnknownOpcode, Path: node.Field, Offset: node.Offset, Detail: detail}
	}
	return node.Default, nil
}

func cutHeader(field string, offset int) *Error {
	return &Error{Kind: Truncated, Path: field, Offset: offset, Detail: "the input ends inside the header"}
}
