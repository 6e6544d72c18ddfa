package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

const (
	rowBytes     = 8
	bytesWidth   = 3*rowBytes - 1
	offsetWidth  = 6
	maxPathWidth = 40
	unreadRows   = 4 // of the bytes at an error
)

const hexDigits = "0123456789ABCDEF"

// Terminal styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

// AppendDump appends a packet as a table of offsets, bytes, fields and values.
func AppendDump(dst []byte, p *Packet, color bool) []byte {
	d := dump{out: dst, color: color, guarded: p.Guarded}
	for _, span := range p.Spans {
		d.pathWidth = max(d.pathWidth, min(utf8.RuneCountInString(span.Path), maxPathWidth))
		if span.InBits {
			d.bitsWidth = max(d.bitsWidth, len(layout.BitColumn(span.Bit, span.Width)))
		}
	}
	d.title(p)
	end := 0
	for _, span := range p.Spans {
		d.span(span)
		if !span.Inflated {
			end = max(end, span.Offset+span.Size)
		}
	}
	switch {
	case p.Omitted > 0:
		d.indent()
		d.out = fmt.Appendf(d.out, "and %d more fields\n", p.Omitted)
	case p.Err == nil && end < len(p.Bytes):
		d.span(interp.Span{Offset: end, Size: len(p.Bytes) - end, Bytes: p.Bytes[end:], Text: "ignored", Opaque: true})
	}
	for _, setting := range p.Sets {
		d.indent()
		d.out = fmt.Appendf(d.out, "sets %s\n", setting)
	}
	if p.Err != nil {
		d.fault(p, end)
	}
	return d.out
}

type dump struct {
	out       []byte
	color     bool
	guarded   bool // bytes that no field explains are hidden
	pathWidth int
	bitsWidth int // of the bit and the width after an offset; 0 if the packet has none
}

func (d *dump) write(style, text string) {
	if d.color && text != "" {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	d.out = append(d.out, text...)
}

func (d *dump) pad(n int) {
	for range n {
		d.out = append(d.out, ' ')
	}
}

func (d *dump) title(p *Packet) {
	name := cmp.Or(p.Name(), "?")
	d.write(bold, fmt.Sprintf("#%d %s", p.Number, name))
	var facts []string
	if p.From != model.FromBoth {
		facts = append(facts, "from "+p.From.String())
	}
	switch {
	case p.Hidden:
		facts = append(facts, "left out of the log")
	case p.Unsized:
	default:
		facts = append(facts, count(len(p.Bytes), "byte"))
	}
	if p.Blocked {
		facts = append(facts, "blocked")
	}
	if p.Line > 0 {
		facts = append(facts, fmt.Sprintf("line %d", p.Line))
	}
	if p.Connection != "" {
		facts = append(facts, p.Time.Format(timeLayout), p.Connection)
	}
	if len(facts) > 0 {
		d.write(faint, " ("+strings.Join(facts, ", ")+")")
	}
	d.out = append(d.out, '\n')
}

// indent starts a line under the bytes.
func (d *dump) indent() { d.pad(offsetWidth + d.bitsWidth + 2) }

// place starts a line with where a span lies.
func (d *dump) place(span interp.Span) {
	offset, bits := strconv.Itoa(span.Offset), ""
	if span.InBits {
		bits = layout.BitColumn(span.Bit, span.Width)
	}
	if span.Inflated {
		offset = "z" + offset
	}
	d.pad(offsetWidth - len(offset))
	d.write(faint, offset+bits)
	d.pad(d.bitsWidth - len(bits) + 2)
}

// row starts a line with an offset and up to rowBytes bytes, and returns how wide the bytes are.
func (d *dump) row(offset int, inflated bool, b []byte) int {
	d.place(interp.Span{Offset: offset, Inflated: inflated})
	return d.hex(b)
}

func (d *dump) hex(b []byte) int {
	before := len(d.out)
	for i, c := range b[:min(len(b), rowBytes)] {
		if i > 0 {
			d.out = append(d.out, ' ')
		}
		d.out = append(d.out, hexDigits[c>>4], hexDigits[c&15])
	}
	return len(d.out) - before
}

// stars is hex for any number of bytes that must not be shown.
func (d *dump) stars() int {
	const stars = "** ** **"
	d.write(faint, stars)
	return len(stars)
}

func (d *dump) span(span interp.Span) {
	if span.Secret {
		span.Text = "(hidden)"
	}
	if span.Opaque && d.guarded {
		span.Bytes = nil
	}
	d.place(span)
	if span.Secret || span.Bytes == nil && span.Size > 0 {
		d.pad(bytesWidth + 2 - d.stars())
	} else {
		d.pad(bytesWidth + 2 - d.hex(span.Bytes))
	}
	d.write(cyan, span.Path)
	if span.Text != "" {
		d.pad(max(d.pathWidth-utf8.RuneCountInString(span.Path), 0) + 2)
		d.write(green, diag.Printable(span.Text))
	}
	if span.Lenient != "" {
		d.pad(2)
		d.write(yellow, "(lenient: "+span.Lenient+")")
	}
	d.out = append(d.out, '\n')
	for at := rowBytes; at < len(span.Bytes); at += rowBytes {
		d.row(span.Offset+at, span.Inflated, span.Bytes[at:])
		d.out = append(d.out, '\n')
	}
}

// fault shows the bytes from the error on, with a mark under the first.
func (d *dump) fault(p *Packet, read int) {
	offset, path, reason := 0, "", p.Err.Error()
	var fault *interp.Error
	if errors.As(p.Err, &fault) {
		offset, path, reason = min(max(fault.Offset, 0), len(p.Bytes)), fault.Path, fault.Kind.String()
		if fault.Detail != "" {
			reason += ": " + fault.Detail
		}
		if fault.Inflated {
			d.inflatedFault(fault, reason)
			return
		}
	}
	if read < offset && p.Omitted == 0 {
		d.span(interp.Span{Offset: read, Size: offset - read, Bytes: p.Bytes[read:offset], Opaque: true})
	}
	rest := p.Bytes[offset:]
	d.place(interp.Span{Offset: offset})
	var width int
	if d.guarded && len(rest) > 0 {
		width, rest = d.stars(), nil
		reason += "; the bytes may hold a secret, which --show-secrets shows"
	} else {
		width = d.hex(rest)
	}
	if path != "" {
		d.pad(bytesWidth + 2 - width)
		d.write(red, path)
	}
	d.mark(reason)
	for at := rowBytes; at < len(rest); at += rowBytes {
		if at == unreadRows*rowBytes {
			d.indent()
			d.out = append(d.out, "…\n"...)
			break
		}
		d.row(offset+at, false, rest[at:])
		d.out = append(d.out, '\n')
	}
}

// inflatedFault is fault for bytes that are not at hand, since the whole packet was compressed.
func (d *dump) inflatedFault(fault *interp.Error, reason string) {
	d.row(fault.Offset, true, nil)
	if fault.Path != "" {
		d.pad(bytesWidth + 2)
		d.write(red, fault.Path)
	}
	d.mark(reason)
}

// mark ends a row, and points at its first byte.
func (d *dump) mark(reason string) {
	d.out = append(d.out, '\n')
	d.indent()
	d.write(red, "^^ "+diag.Printable(reason))
	d.out = append(d.out, '\n')
}
