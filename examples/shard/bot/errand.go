package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pktgen/pktgen/examples/shard/appraisal"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/runtime"
)

var woodenChests = []uint16{0x0E42, 0x0E43}

// errand walks to a chest in view, lists it, and asks the shard to appraise it.
func errand(ctx context.Context, client *runtime.Client, walker *pathfinder.Walker, out io.Writer) error {
	defer runtime.AddDecoder(client, appraisal.DecodeServer)()

	chest, err := findChest(ctx, client)
	if err != nil {
		return err
	}
	beside := pathfinder.Goal{X: chest.Position.X, Y: chest.Position.Y, Accuracy: 1}
	if err := walker.Move(ctx, pathfinder.Move{Goal: beside, Running: true}); err != nil {
		return err
	}
	fmt.Fprintf(out, "at %v, beside the chest at %v\n", client.State().Player.Position, chest.Position)

	// The list of an empty container does not say whose it is.
	_, err = runtime.Request(ctx, client, &uo.DoubleClick{Serial: chest.Serial}, func(p *uo.ContainerContents) bool {
		return len(p.Items) == 0 || p.Items[0].Container == chest.Serial
	})
	if err != nil {
		return fmt.Errorf("opening the chest: %w", err)
	}
	for _, item := range client.Contents(chest.Serial) {
		fmt.Fprintf(out, "%5d of graphic 0x%04X\n", item.Amount, item.Graphic)
	}

	answer, err := runtime.Request(ctx, client, &appraisal.Request{Container: chest.Serial}, func(p *appraisal.Answer) bool {
		return p.Container == chest.Serial
	})
	if err != nil {
		return fmt.Errorf("asking for an appraisal: %w", err)
	}
	if answer.Verdict != appraisal.VerdictAppraised {
		return fmt.Errorf("no appraisal: %v", answer.Verdict)
	}
	fmt.Fprintf(out, "the shard counts %d items and %d gold\n", answer.Items, answer.Gold)
	return nil
}

// findChest waits for one, since a shard may send the surroundings after the login.
func findChest(ctx context.Context, client *runtime.Client) (runtime.Item, error) {
	for {
		state := client.State()
		for _, item := range client.Items() {
			if !item.Multi && slices.Contains(woodenChests, item.Graphic) {
				return item, nil
			}
		}
		if state.Err != nil {
			return runtime.Item{}, state.Err
		}
		select {
		case <-state.Changed:
		case <-ctx.Done():
			return runtime.Item{}, errors.New("no wooden chest is in view")
		}
	}
}
