package runtime

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// An Item is an object on the ground, in a container, or worn by a mobile.
type Item struct {
	Serial   uint32
	Graphic  uint16 // for a multi, its number in the multi files
	Hue      uint16
	Position Point // in a container, the pixel in its window; zero if it is worn
	Multi    bool  // a house or a boat
	Movable  bool  // the shard says that it can be lifted whatever it weighs

	Amount    int      // at least 1, but 0 for a multi; a corpse has its body here
	Container uint32   // the serial of the item or mobile that holds it; 0 on the ground
	Layer     uo.Layer // where it is worn

	// A shard names an item when it is sent a [uo.Click] or a [uo.PropertiesRequest] for it. It gives
	// either text, or the number of a text in the client's language files.
	Name       string
	NameCliloc uint32
}

// A Mobile is a character or a creature.
type Mobile struct {
	Serial   uint32
	Body     uint16
	Position Point
	Facing   uo.Direction

	Dead           bool // a ghost
	Paralyzed      bool // or frozen
	Flying         bool // a gargoyle in flight
	IgnoresMobiles bool // it walks through others, and they through it

	Notoriety uo.Notoriety
	// The name and the hits are zero until the shard sends them, as it does for a [uo.StatusRequest].
	// Most shards scale the hits of others than the player.
	Name          string
	Hits, MaxHits int
}

// A Player is the client's own character. Its position and facing are those that the shard has confirmed.
type Player struct {
	Mobile
	Facet               uo.Facet
	Stamina, MaxStamina int          // both 0 until the shard has sent them
	Mount               uint16       // the graphic of the mount's item; 0 on foot
	Speed               uo.SpeedMode // the shard can grant a mount's pace, or forbid running
	Backpack            uint32       // its serial; 0 if the player has none
}

// Items returns the items, doors and multis on the ground in view, in order of their serials.
//
// Shards do not say what leaves the view, so the client forgets whatever lies beyond State.ViewRange,
// with all that it holds. On a change of facet it keeps only what the player carries.
func (c *Client) Items() []Item {
	c.mu.Lock()
	defer c.mu.Unlock()
	var items []Item
	for _, item := range c.world.items {
		if c.world.seesItem(item, 0) {
			items = append(items, item)
		}
	}
	return bySerial(items)
}

// Mobiles returns the mobiles in view, other than the player, in order of their serials.
func (c *Client) Mobiles() []Mobile {
	c.mu.Lock()
	defer c.mu.Unlock()
	var mobiles []Mobile
	for _, m := range c.world.mobiles {
		if c.world.sees(m.Position, 0) {
			mobiles = append(mobiles, m)
		}
	}
	slices.SortFunc(mobiles, func(a, b Mobile) int { return cmp.Compare(a.Serial, b.Serial) })
	return mobiles
}

// Item returns the item with a serial, whether it is on the ground in view, in a container or worn.
func (c *Client) Item(serial uint32) (Item, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if item, ok := c.world.items[serial]; ok && c.world.seesItem(item, 0) {
		return item, true
	}
	item, ok := c.world.held[serial]
	return item, ok
}

// Mobile returns the mobile in view with a serial, which may be the player's.
func (c *Client) Mobile(serial uint32) (Mobile, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if serial == c.world.player.Serial && serial != 0 {
		return c.world.player.Mobile, true
	}
	if m, ok := c.world.mobiles[serial]; ok && c.world.sees(m.Position, 0) {
		return m, true
	}
	return Mobile{}, false
}

// Contents returns what lies directly in a container, or what a mobile wears, in order of the serials.
// A shard sends a container's contents only once it has been opened, with a [uo.DoubleClick].
func (c *Client) Contents(serial uint32) []Item {
	c.mu.Lock()
	defer c.mu.Unlock()
	var items []Item
	for inner := range c.world.contents[serial] {
		items = append(items, c.world.held[inner])
	}
	return bySerial(items)
}

func bySerial(items []Item) []Item {
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Serial, b.Serial) })
	return items
}
