// Package logs reads the packet logs of clients, proxies and servers. They all have
// entries of one shape: a header that names a direction, and then rows of bytes.
package logs

import (
	"errors"
	"io"
	"strings"

	"github.com/pktgen/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

const (
	razorBanner  = ">>> Logging started"
	hiddenNotice = "[ACCOUNT CREDENTIALS HIDDEN]"
)

// Entry is what a log holds under one header.
type Entry struct {
	Bytes   []byte // valid until the next entry is read
	Line    int
	From    model.Direction
	Unsized bool  // the header states no length, so the bytes may be a whole buffer
	Hidden  bool  // the logger left out its bytes
	Blocked bool  // Razor did not pass it on
	Damage  error // why it has no bytes, as a diag.Failure
}

// Reader reads entries.
type Reader struct {
	MaxSize int // of an entry

	buf     []byte
	inOrder bool // the last entry was whole, so rows without a header are news
}

// IsBanner reports a line that a logger starts its file with.
func IsBanner(line string) bool { return strings.Contains(line, razorBanner) }

// Read returns the entry that starts on the source's current line, or an empty one if none does.
// The error is the source's; a damaged entry is none.
func (r *Reader) Read(src *hex.Source) (Entry, error) {
	h, ok := parseHeader(src.Text)
	if !ok {
		return Entry{Damage: r.strayRow(src)}, nil
	}
	entry := Entry{Line: src.Line, From: h.from, Unsized: h.length == noLength, Blocked: h.blocked}
	r.buf = r.buf[:0]
	err := r.readRows(src, h, &entry)
	r.inOrder = entry.Damage == nil
	if r.inOrder {
		entry.Bytes = r.buf
	}
	return entry, err
}

// strayRow passes over the messages between entries, but not over bytes.
func (r *Reader) strayRow(src *hex.Source) error {
	if _, hasOffset := hex.SplitRow(src.Text); src.Col > 0 || !r.inOrder || !isRow(src.Text) || !hasOffset && !isPlain(src) {
		return nil
	}
	r.inOrder = false
	return src.ErrorAt(0, "these bytes belong to no entry; the entry above is longer than its Length, or a header is missing")
}

func isPlain(src *hex.Source) bool {
	_, err := new(hex.Plain).Append(nil, src)
	return err == nil
}

func (r *Reader) readRows(src *hex.Source, h header, entry *Entry) (err error) {
	start := diag.Related(src.Pos(0))
	for (entry.Unsized || len(r.buf) < h.length) && entry.Damage == nil {
		if max(h.length, len(r.buf)) > r.MaxSize {
			entry.Damage = src.ErrorAt(0, "the entry is longer than the limit of %d MiB", r.MaxSize>>20)
			return nil
		}
		err = src.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		text := strings.TrimSpace(src.Text)
		if text == hiddenNotice {
			entry.Hidden = true
			return nil
		}
		// A paste may be double-spaced, so a blank line ends only an entry that has no length and whose last row is short.
		open := !entry.Unsized || len(r.buf)%hex.RowBytes == 0
		if err == nil && (hex.IsRuler(src.Text) || open && hex.IsBlankOrComment(text) && !IsHeader(text)) {
			continue
		}
		var found bool
		found, entry.Damage = r.appendRow(src, h)
		if !found {
			if !entry.Unsized {
				entry.Damage = src.ErrorAt(0, "the entry on %v stops after %d of its %d bytes", start, len(r.buf), h.length)
			}
			if err == nil {
				src.Unread()
			}
			return err
		}
		if !entry.Unsized && len(r.buf) > h.length && entry.Damage == nil {
			entry.Damage = src.ErrorAt(0, "the entry on %v has more than its %d bytes", start, h.length)
		}
	}
	return nil
}

// appendRow takes the current line if it is the entry's next row, with an offset or without.
func (r *Reader) appendRow(src *hex.Source, h header) (found bool, damage error) {
	line, before := src.Text, len(r.buf)
	if IsHeader(line) {
		return false, nil
	}
	w, ok := hex.SplitRow(line)
	hasOffset := ok && len(w.Groups) > 0 && (w.Colon || len(w.Groups[0].Digits) == 2 && (w.Offset%8 == 0 || w.Groups[0].Gap > 1))
	switch {
	case hasOffset && w.Offset != uint64(before) && h.length == noLength:
		return true, src.ErrorAt(w.Start, "this row has offset %X, but the rows above end at %X; is one missing or cut short?", w.Offset, before)
	case hasOffset && w.Offset != uint64(before):
		return false, nil
	case hasOffset:
		clean := w.DropAnyText(line, h.length-before)
		r.buf = w.AppendBytes(r.buf)
		if !clean {
			return true, src.BadRow(w.End())
		}
		return true, nil
	}
	// Programs that print no offsets may print an array, or a text column that is all their own.
	w = hex.SplitBareRow(line)
	if len(w.Groups) > 0 && w.DropAnyText(line, h.length-before) && w.HasText() {
		r.buf = w.AppendBytes(r.buf)
		return true, nil
	}
	plain, err := new(hex.Plain).Append(r.buf, src)
	if err == nil {
		r.buf = plain
	} else if len(plain)-before > 3 {
		return true, err
	}
	return len(r.buf) > before, nil
}
