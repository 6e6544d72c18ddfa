package pcaptest

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// File is how frames are stored. The zero value is pcap with BSD loopback headers.
type File struct {
	Link    layers.LinkType
	Tunnel  Tunnel // on Ethernet; may be nil
	Padding int    // zeros after each frame
	NG      bool
	Snap    int           // 0 keeps whole frames
	Step    time.Duration // between frames; a millisecond if zero
}

// Bytes returns a whole file.
func (f File) Bytes(frames ...Frame) []byte {
	var out bytes.Buffer
	must(f.Write(&out, slices.Values(frames)))
	return out.Bytes()
}

// Write writes a file of any length.
func (f File) Write(out io.Writer, frames func(yield func(Frame) bool)) error {
	write, flush, err := f.open(out)
	if err != nil {
		return err
	}
	if f.Step == 0 {
		f.Step = time.Millisecond
	}
	at := Start
	for frame := range frames {
		data := append(f.onLink(frame), make([]byte, f.Padding)...)
		info := gopacket.CaptureInfo{Timestamp: at, Length: len(data), CaptureLength: len(data)}
		if f.Snap > 0 {
			info.CaptureLength = min(f.Snap, len(data))
		}
		if err := write(info, data[:info.CaptureLength]); err != nil {
			return err
		}
		at = at.Add(f.Step)
	}
	return flush()
}

func (f File) open(out io.Writer) (write func(gopacket.CaptureInfo, []byte) error, flush func() error, err error) {
	if f.NG {
		w, err := pcapgo.NewNgWriter(out, f.Link)
		return w.WritePacket, w.Flush, err
	}
	w := pcapgo.NewWriter(out)
	return w.WritePacket, func() error { return nil }, w.WriteFileHeader(1<<18, f.Link)
}

func (f File) onLink(frame Frame) []byte {
	etherType, family, payload := frame.choose(0x0800, 0x86DD), frame.choose(2, 30), []byte(frame)
	if f.Tunnel != nil {
		etherType, payload = f.Tunnel(frame)
	}
	wifi := slices.Concat([]byte{0x08, 0x01}, make([]byte, 22), []byte{0xAA, 0xAA, 0x03, 0, 0, 0}, etherType)
	header := map[layers.LinkType][]byte{ //nolint:exhaustive // the others have no header here
		layers.LinkTypeNull:           {family[1], 0, 0, 0},
		layers.LinkTypeLoop:           {0, 0, 0, family[1]},
		layers.LinkTypeEthernet:       append(make([]byte, 12), etherType...),
		layers.LinkTypeLinuxSLL:       append(make([]byte, 14), etherType...),
		layers.LinkTypeLinuxSLL2:      append(etherType, make([]byte, 18)...),
		layers.LinkTypePPP:            append([]byte{0xFF, 0x03}, frame.choose(0x21, 0x57)...),
		layers.LinkTypeIEEE802_11:     wifi,
		layers.LinkTypeIEEE80211Radio: append([]byte{0, 0, 8, 0, 0, 0, 0, 0}, wifi...),
	}[f.Link]
	return append(header, payload...)
}
