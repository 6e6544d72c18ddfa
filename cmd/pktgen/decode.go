package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/traffic"
)

type decodeFlags struct {
	from, format, color string
	input               capture.Format
	huffman             bool
	skip                uint32
	settings            []string
}

func newDecodeCommand(a *app) *cobra.Command {
	f := decodeFlags{format: "dump", color: "auto", input: capture.Auto}
	cmd := &cobra.Command{
		Use:   "decode SCHEMA [FILE]",
		Short: "Show what captured bytes mean",
		Long: `Decode reads packets from FILE or standard input, and prints each as a table of
offsets, bytes, fields and values, or as a line of JSON.

It takes hex as it is pasted, the dumps of xxd, hexdump -C and Wireshark, the
packet logs of ClassicUO and Razor, and raw bytes. A log says who sent each
packet; other input needs --from if the schema has packets in both directions.

` + schemaHelp,
		Example: `  echo '22 01 41' | pktgen decode uo --from server
  pktgen decode uo Razor_Packets.log --set client=5.0.9.1
  pktgen decode uo game.bin --huffman --format json`,
		Args:              arguments(1, 2),
		ValidArgsFunction: completeSchemaThenFile,
		RunE:              func(_ *cobra.Command, args []string) error { return a.decode(f, args) },
	}
	cmd.Flags().SortFlags = false
	addChoice(cmd, &f.from, "from", "who sent the bytes, or whose packets to keep from a log", "server", "client")
	addChoice(cmd, &f.format, "format", "what to print", "dump", "json")
	addSetFlag(cmd, &f.settings)
	addChoice(cmd, &f.input, "input", "how to read the input", capture.Auto, capture.Hex, capture.Lines, capture.Dump, capture.Log, capture.Raw)
	cmd.Flags().BoolVar(&f.huffman, "huffman", false, "the server's stream is compressed, as on Ultima Online's game connection")
	cmd.Flags().Uint32Var(&f.skip, "skip", 0, "pass over `N` bytes at the start of a stream, such as a client's seed")
	addChoice(cmd, &f.color, "color", "when to colour the dump", "auto", "always", "never")
	return cmd
}

func (a *app) decode(f decodeFlags, args []string) error {
	switch {
	case f.huffman && f.from == "client":
		return usagef("--huffman is for the server's stream; a client does not compress")
	case (f.huffman || f.skip > 0) && (f.input == capture.Lines || f.input == capture.Log):
		return usagef("--huffman and --skip are for streams, and --input %s holds whole packets", f.input)
	}
	codec, err := a.loadCodec(args[0], f.settings)
	if err != nil {
		return err
	}
	in, err := a.openInput(args[1:])
	if err != nil {
		return err
	}
	defer in.Close()

	printer := packetPrinter{app: a, input: in.name, json: f.format == "json", color: a.useColor(f.color)}
	decoder := traffic.Decoder{
		Codec: codec, Name: in.name, Format: f.input, Huffman: f.huffman, Skip: int(f.skip),
		From:  map[string]model.Direction{"server": model.FromServer, "client": model.FromClient}[f.from],
		Trace: !printer.json, Emit: printer.print, Idle: a.stdout.Flush,
	}
	switch err := decoder.Run(in); {
	case errors.Is(err, traffic.ErrNoSide):
		return usagef("%w; add --from server or --from client", err)
	case errors.Is(err, traffic.ErrBothSides):
		return usagef("%w; leave out --from", err)
	case err != nil:
		return err
	case printer.failed:
		return errReported
	case !printer.started:
		fmt.Fprintf(a.stderr, "pktgen: %s: no packets\n", in.name)
	}
	return nil
}

func (a *app) useColor(when string) bool {
	if when != "auto" {
		return when == "always"
	}
	// The old Windows console prints the codes as text.
	capable := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "" || os.Getenv("TERM") != ""
	return a.terminal && capable && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

type packetPrinter struct {
	*app
	input           string
	json, color     bool
	started, failed bool
	buf             []byte
}

func (p *packetPrinter) print(packet *traffic.Packet) {
	p.buf = p.buf[:0]
	switch {
	case !p.json:
		if p.started {
			p.buf = append(p.buf, '\n')
		}
		p.buf = traffic.AppendDump(p.buf, packet, p.color)
	case packet.Hidden:
		p.printError(fmt.Errorf("%s: skipped, because the log leaves out its bytes", packet.Place(p.input)))
	case packet.Err == nil:
		p.buf = append(interp.AppendJSON(p.buf, packet.Message), '\n')
	}
	p.write(p.buf)
	p.started = true
	if packet.Err != nil {
		p.failed = true
		p.printError(fmt.Errorf("%s: %w", packet.Place(p.input), packet.Err))
	}
	if packet.Last {
		p.printError(errors.New("the rest of this stream is not read, because nothing shows where the next packet starts"))
	}
}
