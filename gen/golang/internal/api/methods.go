package api

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// Method is one of the exported methods of every packet.
type Method struct {
	Name      string
	summary   string // on a packet
	contract  string // on the interface
	signature func() *jen.Statement
}

var (
	AppendBinary = Method{
		"AppendBinary", "appends the whole packet to b.",
		"appends the whole packet to b. If a value cannot be sent as it is, it returns b as it was, and an error.",
		func() *jen.Statement { return jen.Params(spell.Input()).Params(jen.Index().Byte(), jen.Error()) },
	}
	MarshalBinary = Method{
		"MarshalBinary", "returns the whole packet in a new slice.",
		"returns the whole packet in a new slice.",
		func() *jen.Statement { return jen.Params().Params(jen.Index().Byte(), jen.Error()) },
	}
	UnmarshalBinary = Method{
		"UnmarshalBinary", "decodes the whole packet in b, and reuses the memory of p.",
		"decodes b, which is one whole packet, and does not keep it. It sets every member, and reuses the " +
			"packet's slices and its strings that have not changed. After an error the members may hold anything.",
		func() *jen.Statement { return jen.Params(spell.Input()).Error() },
	}
	EncodedSize = Method{
		"EncodedSize", "returns the number of bytes that AppendBinary appends.",
		"returns the number of bytes that AppendBinary appends, if it succeeds.",
		func() *jen.Statement { return jen.Params().Int() },
	}
	packetMethods = []Method{AppendBinary, MarshalBinary, UnmarshalBinary, EncodedSize}
)

// PacketMethod starts an exported method, up to its body. The receiver is p, and the parameter, if any, is b.
func PacketMethod(f *jen.File, p *model.Packet, m Method) *jen.Statement {
	return spell.Declare(f, m.Name+" "+m.summary).Add(spell.Receiver(p.Record)).Id(m.Name).Add(m.signature())
}
