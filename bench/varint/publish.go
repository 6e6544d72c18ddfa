package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/bench/varint/mqtt"
)

func racePublish(s *measure.Suite, payload int) error {
	ours := &mqtt.Publish{Qos: 1, Topic: "world/7/players/42/position", PacketID: 9, Payload: bytes.Repeat([]byte{0xA5}, payload)}
	theirs := packets.NewControlPacket(packets.Publish).(*packets.PublishPacket)
	theirs.Qos, theirs.TopicName, theirs.MessageID, theirs.Payload = ours.Qos, ours.Topic, ours.PacketID, ours.Payload
	data, err := ours.MarshalBinary()
	if err != nil {
		return err
	}
	if err := checkPaho(theirs, data); err != nil {
		return err
	}

	var written bytes.Buffer
	var source bytes.Reader
	var decoder mqtt.Decoder
	out := make([]byte, 0, 2*len(data))
	race := func(verb string, ours, theirs func(int)) {
		s.Race(measure.Race{
			Work: fmt.Sprintf("MQTT PUBLISH %s, %d bytes of payload", verb, payload), Beside: "Eclipse Paho", Target: measure.Faster(3), NoAllocs: true,
			Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
		})
	}
	race("encode", func(n int) {
		for range n {
			_, err := ours.AppendBinary(out)
			note(err)
		}
	}, func(n int) {
		for range n {
			written.Reset()
			note(theirs.Write(&written))
		}
	})
	race("decode", func(n int) {
		for range n {
			_, err := decoder.DecodeServer(data)
			note(err)
		}
	}, func(n int) {
		for range n {
			source.Reset(data)
			_, err := packets.ReadPacket(&source)
			note(err)
		}
	})
	return nil
}

// checkPaho makes sure that Paho writes our bytes for the same packet, and that both sides read them as it.
func checkPaho(theirs *packets.PublishPacket, data []byte) error {
	var written bytes.Buffer
	var ours mqtt.Publish
	read, err := packets.ReadPacket(bytes.NewReader(data))
	if err := errors.Join(err, theirs.Write(&written), ours.UnmarshalBinary(written.Bytes())); err != nil {
		return err
	}
	if !bytes.Equal(written.Bytes(), data) || read.String() != theirs.String() || ours.Topic != theirs.TopicName || !bytes.Equal(ours.Payload, theirs.Payload) {
		return errors.New("the two sides differ on a PUBLISH")
	}
	return nil
}
