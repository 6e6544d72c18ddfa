package hex

import (
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// maxRepeat is the most bytes that one "*" may stand for.
const maxRepeat = 16 << 20

// Dump reads rows, and checks that none is missing. The zero value is ready to use.
type Dump struct {
	Restarted bool // the last row was the first of a dump or of a segment

	next    [model.FromBoth]uint64 // the offset that each side's next row should have
	started [model.FromBoth]bool
	last    []byte // the row that a "*" repeats
	starred bool
}

// Append appends the bytes of the source's current line, and says who sent them if the dump shows it.
func (d *Dump) Append(dst []byte, src *Source) ([]byte, model.Direction, error) {
	switch {
	case IsBlankOrComment(src.Text) && !src.Partial || IsRuler(src.Text) || IsFollowBanner(src.Text):
		return nil, 0, nil
	case strings.TrimSpace(src.Text) == "*" && len(d.last) > 0:
		d.starred = true
		return nil, 0, nil
	}
	w, ok := SplitRow(src.Text)
	if !ok {
		if bare, ok := TextRow(src.Text); ok {
			d.Restarted = false
			return bare.AppendBytes(dst), 0, nil
		}
		return nil, 0, src.ErrorAt(0, "expected a row of a dump, which starts with an offset; for plain hex use --input hex")
	}
	if !w.DropText(src.Text) {
		return nil, 0, src.BadRow(w.rest)
	}
	side := w.side(src.Text)
	dst, err := d.reachOffset(dst, src, &w, side)
	if err != nil {
		return nil, 0, err
	}
	d.Restarted = w.Offset == 0 || len(d.last) < RowBytes && side != 0
	d.last = w.AppendBytes(d.last[:0])
	d.next[side], d.started[side] = w.Offset+uint64(len(d.last)), true
	return append(dst, d.last...), side, nil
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
func (d *Dump) reachOffset(dst []byte, src *Source, w *Row, side model.Direction) ([]byte, error) {
	want := d.next[side]
	if d.starred {
		d.starred = false
		size := uint64(len(d.last))
		if w.Offset < want || (w.Offset-want)%size != 0 || w.Offset-want > maxRepeat {
			return nil, src.ErrorAt(w.Start, `the "*" above must stand for whole rows, of %d MiB at most`, maxRepeat>>20)
		}
		for ; want < w.Offset; want += size {
			dst = append(dst, d.last...)
		}
	}
	if d.started[side] && w.Offset != want && w.Offset != 0 {
		return nil, src.ErrorAt(w.Start, "this row has offset %X, but the rows above end at %X; is one missing or cut short?", w.Offset, want)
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
