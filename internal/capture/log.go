package capture

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// An entry of either log is a header, a ruler and rows of 16 bytes. The headers are:
//
//	Ticks: 1234 | Client -> Server |  ID: 02   Length: 7       ClassicUO
//	12:00:00.0000: Razor -> Client [BLOCKED] 0x1C (Length: 50) Razor
var logHeaderPattern = regexp.MustCompile(`\b(?:Client|Server|Razor|Unknown)\s+->\s+(Client|Server|Unknown)\b.*\bLength:\s*(\d+)`)

const (
	razorBanner  = ">>> Logging started"
	hiddenNotice = "[ACCOUNT CREDENTIALS HIDDEN]"
	logRowBytes  = 16
)

type logHeader struct {
	from    Side
	length  int
	blocked bool
}

func parseLogHeader(line string) (logHeader, bool) {
	if len(line) > maxRowSize || !strings.Contains(line, "->") {
		return logHeader{}, false
	}
	match := logHeaderPattern.FindStringSubmatchIndex(line)
	if match == nil || isRow(line) {
		return logHeader{}, false
	}
	header := logHeader{blocked: strings.Contains(line, "[BLOCKED]")}
	header.length, _ = strconv.Atoi(line[match[4]:match[5]]) // out of range gives the largest int
	// What Razor sends stands for the side that the receiver takes it to be.
	switch line[match[2]:match[3]] {
	case "Server":
		header.from = Client
	case "Client":
		header.from = Server
	}
	return header, true
}

func isRow(line string) bool {
	w, ok := splitRow(line)
	return ok && len(w.groups) > 0 && !w.colon
}

// skipLogLine passes over the messages between entries, but not over bytes.
func (r *Reader) skipLogLine() error {
	if r.col == 0 && isRow(r.text) && r.sawEntry {
		return r.errorAt(0, "these bytes belong to no entry; the entry above is longer than its Length, or a header is missing")
	}
	return nil
}

func (r *Reader) readEntry(header logHeader) (Piece, error) {
	r.sawEntry = true
	piece := Piece{Line: r.line, From: header.from, Entry: true, Blocked: header.blocked}
	if header.length > MaxPacketSize {
		return Piece{}, r.errorAt(0, "the entry is longer than the limit of %d MiB", MaxPacketSize>>20)
	}
	for len(r.buf) < header.length {
		err := r.readLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return Piece{}, err
		}
		if strings.TrimSpace(r.text) == hiddenNotice {
			piece.Hidden = true
			return piece, nil
		}
		if err == nil && (strings.TrimSpace(r.text) == "" || isRuler(r.text)) {
			continue
		}
		w, ok := splitRow(r.text)
		if !ok || w.offset != uint64(len(r.buf)) {
			return Piece{}, r.errorAt(0, "the entry on line %d stops after %d of its %d bytes", piece.Line, len(r.buf), header.length)
		}
		// The length says where the text column starts.
		count := min(header.length-len(r.buf), logRowBytes)
		for i, at := 0, w.start+w.width; i < count; i++ {
			if i == len(w.groups) || len(w.groups[i].digits) != 2 || i > 0 && w.groups[i].gap > 2 {
				return Piece{}, r.badRow(at)
			}
			at = w.groups[i].end
		}
		if len(w.groups) > count && w.groups[count].gap == 1 && w.dropText(r.text) && len(w.groups) > count {
			return Piece{}, r.errorAt(w.groups[count-1].end+1, "the entry on line %d has more than its %d bytes", piece.Line, header.length)
		}
		w.groups = w.groups[:min(count, len(w.groups))]
		r.buf = w.appendBytes(r.buf)
	}
	piece.Bytes = r.buf
	return piece, nil
}
