package frozen_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// commands print JSON when they run in testdata/commands.
var commands = []struct {
	name, line string
	status     int
}{
	{"check-good", "pktgen check old.yaml", 0},
	{"check-faulty", "pktgen check faulty.yaml", 1},
	{"check-missing", "pktgen check missing.yaml", 1},
	{"diff-same", "pktgen diff old.yaml old.yaml", 0},
	{"diff-binary", "pktgen diff old.yaml new.yaml", 1},
	{"diff-keys", "pktgen diff old-keys.yaml new-keys.yaml", 1},
	{"diff-faulty", "pktgen diff old.yaml faulty.yaml", 1},
	{"check-related", "pktgen check twice.yaml", 1},
	{"diff-waived", "pktgen diff old-keys.yaml new-keys.yaml --allow key-changed:Login", 0},
	{"decode-capture", "pktgen decode ../additions/beacon.yaml beacon.pcap --port 4000", 0},
	{"uowalk-found", "uowalk route --from 21,207 --to 26,205 --facing e", 0},
	{"uowalk-unreachable", "uowalk route --to 60,236", 1},
	{"uowalk-node-limit", "uowalk route --max-nodes 100", 1},
}

// unfixed are the keys of which only the type is promised: sentences, the effort of a search,
// and the bytes of a witness, since compressors differ.
var unfixed = []string{"message", "outcome", "expanded", "bytes"}

func TestReleasedJSON(t *testing.T) {
	t.Parallel()
	for _, c := range commands {
		t.Run(c.name, func(t *testing.T) {
			args := append(strings.Fields(c.line), "--format", "json")
			cmd := project{"testdata/commands"}.command(t, program(t, args[0]), args[1:]...)
			output, err := cmd.Output()
			require.Equal(t, c.status, cmd.ProcessState.ExitCode(), "%v", err)
			for _, path := range stored(t, "releases/*/json/"+c.name+".json") {
				assert.Empty(t, jsonChanges("", parseJSON(t, read(t, path)), parseJSON(t, string(output))), path)
			}
		})
	}
}

func parseJSON(t *testing.T, text string) (value any) {
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// jsonChanges lists how now differs from old, other than by added keys.
func jsonChanges(path string, old, now any) (changes []string) {
	changed := []string{fmt.Sprintf("%s was %v, and is %v", path, old, now)}
	if reflect.TypeOf(old) != reflect.TypeOf(now) {
		return changed
	}
	switch old := old.(type) {
	case map[string]any:
		for key, was := range old {
			if is, ok := now.(map[string]any)[key]; ok {
				changes = append(changes, jsonChanges(path+"."+key, was, is)...)
			} else {
				changes = append(changes, path+"."+key+" is gone")
			}
		}
	case []any:
		if len(old) != len(now.([]any)) {
			return changed
		}
		for i, is := range now.([]any) {
			changes = append(changes, jsonChanges(fmt.Sprintf("%s[%d]", path, i), old[i], is)...)
		}
	default:
		if old != now && !slices.Contains(unfixed, path[strings.LastIndex(path, ".")+1:]) {
			return changed
		}
	}
	return changes
}

func TestJSONMayOnlyGainKeys(t *testing.T) {
	const old = `{"a": [{"b": 1, "message": "x"}], "c": null}`
	for now, want := range map[string][]string{
		`{"a": [{"b": 1, "message": "y", "d": 2}], "c": null, "e": 3}`: nil,
		`{"a": [{"b": 2, "message": "x"}], "c": null}`:                 {".a[0].b was 1, and is 2"},
		`{"a": [{"b": 1, "message": 5}], "c": null}`:                   {".a[0].message was x, and is 5"},
		`{"a": [{"b": 1, "message": "x"}]}`:                            {".c is gone"},
		`{"a": [], "c": null}`:                                         {".a was [map[b:1 message:x]], and is []"},
	} {
		assert.Equal(t, want, jsonChanges("", parseJSON(t, old), parseJSON(t, now)), now)
	}
}
