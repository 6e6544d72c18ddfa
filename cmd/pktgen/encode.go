package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
)

func newEncodeCommand(a *app) *cobra.Command {
	format, from := "hex", ""
	var f codecFlags
	cmd := &cobra.Command{
		Use:   "encode SCHEMA [FILE]",
		Short: "Turn JSON lines into packets",
		Long: `Encode reads the JSON lines that "decode --format json" prints, from FILE or
standard input, and prints one line of hex for each. A field that is left out is
zero or its default.

` + schemaHelp,
		Example: `  echo '{"packet": "Ping", "value": {"sequence": 1}}' | pktgen encode uo
  pktgen encode game.yaml packets.jsonl --format raw > packets.bin`,
		Args:              arguments(1, 2),
		ValidArgsFunction: completeSchemaThenFile,
		RunE: func(_ *cobra.Command, args []string) error {
			codec, err := a.loadCodec(args[0], f)
			if err != nil {
				return err
			}
			codec.Sender = traffic.ParseSide(from)
			in, err := a.openInput(args[1:])
			if err != nil {
				return err
			}
			defer in.Close()
			var failure error
			encoder := traffic.Encoder{Codec: codec, Name: in.name, Idle: a.stdout.Flush, Emit: func(packet []byte, err error) {
				switch {
				case err != nil:
					a.printError(err)
					failure = errReported
				case format == "raw":
					a.write(packet)
				default:
					fmt.Fprintf(a.stdout, "%x\n", packet)
				}
			}}
			if err := encoder.Run(in); err != nil {
				return err
			}
			return failure
		},
	}
	addChoice(cmd, &format, "format", "what to print", "hex", "raw")
	addChoice(cmd, &from, "from", "the sender of a line that names none, where each side has its own header", "server", "client")
	f.addTo(cmd)
	return cmd
}
