package pcap

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// maxFrameSize is four times tcpdump's largest snap length.
const maxFrameSize = 1 << 20

// frame is one record of a file.
type frame struct {
	link    layers.LinkType
	time    time.Time
	data    []byte // valid until the next frame is read
	snapped bool   // the snap length cut off its end
}

// file reads the frames of either format.
type file struct {
	classic *pcapgo.Reader
	ng      *pcapgo.NgReader
	blocks  *blockGuard
	frames  int
	gzipped bool
}

func (f *file) open(in *bufio.Reader) (err error) {
	if comesNext(in, gzipMagic) {
		inflated, err := gzip.NewReader(in)
		if err != nil {
			return err
		}
		in, f.gzipped = bufio.NewReader(inflated), true
	}
	switch {
	case comesNext(in, ngMagic):
		f.blocks = &blockGuard{in: in}
		f.ng, err = pcapgo.NewNgReader(f.blocks, pcapgo.NgReaderOptions{WantMixedLinkType: true})
	case startsPlain(in):
		f.classic, err = pcapgo.NewReader(in)
		if err == nil {
			f.classic.SetSnaplen(maxFrameSize) // or the library allocates whatever the file states
		}
	default:
		return errNotACapture
	}
	return noEOF(err)
}

// next returns io.EOF at a clean end, and io.ErrUnexpectedEOF inside a frame.
func (f *file) next(in *bufio.Reader) (fr frame, err error) {
	defer func() {
		// The library indexes and divides by what a pcapng's options say.
		if recover() != nil {
			err = errors.New("a block has a malformed option")
		}
	}()
	if f.classic == nil && f.ng == nil {
		if err := f.open(in); err != nil {
			return frame{}, err
		}
	}
	var info gopacket.CaptureInfo
	if f.classic != nil {
		fr.link = f.classic.LinkType()
		fr.data, info, err = f.classic.ZeroCopyReadPacketData()
	} else {
		fr.data, info, err = f.ng.ZeroCopyReadPacketData()
	}
	if err != nil && (info.CaptureLength > 0 || f.ng != nil && f.blocks.frames > f.frames) {
		return frame{}, noEOF(err)
	}
	if err != nil {
		return frame{}, err
	}
	if f.ng != nil {
		fr.link = info.AncillaryData[0].(layers.LinkType)
	}
	f.frames++
	fr.time, fr.snapped = info.Timestamp, info.Length > info.CaptureLength
	return fr, nil
}

// explain words an error of next.
func (f *file) explain(err error) error {
	place := fmt.Sprint("after frame ", f.frames)
	if f.frames == 0 {
		place = "before its first frame"
	}
	switch {
	case errors.Is(err, errNotACapture):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the file is cut short %s", place)
	}
	return fmt.Errorf("the file is damaged %s: %w; if Wireshark opens it, %s", place, err, HowToConvert)
}

func noEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
