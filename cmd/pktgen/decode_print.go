package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
)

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
	input       string
	only        []string // the packets to print; all, if there are none
	json, color bool
	lines       *traffic.Lines
	started     bool
	buf         []byte
}

func (p *packetPrinter) print(packet *traffic.Packet) {
	if len(p.only) == 0 || slices.Contains(p.only, packet.Name()) {
		p.printWanted(packet)
	}
	if packet.Err != nil {
		p.printError(fmt.Errorf("%s: %w", packet.Place(p.input), packet.Err))
	}
}

func (p *packetPrinter) printWanted(packet *traffic.Packet) {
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
		p.buf, _ = p.lines.Spill(p.stdout, p.buf, packet) // stdout remembers a failed write
	}
	p.write(p.buf)
	p.started = true
	if packet.Err == nil {
		for _, note := range packet.Notes() {
			p.printError(fmt.Errorf("%s: %s", packet.Place(p.input), note))
		}
	}
}

func (p *packetPrinter) report(r traffic.Report) {
	if r.Weight != traffic.Asked {
		p.printError(r.Err)
	}
}
