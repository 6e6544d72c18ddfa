package logs

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/model"
)

// A header is any line that names a direction. It may state a length.
//
//	Ticks: 1234 | Client -> Server |  ID: 02   Length: 7                ClassicUO
//	12:00:00.0000: Razor -> Client [BLOCKED] 0x1C (Length: 50)          Razor
//	client->server Packet len=7 id=0x02                                 Sphere
//	Client -> Server: 0x2, 7 bytes                                      POL
//	12:00:00.000 >>>> server -> proxy: RawPacket Ping, length = 2       Infusion
//	from server: 0x77 length=17                                         uoproxy
//	Client: 192.0.2.1: Unhandled packet 0xB3                            RunUO, ServUO and ModernUO
var (
	arrowPattern  = regexp.MustCompile(`([a-z]+) *(-+>|=+>|→|<-+|←| to ) *([a-z]+)`)
	wordPattern   = regexp.MustCompile(`\b(from|to) (?:the )?(client|server)\b|\b(client|server)\b[^:]*:.*\bpacket\b`)
	lengthPattern = regexp.MustCompile(`\b(?:length|len|size) *[:=]? *(0x[0-9a-f]+|\d+)\b|\b(\d+) bytes?\b`)
)

const noLength = -1

type header struct {
	from    model.Direction // zero if the logger did not know
	length  int
	blocked bool
}

// IsHeader reports a line that starts an entry.
func IsHeader(line string) bool {
	_, ok := parseHeader(line)
	return ok
}

func parseHeader(line string) (header, bool) {
	if len(line) > hex.MaxRowSize || len(line) < len("c->s") || isRow(line) {
		return header{}, false
	}
	line = strings.ToLower(line)
	from, ok := direction(line)
	if !ok {
		return header{}, false
	}
	h := header{from: from, length: noLength, blocked: strings.Contains(line, "[blocked]")}
	if match := lengthPattern.FindStringSubmatch(line); match != nil {
		digits, isHex := strings.CutPrefix(match[1]+match[2], "0x")
		base := 10
		if isHex {
			base = 16
		}
		length, _ := strconv.ParseInt(digits, base, 32) // out of range gives the largest
		h.length = int(length)
	}
	return h, true
}

var sideNames = map[string]model.Direction{"client": model.FromClient, "c": model.FromClient, "server": model.FromServer, "s": model.FromServer}

func direction(line string) (from model.Direction, ok bool) {
	for _, match := range arrowPattern.FindAllStringSubmatch(line, -1) {
		sender, receiver := match[1], match[3]
		if strings.ContainsAny(match[2], "<←") {
			sender, receiver = receiver, sender
		}
		switch {
		case sideNames[receiver] != 0: // what a proxy sends stands for the side that the receiver takes it to be
			return model.FromBoth &^ sideNames[receiver], true
		case sideNames[sender] != 0:
			return sideNames[sender], true
		case receiver == "unknown":
			return 0, true
		}
	}
	match := wordPattern.FindStringSubmatch(line)
	if match == nil {
		return 0, false
	}
	from = sideNames[match[2]+match[3]]
	if match[1] == "to" {
		from = model.FromBoth &^ from
	}
	return from, true
}

// isRow reports a line of bytes, whose text column might pass for a header.
func isRow(line string) bool {
	if w, ok := hex.SplitRow(line); ok && (len(w.Groups) > 1 || len(w.Groups) == 1 && !w.Colon) {
		return true
	}
	return len(hex.SplitBareRow(line).Groups) > 3
}
