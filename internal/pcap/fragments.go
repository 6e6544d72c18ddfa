package pcap

import (
	"net/netip"
	"slices"

	"github.com/gopacket/gopacket/layers"
)

const (
	maxFragmented = 64 // IP packets that are being put together at once
	fragmentUnit  = 8  // offsets are multiples of it
)

type fragmentKey struct {
	from, to netip.Addr
	protocol layers.IPProtocol
	id       uint32
}

type fragment struct {
	key     fragmentKey
	offset  int
	payload []byte
	last    bool
}

// fragmented is an IP packet that came in fragments.
type fragmented struct {
	key     fragmentKey
	first   frameMark
	payload []byte
	has     []bool // for each unit of payload
	size    int    // 0 until the last fragment is seen
	repeat  bool   // it has been whole once, so a fragment of it is no news
}

// defragmenter puts IP packets together. That of gopacket serves only IPv4.
type defragmenter struct {
	open   []*fragmented // oldest first
	giveUp func(*fragmented)
}

// add takes a fragment, and returns the payload of the packet that it completes, or nil.
func (d *defragmenter) add(part *fragment, at frameMark) []byte {
	f := d.find(part.key, at)
	end := part.offset + len(part.payload)
	units := end / fragmentUnit
	if part.last {
		f.size, units = end, (end+fragmentUnit-1)/fragmentUnit
	}
	if more := units - len(f.has); more > 0 {
		f.has, f.payload = append(f.has, make([]bool, more)...), append(f.payload, make([]byte, more*fragmentUnit)...)
	}
	copy(f.payload[part.offset:], part.payload)
	for unit := part.offset / fragmentUnit; unit < units; unit++ {
		f.has[unit] = true
	}
	if f.size == 0 || slices.Contains(f.has, false) {
		return nil
	}
	whole := f.payload[:f.size]
	*f = fragmented{key: f.key, repeat: true}
	return whole
}

func (d *defragmenter) find(key fragmentKey, at frameMark) *fragmented {
	if i := slices.IndexFunc(d.open, func(f *fragmented) bool { return f.key == key }); i >= 0 {
		return d.open[i]
	}
	if len(d.open) == maxFragmented {
		d.drop(max(slices.IndexFunc(d.open, func(f *fragmented) bool { return f.repeat }), 0))
	}
	f := &fragmented{key: key, first: at}
	d.open = append(d.open, f)
	return f
}

func (d *defragmenter) drop(i int) {
	if f := d.open[i]; !f.repeat {
		d.giveUp(f)
	}
	d.open = slices.Delete(d.open, i, i+1)
}

func (d *defragmenter) flush() {
	for len(d.open) > 0 {
		d.drop(0)
	}
}

// start returns the payload up to its first hole.
func (f *fragmented) start() []byte {
	if hole := slices.Index(f.has, false); hole >= 0 {
		return f.payload[:hole*fragmentUnit]
	}
	return f.payload
}
