package capture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/logs"
	"github.com/pktgen/pktgen/internal/diag"
)

// entry is a header and the bytes under it. If it states no length, they go out as they come.
// Otherwise they are held, since none of them is of use unless all are there.
type entry struct {
	logs.Header
	open   bool
	line   int
	start  diag.Pos
	fenced bool // its bytes are a paste, and its header is the prose above that

	label  *Piece // the hex in the header's line, until what follows shows whether it is the first bytes
	isID   bool   // the label is one number, so it is bytes only if no rows follow
	rows   int
	bytes  []byte
	size   int // with those that are not kept
	damage error
	full   bool // it has had all its bytes
}

func (e *entry) sender() Sender { return Sender{From: e.From, Verb: e.Verb, Blocked: e.Blocked} }

func (e *entry) isHeld() bool { return e.open && (e.Length >= 0 || e.Buffer) }

// left returns how many bytes are still to come, or a negative number.
func (e *entry) left() int {
	if !e.open || e.Length < 0 || e.damage != nil {
		return -1
	}
	return e.Length - e.size
}

// header takes a line that names a direction.
func (t *text) header(line logs.Line) {
	if line.Form == logs.Row && t.entry.open && t.entry.rows > 0 {
		if w, _ := hex.SplitRow(t.src.Text[line.At:]); w.Offset > 0 { // each row of the dump has the header
			t.bytes(line)
			return
		}
	}
	if t.loose && line.Verb == 0 {
		t.emit(Piece{Kind: Stop})
	}
	t.endEntry()
	t.pause()
	t.section, t.lastRow, t.loose = mixedSection, 0, false
	t.entry = entry{Header: line.Header, open: true, line: t.src.Line, start: t.src.Pos(0)}
	switch {
	case line.Form == logs.None:
		t.literal.Declare(t.src.Text)
	case line.Doubt != logs.Sure:
		t.doubt(line, t.entry.sender())
	case line.Form == logs.Plain && (line.Length >= 0 || t.mayBeID(line)):
		label, _ := t.parse(line)
		label.Bytes, label.Line = slices.Clone(label.Bytes), t.src.Line
		t.entry.label, t.entry.isID = &label, t.mayBeID(line)
		if len(label.Bytes) == line.Length && !t.entry.isID {
			t.takeLabel()
		}
	default:
		t.bytes(line)
	}
}

// mayBeID reports a lone number that is one byte, or has 0x.
func (t *text) mayBeID(line logs.Line) bool {
	field := t.src.Text[line.At:line.End]
	return line.Lone && (len(field) <= 2 || strings.HasPrefix(field, "0x") && !strings.Contains(field, ","))
}

// takeLabel makes the end of the header's line the entry's first bytes.
func (t *text) takeLabel() {
	p := *t.entry.label
	t.entry.label, t.found = nil, true
	p.Sender = t.entry.sender()
	if t.addToEntry(&p, logs.Line{}, hex.DumpRow{}) {
		t.emit(p)
	}
}

// addToEntry gives a line's bytes to the entry above. It reports whether they are still to be emitted.
func (t *text) addToEntry(p *Piece, line logs.Line, row hex.DumpRow) bool {
	e := &t.entry
	if e.label != nil && !e.isID && line.Form != logs.Row {
		t.takeLabel()
	}
	e.label = nil
	if row.Restarts && row.From == 0 && e.rows > 0 && (e.isHeld() || e.full) {
		t.endEntry() // another dump, whose header is missing
	}
	if e.full && t.src.Col == 0 && !line.Worded {
		*e = entry{Header: e.Header, open: true, line: t.src.Line}
		e.damage = t.src.ErrorAt(0, "these bytes belong to no entry; the entry above is longer than its Length, or a header is missing")
	}
	if !e.open {
		return true
	}
	if line.Form == logs.Row && e.rows == 0 && !row.Restarts && p.Err == nil {
		p.Err = t.src.ErrorAt(line.At, "the entry's first row does not have offset 0; is one missing?")
	}
	e.rows, t.logged = e.rows+1, true
	if !e.isHeld() {
		return true
	}
	e.size += len(p.Bytes)
	switch {
	case e.damage != nil || p.Err != nil:
		e.damage = cmp.Or(e.damage, p.Err)
	case max(e.size, e.Length) > MaxPacketSize:
		e.damage = t.src.ErrorAt(0, "the entry is longer than the limit of %d MiB", MaxPacketSize>>20)
	case e.size > e.Length && !e.Buffer:
		e.damage = t.src.ErrorAt(0, "the entry on %v has more than its %d bytes", diag.Related(e.start), e.Length)
	default:
		e.bytes = append(e.bytes, p.Bytes...)
	}
	if e.damage == nil && e.size == e.Length {
		header := e.Header
		t.endEntry()
		t.entry = entry{Header: header, full: true, rows: 1}
	}
	return false
}

func (t *text) endEntry() {
	e := &t.entry
	if e.label != nil && (!e.isID || e.Length <= len(e.label.Bytes)) {
		t.takeLabel()
	}
	// Words such as "sent 20 bytes" promise no rows.
	if e.isHeld() && e.damage == nil && e.size < e.Length && (e.rows > 0 || e.Verb == 0) {
		e.damage = t.src.ErrorAt(0, "the entry on %v stops after %d of its %d bytes", diag.Related(e.start), e.size, e.Length)
	}
	p := Piece{Kind: Entry, Line: e.line, Sender: e.sender(), Bytes: e.bytes}
	switch {
	case e.damage != nil:
		p.Bytes, p.Err, p.Unread, t.found = nil, e.damage, e.size, true
	case e.Buffer:
		p.Kind = Buffer
	}
	switch {
	case len(p.Bytes) > 0 || p.Err != nil:
		t.emit(p)
	case e.open && e.rows > 0 && e.Verb == 0: // what a socket reads or writes at once need not be whole packets
		t.emit(Piece{Kind: Stop})
	}
	*e = entry{}
}
