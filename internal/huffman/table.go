package huffman

// Symbols is how many codes there are: one for each byte, and then one for the end of a packet.
const Symbols = endOfPacket + 1

// Code returns a symbol's code, for a decoder in another language. It is the low width bits of value.
func Code(symbol int) (width uint8, value uint16) { return codes[symbol].bits, codes[symbol].value }
