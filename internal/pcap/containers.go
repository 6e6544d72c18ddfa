package pcap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	gzipMagic = "\x1F\x8B\x08"
	ngMagic   = "\x0A\x0D\x0D\x0A"
)

// Pcap has a magic number for each byte order and each unit of time.
var classicMagics = []string{"\xD4\xC3\xB2\xA1", "\xA1\xB2\xC3\xD4", "\x4D\x3C\xB2\xA1", "\xA1\xB2\x3C\x4D"}

// otherContainers are files that would pass for raw packets or for text.
var otherContainers = []struct{ magic, name string }{
	{"\x28\xB5\x2F\xFD", "zstd"}, {"\x04\x22\x4D\x18", "LZ4"}, {"\xFD7zXZ\x00", "xz"}, {"BZh91AY&SY", "bzip2"},
	{"PK\x03\x04", "zip"}, {"7z\xBC\xAF\x27\x1C", "7z"}, {"Rar!\x1A\x07", "RAR"},
	{"XCP\x00", "NetXray"}, {"VL\x00\x00", "NetXray"}, {"TRSNIFF data", "Sniffer"}, {"GMBU", "Network Monitor"}, {"RTSS", "Network Monitor"},
	{"snoop\x00\x00\x00", "snoop"}, {"btsnoop\x00", "btsnoop"}, {"\x7Fver", "Peek"}, {"iptrace ", "iptrace"}, {"ObserverPktBuffer", "Observer"},
	{"\x05VNF", "Visual Networks"}, {"\x34\xCD\xB2\xA1", "modified pcap"}, {"\xA1\xB2\xCD\x34", "modified pcap"},
}

// HowToConvert is the advice for a file that only Wireshark reads.
const HowToConvert = `convert it with "editcap -F pcapng FILE new.pcapng"`

var errNotACapture = errors.New("this is not a capture, since it starts like neither pcap nor pcapng; if Wireshark opens it, " + HowToConvert)

// Starts reports whether a capture comes next, gzipped or not. The error is for a file of a known kind that is not read.
// It takes nothing from in, and waits for more input only while what it has seen could start such a file.
func Starts(in *bufio.Reader) (bool, error) {
	if !comesNext(in, gzipMagic) {
		return startsPlain(in), otherContainer(in)
	}
	head, _ := in.Peek(4096) // a shorter file gives what it has
	inflated, err := gzip.NewReader(bytes.NewReader(head))
	var start []byte
	if err == nil {
		start, _ = io.ReadAll(io.LimitReader(inflated, 1<<20)) // as far as the head goes
	}
	switch {
	case len(start) == 0:
		return false, nil
	case startsPlain(bufio.NewReader(bytes.NewReader(start))):
		return true, nil
	}
	return false, notRead("gzip")
}

func otherContainer(in *bufio.Reader) error {
	for _, c := range otherContainers {
		if comesNext(in, c.magic) {
			return notRead(c.name)
		}
	}
	return nil
}

func notRead(container string) error {
	return fmt.Errorf("this %s file is not read; unpack it if it is compressed, or %s. If it holds bare packets, add --input raw", container, HowToConvert)
}

func startsPlain(in *bufio.Reader) bool {
	if !comesNext(in, ngMagic) {
		return slices.ContainsFunc(classicMagics, func(magic string) bool { return comesNext(in, magic) })
	}
	head, _ := in.Peek(blockHeadSize) // the magic number alone could be blank lines
	return len(head) == blockHeadSize && sectionOrder(head) != nil
}

func comesNext(in *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		head, err := in.Peek(n)
		if err != nil || !strings.HasPrefix(magic, string(head)) {
			return false
		}
	}
	return true
}
