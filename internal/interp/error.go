package interp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Kind is the cause of an error. An encoder's errors are all BadValue.
type Kind uint8

// The kinds of error.
const (
	Truncated Kind = iota + 1
	UnknownOpcode
	BadValue
	TrailingBytes
)

func (k Kind) String() string {
	return [...]string{"", "truncated", "unknown opcode", "bad value", "trailing bytes"}[k]
}

// Error says what is wrong with a packet, and where.
type Error struct {
	Kind   Kind
	Packet string // empty if it is not known yet
	Path   string // such as stages[2].percent; empty for the packet as a whole
	Offset int    // of the field in the packet; -1 from an encoder
	Detail string

	Inflated bool // Offset is within the bytes that LZ4 inflated to
	// Size is that of a packet whose length is outside its frame's limits, so that a stream can go on after it. Otherwise it is zero.
	Size int

	withinBlock bool          // what ran out is a block of stated length, not the input
	noNumber    bool          // a varint is ill-formed, so it is no unknown opcode either
	framedAs    *model.Header // tells the size of a packet whose opcode is unknown
}

func (e *Error) Error() string {
	place := strings.Trim(e.Packet+"."+e.Path, ".")
	if e.Offset >= 0 {
		place = strings.TrimSpace(fmt.Sprintf("%s at offset %d", place, e.Offset))
	}
	if e.Inflated {
		place += " of the inflated bytes"
	}
	return fmt.Sprintf("%s: %s: %s", place, e.Kind, e.Detail)
}

// place is where in a packet a walk stands.
type place struct {
	packet string
	steps  []step

	showSecrets bool
	secret      model.Type // of the secret member that the walk is inside, or nil
	secretSteps int        // those that lead to it
}

// step is a field's name or, if that is empty, a list's index.
type step struct {
	name  string
	index int
}

func (p *place) enter(name string) { p.steps = append(p.steps, step{name: name}) }
func (p *place) enterIndex(i int)  { p.steps = append(p.steps, step{index: i}) }
func (p *place) leave()            { p.steps = p.steps[:len(p.steps)-1] }

// within runs do one name further down the path.
func (p *place) within(name string, do func() *Error) *Error {
	p.enter(name)
	defer p.leave()
	return do()
}

// withinMember is within for a member that is sent as the type t. It may be nil, for a part of a word that is none.
func (p *place) withinMember(name string, m *model.Member, t model.Type, do func() *Error) *Error {
	if m != nil && m.Secret && !p.showSecrets && p.secret == nil {
		p.secret, p.secretSteps = t, len(p.steps)+1
		defer func() { p.secret = nil }()
	}
	return p.within(name, do)
}

// span returns what a trace may show of some bytes.
func (p *place) span(b []byte, start, end int, text string) Span {
	if p.secret != nil {
		member := place{steps: p.steps[:p.secretSteps]}
		return Span{Path: member.path(), Offset: start, Size: end - start, Secret: true}
	}
	return Span{Path: p.path(), Offset: start, Size: end - start, Bytes: b[start:end], Text: text}
}

func (p *place) path() string {
	var path strings.Builder
	for i, s := range p.steps {
		switch {
		case s.name == "":
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		case i > 0:
			path.WriteString("." + s.name)
		default:
			path.WriteString(s.name)
		}
	}
	return path.String()
}

func (p *place) errorf(kind Kind, offset int, format string, args ...any) *Error {
	err := &Error{Kind: kind, Packet: p.packet, Path: p.path(), Offset: offset, Detail: fmt.Sprintf(format, args...)}
	if kind == BadValue && p.secret != nil {
		err.Detail = model.SecretFault(p.secret)
	}
	return err
}

// refuse returns an encoder's error.
func (p *place) refuse(format string, args ...any) *Error {
	return p.errorf(BadValue, -1, format, args...)
}

// refuseAt is refuse for a name one step down.
func (p *place) refuseAt(name, format string, args ...any) *Error {
	return p.within(name, func() *Error { return p.refuse(format, args...) })
}

func bitsWord(n int) string {
	if n == 1 {
		return "1 bit"
	}
	return fmt.Sprintf("%d bits", n)
}

func bytesWord[N int | uint64](n N) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}
