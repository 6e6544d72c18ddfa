package wireshark_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// subject is a schema in one context, and packets to try on it.
type subject struct {
	codec     interp.Codec
	datagrams []datagram
}

type datagram struct {
	from    model.Direction
	bytes   []byte
	damaged bool
}

func newSubject(s *model.Schema, seed uint64, tries int) subject {
	r, sub := rand.New(rand.NewPCG(seed, 1)), subject{codec: interp.New(s)}
	sub.codec.ShowSecrets = true
	if c, ok := sample.Random(r, s, s.Packets[r.IntN(len(s.Packets))]); ok {
		sub.codec.Context = c.Context
	}
	var sent model.Direction
	for _, p := range s.Packets {
		from := p.From
		if s.Bare { // the preferences start at each side's first packet
			from, sent = from&^sent, sent|from
		}
		for try := 0; try < tries && from != 0 && p.ExistsIn(sub.codec.Context); try++ {
			side := from
			if from == model.FromBoth {
				side = []model.Direction{client, server}[try%2]
			}
			if c, ok := sample.RandomIn(r, s, p, sub.codec.Context); ok {
				sub.datagrams = append(sub.datagrams, datagram{side, c.Bytes, false}, datagram{side, sample.Damage(r, c.Bytes), true})
				for _, b := range sample.Miswritten(r, s, p, c) {
					sub.datagrams = append(sub.datagrams, datagram{side, b, true})
				}
			}
		}
	}
	sub.datagrams = slices.DeleteFunc(sub.datagrams, func(d datagram) bool { return len(d.bytes) == 0 || len(d.bytes) > 4000 })
	return sub
}

func subjects(t *testing.T, each int) (all []subject) {
	for _, seed := range schematest.Seeds(each) {
		for _, encoding := range []model.Encoding{model.Binary, model.MessagePack} {
			all = append(all, newSubject(schematest.New(t, encoding, seed).Schema, seed, 3))
		}
	}
	return all
}

func (s subject) isUltimaOnline() bool {
	return s.codec.Schema.Name == "uo" || slices.Contains(model.Names(s.codec.Schema.Imports), "uo")
}

// preferences lists names and values.
func (s subject) preferences() (all [][2]string) {
	all = append(all, [2]string{"show_secrets", "true"})
	if !s.isUltimaOnline() {
		all = append(all, [2]string{"litenetlib", "false"})
	}
	for _, v := range s.codec.Schema.Context {
		value, name := s.codec.Context[v.Index], strings.ToLower(names.Wireshark(v.Name))
		for slices.ContainsFunc(all, func(p [2]string) bool { return p[0] == name }) {
			name += "_"
		}
		if _, isInt := v.Type.(*model.Int); isInt {
			all = append(all, [2]string{name, value.String()})
		} else {
			all = append(all, [2]string{name, v.Spell(value)})
		}
	}
	return all
}

// check compares what was shown for each datagram with the interpreter's reading.
func (s subject) check(t *testing.T, shown []luatest.Fields) {
	for i, d := range s.datagrams {
		if strings.Contains(strings.Join(shown[i]["_ws.expert.message"], ""), "too long: ") {
			require.True(t, s.codec.Schema.LZ4, "only compression fits so many fields in a datagram")
			continue
		}
		e := luatest.NewExpected(s.codec.Schema.Name)
		e.Read(s.codec, d.from, d.bytes)
		if d.damaged && s.codec.Schema.Encoding == model.MessagePack {
			clear(e.Values) // they may hold defaults, which are not on the wire
		}
		if !e.Check(t, shown[i], fmt.Sprintf("%s from the %s: %.300x", s.codec.Schema.Name, d.from, d.bytes)) {
			return
		}
	}
}

func TestTsharkAgreesWithTheInterpreter(t *testing.T) {
	luatest.Need(t, "tshark")
	all := subjects(t, 25)
	for _, name := range []string{"uo", "orion", "deathroom", "litenetlib"} {
		all = append(all, newSubject(builtIn(t, name), 1, 1))
	}
	tryInTshark(t, all...)
}

func tryInTshark(t *testing.T, all ...subject) {
	var args []string
	var sent []pcaptest.Frame
	type stream struct {
		first, end int // among the frames
		expected   *luatest.Expected
	}
	var streams []stream
	firsts := make([]int, len(all))
	for i, s := range all {
		port, name := 20000+i, s.codec.Schema.Name
		args = append(args, "-X", "lua_script:"+luatest.Script(t, s.codec.Schema, gen.Options{Ports: []uint16{uint16(port)}}))
		for _, p := range s.preferences() {
			args = append(args, "-o", name+"."+p[0]+":"+p[1])
		}
		serverAddress := fmt.Sprint("10.0.0.2:", port)
		c := pcaptest.Between("10.0.0.1:50000", serverAddress)
		firsts[i] = len(sent)
		for j, d := range s.datagrams { // each from its own address, so that none finds a context that another has set
			sent = append(sent, pcaptest.Between(fmt.Sprintf("10.1.%d.%d:50000", j/250, 1+j%250), serverAddress).Datagram(d.from, d.bytes))
		}
		if !s.codec.Schema.Datagram && !s.isUltimaOnline() {
			segments, e := s.stream(c)
			streams, sent = append(streams, stream{len(sent), len(sent) + len(segments), e}), append(sent, segments...)
		}
	}
	shown := luatest.Frames(t, luatest.Save(t, "random.pcap", pcaptest.File{}.Bytes(sent...)), args...)
	require.Len(t, shown, len(sent))
	t.Logf("%d frames of %d schemas", len(sent), len(all))
	for i, s := range all {
		s.check(t, shown[firsts[i]:])
	}
	for _, s := range streams {
		together := luatest.Fields{}
		for _, frame := range shown[s.first:s.end] {
			together.Merge(frame)
		}
		s.expected.Check(t, together, s.expected.Protocol+" over TCP")
	}
}

// stream sends the undamaged packets over TCP, cut anywhere.
func (s subject) stream(c *pcaptest.Connection) ([]pcaptest.Frame, *luatest.Expected) {
	r, e, segments := rand.New(rand.NewPCG(1, 2)), luatest.NewExpected(s.codec.Schema.Name), c.Handshake(1)
	for _, from := range []model.Direction{client, server} {
		var b []byte
		for _, d := range s.datagrams {
			if size, _ := s.codec.NextSize(from, d.bytes); d.from == from && !d.damaged && size == len(d.bytes) {
				b, s.codec.Context = append(b, d.bytes...), e.Read(s.codec, from, d.bytes)
			}
		}
		for len(b) > 0 {
			size := min(1+r.IntN(1+r.IntN(200)), len(b))
			segments, b = append(segments, c.Segment(from, b[:size])), b[size:]
		}
	}
	return segments, e
}

func TestLua54AgreesWithTheInterpreter(t *testing.T) {
	luatest.Need(t, "lua5.4")
	for _, s := range append(subjects(t, 15), newSubject(builtIn(t, "uo"), 1, 1)) {
		s.tryInLua54(t)
	}
}

func (s subject) tryInBoth(t *testing.T) {
	t.Run("tshark", func(t *testing.T) {
		luatest.Need(t, "tshark")
		tryInTshark(t, s)
	})
	t.Run("lua5.4", func(t *testing.T) {
		luatest.Need(t, "lua5.4")
		s.tryInLua54(t)
	})
}

func (s subject) tryInLua54(t *testing.T) {
	s.datagrams = slices.DeleteFunc(slices.Clone(s.datagrams), s.inflates)
	args := []string{"testdata/standin.lua", luatest.Script(t, s.codec.Schema, gen.Options{})}
	for _, p := range s.preferences() {
		args = append(args, p[0]+"="+p[1])
	}
	var input strings.Builder
	for _, d := range s.datagrams {
		fmt.Fprintf(&input, "%s %x\n", d.from, d.bytes)
	}
	command := exec.Command("lua5.4", args...)
	command.Stdin = strings.NewReader(input.String())
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s: %s", s.codec.Schema.Name, out[max(0, len(out)-1000):])
	shown := []luatest.Fields{{}}
	for line := range strings.Lines(string(out)) {
		filter, digits, isField := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		value, err := hex.DecodeString(digits)
		require.NoError(t, err)
		if isField {
			shown[len(shown)-1].Merge(luatest.Fields{filter: {string(value)}})
		} else {
			shown = append(shown, luatest.Fields{})
		}
	}
	s.check(t, shown)
}

// inflates reports a datagram that may lead to a zlib block, which the stand-in cannot read.
func (s subject) inflates(d datagram) bool {
	e := luatest.NewExpected("")
	e.Read(s.codec, d.from, d.bytes)
	return slices.ContainsFunc(e.Packets, func(name string) bool { return s.codec.Schema.Packet(name).Compressed })
}
