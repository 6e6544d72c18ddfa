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

// Rule is a kind of change. Its name and class never change.
type Rule struct {
	Name    string
	Class   Class
	Summary string // as in docs/review.md
}

// rules lists every rule, in the order of the docs.
var rules []*Rule

func rule(class Class, name, summary string) *Rule {
	r := &Rule{name, class, summary}
	rules = append(rules, r)
	return r
}

var (
	formatChanged    = rule(Wire, "format-changed", "The schema went from binary to MessagePack, or back")
	packetRemoved    = rule(Wire, "packet-removed", "A packet is gone")
	packetShadowed   = rule(Wire, "packet-shadowed", "A longer header now takes some bytes of an `opcode: else` packet or of a shorter header")
	opcodeChanged    = rule(Wire, "opcode-changed", "A binary packet has another opcode")
	unionKeyChanged  = rule(Wire, "union-key-changed", "A MessagePack packet has another opcode")
	directionChanged = rule(Wire, "direction-changed", "A side no longer sends a packet")
	frameChanged     = rule(Wire, "frame-changed", "A frame has other fields, or a packet left its frame")
	fieldAdded       = rule(Wire, "field-added", "A field, constant or padding was inserted or appended")
	fieldRemoved     = rule(Wire, "field-removed", "A field, constant or padding is gone")
	fieldResized     = rule(Wire, "field-resized", "A number or padding has another width")
	fieldMoved       = rule(Wire, "field-moved", "Fields changed places, even if they have the same type")
	typeChanged      = rule(Wire, "type-changed", "A field has another kind of value, sign, `offset` or struct; in MessagePack also another width or `nullable`")
	endianChanged    = rule(Wire, "endian-changed", "A number has the other byte order")
	encodingChanged  = rule(Wire, "encoding-changed", "Text has another encoding")
	countChanged     = rule(Wire, "count-changed", "A list, text or bytes has another count, terminator, unit or sentinel")
	maskChanged      = rule(Wire, "mask-changed", "A split word is cut differently")
	constantChanged  = rule(Wire, "constant-changed", "A constant has another value, or is new in place of padding, or became a field")
	conditionChanged = rule(Wire, "condition-changed", "A field is sent for other values or versions")
	caseRemoved      = rule(Wire, "case-removed", "A value or version that had a layout is now refused")
	blockChanged     = rule(Wire, "block-changed", "A `size` or `zlib` block came, went, holds other fields or inflates less")
	optionalRemoved  = rule(Wire, "optional-removed", "An optional field is now required")
	trailingRefused  = rule(Wire, "trailing-refused", "Trailing bytes were ignored and are now an error")
	enumValueChanged = rule(Wire, "enum-value-changed", "An enum member or flag has another number")
	keyChanged       = rule(Wire, "key-changed", "A MessagePack member has another key")
	defaultChanged   = rule(Wire, "default-changed", "A MessagePack member has another default, or a context has a default with another layout")

	packetRenamed     = rule(API, "packet-renamed", "The same header and fields have another name")
	fieldRenamed      = rule(API, "field-renamed", "A field has another name in the same place")
	fieldRegrouped    = rule(API, "field-regrouped", "Fields moved into or out of a struct and kept their bytes")
	memberRemoved     = rule(API, "member-removed", "A generated type lost a member that was never sent")
	codeTypeChanged   = rule(API, "code-type-changed", "A member or context has another type in code and the same bytes")
	typeRenamed       = rule(API, "type-renamed", "A struct, enum or set of flags has another name")
	typeRemoved       = rule(API, "type-removed", "A struct, enum or set of flags is gone")
	enumMemberRenamed = rule(API, "enum-member-renamed", "An enum member or flag has another name and the same number")
	enumMemberRemoved = rule(API, "enum-member-removed", "An enum member or flag is gone; its number still survives a round trip")
	optionalAdded     = rule(API, "optional-added", "A required field is now optional, so senders must set its `Has` member")
	limitNarrowed     = rule(API, "limit-narrowed", "`min` or `max` makes the encoder refuse values that it took")
	contextChanged    = rule(API, "context-changed", "A context was renamed or removed")
	protocolRenamed   = rule(API, "protocol-renamed", "The protocol or its `union` has another name")

	packetAdded     = rule(Compatible, "packet-added", "A new packet")
	directionAdded  = rule(Compatible, "direction-added", "The other side now sends a packet too")
	frameAdded      = rule(Compatible, "frame-added", "A packet also travels in another frame")
	typeAdded       = rule(Compatible, "type-added", "A new struct, enum or set of flags")
	enumMemberAdded = rule(Compatible, "enum-member-added", "A new enum member or flag")
	fieldAppended   = rule(Compatible, "field-appended", "A new optional field at the end, or a MessagePack member at an unused key")
	paddingUsed     = rule(Compatible, "padding-used", "A new field takes the place of padding or a constant zero, and reads old bytes as zero")
	caseAdded       = rule(Compatible, "case-added", "A value or version that was refused now has a layout")
	limitWidened    = rule(Compatible, "limit-widened", "More is accepted: a wider `min` or `max`, ignored trailing bytes, padding for a constant zero")
	contextAdded    = rule(Compatible, "context-added", "A new context")
	defaultMoved    = rule(Compatible, "default-moved", "A context has another default with the same layouts")
)
