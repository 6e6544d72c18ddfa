package pcap

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// segment is a TCP segment or a UDP datagram.
type segment struct {
	from, to netip.AddrPort
	time     time.Time
	udp      bool
	payload  []byte
	missing  int // bytes that were sent after the payload, and not captured

	seq, ack         uint32
	syn, fin, hasAck bool
}

// sameLinks names the links that gopacket knows under another number.
var sameLinks = map[layers.LinkType]gopacket.Decoder{
	layers.LinkTypeIPv4: layers.LinkTypeRaw, layers.LinkTypeIPv6: layers.LinkTypeRaw, 12: layers.LinkTypeRaw, 14: layers.LinkTypeRaw,
	layers.LinkTypePPP_HDLC: layers.LinkTypePPP, layers.LinkTypePPPEthernet: layers.LayerTypePPPoE,
}

// linkDecoder returns nil for a type of link that is not read.
func linkDecoder(link layers.LinkType) gopacket.Decoder {
	if int(link) < len(layers.LinkTypeMetadata) && layers.LinkTypeMetadata[link].DecodeWith != nil && link != layers.LinkTypeLinuxUSB {
		return link
	}
	return sameLinks[link]
}

// carriers are the layers that may lead to TCP or UDP. No other decoder is run on the input.
var carriers = gopacket.NewLayerClass([]gopacket.LayerType{
	layers.LayerTypeEthernet, layers.LayerTypeDot1Q, layers.LayerTypeLLC, layers.LayerTypeSNAP, layers.LayerTypeDot11, layers.LayerTypeDot11Data,
	layers.LayerTypePPPoE, layers.LayerTypePPP, layers.LayerTypeMPLS, layers.LayerTypeGRE, layers.LayerTypeERSPANII, layers.LayerTypeEtherIP,
	layers.LayerTypeIPv4, layers.LayerTypeIPv6, layers.LayerTypeIPv6HopByHop, layers.LayerTypeIPv6Routing, layers.LayerTypeIPv6Destination,
	layers.LayerTypeIPv6Fragment, layers.LayerTypeIPSecAH, layers.LayerTypeTCP, layers.LayerTypeUDP,
	layers.LayerTypeVXLAN, layers.LayerTypeGeneve, layers.LayerTypeGTPv1U,
})

const maxLayers = 32

// contents is what gopacket's decoders find in a frame. It is their [gopacket.PacketBuilder], so that
// it can keep the innermost addresses and stop before the application's bytes.
type contents struct {
	segment    segment
	hasSegment bool
	fragment   *fragment
	from, to   netip.Addr
	missing    int  // bytes of the innermost IP packet that were not captured
	whole      bool // a layer around that packet states its length, and overrules it

	data   []byte // what the running decoder was given
	last   gopacket.Layer
	layers int
}

var errHeader = errors.New("a header is cut or damaged")

// decode adds the layers in data. It fails if a header that may have led to TCP or UDP cannot be read.
func (c *contents) decode(first gopacket.Decoder, data []byte) (err error) {
	defer func() {
		if recover() != nil { // some decoders index without a check
			err = errHeader
		}
	}()
	c.data = slices.Clip(data)
	return first.Decode(c.data, c)
}

// NextDecoder is a decoder's last call.
func (c *contents) NextDecoder(next gopacket.Decoder) error {
	return c.decodeNext(next, c.last.LayerPayload())
}

func (c *contents) decodeNext(next gopacket.Decoder, data []byte) error {
	kind, named := next.(gopacket.LayerType)
	if number, ok := next.(interface{ LayerType() gopacket.LayerType }); ok && number.LayerType() != gopacket.LayerTypeZero {
		kind, named = number.LayerType(), true
	}
	if named && !carriers.Contains(kind) || c.fragment != nil || c.layers > maxLayers {
		return nil
	}
	c.data = slices.Clip(data)
	switch {
	case kind == layers.LayerTypeIPv6Routing: // its decoder refuses the types that are in use
		var header layers.IPv6ExtensionSkipper
		if header.DecodeFromBytes(c.data, c) != nil {
			return errHeader
		}
		return c.decodeNext(header.NextHeader, header.Payload)
	case kind == layers.LayerTypeLLC && len(c.data) == 0: // Wi-Fi has data frames with no data
		return nil
	case kind == layers.LayerTypeDot11 && c.last.LayerType() != layers.LayerTypeRadioTap:
		c.data = withChecksum(c.data)
	}
	err := next.Decode(c.data, c)
	if _, isIP := c.last.(gopacket.NetworkLayer); err != nil && (named || isIP || errors.Is(err, errHeader)) {
		return errHeader
	}
	return nil // the number of an unknown protocol also gives an error
}

// withChecksum makes room for the checksum that gopacket cuts off each 802.11 frame, though few captures keep it.
func withChecksum(frame []byte) []byte { return append(slices.Clip(frame), 0, 0, 0, 0) }

// AddLayer is also called for a header that is bad. TCP's is of use even if its options are cut or malformed.
func (c *contents) AddLayer(layer gopacket.Layer) {
	c.last = layer
	c.layers++
	switch l := layer.(type) {
	case *layers.PPPoE:
		c.whole = true
	case *layers.IPv4:
		if len(l.Contents) > 0 && c.data[2]|c.data[3] == 0 { // the network card is yet to cut it into segments, and it may exceed 64 KiB
			l.Payload = c.data[len(l.Contents):]
		}
		c.addIP(l.SrcIP, l.DstIP, int(l.Length))
		if l.NextLayerType() == gopacket.LayerTypeFragment {
			c.addFragment(l.Protocol, uint32(l.Id), l.FragOffset, l.Flags&layers.IPv4MoreFragments != 0)
		}
	case *layers.IPv6:
		c.addIP(l.SrcIP, l.DstIP, len(l.Contents)+int(l.Length))
		if len(l.Contents) > 0 && l.Length == 0 && l.HopByHop == nil { // as for IPv4, but gopacket stops here, with an error
			_ = c.decodeNext(l.NextHeader, l.Payload)
		}
	case *layers.IPv6Fragment:
		c.addFragment(l.NextHeader, l.Identification, l.FragmentOffset, l.MoreFragments)
	case *layers.TCP:
		s := segment{seq: l.Seq, ack: l.Ack, syn: l.SYN, fin: l.FIN, hasAck: l.ACK}
		if !l.RST { // what a reset carries is no part of the stream
			s.payload, s.missing = l.Payload, c.missing-(4*int(l.DataOffset)-len(l.Contents))
		}
		c.addSegment(s, uint16(l.SrcPort), uint16(l.DstPort), len(l.Contents) > 0 && s.missing >= 0)
	case *layers.UDP:
		s := segment{udp: true, payload: l.Payload, missing: max(int(l.Length)-len(c.data), 0)}
		c.addSegment(s, uint16(l.SrcPort), uint16(l.DstPort), l.Payload != nil)
	}
}

func (c *contents) addIP(from, to []byte, size int) {
	c.from, _ = netip.AddrFromSlice(from) // a bad header has none, and nothing follows it
	c.to, _ = netip.AddrFromSlice(to)
	c.missing = max(size-len(c.data), 0)
	if c.whole {
		c.missing = 0
	}
}

func (c *contents) addFragment(protocol layers.IPProtocol, id uint32, units uint16, more bool) {
	if carriers.Contains(protocol.LayerType()) {
		key := fragmentKey{c.from, c.to, protocol, id}
		c.fragment = &fragment{key, int(units) * fragmentUnit, c.last.LayerPayload(), !more && c.missing == 0}
	}
}

func (c *contents) addSegment(s segment, from, to uint16, good bool) {
	if good {
		s.from, s.to = netip.AddrPortFrom(c.from, from), netip.AddrPortFrom(c.to, to)
		c.segment, c.hasSegment = s, true
	}
}

// The rest of [gopacket.PacketBuilder] is of no use here.

func (*contents) SetTruncated()                                 {}
func (*contents) SetLinkLayer(gopacket.LinkLayer)               {}
func (*contents) SetNetworkLayer(gopacket.NetworkLayer)         {}
func (*contents) SetTransportLayer(gopacket.TransportLayer)     {}
func (*contents) SetApplicationLayer(gopacket.ApplicationLayer) {}
func (*contents) SetErrorLayer(gopacket.ErrorLayer)             {}
func (*contents) DumpPacketData()                               {}
func (*contents) DecodeOptions() *gopacket.DecodeOptions        { return &noOptions }

var noOptions gopacket.DecodeOptions
