package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Each of these is a case of a sealed type that no switch lists.
type (
	newForm    struct{ model.Word }
	newType    struct{ *model.Int }
	newItem    struct{ *model.Field }
	newCond    struct{ *model.Compare }
	newOperand struct{ model.Operand }
)

// newCases put one of them into the packet of pingSchema, in place of the case that it embeds.
var newCases = map[string]func(items []model.Item){
	"newForm": func(items []model.Item) { items[0].(*model.Field).Type.(*model.Int).Form = newForm{model.Byte} },
	"newType": func(items []model.Item) {
		field := items[0].(*model.Field)
		field.Type = newType{field.Type.(*model.Int)}
		field.Member.Type = field.Type
	},
	"newItem": func(items []model.Item) { items[0] = newItem{items[0].(*model.Field)} },
	"newCond": func(items []model.Item) {
		arm := items[1].(*model.Choice).Arms[0]
		arm.When = newCond{arm.When.(*model.Compare)}
	},
	"newOperand": func(items []model.Item) {
		test := items[1].(*model.Choice).Arms[0].When.(*model.Compare)
		test.X = newOperand{test.X}
	},
}

func pingSchema(t *testing.T) *model.Schema {
	const text = "pktgen: 1\nprotocol: p\nframes: {main: [id: {type: u8, role: opcode}]}\n" +
		"packets: {Ping: {from: server, opcode: 1, fields: [n: u8, {if: n == 1, then: [more: u8]}]}}\n"
	var diags diag.List
	s := check.Options{}.Schema("p.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

// runAsCommand gives work to run as one more command, since no file can make the checker build a new case.
func runAsCommand(work func() error) (status int, stderr string) {
	defer func(all []func(*app) *cobra.Command) { commands = all }(commands)
	commands = append(slices.Clone(commands), func(*app) *cobra.Command {
		return &cobra.Command{Use: "work", RunE: func(*cobra.Command, []string) error { return work() }}
	})
	var out strings.Builder
	return run([]string{"work"}, nil, &out, &out), out.String()
}

func TestACommandReportsANewCaseAsAnError(t *testing.T) {
	works := map[string]func(interp.Codec) error{
		"decode": func(codec interp.Codec) error {
			decoder := traffic.Decoder{
				Codec: codec, Format: capture.Hex, From: model.FromServer, Trace: true,
				Emit: func(*traffic.Packet) {}, Report: func(traffic.Report) {},
			}
			return decoder.Run(strings.NewReader("01 01 02"))
		},
		"encode": func(codec interp.Codec) error {
			encoder := traffic.Encoder{Codec: codec, Emit: func([]byte, error) {}, Idle: func() error { return nil }}
			return encoder.Run(strings.NewReader(`{"packet": "Ping", "value": {"n": 1, "more": 2}}`))
		},
	}
	for name, add := range newCases {
		for command, work := range works {
			t.Run(command+"/"+name, func(t *testing.T) {
				s := pingSchema(t)
				require.NoError(t, work(interp.New(s)))
				add(s.Packets[0].Items)
				status, stderr := runAsCommand(func() error { return work(interp.New(s)) })
				assert.Equal(t, 1, status)
				assert.Equal(t, "pktgen: pktgen has no code for main."+name+" here; please report this, with the schema\n", stderr)
			})
		}
	}
}

func TestDiffNeverPassesANewCase(t *testing.T) {
	for name, add := range newCases {
		t.Run(name, func(t *testing.T) {
			old, changed := pingSchema(t), pingSchema(t)
			add(changed.Packets[0].Items)
			var findings []*compat.Finding
			_, said := runAsCommand(func() error {
				findings = compat.Compare(old, changed)
				return nil
			})
			for _, finding := range findings {
				said += finding.Message
			}
			assert.Contains(t, said, "pktgen has no code for main."+name)
		})
	}
}

func TestAnyOtherPanicIsNotHidden(t *testing.T) {
	assert.PanicsWithValue(t, "a bug", func() { runAsCommand(func() error { panic("a bug") }) })
}
