package pcap

import (
	"net/netip"
	"slices"

	"github.com/gopacket/gopacket/layers"
)

const (
	maxFragmented = 64 // IP packets that are being put together at once
	maxIPSize     = 1 << 16
	fragmentUnit  = 8 // offsets are multiples of it
)

// defragmenter puts fragments of IP packets together.
type defragmenter struct {
	open    []*fragmented // oldest first
	dropped int
}

type fragmentKey struct {
	from, to netip.Addr
	protocol layers.IPProtocol
	id       uint32
}

type fragmented struct {
	key     fragmentKey
	payload []byte
	has     []bool // for each unit of payload
	size    int    // 0 until the last fragment is seen
}

// add takes a fragment, and returns the packet if that completes it.
func (d *defragmenter) add(p ipPacket) (ipPacket, bool) {
	end := p.offset + len(p.payload)
	if len(p.payload) < p.size {
		return p, p.offset == 0 // it can never be whole, but its first part says whose it is
	}
	if end > maxIPSize {
		d.dropped++
		return p, false
	}
	f := d.find(fragmentKey{p.from, p.to, p.protocol, p.id})
	units := (end + fragmentUnit - 1) / fragmentUnit
	if more := units - len(f.has); more > 0 {
		f.has, f.payload = append(f.has, make([]bool, more)...), append(f.payload, make([]byte, more*fragmentUnit)...)
	}
	copy(f.payload[p.offset:], p.payload)
	for unit := p.offset / fragmentUnit; unit < units; unit++ {
		f.has[unit] = true
	}
	if !p.more {
		f.size = end
	}
	if f.size == 0 || slices.Contains(f.has, false) {
		return p, false
	}
	d.open = slices.DeleteFunc(d.open, func(other *fragmented) bool { return other == f })
	p.payload, p.size = f.payload[:f.size], f.size
	return p, true
}

func (d *defragmenter) find(key fragmentKey) *fragmented {
	if i := slices.IndexFunc(d.open, func(f *fragmented) bool { return f.key == key }); i >= 0 {
		return d.open[i]
	}
	if len(d.open) == maxFragmented {
		d.open, d.dropped = slices.Delete(d.open, 0, 1), d.dropped+1
	}
	f := &fragmented{key: key}
	d.open = append(d.open, f)
	return f
}
