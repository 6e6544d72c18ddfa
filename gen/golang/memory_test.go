package golang_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// longTextAt returns a valid packet whose last entry, at an index, has 40 KB of text.
func longTextAt(t *testing.T, index int) []byte {
	p := new(uo.GumpResponse)
	p.Texts = make([]uo.GumpText, index+1)
	p.Texts[index].Text = strings.Repeat("a", 20_000)
	return marshal(t, p)
}

func TestDecoderKeepsAboutItsLargestPacket(t *testing.T) {
	d, before := new(uo.Decoder), liveHeap()
	for index := 500; index >= 0; index-- {
		_, err := d.DecodeClient(longTextAt(t, index))
		require.NoError(t, err)
	}
	assert.Less(t, liveHeap()-before, int64(1<<20), "all the texts would be 10 MB")
	runtime.KeepAlive(d)
}

func TestDecoderStaysWarmOnLargeAndSmallPackets(t *testing.T) {
	d, large, small := new(uo.Decoder), longTextAt(t, 500), marshal(t, new(uo.GumpResponse))
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 20 {
			_, _ = d.DecodeClient(large)
			_, _ = d.DecodeClient(small)
		}
	}))
}
