// This program is built together with the Go of mqtt.yaml. It sends messages to itself through a broker.
package main

import (
	"bytes"
	"fmt"
	"log"
	"net"
	"os"
	"time"
)

func main() {
	conn, err := net.Dial("tcp", os.Args[1])
	must(err)
	must(conn.SetDeadline(time.Now().Add(2 * time.Minute)))
	in, out := NewServerReader(conn), NewClientWriter(conn)

	must(out.Write(&Connect{Level: 4, Clean: true, ClientID: "pktgen"}))
	fmt.Println(await[*ConnAck](in).Result)
	must(out.Write(&Subscribe{PacketID: 1, Filters: []Filter{{Topic: "echo/+", Qos: 1}}}))
	fmt.Println(await[*SubAck](in).Grants)

	for i, size := range []int{0, 127, 128, 100_000} {
		payload := make([]byte, size)
		for at := range payload {
			payload[at] = byte(at * 7)
		}
		must(out.Write(&Publish{Qos: 1, PacketID: uint16(2 + i), Topic: "echo/a", Payload: payload}))
		echo := await[*Publish](in)
		if echo.Topic != "echo/a" || echo.Qos != 1 || !bytes.Equal(echo.Payload, payload) {
			log.Fatalf("the message of %d bytes came back changed", size)
		}
		fmt.Println(len(echo.Payload), "bytes came back")
		must(out.Write(&PubAck{PacketID: echo.PacketID}))
	}

	must(out.Write(&PingReq{}))
	await[*PingResp](in)
	fmt.Println("pong")
	must(out.Write(&Disconnect{}))
}

// await returns the next packet of a type, and passes over the acknowledgements before it.
func await[P ServerPacket](in *ServerReader) P {
	for {
		packet, err := in.Read()
		must(err)
		if wanted, ok := packet.(P); ok {
			return wanted
		}
		if _, ok := packet.(*PubAck); !ok {
			log.Fatalf("unexpected %T", packet)
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
