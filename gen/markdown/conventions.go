package markdown

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// A note explains something that the tables only name. A page has those that it needs, in this order.
type note uint8

const (
	varints note = iota
	zigzags
	oddWidths
	bodyLengths
	checksums
	states
	setting
	formulas
	computedFields
	tagsApart
	nullables
	binaryGUIDs
	bitBlocks
	bitRanges
	bitData
	packedLists
	steps
	clamping
	changes
	nearChanges
	limits
	leniency
	waivedLimits
	requiredMembers
	secrets
	namedKeys
	timestamps
	guids
	anyValues
)

var noteTexts = [...]string{
	varints: "A `varint` has seven bits in each byte, the lowest first, and the top bit is set in every byte but the last: 300 is `AC 02`. " +
		"A negative number is its two's complement at the width of its type. " +
		"A writer uses the fewest bytes. A reader takes more, up to the field's greatest size, and refuses bits that the type does not have.",
	zigzags:     "A `zigzag` is a varint that holds 0, -1, 1, -2 and so on as 0, 1, 2, 3.",
	oddWidths:   "A type such as `u24` or `u48` has that many bits, and the same byte order as any other number.",
	bodyLengths: "A packet's body is what lies between its header and its trailer, if it has one.",
	checksums:   "A writer computes each checksum, and a reader refuses a packet in which one is wrong.",
	states: "Some packets exist only when a condition on the context holds. " +
		"At other times they cannot be sent, and their opcode is unknown or belongs to another packet.",
	setting: "A packet that sets a context does so for both sides, from the next packet on. Its formulas all read the context as it was before, " +
		"and a result that the context cannot hold makes it a bad packet.",
	formulas: "Formulas are exact, on whole numbers, with Python's precedence. `/` rounds down, `%` has the sign of the divisor, and a comparison counts as 0 or 1. " +
		"`len(x)` is the items, bytes or code units of `x`, and `ones(x)` its set bits. What is null or not sent counts as 0 or as empty. " +
		"It is an error to divide by zero, to shift by a negative count, or to need more than 64 bits.",
	computedFields: "A field that is `written as` a formula is worked out by the writer. A reader uses what it finds there, and does not compare it with the formula.",
	tagsApart:      "`tag(x)` is the tag of the struct that the union `x` holds.",
	nullables:      "A `nullable` value is a bool, and then the value if that is true. The bool is one byte or, in a bits block, one bit.",
	binaryGUIDs: "A `guid` is 16 bytes in the order of its text, and starts on a byte: `00112233-4455-6677-8899-aabbccddeeff` is `00 11 22 33 44 55 66 77 88` and so on. " +
		"A little-endian one has each of its first three groups reversed, as in .NET: `33 22 11 00 55 44 77 66 88`.",
	bitBlocks: "A bits block starts on a byte. Its fields follow each other bit by bit, and then zeros fill its last byte. " +
		"Its row says whether each number and each byte is filled from its lowest or its highest bit. " +
		"An offset such as `4:3` is in byte 4, after 3 of its bits.",
	bitRanges: "A number that is stored as `5 bits from -10` is sent as its distance from -10, in 5 bits.",
	bitData:   "In a bits block, text and bytes have their count if that comes first, then zeros up to a whole byte, and then their bytes.",
	steps: "A float with a `step` is sent as the integer floor((value - origin) / step + 0.5), and read as origin + integer × step, within its limits. " +
		"The origin is 0 unless the step says `from`. Both are worked out in 64-bit floats, with no fused operation.",
	clamping: "For a `clamped` float that is outside its limits, a writer sends the nearer one.",
	changes: "A struct of changes tells how to turn one value of another struct into the next. Both sides must have the first. " +
		"For each member `x`, the bit `xChanged` says whether its new value follows or, if `x` is a struct, its own changes.",
	nearChanges: "If `xNear` is set, `xBy` stands in place of the new value. It is added to the old one or, for a float, to its integer. " +
		"A sum outside the member's limits is an error.",
	packedLists: "A packed list is one string of bits: its count, if that comes first, then its items, then zeros up to a whole byte. " +
		"Each number and each byte is filled from its highest bit, unless the list says `lowest bit first`.",
	limits:          "A `min` or `max` binds both sides: a writer sends no value outside it, and a reader refuses one. NaN is outside every such limit.",
	waivedLimits:    "A reader takes a lenient member's numbers even if they are outside their limits.",
	requiredMembers: "A required member has a default outside its limits, so a reader refuses a packet that leaves it out.",
	secrets:         "A secret is sent like any other field, but is kept out of logs and errors.",
	leniency: "A lenient field is written like any other, though its text holds no NUL, but a reader forgives what careless peers do to it and to all inside it. " +
		"Text ends at its first NUL or where the bytes end, and what is ill-formed in it reads as U+FFFD. " +
		"If the packet or its sized block ends just before a number, that is zero; a constant, padding or a terminator then counts as there. " +
		"A number or a count may be outside its limits, but one that is cut in the middle is still an error.",
	namedKeys: "A packet or struct whose keys are in quotes is a map from those strings to its members, in place of an array. " +
		"It is written in the order of its table, and read in any order.",
	timestamps: "A `timestamp` is MessagePack's extension -1, in the shortest of its three forms. It is in UTC, in the years 1 to 9999.",
	guids:      "A `guid` is a string of 36 characters, such as `01234567-89ab-cdef-0123-456789abcdef`. A reader takes either case.",
	anyValues:  "An `any` is one MessagePack value of any kind, nil included.",
}

// conventions tells the reader how to read the tables.
func (p *page) conventions() {
	if p.binary() {
		p.binaryConventions()
	} else {
		p.msgpackConventions()
	}
	for n, text := range noteTexts {
		if p.needs.notes[note(n)] {
			p.paragraph(text)
		}
	}
	t := newTable("Checksum", "Width", "Polynomial", "Start", "Reflected", "Final XOR")
	for _, algorithm := range p.needs.algorithms {
		p.algorithm(algorithm, t)
	}
	p.table(t)
	if p.schema.SetsBudget {
		p.paragraph(fmt.Sprintf("A reader refuses a packet that would take more than %d bytes of memory.", p.schema.Budget))
	}
}

func (p *page) binaryConventions() {
	p.paragraph("Offsets and sizes are in bytes. Numbers are big-endian unless their type says otherwise. " +
		"An offset such as `12+` is the least that it can be, because what comes before it varies. " +
		"One such as `z4` is inside a zlib stream, once inflated. " +
		"A count is of items, code units or bytes; if it is a type, that number comes first.")
	if p.schema.Datagram {
		p.paragraph("Each packet is one datagram. If its header has no length, it ends where the datagram does.")
	}
}

func (p *page) msgpackConventions() {
	p.paragraph(pick(p.schema.Bare,
		"A packet, like a struct, is the MessagePack array of its members. Nothing in it says which packet it is, so the reader must know. ",
		"A packet is the MessagePack array `[union key, [members...]]`, and a struct is an array of its members. ") +
		"A member's key is its index in the array; a key that no member has is written as nil. " +
		"A reader gives missing members their defaults and skips extra ones. " +
		"Sizes are in bytes, for the shortest forms.")
	if p.schema.LZ4 {
		p.paragraph("A packet may be compressed with LZ4, as MessagePack-CSharp does it. `Lz4Block` is extension 99, which holds the inflated size and one block. " +
			"`Lz4BlockArray` is an array of extension 98, which holds each block's inflated size, and then the blocks as binary data. " +
			"A reader takes both, and plain packets too. Sizes here are before compression, and an offset such as `z4` is in the inflated bytes.")
	}
}

// algorithm explains a checksum, or gives it a row among the CRCs.
func (p *page) algorithm(algorithm model.Algorithm, crcs *table) {
	switch algorithm := algorithm.(type) {
	case model.CRC:
		hex := func(n uint64) string { return fmt.Sprintf("0x%0*X", (algorithm.Width+3)/4, n) }
		crcs.add(algorithm.String(), fmt.Sprint(algorithm.Width), hex(algorithm.Poly), hex(algorithm.Init), pick(algorithm.Reflect, "in and out", "no"), hex(algorithm.XorOut))
	case model.Sum:
		finish := map[model.Finish]string{model.AsIs: "", model.Negated: "the two's complement of ", model.Inverted: "the ones' complement of "}[algorithm.Finish]
		p.paragraph(fmt.Sprintf("`%s` is the low %s of %sthe sum of the bytes.", algorithm, pick(algorithm.Width == 8, "byte", "16 bits"), finish))
	case model.Xor8:
		p.paragraph("`xor8` is the exclusive or of the bytes.")
	default:
		panic(model.Unhandled{Case: algorithm})
	}
}
