package typescript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
)

func (s subject) selfTest(t *testing.T) (failures int, log string) {
	a, err := s.driver.ask(request{Module: s.module + ".selftest", Verb: "selfTest"})
	require.NoError(t, err, s.module)
	result := a.Value.(map[string]any)
	return int(result["failures"].(float64)), fmt.Sprint(result["lines"])
}

func TestTheSelfTestFailsOnACodecThatWasTamperedWith(t *testing.T) {
	t.Parallel()
	tstest.Need(t)
	tamperings := []struct{ old, new, want string }{
		{"", "", " cases, 0 failed"},
		{"turn: u16", "turn: u32", "Move, sample 1: encoding gave 01"},
		{"speed: {type: u8, max: 9}", "speed: u8", "Move, speed: a value outside its limits was accepted"},
		{"max: 20}", "max: 255}", "Move, name: Move.name at byte 4: truncated"},
		{"near: 4", "near: 2", "PlaceChanges, sample "},
	}
	original := output{schema: checked(t, driftingSchema)}
	selfTest := original.generate(t)[1]
	require.Equal(t, "drift.selftest.ts", selfTest.Name)
	var files []gen.File
	for i, c := range tamperings {
		codec := output{schema: checked(t, strings.Replace(driftingSchema, c.old, c.new, 1))}.generate(t)[0]
		files = append(files, inFolder(fmt.Sprint(i), codec, selfTest)...)
	}
	d := startDriver(t, files)
	for i, c := range tamperings {
		failures, log := original.subject(t, d, fmt.Sprint(i)).selfTest(t)
		assert.Equal(t, i > 0, failures > 0, log)
		assert.Contains(t, log, c.want)
	}
}
