// This suite races generated C# against C# written by hand, in each binary target.
//
// The shard targets run on the stand-ins of the tests. PKTGEN_SERVER names a built core to use
// in their place, or several with the system's list separator between them.
//
// Beside the csharp target is code on BinaryPrimitives that refuses the same input but does not say
// where. Like the generated code, it keeps to .NET Standard 2.1 and has nothing unsafe. Beside the
// shard targets are packets as a shard's owner writes them, with no checks. The manual's figures
// are from ServUO pub57 under Mono, and from ModernUO's SpanWriter and SpanReader (cce035f1) with
// a stand-in for its NetState. Both sides leave out compression and the socket.
package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

//go:embed programs
var programs embed.FS

// protocol is the packets that a program is built with, and the names of the values that it times.
type protocol struct {
	schema          string
	packets, values []string
}

var (
	orion = protocol{"orion", []string{"Earthquake", "AddDisplayTimer", "AddItemAura"}, []string{"Earthquake", "AddDisplayTimer", "100 auras"}}
	arena = protocol{"../bits/arena/schema.yaml", []string{"Snapshot", "Delta"}, []string{"64 players", "changes of 64 players"}}
)

// target is one program, which runs the races of a target on one protocol.
type target struct {
	name     string
	protocol protocol
	generate func(*model.Schema, gen.Options) ([]gen.File, error)
	find     func() (cstest.Toolchain, error)
	sources  []string
	flags    []string
	verbs    []verb
}

// verb is what is done to each packet.
type verb struct {
	name, beside string
	within       float64 // the target for the ratio of times, or 0
	noAllocs     bool
}

var targets = []target{
	{"csharp", orion, csharp.Plain, cstest.FindDotnet, []string{"Orion.cs", "Plain.cs"}, nil, []verb{
		{"encode", "BinaryPrimitives, with the same checks", 1.15, true},
		{"decode", "BinaryPrimitives, with the same checks", 1.15, false},
	}},
	{"csharp", arena, csharp.Plain, cstest.FindDotnet, []string{"Arena.cs", "HandBits.cs"}, nil, []verb{
		{"encode", "a bit writer on spans, with the same checks", 1.3, true},
		{"DecodeInto", "a bit reader on spans, with the same checks", 1.3, true},
	}},
	{"modernuo", orion, csharp.ModernUO, cstest.FindDotnet, []string{"Orion.cs", "Shards.cs"}, []string{"-unsafe", "-define:MODERNUO"}, []verb{
		{"send", "SpanWriter", 0.8, true},
		{"receive", "SpanReader", 0, false},
	}},
	{"runuo", orion, csharp.RunUO, cstest.FindMono, []string{"Orion.cs", "Shards.cs"}, nil, []verb{
		{"send", "a Packet subclass", 0.8, false},
		{"receive", "PacketReader", 0, false},
	}},
}

func main() {
	measure.Main(func(s *measure.Suite) error {
		for _, t := range targets {
			if err := t.run(s); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
		return nil
	})
}

// race is one row, and what the program is asked for.
type race struct {
	verb
	packet, work string
}

func (t target) run(s *measure.Suite) error {
	var races []race
	for _, v := range t.verbs {
		for _, packet := range t.protocol.values {
			if work := fmt.Sprintf("C# %s %s, %s", t.name, v.name, packet); s.Wants(work) {
				races = append(races, race{v, packet, work})
			}
		}
	}
	if len(races) == 0 {
		return nil
	}
	toolchain, missing := t.find()
	if missing != nil {
		s.Skip(races[0].work, missing.Error())
		return nil //nolint:nilerr // the row says why
	}
	dir, err := os.MkdirTemp("", "pktgen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build, on, err := t.build()
	if err != nil {
		return err
	}
	program, err := toolchain.CompileIn(context.Background(), dir, build)
	if err != nil {
		return err
	}
	args := []string{fmt.Sprint(s.TimePerRow().Milliseconds())}
	for _, r := range races {
		args = append(args, r.name+" "+r.packet)
	}
	command := program.Command(context.Background(), args...)
	// The runtime's defaults, which the tests change to start sooner.
	command.Env, command.Stderr = append(command.Env, "DOTNET_TieredPGO=1"), os.Stderr
	output, err := command.Output()
	if err != nil {
		return err
	}
	results := json.NewDecoder(bytes.NewReader(output))
	for _, r := range races {
		var sides [2]cost
		if err := results.Decode(&sides); err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		s.Report(r.row(sides[0], sides[1], on))
	}
	return nil
}

// build also returns the words that say what a shard target runs on.
func (t target) build() (b cstest.Build, on string, err error) {
	var diags diag.List
	schema := source.Load(t.protocol.schema, diag.Pos{}, &diags)
	if err := diags.Err(); err != nil {
		return b, "", err
	}
	b.Flags = append([]string{"-optimize"}, t.flags...)
	b.Files, err = t.generate(schema, gen.Options{Packets: t.protocol.packets})
	if err != nil {
		return b, "", err
	}
	for _, name := range append([]string{"Race.cs"}, t.sources...) {
		content, _ := programs.ReadFile("programs/" + name) // they are embedded
		b.Files = append(b.Files, gen.File{Name: name, Content: content})
	}
	if t.name == "csharp" {
		return b, "", nil
	}
	core, err := t.core()
	if err != nil {
		return b, "", err
	}
	on = " (stand-in)"
	if core != "" {
		on, b.References = " (real core)", []string{core}
		b.Beside, _ = filepath.Glob(filepath.Join(filepath.Dir(core), "*.dll"))
		if t.name == "runuo" {
			return b, on, nil
		}
		// A real NetState sends nothing without a socket, so the stand-in's hides it.
		b.Flags = append(b.Flags, "-define:REAL_SPANS", "-nowarn:436")
	}
	standIn, err := os.ReadFile(filepath.Join("..", "..", "gen", "csharp", "testdata", "shard", t.name, "StandIn.cs"))
	b.Files = append(b.Files, gen.File{Name: "StandIn.cs", Content: standIn})
	return b, on, err
}

// core returns the path of the real core that was named for the target, or nothing.
func (t target) core() (string, error) {
	for _, path := range filepath.SplitList(os.Getenv(cstest.ServerVariable)) {
		target, err := cstest.TargetOfServer(path)
		if err != nil || target == t.name {
			return path, err
		}
	}
	return "", nil
}

// cost is what one run of a side takes.
type cost struct{ Nanos, Bytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%s, %.0f B allocated", measure.Duration(c.Nanos), c.Bytes)
}

func (r race) row(ours, theirs cost, on string) measure.Row {
	ratio := ours.Nanos / theirs.Nanos
	row := measure.Row{Work: r.work, Beside: r.beside + on, Ours: ours.String(), Theirs: theirs.String(), Result: fmt.Sprintf("%.2fx the time", ratio)}
	if r.within > 0 {
		row.Target, row.Missed = fmt.Sprintf("within %gx", r.within), ratio > r.within
	}
	if r.noAllocs {
		row.Target, row.Missed = row.Target+", 0 B", row.Missed || ours.Bytes > 0
	}
	return row
}
