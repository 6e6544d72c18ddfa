// This suite races generated TypeScript under Node against DataView code by hand, @bufbuild/protobuf,
// msgpackr and bebop, and weighs the bundles. It installs those with npm, and generates into build/.
//
// Only the code by hand has our checks. The rows of encode return bytes that the caller may keep, and
// those of encodeInto reuse a buffer. A decoder gets a new Buffer each time, as from a socket.
//
// To profile, after one run:
//
//	node --cpu-prof build/race.js 2000 'decode, chat'
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

// rival is a side of programs/codecs.ts, and our target beside it.
type rival struct {
	key, name string
	target    measure.Target
}

var rivals = []rival{
	{"hand", "DataView by hand, with the same checks", measure.Within(1.3)},
	{"protobuf", "@bufbuild/protobuf", measure.Faster(5)},
	{"msgpackr", "msgpackr with shared records", measure.Faster(1)},
	{"bebop", "bebop", measure.Faster(1)},
}

// races are what programs/race.ts can be asked for.
var races = []string{
	"encode, chat", "encodeInto, chat", "decode, chat",
	"encode, non-ASCII chat", "encodeInto, non-ASCII chat", "decode, non-ASCII chat",
	"encode, 64 players", "encodeInto, 64 players", "decode, 64 players",
	"encode, 64 players in bits", "decode, 64 players in bits",
}

const prefix = "TypeScript "

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	var works, wanted []string
	for _, race := range races {
		if s.Wants(prefix + race) {
			works, wanted = append(works, prefix+race), append(wanted, race)
		}
	}
	for _, work := range sizes {
		if s.Wants(work) {
			works = append(works, work)
		}
	}
	if len(works) == 0 {
		return nil
	}
	for _, tool := range []string{"node", "npm"} {
		if _, missing := exec.LookPath(tool); missing != nil {
			s.Skip(works[0], "install Node.js 20 or later, with "+tool+" on PATH")
			return nil //nolint:nilerr // the row says why
		}
	}
	if err := build(); err != nil {
		return err
	}
	if err := reportSpeeds(s, wanted); err != nil {
		return err
	}
	return reportSizes(s)
}

func reportSpeeds(s *measure.Suite, wanted []string) error {
	if len(wanted) == 0 {
		return nil
	}
	// Without threads of its own, the collector runs in the time of the side that made the garbage.
	args := []string{"--single-threaded-gc", "build/race.js", fmt.Sprint(s.TimePerRow().Milliseconds())}
	node := exec.Command("node", append(args, wanted...)...)
	node.Stderr = os.Stderr
	output, err := node.Output()
	if err != nil {
		return fmt.Errorf("node: %w", err)
	}
	var result struct {
		Nanos map[string]map[string]float64
		Node  string
		Addon bool
	}
	if err := json.Unmarshal(output, &result); err != nil {
		return fmt.Errorf("reading the times: %w", err)
	}
	notes := map[string]string{"hand": ", on Node " + result.Node, "msgpackr": ", without its native addon"}
	if result.Addon {
		notes["msgpackr"] = " and its native addon"
	}
	for _, race := range wanted {
		for _, r := range rivals {
			if theirs, ran := result.Nanos[race][r.key]; ran {
				s.Report(r.target.Row(prefix+race, r.name+notes[r.key], result.Nanos[race]["pktgen"], theirs))
			}
		}
	}
	return nil
}
