package frozen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stream is packets in name.hex, and the same packets in name.jsonl.
type stream struct{ schema, from, name string }

var (
	server = stream{"vault.yaml", "server", "server"}
	client = stream{"vault.yaml", "client", "client"}
	arena  = stream{"arena.yaml", "", "arena"}
)

func TestFormat1(t *testing.T) {
	t.Parallel()
	p := generated(t, "format1")
	p.run(t, "", program(t, "pktgen"), "generate", "--check")

	t.Run("decode and encode", func(t *testing.T) { p.roundTrip(t, server, client, arena) })
	t.Run("go", func(t *testing.T) {
		p.expect(t, p.run(t, "", "go", "run", "."), server, client, arena)
	})
	for _, target := range []string{"runuo", "modernuo"} {
		t.Run(target, func(t *testing.T) {
			p.expect(t, compile(t, target, p.sources(t, "Vault.cs", target+"/*.cs")).Run(t, nil), server, client)
		})
	}
	t.Run("messagepack", func(t *testing.T) {
		p.expect(t, compile(t, "messagepack", p.sources(t, "Arena.cs", "messagepack/*.cs")).Run(t, nil), arena)
	})
}

func TestAUsersHalfOfTheCodecSeesItsOwnTypes(t *testing.T) {
	t.Parallel()
	p := generated(t, "halves")
	for _, target := range []string{"runuo", "modernuo"} {
		t.Run(target, func(t *testing.T) {
			assert.Equal(t, []string{"127"}, lines(compile(t, target, p.sources(t, "Half.cs", target+"/*.cs")).Run(t, nil)))
		})
	}
}

func (p project) roundTrip(t *testing.T, streams ...stream) {
	for _, s := range streams {
		values := read(t, p.dir, s.name+".jsonl")
		assert.Equal(t, values, p.decode(t, s, read(t, p.dir, s.name+".hex")))
		p.expect(t, p.run(t, values, program(t, "pktgen"), "encode", s.schema), s)
	}
}

// expect checks that output is the streams' packets, one to a line.
func (p project) expect(t *testing.T, output string, streams ...stream) {
	t.Helper()
	got := lines(strings.ToUpper(output))
	for _, s := range streams {
		values := lines(read(t, p.dir, s.name+".jsonl"))
		want := lines(strings.ReplaceAll(read(t, p.dir, s.name+".hex"), " ", ""))
		require.GreaterOrEqual(t, len(got), len(want), output)
		for i, value := range values {
			if strings.HasPrefix(value, `{"packet":"Blocks"`) { // compressors differ, so only what it holds is fixed
				assert.Equal(t, value+"\n", p.decode(t, s, got[i]))
			} else {
				assert.Equal(t, want[i], got[i], value)
			}
		}
		got = got[len(want):]
	}
	assert.Empty(t, got)
}

func (p project) decode(t *testing.T, s stream, hex string) string {
	args := []string{"decode", s.schema, "--format", "json", "--show-secrets"}
	if s.from != "" {
		args = append(args, "--from", s.from)
	}
	return p.run(t, hex, program(t, "pktgen"), args...)
}
