package check

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

const spots = "pktgen: 1\nprotocol: spots\nstructs: {Spot: {fields: [x: {type: u8, max: 5, near: 2}]}, Wordy: {fields: [x: {type: u8, stored: varint}]}}"

// inBits returns a schema's text from its frames on, with one packet that is a bits block.
func inBits(fields string) string {
	return "\nframes: {main: [id: {type: u8, role: opcode}]}\npackets: {P: {from: server, opcode: 1, bits: lsb, fields: [" + fields + "]}}"
}

func TestFilesShareTheChangesOfAStruct(t *testing.T) {
	holder := func(name string) string {
		return "pktgen: 1\nprotocol: " + name + "\nimport: spots.yaml\nstructs: {" + name + "Move: {fields: [by: {changes: spots.Spot}]}}"
	}
	s, err := importing("import: [a.yaml, b.yaml, spots.yaml]"+inBits("a: a.aMove, b: b.bMove, c: {changes: spots.Spot}"), nil,
		"spots.yaml", spots, "a.yaml", holder("a"), "b.yaml", holder("b"))
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"Spot", "SpotChanges", "aMove", "bMove"}, model.Names(s.Structs))
}

func TestImportedChangesAreNamedAfterTheirStruct(t *testing.T) {
	for _, fields := range []string{"a: {changes: Spot}, b: {changes: spots.Spot}", "a: Spot, b: {changes: spots.Spot}"} {
		s, err := importing("import: spots.yaml\nstructs: {Spot: {fields: [y: u3]}}"+inBits(fields), nil, "spots.yaml", spots)
		require.NoError(t, err)
		for _, r := range s.Structs {
			if r.Changes != nil {
				assert.Equal(t, r.Changes.Of.Name+"Changes", r.Name, fields)
			}
		}
	}
}

func TestAnImportedStructThatABlockCannotHoldNamesBothFiles(t *testing.T) {
	_, err := importing("import: spots.yaml"+inBits("a: spots.Wordy"), nil, "spots.yaml", spots)
	assert.ErrorContains(t, err, "spots.yaml:3:78: a `bits` block cannot hold a varint, and Wordy is in one on line 5 of main.yaml")
}

func TestChangesNeedADeclaredStruct(t *testing.T) {
	_, err := importing(inBits("k: bool, a: {changes: {type: S, fields: [{if: k, then: [x: u8]}]}}"), nil)
	assert.ErrorContains(t, err, "`changes` needs a struct that is declared under `structs`, not in place")
}

func TestAnOwnNameWinsOverAWidth(t *testing.T) {
	s, err := importing("types: {u33: u8}\nstructs: {i5: {fields: [x: bool]}}"+inBits("a: i5, b: u33, c: i6, u34: u2, d: {list: bool, count: u34}"), nil)
	require.NoError(t, err)
	var spelled []string
	for _, m := range s.Packets[0].Members[:3] {
		spelled = append(spelled, m.Type.String())
	}
	assert.Equal(t, []string{"i5", "u8", "i8 (stored as i6)"}, spelled)
	assert.True(t, model.ExtentOf(s.Packets[0].Member("d").Type).Count.Apart)
}

func TestAnExampleMustComeBackFromACoarseFloat(t *testing.T) {
	check := func(value string) error {
		_, err := importing(`
frames: {main: [id: {type: u8, role: opcode}]}
packets: {P: {from: server, opcode: 1, fields: [a: {type: f32, min: 0.5, max: 16777216, step: 1}], examples: [value: {a: `+value+`}]}}`, nil)
		return err
	}
	require.NoError(t, check("8388610"))
	// Its step is 8388609.5, for which an f32 has 8388610, and that belongs to the next.
	assert.ErrorContains(t, check("8388609"), "a float is too narrow to tell its steps apart here")
}
