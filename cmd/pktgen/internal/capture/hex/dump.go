package hex

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// maxRepeat is the most bytes that one "*" may stand for.
const maxRepeat = 16 << 20

// Dump reads rows, and checks that none is missing. The zero value is ready to use.
type Dump struct {
	next    [model.FromBoth]uint64 // the offset that each side's next row should have
	started [model.FromBoth]bool
	last    []byte // the row that a "*" repeats
	starred bool
}

// Started reports whether it has read a row.
func (d *Dump) Started() bool { return slices.Contains(d.started[:], true) }

// Expects reports whether a row goes on where the last one ended.
func (d *Dump) Expects(w Row) bool { return w.Offset > 0 && slices.Contains(d.next[:], w.Offset) }

// Starred reports whether the next row may be any number of rows further on.
func (d *Dump) Starred() bool { return d.starred }

// Star takes a line that stands for repeats of the last row, and reports whether it is one.
func (d *Dump) Star(line string) bool {
	if strings.TrimSpace(line) != "*" || len(d.last) == 0 {
		return false
	}
	d.starred = true
	return true
}

// End checks that the dump may end here.
func (d *Dump) End(src *Source) error {
	starred := d.starred
	*d = Dump{last: d.last[:0]}
	if starred {
		return src.ErrorAt(0, `the dump ends after a "*", with no offset to say how many rows it stands for`)
	}
	return nil
}

// DumpRow says what a row shows beside its bytes.
type DumpRow struct {
	From     model.Direction // zero unless its indentation tells
	Restarts bool            // it is the first of a dump or of a segment
}

// Append appends the bytes of the row that starts at a byte of the source's current line.
// Left is how many bytes are still to come, which tells them from any text column. It is negative if unknown.
func (d *Dump) Append(dst []byte, src *Source, at, left int) ([]byte, DumpRow, error) {
	line := src.Text[at:]
	w, _ := SplitRow(line)
	clean := w.DropColumn(line, left)
	var row DumpRow
	if at == 0 && clean {
		row.From = w.side(line)
	}
	dst, err := d.reachOffset(dst, src, at+w.Start, w.Offset, row.From)
	row.Restarts = w.Offset == 0 || len(d.last) < RowBytes && row.From != 0
	d.last = w.AppendBytes(d.last[:0])
	d.next[row.From], d.started[row.From] = w.Offset+uint64(len(d.last)), true
	if err == nil && !clean {
		err = src.BadRow(at + w.rest)
	}
	return append(dst, d.last...), row, err
}

// side reads the direction from Wireshark's Follow Stream window, which indents the server's rows by four, or from tshark's tab.
func (w *Row) side(line string) model.Direction {
	switch {
	case w.Width != 8 || w.Colon || len(w.Groups) == 0 || w.Groups[0].Gap != 2:
	case !w.hasText && strings.Trim(string(w.AppendBytes(nil)), " ") != "":
	case len(strings.TrimSpace(line[w.rest:])) == len(w.Groups)+2: // between the bars of hexdump -C
	case w.Start == 0:
		return model.FromClient
	case w.Start == 4 || line[:w.Start] == "\t":
		return model.FromServer
	}
	return 0
}

// reachOffset checks a row's offset, and fills in the rows that a "*" before it stands for.
func (d *Dump) reachOffset(dst []byte, src *Source, at int, offset uint64, side model.Direction) ([]byte, error) {
	want := d.next[side]
	if d.starred {
		d.starred = false
		size := uint64(len(d.last))
		if offset < want || (offset-want)%size != 0 || offset-want > maxRepeat {
			return dst, src.ErrorAt(at, `the "*" above must stand for whole rows, of %d MiB at most`, maxRepeat>>20)
		}
		for ; want < offset; want += size {
			dst = append(dst, d.last...)
		}
	}
	if d.started[side] && offset != want && offset != 0 {
		return dst, src.ErrorAt(at, "this row has offset %X, but the rows above end at %X; is one missing or cut short?", offset, want)
	}
	return dst, nil
}

// IsFollowBanner reports a line that tshark prints around a followed stream.
func IsFollowBanner(line string) bool {
	for _, start := range []string{"=====", "Follow: ", "Filter: ", "Node 0: ", "Node 1: "} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}
