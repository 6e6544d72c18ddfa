package runtime

import (
	"image"
	"maps"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// Maps is what a shard has said about the map files that it uses.
type Maps struct {
	XFiles  bool              // it asks for mapNx, staticsNx and staidxNx
	Patches []uo.FacetPatches // by facet, as sent; the caller does not modify them
	// Sizes has the width (X) and the height (Y) in tiles of the facets for which it has sent them. They need
	// not be true: Sphere always says 6144x4096 for facet 0. The caller does not modify them.
	Sizes map[uo.Facet]image.Point
}

// Maps returns what the shard has said since the login.
func (c *Client) Maps() Maps {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.world.terrain.maps
}

// A House is a custom house. Its multi is only a foundation: walls, floors and stairs are in its design.
type House struct {
	Revision uint32
	// Design is nil until the shard has sent that of this revision, which it does when it gets a
	// [uo.HouseDesignRequest]. The caller does not modify it.
	Design *uo.HouseDesign
}

// House reports whether the multi with a serial is a custom house.
func (c *Client) House(serial uint32) (h House, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h, ok = c.world.terrain.houses[serial]
	return h, ok
}

// maxHouses is far more than fit in view. Those out of view are kept until there are so many.
const maxHouses = 1024

// terrain is what packets have said of the ground, beside the items on it.
type terrain struct {
	maps   Maps
	houses map[uint32]House
	// loginSize waits for the end of the login, because the shard sends it before it names the facet.
	loginSize image.Point
}

func (w *world) applyToTerrain(p Packet) {
	switch p := p.(type) {
	case *uo.CharacterList:
		w.terrain.maps.XFiles = p.Flags&uo.CharacterListFlagsNewFeluccaAreas != 0
	case *uo.EnterWorld:
		w.terrain.loginSize = image.Pt(int(p.MapWidth), int(p.MapHeight))
	case *uo.LoginComplete:
		w.putMapSize(w.terrain.loginSize)
		w.terrain.loginSize = image.Point{}
	case *uo.ServerChange:
		w.putMapSize(image.Pt(int(p.MapWidth), int(p.MapHeight)))
	case *uo.MapPatches:
		w.terrain.maps.Patches = p.Facets
	case *uo.HouseRevision:
		if known, ok := w.terrain.houses[p.Serial]; !ok || known.Revision != p.Revision {
			w.putHouse(p.Serial, House{Revision: p.Revision})
		}
	case *uo.HouseDesign:
		w.putHouse(p.Serial, House{Revision: p.Revision, Design: p})
	}
}

// putMapSize notes the size of the player's facet in a copy, since callers may hold the old sizes.
func (w *world) putMapSize(size image.Point) {
	if size.X == 0 || size.Y == 0 {
		return
	}
	sizes := map[uo.Facet]image.Point{}
	maps.Copy(sizes, w.terrain.maps.Sizes)
	sizes[w.player.Facet] = size
	w.terrain.maps.Sizes = sizes
}

func (w *world) putHouse(serial uint32, h House) {
	houses := w.terrain.houses
	if len(houses) >= maxHouses {
		maps.DeleteFunc(houses, func(serial uint32, _ House) bool { return !w.items[serial].Multi })
	}
	if houses == nil || len(houses) >= maxHouses {
		w.terrain.houses = map[uint32]House{}
	}
	w.terrain.houses[serial] = h
}
