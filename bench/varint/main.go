// Varint times packets whose frames have varints: Minecraft's handshake beside a hand-written codec, and MQTT's PUBLISH beside Paho.
//
// The hand-written codec is on encoding/binary, and refuses the same input. The PUBLISH has QoS 1 and a
// topic of 27 bytes. Ours reuses its values; Paho can only read into new ones, and does not check UTF-8.
package main

import "github.com/pktgen/pktgen/bench/internal/measure"

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	if err := raceHandshake(s); err != nil {
		return err
	}
	for _, payload := range []int{64, 1024} {
		if err := racePublish(s, payload); err != nil {
			return err
		}
	}
	return failed
}

// failed keeps the results of the timed calls alive.
var failed error

func note(err error) {
	if err != nil {
		failed = err
	}
}
