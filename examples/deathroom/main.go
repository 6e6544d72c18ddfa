// Command deathroom is a bot for the game DeathRoom. It logs in, walks in a circle, shoots, and prints the world.
//
//	go run ./examples/deathroom -server 127.0.0.1:9050 -name ann
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/signal"

	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/runtime/litenet"
)

func main() {
	server := flag.String("server", "127.0.0.1:9050", "the game server's `address`")
	key := flag.String("key", "DeathRoomSecret", "the server's connection key")
	name := flag.String("name", "bot", "the player's name")
	shots := flag.Int("shots", 5, "how many shots to fire before leaving")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	conn, err := litenet.Dial(ctx, *server, litenet.Config{Key: *key})
	if err == nil {
		err = errors.Join(play(ctx, conn, *name, *shots, os.Stdout), conn.Close())
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// ticksPerShot is about a second.
const ticksPerShot = 64

// play moves on each world state, and returns once it has seen its own last shot.
func play(ctx context.Context, conn *litenet.Conn, name string, shots int, out io.Writer) error {
	send := func(delivery litenet.Delivery, packet deathroom.ClientPacket) error {
		data, err := packet.MarshalBinary()
		if err != nil {
			return err
		}
		return conn.Send(ctx, delivery, data)
	}
	err := send(litenet.ReliableOrdered, &deathroom.LoginPacket{Username: &name})
	var me int32
	for step := 0; err == nil && shots > 0; {
		var packet deathroom.Packet
		packet, err = receive(ctx, conn)
		switch p := packet.(type) {
		case *deathroom.WorldStatePacket:
			step++
			sin, cos := math.Sincos(float64(step) / 40)
			heading := deathroom.Vector3Serializable{X: float32(cos), Z: float32(sin)}
			position := deathroom.Vector3Serializable{X: 5 * heading.X, Z: 5 * heading.Z}
			err = send(litenet.Unreliable, &deathroom.PlayerMovePacket{Position: position, ClientTick: p.ServerTick})
			if err == nil && step%ticksPerShot == 0 {
				me = printWorld(out, p, name)
				err = send(litenet.ReliableOrdered, &deathroom.PlayerShootPacket{Direction: heading, ClientTick: p.ServerTick})
			}
		case *deathroom.PlayerShootBroadcastPacket:
			fmt.Fprintf(out, "tick %d: player %d shoots\n", p.ServerTick, p.ShooterID)
			if p.ShooterID == me {
				shots--
			}
		}
	}
	return err
}

func receive(ctx context.Context, conn *litenet.Conn) (deathroom.Packet, error) {
	message, err := conn.Receive(ctx)
	if err != nil {
		return nil, err
	}
	return deathroom.DecodeServer(message.Data)
}

// printWorld returns the id of the player of that name.
func printWorld(out io.Writer, world *deathroom.WorldStatePacket, name string) (id int32) {
	for _, player := range world.PlayerStates {
		if player == nil || player.Username == nil {
			continue
		}
		fmt.Fprintf(out, "tick %d: player %d, %q, is at %.1f, %.1f with %d health\n",
			world.ServerTick, player.ID, *player.Username, player.Position.X, player.Position.Z, player.HealthPoint)
		if *player.Username == name {
			id = player.ID
		}
	}
	return id
}
