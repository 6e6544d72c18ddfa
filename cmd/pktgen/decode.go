package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/litenet"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/uo"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

type decodeFlags struct {
	from, format, color string
	input               capture.Format
	huffman             bool
	skip                uint32
	strict, showSecrets bool
	packet              string
	only                []string
	codecFlags
	ports     []uint
	transport string
}

// transports has the version that each value of --transport chooses.
var transports = map[string]litenet.Version{"litenetlib": 0, "litenetlib1": 1, "litenetlib2": 2}

func newDecodeCommand(a *app) *cobra.Command {
	f := decodeFlags{format: "dump", color: "auto", input: capture.Auto}
	cmd := &cobra.Command{
		Use:   "decode SCHEMA [FILE]",
		Short: "Show what captured bytes mean",
		Long: `Decode reads packets from FILE or standard input, and prints each as a table of
offsets, bytes, fields and values, or as a line of JSON.

It takes pcap and pcapng files, the packet logs of clients, proxies and servers,
hex as it is pasted, the byte literals of programs, the dumps of xxd, hexdump -C
and Wireshark, and raw bytes. A capture or a log says who sent each packet; other
input needs --from if the schema has packets in both directions. Passwords and
other secrets are hidden.

Every byte is shown in a packet, or reported with its place and cause. The exit
status is 1 after a bad packet or a loss, and for input with no packet.

` + schemaHelp,
		Example: `  echo '22 01 41' | pktgen decode uo --from server
  pktgen decode uo Razor_Packets.log --set client=5.0.9.1
  tcpdump -U -w - port 2593 | pktgen decode uo
  pktgen decode deathroom game.pcapng --transport litenetlib
  pktgen decode uo game.bin --huffman --format json`,
		Args:              arguments(1, 2),
		ValidArgsFunction: completeSchemaThenFile,
		RunE:              func(_ *cobra.Command, args []string) error { return a.decode(f, args) },
	}
	cmd.Flags().SortFlags = false
	addChoice(cmd, &f.from, "from", "who sent the bytes, or whose packets to keep from a log or a capture", "server", "client")
	addChoice(cmd, &f.format, "format", "what to print", "dump", "json")
	f.addTo(cmd)
	cmd.Flags().StringSliceVar(&f.only, "only", nil, "print only the packets of these `NAMES`; errors in the others still count")
	cmd.Flags().StringVar(&f.packet, "packet", "", "read every packet as the one of this `NAME`, as for MessagePack with no envelope")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "refuse what the schema forgives as lenient")
	cmd.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "show passwords and other secret fields, and their bytes")
	addChoice(cmd, &f.input, "input", "how to read the input", capture.Auto, capture.Hex, capture.Lines, capture.Dump, capture.Log, capture.Pcap, capture.Raw)
	cmd.Flags().UintSliceVar(&f.ports, "port", nil, "decode only the connections to the server's port `N` in a capture; may be repeated")
	cmd.Flags().Lookup("port").DefValue = ""
	addChoice(cmd, &f.transport, "transport", "the library whose datagrams wrap the packets; a number is its version where no handshake shows it", slices.Sorted(maps.Keys(transports))...)
	cmd.Flags().BoolVar(&f.huffman, "huffman", false, "the server's stream is compressed, as on Ultima Online's game connection")
	cmd.Flags().Uint32Var(&f.skip, "skip", 0, "pass over `N` bytes at the start of a stream, such as a client's seed, or of each line or datagram")
	addChoice(cmd, &f.color, "color", "when to colour the dump", "auto", "always", "never")
	return cmd
}

func (f decodeFlags) check() error {
	switch {
	case f.huffman && f.from == "client":
		return usagef("--huffman is for the server's stream; a client does not compress")
	case f.huffman && f.transport != "":
		return usagef("--huffman is for streams, and --transport %s has datagrams", f.transport)
	case f.huffman && (f.input == capture.Lines || f.input == capture.Log):
		return usagef("--huffman is for streams, and --input %s holds whole packets", f.input)
	case f.skip > 0 && f.input == capture.Log:
		return usagef("--skip is for streams and lines, and --input log holds whole packets")
	case slices.ContainsFunc(f.ports, func(port uint) bool { return port == 0 || port > math.MaxUint16 }):
		return usagef("--port takes a number from 1 to %d", math.MaxUint16)
	}
	return nil
}

// checkOnly fails if --only names what is no packet.
func (f decodeFlags) checkOnly(s *model.Schema) error {
	for i, name := range f.only {
		f.only[i] = strings.TrimSpace(name)
		if s.Packet(f.only[i]) == nil {
			return usagef("--only: %s has no packet %q%s", s.Name, f.only[i], diag.Hint(f.only[i], model.Names(s.Packets)))
		}
	}
	return nil
}

// readAs returns the packet that --packet names. It is nil if the bytes say what they are.
func (f decodeFlags) readAs(s *model.Schema) (*model.Packet, error) {
	names, from := model.Names(s.Packets), traffic.ParseSide(f.from)
	switch p := s.Packet(f.packet); {
	case p != nil && from != 0 && !p.From.Has(from):
		return nil, usagef("--packet %s: only the %s sends it", p.Name, p.From)
	case p != nil:
		return p, nil
	case f.packet != "":
		return nil, usagef("--packet: %s has no packet %q%s", s.Name, f.packet, diag.Hint(f.packet, names))
	case !s.Bare:
		return nil, nil
	}
	for _, side := range []model.Direction{model.FromServer, model.FromClient} {
		sent := slices.DeleteFunc(slices.Clone(s.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
		if len(sent) > 1 && (from == 0 || from == side) {
			return nil, usagef("%s has no envelope, so its bytes do not say which packet they are; add --packet with %s", s.Name, orList(model.Names(sent)))
		}
	}
	return nil, nil
}

func (a *app) decode(f decodeFlags, args []string) error {
	if err := f.check(); err != nil {
		return err
	}
	codec, err := a.loadCodec(args[0], f.codecFlags)
	if err != nil {
		return err
	}
	codec.Strict, codec.ShowSecrets = f.strict, f.showSecrets
	as, err := f.readAs(codec.Schema)
	if err = cmp.Or(err, f.checkOnly(codec.Schema)); err != nil {
		return err
	}
	if f.huffman && codec.Schema.Datagram {
		return usagef("--huffman is for streams, and %s has datagrams", codec.Schema.Name)
	}
	in, err := a.openInput(args[1:])
	if err != nil {
		return err
	}
	defer in.Close()
	defer tuneCollector(codec.Schema)()

	printer := packetPrinter{app: a, input: in.name, only: f.only, json: f.format == "json", color: a.useColor(f.color), lines: traffic.NewLines(codec)}
	decoder := traffic.Decoder{
		Codec: codec, As: as, Name: in.name, Format: f.input, Huffman: f.huffman, Skip: int(f.skip),
		From: traffic.ParseSide(f.from), Protocol: uo.For(codec, f.pinned()),
		Trace: !printer.json, Emit: printer.print, Report: printer.report, Idle: a.stdout.Flush,
	}
	for _, port := range f.ports {
		decoder.Ports = append(decoder.Ports, uint16(port))
	}
	if f.transport != "" {
		decoder.Transport = litenet.Transport(transports[f.transport])
	} else {
		decoder.Transport = litenet.ForSchema(codec, f.pinned())
	}
	switch err := decoder.Run(in); {
	case errors.Is(err, traffic.ErrNoSide):
		return usagef("%w; add --from server or --from client", err)
	case errors.Is(err, traffic.ErrBothSides):
		return usagef("%w; leave out --from", err)
	case errors.Is(err, traffic.ErrNotACapture):
		return usagef("%w; leave out --port, or if Wireshark opens it, convert it with editcap", err)
	case errors.Is(err, traffic.ErrFailed):
		return errReported
	case err != nil:
		return err
	case !printer.started:
		a.printError(fmt.Errorf("%s: no packet is one that --only names", in.name))
	}
	return nil
}

// tuneCollector lets garbage pile up while little is live, which saves time, but not past what
// a capture's connections and one packet may need. It returns a function that undoes this.
func tuneCollector(s *model.Schema) (undo func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(400), debug.SetMemoryLimit(96<<20+int64(s.Budget))
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}
