package uo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

// conversions are what a class does to an argument before it writes it.
var conversions = map[string]func(string) string{
	"":        func(s string) string { return s },
	"not":     func(s string) string { return strconv.FormatBool(s == "false") },
	"bit":     func(s string) string { return map[string]string{"false": "0", "true": "1"}[s] },
	"death":   func(s string) string { return map[string]string{"true": "0", "false": "2"}[s] },
	"facing":  onNumber(func(n int) any { return n & 7 }),
	"running": onNumber(func(n int) any { return n&0x80 != 0 }),
	"nonzero": onNumber(func(n int) any { return n != 0 }),
	"clamp":   onNumber(func(n int) any { return min(n, 255) }),
}

func onNumber(convert func(int) any) func(string) string {
	return func(s string) string {
		n, err := strconv.Atoi(s)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(convert(n))
	}
}

func TestFieldsHoldTheInputsOfRunUOsClasses(t *testing.T) {
	s := readSchema(t)
	byClass := map[string][]classVector{}
	for _, v := range readClassVectors(t) {
		byClass[v.Class] = append(byClass[v.Class], v)
	}
	require.Equal(t, slices.Sorted(maps.Keys(byClass)), slices.Sorted(maps.Keys(classes)))

	for name, vectors := range byClass {
		t.Run(name, func(t *testing.T) {
			want := classes[name]
			if want.byVector == nil {
				want.byVector = make([]string, len(vectors))
			}
			require.Len(t, want.byVector, len(vectors))
			for i, v := range vectors {
				m, err := interpreter(t, s, v.Client).Decode(model.FromServer, v.Hex)
				require.NoError(t, err)
				assert.Contains(t, strings.Fields(want.packets), m.Packet.Name)

				fields, inputs := map[string]string{}, map[string]string{}
				flattenStruct(fields, "", m.Packet.Record, m.Value)
				flattenInput(inputs, "", v.Inputs)
				rules := want.fields + " " + want.byVector[i]
				for argument := range v.Inputs {
					assert.Regexp(t, `[$-]`+argument+`\b`, rules, "nothing is said of an argument")
				}
				for rule := range strings.FieldsFuncSeq(rules, func(r rune) bool { return r == ' ' }) {
					checkRule(t, rule, fields, inputs)
				}
			}
		})
	}
}

func checkRule(t *testing.T, rule string, fields, inputs map[string]string) {
	t.Helper()
	if strings.HasPrefix(rule, "-") {
		return
	}
	path, want, _ := strings.Cut(rule, "=")
	path, mayBeAbsent := strings.CutSuffix(path, "?")
	if source, isInput := strings.CutPrefix(want, "$"); isInput {
		source, conversion, _ := strings.Cut(source, "|")
		require.Contains(t, inputs, source)
		want = conversions[conversion](inputs[source])
	} else {
		want = strings.ReplaceAll(want, "_", " ")
	}
	got, present := fields[path]
	if !present && mayBeAbsent {
		got, present = "0", true
	}
	if assert.True(t, present, "%s: no such field", rule) {
		assert.Equal(t, want, got, rule)
	}
}

func flattenInput(into map[string]string, path string, input any) {
	object, ok := input.(map[string]any)
	if !ok {
		into[path] = fmt.Sprint(input)
	}
	for key, inner := range object {
		flattenInput(into, join(path, key), inner)
	}
}

func flattenStruct(into map[string]string, path string, r *model.Record, v *model.StructValue) {
	for _, member := range r.Members {
		flattenValue(into, join(path, member.Name), member.Type, v.Members[member.Index])
	}
}

// flattenValue spells enums as numbers, and a list as its length and its items.
func flattenValue(into map[string]string, path string, t model.Type, v model.Value) {
	switch v := v.(type) {
	case nil:
	case *model.StructValue:
		flattenStruct(into, path, model.RecordOf(t), v)
	case model.ListValue:
		into[path] = strconv.Itoa(len(v))
		for i, item := range v {
			flattenValue(into, join(path, strconv.Itoa(i)), t.(*model.List).Item, item)
		}
	default:
		into[path] = fmt.Sprint(v)
	}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }
