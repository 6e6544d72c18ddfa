// Command server plays a game of 64 bots, and sends its world to each client thirty times a second.
//
//	go run ./examples/arena/server -loss 0.2
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/pktgen/pktgen/examples/arena/world"
)

const ticksPerSecond = 30

func main() {
	listen := flag.String("listen", "127.0.0.1:7777", "the UDP `address` to listen on")
	loss := flag.Float64("loss", 0, "the `share` of datagrams to drop in each direction, from 0 to 1")
	seed := flag.Uint64("seed", 1, "the seed of the game and of the loss")
	timeout := flag.Duration("timeout", 5*time.Second, "how long a client may be silent")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 || !(0 <= *loss && *loss <= 1) || *timeout <= 0 {
		log.Fatal("the server takes only flags, with -loss from 0 to 1 and -timeout above 0")
	}

	address, err := net.ResolveUDPAddr("udp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	conn, err := net.ListenUDP("udp", address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Listening on", conn.LocalAddr())
	link := newLink(conn, *loss, *seed)
	history := new(world.History)
	log.Fatal(play(world.NewGame(*seed), history, newClients(history, link.send, *timeout), link.receive()))
}

// play is the one goroutine that touches the game and the clients.
func play(game *world.Game, history *world.History, udp *clients, incoming <-chan datagram) error {
	ticker := time.NewTicker(time.Second / ticksPerSecond)
	defer ticker.Stop()
	var second traffic
	for {
		select {
		case d := <-incoming:
			udp.handle(d, time.Now())
		case now := <-ticker.C:
			udp.forgetSilent(now)
			if len(udp.joined) == 0 {
				continue // the game waits for someone to watch
			}
			game.Step()
			if err := history.Record(game.Players); err != nil {
				return err
			}
			sent, err := udp.sendWorld()
			if err != nil {
				return err
			}
			second.add(len(game.Players), len(history.Snapshot()), sent/len(udp.joined))
		}
	}
}

// traffic prints the mean sizes of each second.
type traffic struct{ ticks, whole, sent int }

func (t *traffic) add(players, whole, sent int) {
	t.ticks, t.whole, t.sent = t.ticks+1, t.whole+whole, t.sent+sent
	if t.ticks == ticksPerSecond {
		fmt.Printf("%d players: %d bytes a tick whole, %d as sent\n", players, t.whole/t.ticks, t.sent/t.ticks)
		*t = traffic{}
	}
}
