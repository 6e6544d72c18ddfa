// This program is built together with the Go of minecraft.yaml. It plays a login between two connections, each with a goroutine that
// is always waiting in Read, and prints each packet as its receiver got it: the sender, the name and the bytes that the sender wrote.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"reflect"
)

var player = GUID{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

func main() {
	near, far := net.Pipe()
	wire := &tap{}
	client, server := NewClientConn(wire.on(near)), NewServerConn(wire.on(far))
	received := make(chan Packet)
	go receive(server.Read, received)
	go receive(client.Read, received)
	show := func(side string, sent Packet, err error) {
		must(err)
		if got := <-received; !reflect.DeepEqual(got, sent) {
			log.Fatalf("%+v came as %+v", sent, got)
		}
		fmt.Printf("%s %s %X\n", side, reflect.TypeOf(sent).Elem().Name(), wire.last)
	}
	up := func(p ClientPacket) { show("client", p, client.Write(p)) }
	down := func(p ServerPacket) { show("server", p, server.Write(p)) }

	signature := "s"
	up(&Handshake{ProtocolVersion: 765, Host: "mc", Port: 25565, Next: StateLogin})
	up(&LoginStart{Name: "ann", UUID: player})
	down(&LoginSuccess{UUID: player, Name: "ann", Properties: []Property{{Name: "a", Value: "b"}, {Name: "c", Value: "d", Signature: &signature}}})
	up(&LoginAcknowledged{})
	up(&ClientInformation{Locale: "en", ViewDistance: 8, ChatColors: true, SkinParts: 0x7F, MainHand: HandRight, AllowsListing: true})
	down(&RegistryData{Registries: &NbtCompound{Entries: []NbtEntry{
		{Name: "a", Value: &NbtList{Kind: 10, Items: []Nbt{&NbtCompound{Entries: []NbtEntry{{Name: "b", Value: &NbtInt{Value: 7}}}}}}},
	}}})
	down(&RemoveResourcePack{})
	down(&FinishConfiguration{})
	up(&ConfigurationAcknowledged{})
	down(&JoinGame{EntityID: 1, Dimensions: []string{"w"}, MaxPlayers: 20, ViewDistance: 8, SimulationDistance: 8, RespawnScreen: true,
		DimensionType: "w", Dimension: "w", PreviousGameMode: -1, LastDeath: &Place{Dimension: "w", X: 1, Z: -1, Y: 64}})
	down(&Teleport{X: 0.5, Y: 64, Z: -2, TeleportID: 1})
	up(&ConfirmTeleport{TeleportID: 1})
	down(&SystemChat{Content: &NbtString{Value: "hi"}})
	down(&StartConfiguration{})
	up(&ReconfigurationAcknowledged{})
	down(&ConfigurationKeepAlive{Number: 9})
	up(&ConfigurationKeepAlive{Number: 9})
}

func receive[P Packet](read func() (P, error), into chan<- Packet) {
	for {
		p, err := read()
		must(err)
		into <- p
	}
}

// tap keeps the bytes of the last write.
type tap struct{ last []byte }

func (t *tap) Write(b []byte) (int, error) {
	t.last = append(t.last[:0], b...)
	return len(b), nil
}

func (t *tap) on(c net.Conn) io.ReadWriter {
	return struct {
		io.Reader
		io.Writer
	}{c, io.MultiWriter(t, c)}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
