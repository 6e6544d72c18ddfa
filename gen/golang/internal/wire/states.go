package wire

import "errors"

// withState says in a decoder's error which packet its bytes are in another state.
func withState(err error, state, packet string, inStream bool) error {
	verb := " these bytes are "
	if inStream {
		verb = " these bytes start "
	}
	var fault *PacketError
	if errors.As(err, &fault) {
		fault.Detail += "; with " + state + verb + packet
	}
	return err
}
