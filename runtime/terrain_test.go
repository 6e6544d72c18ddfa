package runtime

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/generated/go/uo"
)

func TestEachMapSizeBelongsToItsFacet(t *testing.T) {
	var w world
	play := func(packets ...Packet) map[uo.Facet]image.Point {
		for _, p := range packets {
			w.applyToPlayer(p)
			w.applyToTerrain(p)
		}
		return w.terrain.maps.Sizes
	}
	malas, terMur := image.Pt(2560, 2048), image.Pt(1280, 4096)
	atLogin := play(&uo.EnterWorld{MapWidth: 2560, MapHeight: 2048}, &uo.FacetChange{Facet: 3}, &uo.LoginComplete{})
	assert.Equal(t, map[uo.Facet]image.Point{3: malas}, play(&uo.FacetChange{Facet: 5}, &uo.LoginComplete{}, &uo.ServerChange{}))
	assert.Equal(t, map[uo.Facet]image.Point{3: malas, 5: terMur}, play(&uo.ServerChange{MapWidth: 1280, MapHeight: 4096}))
	assert.Equal(t, map[uo.Facet]image.Point{3: malas}, atLogin, "what a caller holds does not change")
}
