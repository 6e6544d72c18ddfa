// Package trial holds what the comparisons of generated code with the interpreter share:
// the inputs that they try, and which answers count as the same.
package trial

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Judge knows the right answers in one context.
type Judge struct {
	Schema  *model.Schema
	Context model.Context

	OneFaultIn *model.Packet // the input is this packet with one fault, so errors about it must be exactly alike
}

// Reference returns the interpreter.
func (j Judge) Reference() interp.Codec {
	return interp.Codec{Schema: j.Schema, Context: j.Context, ShowSecrets: true}
}

// Explain, when deferred, turns a panic into an error, and adds the input to an error.
func (j Judge) Explain(err *error, input func() string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
	if *err == nil {
		return
	}
	*err = fmt.Errorf("%w\n      input: %s", *err, input())
	for i, v := range j.Schema.Context {
		*err = fmt.Errorf("%w %s=%s", *err, v.Name, v.Spell(j.Context[i]))
	}
}

// CompareErrors reports how the error of generated code, as an *interp.Error, differs from the interpreter's.
func (j Judge) CompareErrors(call string, gotErr, wantErr error) error {
	var got, want *interp.Error
	switch {
	case gotErr == nil && wantErr == nil:
		return nil
	case !errors.As(gotErr, &got) || !errors.As(wantErr, &want):
	case got.Kind == want.Kind && got.Packet == want.Packet && got.Path == want.Path && got.Offset == want.Offset:
		return nil
	case j.mayBeSecondFault(got, want):
		return nil
	}
	return Differs(call, gotErr, wantErr)
}

// mayBeSecondFault reports whether generated code may rightly name another fault than the interpreter, which names
// the first. It checks lengths before what lies within them, and the constants of a run of fields before its members.
func (j Judge) mayBeSecondFault(got, want *interp.Error) bool {
	packet := j.Schema.Packet(got.Packet)
	if packet == nil || packet == j.OneFaultIn && !packet.NeedsSender || got.Packet != want.Packet { // the other side may find more
		return false
	}
	// Every fault inside a zlib block has the block's offset.
	return got.Offset != want.Offset || packet.Compressed && got.Offset >= 0 || got.Kind == interp.TrailingBytes && want.Kind != got.Kind
}

// IsKind reports whether err is an *interp.Error of that kind.
func IsKind(err error, kind interp.Kind) bool {
	var failure *interp.Error
	return errors.As(err, &failure) && failure.Kind == kind
}

// Differs returns the error for a call with two answers.
func Differs(call string, got, want any) error {
	return fmt.Errorf("%s differs\n  generated: %.600v\ninterpreter: %.600v", call, fmt.Sprint(got), fmt.Sprint(want))
}
