// Bot logs in to a shard, walks to a wooden chest, lists it, and asks the shard's own script about it.
// The password comes from BOT_PASSWORD.
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"log"
	"os"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/runtime"
)

func main() {
	config := runtime.Config{Password: runtime.Password(os.Getenv("BOT_PASSWORD"))}
	var options pathfinder.FileOptions
	flag.StringVar(&config.Address, "server", "127.0.0.1:2593", "`HOST:PORT` of the login server")
	flag.StringVar(&config.Account, "account", "", "the account's `NAME`")
	data := flag.String("data", ".", "`DIR` with the game's files")
	flag.Func("size", "the size of facet 0 as `WxH`, if it is not the retail size", func(text string) error {
		var size image.Point
		_, err := fmt.Sscanf(text, "%dx%d", &size.X, &size.Y)
		options.Sizes = map[uo.Facet]image.Point{uo.FacetFelucca: size}
		return err
	})
	flag.Parse()

	log.SetFlags(0)
	if err := run(config, *data, options); err != nil {
		log.Fatal("bot: ", err)
	}
}

func run(config runtime.Config, data string, options pathfinder.FileOptions) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	files, err := pathfinder.OpenDir(data, options)
	if err != nil {
		return err
	}
	defer files.Close()

	client := runtime.NewClient(config)
	defer client.Close()
	walker := pathfinder.NewWalker(client, pathfinder.NewTerrain(files, 0))
	defer walker.Close()
	if err := client.Login(ctx); err != nil {
		return err
	}
	return errand(ctx, client, walker, os.Stdout)
}
