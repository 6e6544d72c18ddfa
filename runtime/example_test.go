package runtime_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func Example() {
	ctx := context.Background()
	shard, err := shardtest.Start(shardtest.Config{Start: runtime.Point{X: 1496, Y: 1628, Z: 10}})
	if err != nil {
		log.Fatal(err)
	}
	defer shard.Close()

	client := runtime.NewClient(shard.ClientConfig()) // an address, an account and a password
	defer client.Close()
	runtime.Subscribe(client, func(p *uo.ShardList) { fmt.Println("first shard:", p.Shards[0].Name) })
	if err := client.Login(ctx); err != nil {
		fmt.Println(err)
		return
	}
	player := client.State().Player
	fmt.Println("at", player.Position, "on", player.Facet)
	fmt.Println(client.Send(ctx, &uo.DoubleClick{Serial: player.Serial}))
	// Output:
	// first shard: Atlantic
	// at 1496,1628,10 on felucca
	// <nil>
}

// Both ends of a game connection, on which the server compresses.
func ExampleConn() {
	ctx := context.Background()
	near, far := net.Pipe()
	client := runtime.NewConn(near, runtime.ClientSide, uo.DefaultCodec())
	server := runtime.NewConn(far, runtime.ServerSide, uo.DefaultCodec())
	defer client.Close()
	client.StartCompression()
	server.StartCompression()

	go func() {
		defer server.Close()
		if err := server.WritePacket(ctx, &uo.Pathfind{X: 1336, Y: 1997, Z: 5}); err != nil {
			fmt.Println(err)
		}
	}()
	p, err := client.ReadPacket(ctx)
	fmt.Println(p, err)
	// Output: Pathfind{"x":1336,"y":1997,"z":5} <nil>
}
