package sample

import "github.com/pktgen/pktgen/internal/model"

// WithExamples returns a packet's examples and then its [Branches]. There are none if no value can be sent as it.
func WithExamples(s *model.Schema, p *model.Packet) (cases []Case) {
	for _, example := range p.Examples {
		cases = append(cases, Case{Name: example.Name, Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	return append(cases, Branches(s, p)...)
}

// WholeLengths returns those of the lengths to which a self-test cuts a case that leave a packet too.
func (c Case) WholeLengths(s *model.Schema, p *model.Packet) (lengths []int) {
	reference := c.Codec(s, p)
	for length := 0; length < len(c.Bytes); length = nextCut(length, len(c.Bytes)) {
		if _, err := reference.DecodeAs(p, c.Bytes[:length]); err == nil {
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// nextCut returns the next length to which a case of some size is cut. Each cut costs a decoding, so a long
// case is cut at every byte only near its ends. Each self-test has the same function.
func nextCut(length, size int) int {
	const edge = 256
	if length < edge || length >= size-edge {
		return length + 1
	}
	return min(length+1+size/edge, size-edge)
}
