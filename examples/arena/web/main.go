// Command web serves a page that draws the arena and steers a player in it, over WebSocket.
//
//	go run -C examples/arena/web .
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/pktgen/pktgen/examples/arena/world"
)

type options struct {
	listen  string
	name    string
	seed    uint64
	timeout time.Duration
}

func main() {
	log.SetFlags(0)
	log.Fatal(run(context.Background(), parseOptions(os.Args[1:]), os.Stdout))
}

func parseOptions(args []string) (o options) {
	flags := flag.NewFlagSet("web", flag.ExitOnError)
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8080", "the TCP `address` to listen on")
	flags.StringVar(&o.name, "name", "", "a `host` name to answer to, besides localhost and IP addresses")
	flags.Uint64Var(&o.seed, "seed", 1, "the seed of the game")
	flags.DurationVar(&o.timeout, "timeout", 5*time.Second, "how long a page may be silent or behind")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() > 0 || o.listen == "" || o.timeout <= 0 {
		log.Fatal("the server takes only flags, with an address for -listen and -timeout above 0")
	}
	return o
}

// run serves until the context ends or something fails.
func run(ctx context.Context, o options, out io.Writer) error {
	room := newRoom(world.NewGame(o.seed), o.timeout)
	site, err := newSite(room, o.name)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -listen", err)
	}
	fmt.Fprintf(out, "Open http://%s\n", listener.Addr())

	server := http.Server{Handler: site, ReadTimeout: o.timeout, WriteTimeout: time.Minute}
	defer server.Close()
	ctx, stop := context.WithCancelCause(ctx)
	go func() { stop(server.Serve(listener)) }()
	return room.play(ctx)
}
