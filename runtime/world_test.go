package runtime

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	me, other = 1, 2
	thing     = 0x40000001
)

func worldAfter(packets ...Packet) *world {
	w := newWorld(uo.DefaultCodec().Client)
	w.apply(&uo.EnterWorld{Serial: me, Body: 0x190, X: 100, Y: 100, Z: -5, Direction: uo.DirectionEast})
	for _, p := range packets {
		w.apply(p)
	}
	return &w
}

func (w *world) stepEast() *uo.Walk {
	return w.step(Step{From: w.steps().End, Direction: uo.DirectionEast, Z: 7}, time.Time{})
}

func TestPlayerState(t *testing.T) {
	w := worldAfter(
		&uo.MobileStatus{Serial: me, Level: 1, Stamina: 9, MaxStamina: 20},
		&uo.MobileStatus{Serial: me},
		&uo.MobileVitals{Serial: other, Stamina: 1, MaxStamina: 25},
		&uo.MobileMoved{Serial: me, Body: 0x192, X: 7, Flags: uo.MobileFlagsFrozen | uo.MobileFlagsFlying},
		&uo.FacetChange{Facet: uo.FacetMalas},
	)
	assert.Equal(t, Player{
		Mobile: Mobile{Serial: me, Body: 0x192, Position: Point{100, 100, -5}, Facing: uo.DirectionEast, Dead: true, Paralyzed: true, Flying: true},
		Facet:  uo.FacetMalas, Stamina: 9, MaxStamina: 20,
	}, w.player)

	w.version = uo.PeerVersion{6, 0, 14, 2}
	w.apply(&uo.MobileMoved{Serial: me, Body: 0x190, Flags: uo.MobileFlagsFlying})
	assert.False(t, w.player.Flying, "the bit means poison to an old client")
	assert.False(t, w.player.Dead)
	w.apply(&uo.DeathScreen{State: uo.DeathStateDied})
	assert.True(t, w.player.Dead)
}

func TestMounting(t *testing.T) {
	mount := &uo.ItemEquipped{Serial: thing, Graphic: 0x3EA0, Layer: uo.LayerMount, Mobile: me}
	dressed := &uo.MobileAppeared{Serial: me, Equipment: []uo.WornItem{{Serial: thing, Graphic: 0x3EA0, Layer: uo.LayerMount}}}
	assert.EqualValues(t, 0x3EA0, worldAfter(mount).player.Mount)
	assert.EqualValues(t, 0x3EA0, worldAfter(dressed, &uo.MobileAppeared{Serial: other}).player.Mount)
	assert.Zero(t, worldAfter(mount, &uo.RemoveObject{Serial: thing}).player.Mount)
	assert.Zero(t, worldAfter(mount, &uo.MobileAppeared{Serial: me}).player.Mount)
	assert.Zero(t, worldAfter(&uo.ItemEquipped{Serial: thing, Graphic: 1, Layer: uo.LayerMount, Mobile: other}).player.Mount)
}

func TestItemsComeAndGo(t *testing.T) {
	object := uo.WorldObject{Serial: thing, Graphic: 0x675, GraphicOffset: 1, X: 101, Y: 99, Z: 3, Hue: 8, Flags: uo.ItemFlagsMovable}
	want := map[uint32]Item{thing: {Serial: thing, Graphic: 0x676, Hue: 8, Position: Point{101, 99, 3}, Movable: true, Amount: 1}}
	for _, p := range []Packet{
		&object,
		&uo.WorldObjects{Objects: []uo.WorldObject{object}},
		&uo.WorldObjectOld{Serial: thing, Graphic: 0x675, GraphicOffset: 1, X: 101, Y: 99, Z: 3, Hue: 8, Flags: uo.ItemFlagsMovable},
	} {
		assert.Equal(t, want, worldAfter(p).items, "%T", p)
	}
	for _, p := range []Packet{
		&uo.RemoveObject{Serial: thing},
		&uo.ContainerUpdate{Item: uo.ContainedItem{Serial: thing}},
		&uo.ContainerContents{Items: []uo.ContainedItem{{Serial: thing}}},
		&uo.ItemEquipped{Serial: thing, Mobile: other},
		&uo.FacetChange{Facet: uo.FacetTokuno},
	} {
		assert.Empty(t, worldAfter(&object, p).items, "%T", p)
	}
	assert.NotEmpty(t, worldAfter(&object, &uo.FacetChange{}).items, "the same facet again")
}

func TestWhatLeavesTheViewIsForgotten(t *testing.T) {
	w := worldAfter(
		&uo.ViewRange{Tiles: 18},
		&uo.MobileAppeared{Serial: other, X: 83, Y: 100},
		&uo.WorldObject{Serial: thing, X: 83, Y: 100},
		&uo.WorldObjectOld{Serial: thing + 1, Multi: true, Graphic: 0x64, X: 83, Y: 100},
		&uo.PlayerUpdate{Serial: me, X: 101, Y: 100},
	)
	assert.Equal(t, 3, len(w.items)+len(w.mobiles))
	w.apply(&uo.PlayerUpdate{Serial: me, X: 102, Y: 100})
	assert.Empty(t, w.mobiles)
	assert.Equal(t, map[uint32]Item{thing + 1: {Serial: thing + 1, Graphic: 0x64, Multi: true, Position: Point{X: 83, Y: 100}}}, w.items)
}

func TestBoatCarriesEverything(t *testing.T) {
	w := worldAfter(&uo.WorldObject{Serial: thing, Kind: uo.ObjectKindMulti, X: 100, Y: 100}, &uo.WorldObject{Serial: other, Kind: uo.ObjectKindMobile, X: 99, Y: 100})
	w.stepEast()
	w.apply(&uo.BoatMoved{Serial: thing, X: 100, Y: 103, Passengers: []uo.BoatPassenger{{Serial: me, X: 100, Y: 103, Z: -5}, {Serial: other, X: 99, Y: 103}}})
	assert.Equal(t, Point{X: 100, Y: 103}, w.items[thing].Position)
	assert.Equal(t, Point{X: 99, Y: 103}, w.mobiles[other].Position)
	assert.Equal(t, Point{101, 103, 7}, w.steps().End)
}

func TestStepDelays(t *testing.T) {
	mount := &uo.ItemEquipped{Serial: thing, Graphic: 1, Layer: uo.LayerMount, Mobile: me}
	faster := &orion.ChangePlayerWalkSpeed{WalkDelay: 300, RunDelay: 150, MountWalkDelay: 140, MountRunDelay: 75}
	tired := &uo.MobileStamina{Serial: me, Stamina: 1, MaxStamina: 50}
	for name, c := range map[string]struct {
		packets              []Packet
		walk, run, quickTurn int
	}{
		"on foot":          {nil, 400, 200, 45},
		"mounted":          {[]Packet{mount}, 200, 100, 45},
		"flying":           {[]Packet{&uo.MobileMoved{Serial: me, Flags: uo.MobileFlagsFlying}}, 200, 100, 45},
		"tired":            {[]Packet{tired}, 400, 400, 45},
		"tired ghost":      {[]Packet{tired, &uo.DeathScreen{}}, 400, 200, 45},
		"mounted speed":    {[]Packet{&uo.SpeedChange{Mode: uo.SpeedModeMounted}}, 200, 100, 45},
		"walk only":        {[]Packet{&uo.SpeedChange{Mode: uo.SpeedModeWalkOnly}}, 400, 400, 45},
		"Orion on foot":    {[]Packet{faster}, 300, 150, 45},
		"Orion mounted":    {[]Packet{faster, mount}, 140, 75, 45},
		"no fast rotation": {[]Packet{&orion.AssistantFeatures{}}, 400, 200, 80},
	} {
		delay := func(step Step) int {
			w := worldAfter(c.packets...)
			w.step(step, time.Time{})
			return int(w.steps().Next.Sub(time.Time{}).Milliseconds())
		}
		assert.Equal(t, c.walk, delay(Step{Direction: uo.DirectionEast}), name)
		assert.Equal(t, c.run, delay(Step{Direction: uo.DirectionEast, Running: true}), name)
		assert.Equal(t, c.quickTurn, delay(Step{FastRotation: true}), name)
		assert.Equal(t, 80, delay(Step{}), name)
	}
}

func TestQueueWaitsForTheDenialsBehindADenial(t *testing.T) {
	w := worldAfter()
	for range 5 {
		require.True(t, w.steps().Open)
		w.stepEast()
	}
	require.False(t, w.steps().Open)
	w.apply(&uo.WalkAccepted{Sequence: 0})
	for sequence := range uint8(4) {
		require.Equal(t, 4-int(sequence), w.steps().Pending)
		w.apply(&uo.WalkDenied{Sequence: sequence + 1, X: 101, Y: 100, Z: 7, Direction: uo.DirectionEast})
		require.Equal(t, sequence == 3, w.steps().Open)
	}
	steps := w.steps()
	assert.Equal(t, Point{101, 100, 7}, steps.End)
	assert.Equal(t, steps.End, steps.Denied.From)
	assert.Equal(t, 1, steps.Denials)
	assert.Zero(t, w.stepEast().Sequence)
}

func TestFastWalkKeysAreSpentOnce(t *testing.T) {
	w := worldAfter(&uo.AddFastWalkKey{Key: 9}, &uo.FastWalkKeys{Keys: []uint32{1, 2, 3, 4, 5, 6}})
	keys := []uint32{w.stepEast().FastWalkKey}
	w.apply(&uo.AddFastWalkKey{Key: 7})
	for range 7 {
		keys = append(keys, w.stepEast().FastWalkKey)
	}
	assert.Equal(t, []uint32{1, 2, 3, 4, 5, 6, 7, 0}, keys)
}

func TestVersionText(t *testing.T) {
	assert.Equal(t, "5.0.0a", versionText(uo.PeerVersion{5, 0, 0, 1}))
	assert.Equal(t, "5.0.9.1", versionText(uo.PeerVersion{5, 0, 9, 1}))
}
