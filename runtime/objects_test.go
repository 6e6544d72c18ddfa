package runtime

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const backpack, bag, coins, dagger = thing + 1, thing + 2, thing + 3, thing + 4

func clientAfter(packets ...Packet) *Client { return &Client{world: *worldAfter(packets...)} }

func (c *Client) take(packets ...Packet) {
	for _, p := range packets {
		c.world.apply(p)
	}
}

func serials(items []Item) (all []uint32) {
	for _, item := range items {
		all = append(all, item.Serial)
	}
	return all
}

func list(container uint32, serials ...uint32) *uo.ContainerContents {
	p := new(uo.ContainerContents)
	for _, serial := range serials {
		p.Items = append(p.Items, uo.ContainedItem{Serial: serial, Container: container})
	}
	return p
}

func TestTheBackpackKeepsItsContents(t *testing.T) {
	dressed := &uo.MobileAppeared{Serial: me, Equipment: []uo.WornItem{{Serial: backpack, Graphic: 0xE75, Layer: uo.LayerBackpack}}}
	gold := uo.ContainedItem{Serial: coins, Graphic: 0xEED, GraphicOffset: 2, Amount: 250, X: 4, Y: 5, Hue: 6, Container: bag}
	c := clientAfter(dressed, list(backpack, bag), &uo.ContainerUpdate{Item: gold})
	c.take(&uo.RemoveObject{Serial: me}, &uo.FacetChange{Facet: uo.FacetMalas}, &uo.PlayerUpdate{Serial: me, X: 900}, dressed)

	assert.EqualValues(t, backpack, c.world.player.Backpack)
	assert.Equal(t, []Item{{Serial: backpack, Graphic: 0xE75, Amount: 1, Container: me, Layer: uo.LayerBackpack}}, c.Contents(me))
	assert.Equal(t, []uint32{bag}, serials(c.Contents(backpack)))
	item, _ := c.Item(coins)
	assert.Equal(t, Item{Serial: coins, Graphic: 0xEEF, Hue: 6, Position: Point{X: 4, Y: 5}, Amount: 250, Container: bag}, item)
	assert.Empty(t, c.Items(), "only what is on the ground")

	c.take(&uo.MobileAppeared{Serial: me})
	assert.Zero(t, c.world.player.Backpack)
	assert.Empty(t, c.world.held)
	assert.Empty(t, c.world.contents)
}

func TestContentsFollowTheShard(t *testing.T) {
	chest := &uo.WorldObject{Serial: thing, X: 100, Y: 100}
	for name, c := range map[string]struct {
		then         []Packet
		chest, inBag []uint32
	}{
		"listed again":       {[]Packet{&uo.OpenContainer{Serial: thing}, list(thing, bag)}, []uint32{bag}, []uint32{coins}},
		"listed as empty":    {[]Packet{&uo.OpenContainer{Serial: thing}, list(thing)}, nil, nil},
		"another empty list": {[]Packet{list(0)}, []uint32{bag, dagger}, []uint32{coins}},
		"shown again":        {[]Packet{chest}, []uint32{bag, dagger}, []uint32{coins}},
		"one is moved":       {[]Packet{&uo.ContainerUpdate{Item: uo.ContainedItem{Serial: dagger, Container: bag}}}, []uint32{bag}, []uint32{coins, dagger}},
		"one is dropped":     {[]Packet{&uo.WorldObject{Serial: bag, X: 100, Y: 100}}, []uint32{dagger}, []uint32{coins}},
		"one is removed":     {[]Packet{&uo.RemoveObject{Serial: bag}}, []uint32{dagger}, nil},
		"left behind":        {[]Packet{&uo.PlayerUpdate{Serial: me, X: 200, Y: 100}}, nil, nil},
		"another facet":      {[]Packet{&uo.FacetChange{Facet: uo.FacetMalas}}, nil, nil},
		"a ring is removed":  {[]Packet{list(coins, thing), &uo.RemoveObject{Serial: bag}}, nil, nil},
	} {
		client := clientAfter(chest, list(thing, bag, dagger), list(bag, coins))
		client.take(c.then...)
		assert.Equal(t, c.chest, serials(client.Contents(thing)), name)
		assert.Equal(t, c.inBag, serials(client.Contents(bag)), name)
	}
}

func TestAMobileKeepsItsDetails(t *testing.T) {
	c := clientAfter(
		&uo.MobileAppeared{Serial: other, Body: 9, X: 101, Y: 100, Notoriety: uo.NotorietyInnocent},
		&uo.MobileStatus{Serial: other, Name: "Iolo", Hits: 25, MaxHits: 25, Level: 6},
		&uo.MobileHits{Serial: other, Hits: 10, MaxHits: 25},
		&uo.UnicodeMessage{Serial: other, Name: "Iolo the bard"},
		&uo.MobileMoved{Serial: other, Body: 9, X: 102, Y: 100, Notoriety: uo.NotorietyCriminal},
		&uo.MobileName{Serial: 77, Name: "out of view"},
		&uo.MobileVitals{Serial: me, Hits: 3, MaxHits: 70},
	)
	want := Mobile{Serial: other, Body: 9, Position: Point{X: 102, Y: 100}, Notoriety: uo.NotorietyCriminal, Name: "Iolo", Hits: 10, MaxHits: 25}
	assert.Equal(t, []Mobile{want}, c.Mobiles())
	m, _ := c.Mobile(other)
	assert.Equal(t, want, m)
	m, _ = c.Mobile(me)
	assert.Equal(t, 70, m.MaxHits)
	_, found := c.Mobile(77)
	assert.False(t, found)
}

func TestItemNames(t *testing.T) {
	label := func(text string) Packet {
		return &uo.UnicodeMessage{Serial: thing, Kind: uo.MessageKindLabel, Text: text}
	}
	tooltip := func(cliloc uint32, arguments string) Packet {
		return &uo.Properties{Serial: thing, Lines: []uo.PropertyLine{{Cliloc: cliloc, Arguments: arguments}, {Cliloc: 1}}}
	}
	for _, c := range []struct {
		packets []Packet
		name    string
		cliloc  uint32
	}{
		{[]Packet{label("a chest"), label("(3 items)")}, "a chest", 0},
		{[]Packet{&uo.ASCIIMessage{Serial: thing, Text: "It is locked."}}, "", 0},
		{[]Packet{&uo.ClilocMessage{Serial: thing, Kind: uo.MessageKindLabel, Cliloc: 1023651}, label("(3 items)")}, "", 1023651},
		{[]Packet{label("old"), tooltip(clilocText, "new")}, "new", 0},
		{[]Packet{tooltip(clilocAmountName, "3\tapples")}, "apples", 0},
		{[]Packet{tooltip(clilocAmountName, "250\t#1023821")}, "", 1023821},
	} {
		client := clientAfter(&uo.WorldObject{Serial: thing, X: 100, Y: 100})
		client.take(c.packets...)
		client.take(list(bag, thing))
		item, _ := client.Item(thing)
		assert.Equal(t, c.name, item.Name)
		assert.Equal(t, c.cliloc, item.NameCliloc)
	}
}

func TestAStandingPlayerKeepsLittleThatIsOutOfView(t *testing.T) {
	c := clientAfter(&uo.WorldObject{Serial: thing, X: 124, Y: 100})
	for i := range uint32(20_000) {
		c.take(&uo.WorldObject{Serial: dagger + i, X: 900}, &uo.MobileMoved{Serial: other + i, X: 900}, list(0x50000000+i, 0x60000000+i))
		require.LessOrEqual(t, len(c.world.items)+len(c.world.mobiles)+len(c.world.held), maxStrays+1)
	}
	assert.Equal(t, []uint32{thing}, serials(c.Items()))
	assert.Empty(t, c.Mobiles())
}

func TestObjectsMayComeBeforeThePlayerIsMoved(t *testing.T) {
	c := clientAfter(&uo.WorldObject{Serial: thing, X: 900})
	_, found := c.Item(thing)
	assert.False(t, found)
	c.take(&uo.PlayerUpdate{Serial: me, X: 901})
	_, found = c.Item(thing)
	assert.True(t, found)
}
