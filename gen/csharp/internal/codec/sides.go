package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// senderOf is null for both sides.
func (g *Output) senderOf(sides model.Direction) string {
	if sides == model.FromBoth {
		return "null"
	}
	return g.Support("Sender") + "." + names.Pascal(sides.String())
}

// senderParameter returns what starts the parameters of a method that decodes a packet by its type, and the sender that it goes by.
func (g *Output) senderParameter(packet *model.Packet) (parameter, sender string) {
	if packet.NeedsSender {
		return g.Support("Sender") + " sender, ", "sender"
	}
	return "", g.senderOf(packet.From)
}

// SenderArgument returns the first argument of such a method, which is empty unless the packet NeedsSender.
func SenderArgument(packet *model.Packet, sender string) string {
	if packet.NeedsSender {
		return sender
	}
	return ""
}

// frameLiteral writes the frame member for one of a packet's headers. It is empty if there is only one.
func (g *Output) frameLiteral(h *model.Header) string {
	if h.Packet.Frame == nil {
		return ""
	}
	return g.Literal(&model.Literal{Value: h.FrameValue(), Enum: h.Packet.Frame.Type.(*model.Int).Enum})
}

// picksFrame reports whether a packet's encoder has the parameter asServer, with which a shard sends it in a header of its own side.
func (g *Output) picksFrame(packet *model.Packet) bool { return g.Target != Plain && packet.Sided() }

// frameToWrite returns the frame that an encoder goes by, given the member.
func (m *method) frameToWrite(x lower.Member, member string) string {
	if m.Mode != lower.Encode || !m.IsWhole() || x.Member != m.Key.Packet.Frame || !m.picksFrame(m.Key.Packet) {
		return member
	}
	others := []string{member + " == 0"}
	for _, h := range m.Key.Packet.Headers {
		if !h.Senders().Has(model.FromServer) {
			others = append(others, member+" == "+m.frameLiteral(h))
		}
	}
	return fmt.Sprintf("(asServer && (%s) ? %s : %s)", strings.Join(others, " || "), m.frameLiteral(m.Key.Packet.HeadersFrom(model.FromServer)[0]), member)
}

func (g *Output) unchosenFrame(packet *model.Packet) string {
	return "each side has its own header, and none is chosen: set Frame to " + packet.FrameChoices(func(h *model.Header) string {
		return g.Type(packet.Frame.Type.(*model.Int).Enum.Name) + "." + names.Pascal(h.Frame.Name)
	})
}
