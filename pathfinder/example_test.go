package pathfinder_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// Plan the way upstairs in a house of the demo world. For the game's own files, use OpenDir with no options.
func Example() {
	files, err := pathfinder.OpenFS(demo.FS(), pathfinder.FileOptions{
		Sizes: map[uo.Facet]image.Point{uo.FacetFelucca: {demo.Size, demo.Size}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer files.Close()

	route, err := pathfinder.NewTerrain(files, 0).FindRoute(context.Background(), pathfinder.Query{
		From: pathfinder.Point{X: 88, Y: 133},
		Goal: pathfinder.Goal{X: 88, Y: 133, HasZ: true, Z: 20},
	})
	fmt.Println(len(route.Path)-1, "steps to", route.Path[len(route.Path)-1], err)
	// Output: 9 steps to 88,133,20 <nil>
}

// A plan is a Map drawn as text.
type plan []string

func (p plan) Size(uo.Facet) (width, height int, err error) { return len(p[0]), len(p), nil }

func (p plan) ReadBlock(_ uo.Facet, column, row int, dst *pathfinder.Block) error {
	const n = pathfinder.BlockSize
	for y := row * n; y < min((row+1)*n, len(p)); y++ {
		for x := column * n; x < min((column+1)*n, len(p[y])); x++ {
			if p[y][x] == '#' {
				dst.Land[y%n][x%n].Flags = pathfinder.Impassable
			}
		}
	}
	return nil
}

var yard = plan{
	"..#.",
	"..#.",
	"....",
}

// A search of any Map, a slice at a time.
func ExampleSearch() {
	var search pathfinder.Search
	search.Begin(pathfinder.NewTerrain(yard, 0), pathfinder.Query{Goal: pathfinder.Goal{X: 3}, TurnCost: 14})
	for !search.Advance() {
		// Draw a frame, or handle packets.
	}
	route, err := search.Result()
	fmt.Println(route.Path, route.Cost, err)
	// Output: [0,0,0 0,1,0 0,2,0 1,2,0 2,2,0 3,2,0 3,1,0 3,0,0] 98 <nil>
}

func ExampleWalker() {
	ctx := context.Background()
	config, stop := startShard() // a runtime.Config with an address, an account and a password
	defer stop()

	client := runtime.NewClient(config)
	defer client.Close()
	walker := pathfinder.NewWalker(client, pathfinder.NewTerrain(yard, 0))
	defer walker.Close()
	if err := client.Login(ctx); err != nil {
		fmt.Println(err)
		return
	}

	err := walker.MoveXY(ctx, 1, 0, true, 0, true)
	fmt.Println(client.State().Player.Position, err)

	err = walker.Move(ctx, pathfinder.Move{Goal: pathfinder.Goal{X: 2}, Running: true})
	fmt.Println(errors.Is(err, pathfinder.ErrNoRoute), err)
	// Output:
	// 1,0,0 <nil>
	// true move to 2,0 ended at 1,0,0: no route: there is nowhere to stand at the goal
}

func startShard() (config runtime.Config, stop func()) {
	shard, err := shardtest.Start(shardtest.Config{})
	if err != nil {
		log.Fatal(err)
	}
	return shard.ClientConfig(), func() { shard.Close() }
}
