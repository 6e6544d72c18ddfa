package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

var picture = flag.String("picture", "", "a PNG `file` to save a screenshot in, such as ../../../docs/arena.png")

// visit is the page in a browser, joined to a server of its own.
type visit struct {
	*browser
	server *rig
	page   *page
}

func TestThePage(t *testing.T) {
	b := newBrowser(t)
	for name, test := range map[string]func(*testing.T, *visit){
		"holds the server's world":     testTheWorld,
		"steers its player":            testSteering,
		"lets go of the keys on blur":  testBlur,
		"draws the players":            testDrawing,
		"notices a world that differs": testChecksum,
		"says when it is dropped":      testDropped,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			v := &visit{browser: b, server: newRig(t, time.Hour)}
			b.run(chromedp.Navigate(v.server.url))
			v.server.await("the page joins", func() bool {
				for p := range v.server.room.pages {
					v.page = p
				}
				return v.page != nil
			})
			v.play(1)

			test(t, v)

			b.run(chromedp.Navigate("about:blank"))
			v.server.awaitGone(v.page.playerID)
			assert.Empty(t, b.consoleErrors())
		})
	}
}

// play runs ticks, each until the page has acknowledged it. The server has then also read all that the page sent before.
func (v *visit) play(ticks int) {
	v.t.Helper()
	for range ticks {
		v.server.tick()
		tick := v.server.world().Tick
		v.server.await("the page acknowledges", func() bool {
			var newest world.Baseline
			v.server.room.history.Acknowledge(&newest, tick)
			return v.page.baseline == newest
		})
	}
}

func (v *visit) world() (snapshot packets.Snapshot) {
	v.evaluate(`return (await import("./main.js")).replica.world`, &snapshot)
	return snapshot
}

// heading returns the signs of the page's player's move on the server, along x and z.
func (v *visit) heading() [2]int {
	v.play(1)
	from := find(v.server.world().Players, v.page.playerID).At
	v.play(1)
	to := find(v.server.world().Players, v.page.playerID).At
	return [2]int{cmp.Compare(to.X, from.X), cmp.Compare(to.Z, from.Z)}
}

func testTheWorld(t *testing.T, v *visit) {
	first := v.server.world()
	require.Equal(t, first, v.world())
	sizes := map[int]bool{}
	for range 200 {
		v.play(1)
		want := v.server.world()
		require.Equal(t, want, v.world())
		sizes[len(want.Players)] = true
	}
	assert.Less(t, v.world().Tick, first.Tick, "the ticks have wrapped")
	assert.Greater(t, len(sizes), 1, "players came and went")
	assert.Equal(t, []string{"1", "200"}, []string{v.text("snapshots"), v.text("deltas")})
	assert.Equal(t, fmt.Sprintf("You are player %d.", v.page.playerID), v.text("status"))
	last := v.server.world()
	assert.Equal(t, strconv.Itoa(last.EncodedSize()), v.text("whole"))
	sent, err := strconv.Atoi(v.text("sent"))
	require.NoError(t, err)
	assert.InDelta(t, 100, sent, 50)

	// A slow page misses ticks. Its baseline is then an old one, or no longer kept.
	for _, ticks := range []int{5, world.Kept + 5} {
		for range ticks {
			v.server.with(func(room *room) {
				room.game.Step()
				require.NoError(t, room.history.Record(room.game.Players))
			})
		}
		v.play(1)
		require.Equal(t, v.server.world(), v.world())
	}
	assert.Equal(t, "2", v.text("snapshots"))

	// With a slow Ack, the next Delta builds on the same world as the last.
	var old world.Baseline
	v.server.with(func(*room) { old = v.page.baseline })
	for range 3 {
		v.play(1)
		require.Equal(t, v.server.world(), v.world())
		v.server.with(func(*room) { v.page.baseline = old })
	}
}

func testSteering(t *testing.T, v *visit) {
	for keys, want := range map[string][2]int{
		"ArrowUp": {0, 1}, "ArrowLeft": {-1, 0}, "ArrowDown": {0, -1}, "ArrowRight": {1, 0},
		"KeyW": {0, 1}, "KeyA": {-1, 0}, "KeyS": {0, -1}, "KeyD": {1, 0},
		"KeyW ArrowLeft": {-1, 1}, "KeyD ArrowRight": {1, 0}, "KeyA KeyD": {0, 0}, "KeyQ": {0, 0},
	} {
		v.keys(input.KeyDown, strings.Fields(keys)...)
		assert.Equal(t, want, v.heading(), keys)
		v.keys(input.KeyUp, strings.Fields(keys)...)
		assert.Zero(t, v.heading(), "after %s", keys)
	}
	assert.Equal(t, v.server.world(), v.world())
}

func testBlur(t *testing.T, v *visit) {
	v.keys(input.KeyDown, "KeyW")
	require.NotZero(t, v.heading())
	v.evaluate(`dispatchEvent(new Event("blur"))`, nil)
	assert.Zero(t, v.heading())
}

func testDrawing(t *testing.T, v *visit) {
	v.keys(input.KeyDown, "KeyW", "KeyD")
	v.play(140)
	v.keys(input.KeyUp, "KeyW")
	v.play(15)

	colors := [...]string{packets.TeamRed: "255,107,107,255", packets.TeamBlue: "84,169,255,255"}
	const white = "255,255,255,255"
	players, alone := v.server.world().Players, 0
	for _, p := range players {
		if slices.ContainsFunc(players, func(other packets.Player) bool {
			return other.ID != p.ID && math.Hypot(float64(other.At.X-p.At.X), float64(other.At.Z-p.At.Z)) < 6
		}) {
			continue // one may cover the other
		}
		alone++
		assert.Equal(t, colors[p.Team], v.colorAt(p.At.X, p.At.Z), "player %d", p.ID)
	}
	assert.Greater(t, alone, 40)
	own := find(players, v.page.playerID).At
	assert.Equal(t, white, v.colorAt(own.X, own.Z+5), "the ring around the page's player")
	assert.Equal(t, "0,0,0,0", v.colorAt(-105.5, 105.5), "outside the walls")

	if *picture != "" {
		var png []byte
		v.run(chromedp.CaptureScreenshot(&png))
		require.NoError(t, os.WriteFile(*picture, png, 0o644))
	}
}

// colorAt returns the canvas's pixel at a place in the arena, once the next frame is drawn.
func (v *visit) colorAt(x, z float32) (rgba string) {
	const visible = 212 // metres
	v.evaluate(fmt.Sprintf(`
		await new Promise(requestAnimationFrame);
		const canvas = document.querySelector("canvas");
		return canvas.getContext("2d").getImageData(canvas.width * %g, canvas.height * %g, 1, 1).data.join();`,
		0.5+x/visible, 0.5-z/visible), &rgba)
	return rgba
}

func testChecksum(t *testing.T, v *visit) {
	v.evaluate(`(await import("./main.js")).replica.world.players[0].id++`, nil)
	v.server.tick()
	v.await(`document.body.classList.contains("lost")`)
	assert.Contains(t, v.text("status"), "does not match the server's checksum")
	v.server.awaitGone(v.page.playerID)
}

func testDropped(t *testing.T, v *visit) {
	full := newRig(t, time.Hour)
	for range 64 {
		join(t, full.url)
	}
	v.run(chromedp.Navigate(full.url))
	v.await(`document.body.classList.contains("lost")`)
	assert.Equal(t, "The arena is full. Reload to join again.", v.text("status"))

	impatient := newRig(t, time.Millisecond)
	v.run(chromedp.Navigate(impatient.url))
	v.await(`document.body.classList.contains("lost")`)
	assert.Equal(t, "The connection is lost. Reload to join again.", v.text("status"))
}
