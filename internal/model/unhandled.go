package model

import "fmt"

// Unhandled is a case of the model that some code was not taught. It is a fault
// of pktgen, never of a schema. A switch ends with
//
//	default:
//		panic(model.Unhandled{Case: t})
//
// and a command turns that into an error with [Catch], so that no wrong output is written.
type Unhandled struct{ Case any }

func (u Unhandled) Error() string {
	return fmt.Sprintf("pktgen has no code for %T here; please report this, with the schema", u.Case)
}

// Catch, when deferred, turns a panic with [Unhandled] into *err.
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case Unhandled:
		*err = fault
	default:
		panic(fault)
	}
}
