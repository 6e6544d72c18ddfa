package capture

import (
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/capture/logs"
)

// What "tshark -z follow,tcp,raw" prints. Its banner names it, so no flag does.
const (
	followTCP Format = "Follow: tcp,raw"
	followUDP Format = "Follow: udp,raw"
)

// maxProseLines is how far a log, a dump or a fence is looked for, after a first line that is none of them.
const maxProseLines = 200

// wordPattern finds a word that no slip of the finger makes of hex.
var wordPattern = regexp.MustCompile(`\pL*[^\PLa-fA-FxX]\pL*[^\PLa-fA-FxX]\pL*|^\s*[=*~+]{3}`)

// prose is the words around a paste, or at the top of a log.
type prose struct {
	unexplained error // the fault in the first line, which stands unless something that is known follows
	lines       int
	fenced      bool // the bytes are in Markdown fences, and all else is prose
	inFence     bool
}

// skips follows the fences, and reports a line outside them.
func (p *prose) skips(line string) bool {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return p.fenced && !p.inFence && wordPattern.MatchString(line) && !logs.IsHeader(line)
	}
	p.unexplained, p.fenced, p.inFence = nil, true, !p.inFence
	return true
}

// detect sets the format at the first line that shows it.
func (r *Reader) detect() error {
	line := r.text.Text
	plain := r.plain
	found, notHex := plain.Append(r.buf[:0], r.text)
	switch trimmed := Format(strings.TrimSpace(line)); {
	case trimmed == followTCP || trimmed == followUDP:
		r.format = trimmed
	case hex.IsFollowBanner(line):
	case hex.IsRuler(line) && !r.plain.InBlockComment():
		r.format = Dump
	case notHex == nil && len(found) == 0:
		r.plain = plain
	case notHex != nil && (logs.IsHeader(line) || logs.IsBanner(line)):
		r.format = Log
	case hex.StartsDump(line) && !r.plain.InBlockComment():
		r.format = Dump
	case r.prose.unexplained != nil || notHex != nil && len(line) <= hex.MaxRowSize && wordPattern.MatchString(line):
		return r.prose.add(notHex)
	case r.Datagrams:
		r.format = Lines
	default:
		r.format = Hex
	}
	if r.format != Auto {
		r.prose.unexplained = nil
	}
	return nil
}

func (p *prose) add(fault error) error {
	if p.unexplained == nil {
		p.unexplained = fault
	}
	p.lines++
	if p.lines > maxProseLines {
		return p.unexplained
	}
	return nil
}
