package capture

import (
	"cmp"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/logs"
	"github.com/pktgen/pktgen/internal/model"
)

// text turns lines into pieces. A line is bytes, words, or bytes behind words; any other is damage.
// Words are passed over, unless they name a direction. Then they are a header, and start an entry.
type text struct {
	src       *hex.Source
	format    Format
	datagrams bool
	out       []Piece // of the last line
	buf       []byte

	plain   hex.Plain
	literal hex.Literal
	dump    hex.Dump
	entry   entry
	lastRow int // how many bytes the line above had, if nothing else
	rowLine int // the number of the last line that was a row of a dump

	lastFrom model.Direction // for the next part of a long line
	followed Format          // what tshark's banner said
	section  section
	fenced   bool // a Markdown fence has been seen, so what stands outside is prose
	inFence  bool
	logged   bool // a header has had bytes
	loose    bool // there are bytes of no entry since the last header

	found       bool  // any bytes, or what may be some
	unexplained error // the fault in the first words, if they were meant as hex
}

// section is what the input or a fence started with.
type section uint8

const (
	unknownSection section = iota
	hexSection             // bare hex, so words are a fault in it
	mixedSection
)

// What "tshark -z follow,tcp,raw" prints. Its banner names it, so no flag does.
const (
	followTCP Format = "Follow: tcp,raw"
	followUDP Format = "Follow: udp,raw"
)

const hiddenNotice = "[ACCOUNT CREDENTIALS HIDDEN]"

func (t *text) emit(p Piece) {
	p.Line = cmp.Or(p.Line, t.src.Line)
	t.out = append(t.out, p)
}

// read takes the source's current line, or the next part of a long one.
func (t *text) read() error {
	src := t.src
	line := strings.TrimSpace(src.Text)
	switch {
	case src.Col > 0 || t.plain.InBlockComment():
		t.bytes(logs.Line{Form: logs.Plain, End: len(src.Text)})
	case strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 || strings.HasPrefix(line, "~~~") && !strings.HasPrefix(line, "~~~~~"):
		t.fence()
	case t.literal.Continues(src.Text):
		if err := src.Complete(); err != nil {
			return err
		}
		t.bytes(logs.Line{Form: logs.Literal})
	case hex.IsBlankOrComment(line) && !src.Partial || t.dump.Star(line):
		t.blank(line)
	case Format(line) == followTCP || Format(line) == followUDP:
		t.followed = Format(line)
	case hex.IsRuler(src.Text) || hex.IsFollowBanner(src.Text):
		t.section = mixedSection
	case line == hiddenNotice && t.entry.open:
		t.emit(Piece{Kind: Hidden, Line: t.entry.line, Sender: t.entry.sender()})
		t.entry, t.found = entry{}, true
	default:
		return t.split()
	}
	return nil
}

func (t *text) split() error {
	src := t.src
	bare := logs.Line{Form: logs.Plain, End: len(src.Text)}
	start := len(src.Text) - len(strings.TrimLeft(src.Text, " \t"))
	if t.isRow(src.Text) && !logs.StartsWithClock(src.Text) {
		t.bytes(logs.Line{Form: logs.Row})
		return nil
	}
	coded := strings.ContainsAny(src.Text, `[{"'`) && start < len(src.Text) && hex.StartsLiteral(src.Text, start)
	trial := t.plain
	_, notHex := t.appendPlain(t.buf[:0], &trial, bare)
	if notHex == nil && !coded && !logs.StartsWithClock(src.Text) && !strings.Contains(src.Text, "[[") {
		t.bytes(bare)
		return nil
	}
	if err := src.Complete(); err != nil {
		return err
	}
	line := logs.Split(src.Text, t.isRow)
	bare.End = len(src.Text)
	prose := t.fenced && !t.inFence && logs.HasWord(src.Text)
	switch {
	case prose && !line.Names() && line.Form == logs.Plain:
		line.Doubt = logs.Cited
	case line.Form == logs.None && !line.Worded, t.section == hexSection && !line.Names() && line.Form != logs.Literal && !prose:
		line = bare // which fails
	}
	switch {
	case line.Names():
		t.header(line)
	case line.Form == logs.None || line.Doubt != logs.Sure:
		t.words(line)
	default:
		t.bytes(line)
	}
	if line.Form == logs.None && t.unexplained == nil {
		t.unexplained = notHex
	}
	return nil
}

// isRow tells a row of a dump from plain hex whose first group is long. Within a dump or an entry, it takes less.
func (t *text) isRow(line string) bool {
	w, ok := hex.SplitRow(line)
	switch {
	case !ok || t.format == Hex || t.format == Lines || t.followed != "" || t.section == hexSection:
		return false
	case len(w.Groups) == 0:
		return t.dump.Started() && !w.Colon && (t.dump.Expects(w) || t.dump.Starred()) && strings.TrimSpace(line[w.End():]) == "" ||
			t.dump.Expects(w) && !logs.HasWord(line[w.End():min(len(line), w.End()+12)])
	case t.format == Dump || t.dump.Expects(w) || t.dump.Starred() || hex.StartsDump(line):
		return true
	}
	single := len(w.Groups[0].Digits) == 2
	return (t.dump.Started() || t.entry.open || t.logged) && (w.Colon || single && (w.Offset == 0 || w.Groups[0].Gap > 1 || w.Offset%hex.RowBytes == 0 && t.dump.Started()))
}

func (t *text) fence() {
	t.fenced, t.inFence, t.section = true, !t.inFence, unknownSection
	if t.entry.rows > 0 || !t.inFence {
		t.endEntry()
	}
	t.entry.fenced = true
	t.pause()
}

// blank ends a datagram, unless the row above was full: a paste may be double-spaced.
func (t *text) blank(line string) {
	if line != "" {
		return
	}
	if t.lastRow%hex.RowBytes != 0 || t.lastRow == 0 {
		if t.entry.Buffer && t.entry.rows > 0 {
			t.endEntry()
		}
		t.emit(Piece{Kind: Pause})
	}
	t.lastRow = 0
}

// pause ends a list or a dump, and says that a packet may start.
func (t *text) pause() {
	if err := cmp.Or(t.literal.End(t.src), t.dump.End(t.src)); err != nil {
		t.emit(Piece{Err: err, Sender: t.entry.sender()})
	}
	t.plain = hex.Plain{}
	t.emit(Piece{Kind: Pause})
}

// words takes a line with no direction, and with no bytes that it is sure of.
func (t *text) words(line logs.Line) {
	if t.lastRow > 0 && !t.dump.Started() && t.entry.Verb == 0 {
		t.emit(Piece{Kind: Stop}) // they may stand for bytes that were left out
	}
	t.endEntry()
	t.section, t.lastRow = mixedSection, 0
	t.literal.Declare(t.src.Text)
	if line.Form == logs.Plain {
		t.doubt(line, Sender{})
	}
}

func (t *text) doubt(line logs.Line, sender Sender) {
	p := Piece{Kind: Doubtful, Sender: sender, Label: t.label(line)}
	if line.Doubt == logs.Cited {
		p.Kind = Cited
	}
	p.Bytes, p.Err = new(hex.Plain).Append(nil, t.src, line.At, line.End)
	if len(p.Bytes) > 0 {
		t.found = true
		t.emit(p)
	}
}

func (t *text) label(line logs.Line) string {
	words := strings.Fields(t.src.Text[:line.At])
	if line.Form != logs.Plain || len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// parse reads the bytes of a line. A row says what else it shows.
func (t *text) parse(line logs.Line) (p Piece, row hex.DumpRow) {
	switch line.Form {
	case logs.Row:
		t.rowLine = t.src.Line
		t.buf, row, p.Err = t.dump.Append(t.buf[:0], t.src, line.At, t.entry.left())
	case logs.Literal:
		var end int
		t.buf, end, p.Err = t.literal.Append(t.buf[:0], t.src, line.At)
		p.Guess = t.literal.Guess
		if p.Err == nil && logs.HoldsBytes(t.src.Text[end:]) {
			p.Err = t.src.ErrorAt(end, "more bytes follow the literal; put them on a line of their own")
		}
	case logs.Plain, logs.None:
		t.buf, p.Err = t.appendPlain(t.buf[:0], &t.plain, line)
		if p.Err == nil && len(t.buf) > 0 && !line.Worded && t.dump.Started() && t.rowLine == t.src.Line-1 { // it may be a wrapped column of text
			t.buf, p.Err = t.buf[:0], t.src.ErrorAt(0, "expected a row of a dump, which starts with an offset; for plain hex use --input hex")
		}
	}
	p.Bytes = t.buf
	return p, row
}

func (t *text) appendPlain(dst []byte, plain *hex.Plain, line logs.Line) ([]byte, error) {
	if text := t.src.Text[line.At:line.End]; t.entry.left() > 0 && t.src.Col == 0 {
		if w := hex.SplitBareRow(text); len(w.Groups) > 0 && w.DropColumn(text, t.entry.left()) && w.HasText() {
			return w.AppendBytes(dst), nil
		}
	}
	return plain.Append(dst, t.src, line.At, line.End)
}

// bytes takes a line of bytes that starts no entry.
func (t *text) bytes(line logs.Line) {
	starts := t.src.Col == 0 && !t.literal.InList()
	p, row := t.parse(line)
	if len(p.Bytes) == 0 && p.Err == nil && line.Form != logs.Literal {
		return
	}
	bare := line.Form == logs.Plain && !line.Worded
	if t.section == unknownSection && p.Err == nil {
		t.section = mixedSection
		if bare && (!t.entry.open || t.entry.fenced) {
			t.section = hexSection
		}
	}
	t.lastRow = 0
	if !line.Worded && line.Form != logs.Literal {
		t.lastRow = len(p.Bytes)
	}
	t.found = t.found || len(p.Bytes) > 0 || p.Err != nil
	if !t.addToEntry(&p, line, row) {
		return
	}
	p.Sender, p.Label = t.entry.sender(), t.label(line)
	p.Stray, t.loose = t.logged && !t.entry.open, t.loose || !t.entry.open
	p.Datagram = t.format == Lines || t.followed == followUDP
	switch {
	case t.entry.open:
	case t.followed != "":
		p.From, p.Indented = model.FromClient, true
		if strings.HasPrefix(t.src.Text, "\t") || t.src.Col > 0 && t.lastFrom == model.FromServer {
			p.From = model.FromServer
		}
	case row.From != 0:
		p.From, p.Indented, p.Stray = row.From, true, false
	}
	t.lastFrom = p.From
	// Where a line is a datagram, or was logged or written by itself, a packet is likely to start with it.
	eachLine := p.Datagram || t.datagrams && t.format != Hex && (!t.entry.open || t.entry.fenced) && line.Form == logs.Plain
	alone := eachLine || line.Form == logs.Literal && t.format != Hex || line.Form == logs.Plain && line.Worded
	if alone && (starts || p.Datagram && t.src.Col == 0) || row.Restarts {
		t.emit(Piece{Kind: Pause})
	}
	t.emit(p)
	if alone && !t.src.Partial && (!t.literal.InList() || p.Datagram) {
		t.emit(Piece{Kind: Pause})
	}
}

// end takes the end of the input. It fails if that had words alone.
func (t *text) end() error {
	if err := t.plain.End(t.src); err != nil {
		t.emit(Piece{Err: err})
	}
	t.endEntry()
	t.pause()
	if t.found {
		return nil
	}
	return t.unexplained
}
