package compat

// Class is how much a change breaks. A greater class breaks more.
type Class uint8

// The classes.
const (
	Compatible Class = iota
	API              // code that uses generated types must change, but the bytes stay
	Wire             // peers built from the two schemas misread or refuse each other
)

func (c Class) String() string { return [...]string{"compatible", "api", "wire"}[c] }

// Rule is a kind of change. Waivers and scripts know it by its name.
type Rule struct {
	Name    string
	Class   Class
	Summary string // as in docs/review.md
}

// Rules lists every rule, in the order of the docs.
var Rules []*Rule

func rule(class Class, name, summary string) *Rule {
	r := &Rule{name, class, summary}
	Rules = append(Rules, r)
	return r
}

var (
	schemaRemoved      = rule(Wire, "schema-removed", "`pktgen.yaml` no longer names a schema of this protocol")
	formatChanged      = rule(Wire, "format-changed", "The schema went from binary to MessagePack, or back")
	datagramChanged    = rule(Wire, "datagram-changed", "Packets went from a stream to datagrams, or back")
	envelopeChanged    = rule(Wire, "envelope-changed", "MessagePack packets gained or lost their envelope")
	compressionChanged = rule(Wire, "compression-changed", "`compression` came or went")
	packetRemoved      = rule(Wire, "packet-removed", "A packet is gone, or its opcode went to one that shares no name with it")
	packetAmbiguous    = rule(Wire, "packet-ambiguous", "With `envelope: none`, a side that sent one packet now sends several")
	packetShadowed     = rule(Wire, "packet-shadowed", "A longer header now takes some bytes of a shorter header, or of an `opcode: else` packet with fields")
	opcodeChanged      = rule(Wire, "opcode-changed", "A binary packet has another opcode")
	unionKeyChanged    = rule(Wire, "union-key-changed", "A MessagePack packet has another opcode, or a struct has another key or tag in a union")
	directionChanged   = rule(Wire, "direction-changed", "A side no longer sends a packet")
	whenNarrowed       = rule(Wire, "when-narrowed", "A packet no longer exists in some contexts")
	contextNarrowed    = rule(Wire, "context-narrowed", "A context's `min` or `max` drops values, so those peers are no longer served")
	frameChanged       = rule(Wire, "frame-changed", "A frame has another header or trailer, its length counts other bytes, or a packet left its frame")
	checksumChanged    = rule(Wire, "checksum-changed", "A checksum has another algorithm, width, byte order, start or `salt`")
	fieldAdded         = rule(Wire, "field-added", "A field, constant or padding was inserted or appended, or a new MessagePack member is required")
	fieldRemoved       = rule(Wire, "field-removed", "A field, constant or padding is gone")
	fieldResized       = rule(Wire, "field-resized", "A number or padding has another width")
	fieldMoved         = rule(Wire, "field-moved", "Fields changed places, even if they have the same type, or a name is now at another place")
	typeChanged        = rule(Wire, "type-changed", "A field has another kind of value, sign, `offset`, `nullable`, struct or union; in MessagePack also another width")
	scaleChanged       = rule(Wire, "scale-changed", "Another `step` or `min` makes the same bits another number")
	formChanged        = rule(Wire, "form-changed", "A number went from one of fixed width, `varint`, `zigzag` and a converted type to another, or has another `near`")
	endianChanged      = rule(Wire, "endian-changed", "A number or a `bits` block has the other order")
	encodingChanged    = rule(Wire, "encoding-changed", "Text has another encoding")
	countChanged       = rule(Wire, "count-changed", "A list, text or bytes has another count, terminator, unit or sentinel")
	maskChanged        = rule(Wire, "mask-changed", "A split word is cut differently")
	constantChanged    = rule(Wire, "constant-changed", "A constant has another value, or is new in place of padding, or became a field")
	conditionChanged   = rule(Wire, "condition-changed", "A field is sent for other values or versions")
	formulaChanged     = rule(Wire, "formula-changed", "An `is`, a union's `tag` or a converted type has another formula")
	setsChanged        = rule(Wire, "sets-changed", "A packet has another `sets`")
	caseRemoved        = rule(Wire, "case-removed", "A value or version that had a layout is now refused, or a struct left a union")
	blockChanged       = rule(Wire, "block-changed", "A `size` or `zlib` block came, went, holds other fields or inflates less; spare bits moved")
	optionalRemoved    = rule(Wire, "optional-removed", "An optional field is now required")
	trailingRefused    = rule(Wire, "trailing-refused", "Trailing bytes were ignored and are now an error")
	leniencyRemoved    = rule(Wire, "leniency-removed", "A packet or field is no longer `lenient`")
	limitNarrowed      = rule(Wire, "limit-narrowed", "`min`, `max`, `maxSize` or a `closed` enum refuses values that old peers may send")
	limitLowered       = rule(Wire, "limit-lowered", "A decoder refuses more: `maxMemory` or `maxDepth` is lower, or a tree has more structs to a level")
	enumValueChanged   = rule(Wire, "enum-value-changed", "A member has another number in an enum or set of flags that is sent")
	keyChanged         = rule(Wire, "key-changed", "A MessagePack member has another key, or a struct went between keys by name and by index")
	defaultChanged     = rule(Wire, "default-changed", "A MessagePack member has another default, or a context has a default with another layout")
	notCompared        = rule(Wire, "not-compared", "A packet could not be compared, so it may have changed in any way")

	catchAllNarrowed  = rule(API, "catch-all-narrowed", "A new header takes some opcodes from an `opcode: else` packet that holds only bytes")
	enumRenumbered    = rule(API, "enum-renumbered", "A member has another number in an enum or set of flags that is never sent")
	packetRenamed     = rule(API, "packet-renamed", "The same header and fields have another name")
	fieldRenamed      = rule(API, "field-renamed", "A field has another name in the same place")
	fieldRegrouped    = rule(API, "field-regrouped", "Fields moved into or out of a struct and kept their bytes")
	memberRemoved     = rule(API, "member-removed", "A generated type lost a member that was never sent, or a bool that `nullable` replaces")
	codeTypeChanged   = rule(API, "code-type-changed", "A member, type or context has another type in code and the same bytes")
	typeRenamed       = rule(API, "type-renamed", "A struct, union, enum or set of flags has another name")
	typeRemoved       = rule(API, "type-removed", "A struct, union, enum or set of flags is gone")
	enumMemberRenamed = rule(API, "enum-member-renamed", "An enum member or flag has another name and the same number")
	enumMemberRemoved = rule(API, "enum-member-removed", "An enum member or flag is gone; unless the enum is closed, its number is still read")
	optionalAdded     = rule(API, "optional-added", "A required field is now optional, so senders must set its `Has` member")
	sendingNarrowed   = rule(API, "sending-narrowed", "Only the encoder refuses more: a `lenient` field has a narrower limit, `clamp` is gone, or `frame` must be chosen")
	contextChanged    = rule(API, "context-changed", "A context was renamed or removed")
	protocolRenamed   = rule(API, "protocol-renamed", "The protocol or its `union` has another name")
	importRemoved     = rule(API, "import-removed", "A protocol is no longer imported")

	nameRespelled   = rule(Compatible, "name-respelled", "A name is spelled differently, and generated code stays the same")
	packetAdded     = rule(Compatible, "packet-added", "A new packet")
	directionAdded  = rule(Compatible, "direction-added", "The other side now sends a packet too")
	whenWidened     = rule(Compatible, "when-widened", "A packet exists in more contexts")
	frameAdded      = rule(Compatible, "frame-added", "A packet also travels in another frame")
	typeAdded       = rule(Compatible, "type-added", "A new struct, union, enum or set of flags")
	enumMemberAdded = rule(Compatible, "enum-member-added", "A new enum member or flag")
	fieldAppended   = rule(Compatible, "field-appended", "A new optional field at the end, or a MessagePack member at an unused key")
	paddingUsed     = rule(Compatible, "padding-used", "A new field takes the place of padding, spare bits or a constant zero, and reads old bytes as zero")
	caseAdded       = rule(Compatible, "case-added", "A value or version that was refused now has a layout, or a struct joined a union")
	limitWidened    = rule(Compatible, "limit-widened", "More is accepted: a wider `min` or `max`, an enum that is no longer `closed`, a higher `maxSize`, `maxMemory` or `maxDepth`, `clamp`, `lenient`, ignored trailing bytes, padding for a constant zero")
	secrecyChanged  = rule(Compatible, "secrecy-changed", "A field became a secret, or is no longer one")
	importAdded     = rule(Compatible, "import-added", "Another protocol is imported")
	contextAdded    = rule(Compatible, "context-added", "A new context")
	contextWidened  = rule(Compatible, "context-widened", "A context's `min` or `max` allows more values")
	defaultMoved    = rule(Compatible, "default-moved", "A context has another default with the same layouts")
)
