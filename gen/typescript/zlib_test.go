package typescript_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/tstest"
	"github.com/pktgen/pktgen/internal/model"
)

// repetitive returns bytes of uneven frequencies, with repeats of all lengths at all distances.
func repetitive(r *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		data = append(data, byte(r.ExpFloat64()*float64(size)/200))
		if r.IntN(8) == 0 {
			from := len(data) - 1 - r.IntN(min(len(data), 1<<r.IntN(16)))
			for i := range r.IntN(1 << r.IntN(10)) {
				data = append(data, data[from+i])
			}
		}
	}
	return data[:size]
}

func zippedPacket(t *testing.T, data []byte, level int) []byte {
	packet := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(data))))
	w, err := zlib.NewWriterLevel(packet, level)
	require.NoError(t, err)
	_, err = w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packet.Bytes()
}

// The module must take every stream that Go's library takes, and no other unless it gives the right bytes.
func TestInflatingAgreesWithTheInterpreter(t *testing.T) {
	t.Parallel()
	tstest.Need(t)
	zipped := output{schema: tstest.Schema(t, "testdata/edges/zipped.yaml")}
	s, r := zipped.subject(t, startDriver(t, inFolder("zipped", zipped.generate(t)...)), "zipped"), rand.New(rand.NewPCG(1, 1))
	var data []byte
	check := func(b []byte) {
		require.NoError(t, s.checkDecode(model.FromServer, b), "%.300X", b)
		got, err := s.decode(model.FromServer, b)
		require.NoError(t, err)
		if got.Error == nil {
			require.True(t, model.EqualValues(model.BytesValue(data), s.readRecord(s.Schema.Packets[0].Record, got.Value, true).Members[0]), "%.300X", b)
		}
	}
	for _, level := range []int{zlib.NoCompression, zlib.HuffmanOnly, zlib.BestSpeed, zlib.BestCompression} {
		for _, size := range []int{0, 1, 20, 300, 5000, 150_000} {
			data = repetitive(r, size)
			packet := zippedPacket(t, data, level)
			check(packet)
			if size > 300 {
				continue
			}
			check(slices.Insert(slices.Clone(packet), len(packet)-4, 0))
			for at := 4; at < min(len(packet), 50); at++ {
				check(packet[:at])
				for bit := range 8 {
					packet[at] ^= 1 << bit
					check(packet)
					packet[at] ^= 1 << bit
				}
			}
		}
	}
}
