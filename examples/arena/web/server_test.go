package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

func TestTheDefaultAddressIsLoopback(t *testing.T) {
	assert.True(t, netip.MustParseAddrPort(parseOptions(nil).listen).Addr().IsLoopback())
}

func TestTheProgramPlaysAtTheAddressThatItPrints(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := run(ctx, parseOptions([]string{"-listen", "127.0.0.1:0", "-timeout", "1h"}), out)
		out.CloseWithError(err)
		ended <- err
	}()
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	url := strings.TrimSpace(strings.TrimPrefix(line, "Open "))

	c := join(t, url)
	assert.NotNil(t, find(c.receive().(*packets.Snapshot).Players, c.id))
	taken := parseOptions([]string{"-listen", strings.TrimPrefix(url, "http://")})
	assert.ErrorContains(t, run(ctx, taken, io.Discard), "choose another address")
	stop()
	assert.ErrorIs(t, <-ended, context.Canceled)
}

func TestAMistakeInThePageNamesItsPlace(t *testing.T) {
	_, err := bundle(fstest.MapFS{
		"main.ts":     {Data: []byte(`import "./parts/a.ts";`)},
		"parts/a.ts":  {Data: []byte(`import "../mistaken.ts";`)},
		"mistaken.ts": {Data: []byte("\nlet x: = 1;")},
	}, "main.ts")
	assert.ErrorContains(t, err, "mistaken.ts:2:7")
}

// The names here are only headers. Every request goes to the rig.
func TestOnlyThePagesOwnOriginMayPlay(t *testing.T) {
	r := newRig(t, time.Hour)
	const allowed, refused = http.StatusSwitchingProtocols, http.StatusForbidden
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:8080", "http://127.0.0.1:8080", allowed},
		{"[::1]:8080", "http://[::1]:8080", allowed},
		{"localhost:8080", "http://localhost:8080", allowed},
		{"Arena.test", "https://arena.test", allowed},
		{"127.0.0.1:8080", "http://stranger.test", refused},
		{"127.0.0.1:8080", "http://127.0.0.1:8081", refused},
		{"127.0.0.1:8080", "null", refused},
		{"stranger.test:8080", "http://stranger.test:8080", refused},
		{"localhost.stranger.test", "http://localhost.stranger.test", refused},
		{"127.0.0.1.stranger.test", "http://127.0.0.1.stranger.test", refused},
	} {
		conn, response, err := websocket.Dial(t.Context(), r.url+"/play", &websocket.DialOptions{Host: c.host, HTTPHeader: http.Header{"Origin": {c.origin}}})
		require.NotNil(t, response, "%v", err)
		assert.Equal(t, c.want, response.StatusCode, "%s from %s", c.host, c.origin)
		if err == nil {
			require.NoError(t, conn.CloseNow())
		}
	}
}

func TestAForeignHostGetsNoFile(t *testing.T) {
	r := newRig(t, time.Hour)
	for _, path := range []string{"/", "/main.js", "/style.css"} {
		for host, want := range map[string]int{"localhost": http.StatusOK, "stranger.test": http.StatusForbidden} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, r.url+path, nil)
			require.NoError(t, err)
			request.Host = host
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			response.Body.Close()
			assert.Equal(t, want, response.StatusCode, host+path)
		}
	}
}

func TestABadPacketClosesOnlyItsConnection(t *testing.T) {
	r := newRig(t, time.Hour)
	good := join(t, r.url)
	steer := marshal(t, &packets.Steer{})
	const binary, policy = websocket.MessageBinary, websocket.StatusPolicyViolation
	for _, bad := range []struct {
		name    string
		kind    websocket.MessageType
		message []byte
		want    websocket.StatusCode
	}{
		{"empty", binary, nil, policy},
		{"an unknown opcode", binary, []byte{0xFF}, policy},
		{"cut", binary, steer[:1], policy},
		{"trailing bytes", binary, []byte{steer[0], steer[1], 0}, policy},
		{"twice the speed", binary, []byte{steer[0], 0b0111}, policy},
		{"a server's packet", binary, marshal(t, &packets.Welcome{}), policy},
		{"a packet for UDP", binary, marshal(t, &packets.Hello{}), policy},
		{"text", websocket.MessageText, steer, policy},
		{"too long", binary, make([]byte, 2*maxMessage), websocket.StatusMessageTooBig},
	} {
		c := join(t, r.url)
		require.NoError(t, c.conn.Write(c.ctx, bad.kind, bad.message))
		assert.Equal(t, bad.want, c.closed(), bad.name)
		r.awaitGone(c.id)
		r.tick()
		assert.NotNil(t, find(good.receive().(*packets.Snapshot).Players, good.id), bad.name)
	}
}

func TestAFullArenaTakesNoMoreUntilAPageGoes(t *testing.T) {
	r := newRig(t, time.Hour)
	var last *client
	for range 64 {
		last = join(t, r.url)
	}
	assert.Equal(t, websocket.StatusTryAgainLater, dial(t, r.url).closed())

	require.NoError(t, last.conn.CloseNow())
	r.awaitGone(last.id)
	c := join(t, r.url)
	r.tick()
	assert.Len(t, c.receive().(*packets.Snapshot).Players, 64)
}

func TestAPageThatAcknowledgesNoWorldIsDropped(t *testing.T) {
	r := newRig(t, 50*time.Millisecond)
	c := dial(t, r.url)
	ack := marshal(t, &packets.Ack{Tick: 1})
	for c.conn.Write(c.ctx, websocket.MessageBinary, ack) == nil {
		time.Sleep(time.Millisecond)
	}
	require.NoError(t, c.ctx.Err())
	r.await("the page leaves", func() bool { return len(r.room.pages) == 0 })
}

// A busy machine may stall for longer than the timeout, so one page that lasts is enough.
func TestAPageThatKeepsUpOutlastsTheTimeout(t *testing.T) {
	const timeout = 300 * time.Millisecond
	r := newRig(t, timeout)
	r.room.join() // so that the game never waits
	lasts := func() bool {
		c := dial(t, r.url)
		for start := time.Now(); time.Since(start) < 3*timeout; time.Sleep(timeout / 20) {
			if _, _, err := c.conn.Read(c.ctx); err != nil {
				return false
			}
			r.tick()
			_ = c.conn.Write(c.ctx, websocket.MessageBinary, marshal(t, &packets.Ack{Tick: r.world().Tick})) // the next Read fails too
		}
		return true
	}
	for start := time.Now(); !lasts(); {
		require.Less(t, time.Since(start), patience, "each page was dropped")
	}
}

func TestOnlyARecentNewerTickCountsAsKeepingUp(t *testing.T) {
	r := newRig(t, time.Hour)
	p := r.room.join()
	for range world.Kept + 1 {
		r.tick()
	}
	assert.False(t, r.room.acknowledge(p, world.FirstTick), "too old")
	assert.True(t, r.room.acknowledge(p, world.FirstTick+1))
	assert.False(t, r.room.acknowledge(p, world.FirstTick+1), "repeated")
}

func TestASlowPageHoldsNobodyUpAndGetsTheNewestWorld(t *testing.T) {
	r := newRig(t, time.Hour)
	slow := r.room.join()
	for range 100 {
		r.tick()
	}
	assert.Equal(t, r.room.history.Snapshot(), <-slow.next)
	assert.Empty(t, slow.next)
}
