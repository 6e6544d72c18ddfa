package messagepack

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// constantBytes is the Go expressions of bytes that are always the same.
type constantBytes []string

func (c constantBytes) with(code string, n uint64, size int) constantBytes {
	c = append(c, code)
	for _, b := range model.Big.Append(nil, n, size) {
		c = append(c, fmt.Sprintf("0x%02X", b))
	}
	return c
}

// recordKind returns what a record is on the wire, as the names of helpers spell it.
func recordKind(r *model.Record) string {
	if r.NamedKeys {
		return "Map"
	}
	return "Array"
}

// packedKey returns the bytes that come before a member: its key as a string, or none in an array.
func packedKey(m *model.Member) string {
	n := len(m.KeyName)
	switch {
	case !m.Owner.NamedKeys:
		return ""
	case n < 32:
		return string([]byte{0xA0 | byte(n)}) + m.KeyName
	case n <= math.MaxUint8:
		return string([]byte{0xD9, byte(n)}) + m.KeyName
	case n <= math.MaxUint16:
		return string(model.Big.Append([]byte{0xDA}, uint64(n), 2)) + m.KeyName
	}
	return string(model.Big.Append([]byte{0xDB}, uint64(n), 4)) + m.KeyName
}

// keyLiteral returns packedKey as a constant, with its header in hex.
func keyLiteral(m *model.Member) *jen.Statement {
	var header strings.Builder
	for _, c := range []byte(strings.TrimSuffix(packedKey(m), m.KeyName)) {
		fmt.Fprintf(&header, `\x%02X`, c)
	}
	return jen.Id(`"` + header.String() + strconv.Quote(m.KeyName)[1:])
}

func recordHead(r *model.Record) constantBytes {
	switch n, kind := uint64(arrayLength(r)), recordKind(r); {
	case n == 0:
		return constantBytes{"codeFix" + kind}
	case n < 16:
		return constantBytes{fmt.Sprint("codeFix", kind, "|", n)}
	default: // The limit on keys is far below 65,536.
		return constantBytes{}.with("code"+kind+"16", n, 2)
	}
}

// packetHead returns all that comes before a packet's first member.
func (plan *packPlan) packetHead(p *model.Packet) constantBytes {
	if plan.schema.Bare {
		return recordHead(p.Record)
	}
	return append(unionHead(p.Key), recordHead(p.Record)...)
}

// unionHead returns the start of the array [key, struct].
func unionHead(n int32) constantBytes {
	head, key := constantBytes{"codeFixArray|2"}, model.Signed(int64(n))
	if -32 <= n && n <= math.MaxInt8 {
		return append(head, spell.NumberText(model.Uint(uint64(byte(n))), key.Negative()))
	}
	form, code := model.Scalar{Bits: 8, Signed: key.Negative()}, "codeUint"
	for !form.Range().Has(key) {
		form.Bits *= 2
	}
	if form.Signed {
		code = "codeInt"
	}
	return head.with(fmt.Sprint(code, form.Bits), key.Bits(), form.Bits/8)
}
