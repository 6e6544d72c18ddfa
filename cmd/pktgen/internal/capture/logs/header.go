package logs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/model"
)

// A header is any words that name a direction. It may state a length.
//
//	Ticks: 1234 | Client -> Server |  ID: 02   Length: 7                ClassicUO
//	12:00:00.0000: Razor -> Client [BLOCKED] 0x1C (Length: 50)          Razor
//	client->server Packet len=7 id=0x02                                 Sphere
//	Client -> Server: 0x2, 7 bytes                                      POL
//	12:00:00.000 >>>> server -> proxy: RawPacket Ping, length = 2       Infusion
//	from server: 0x77 length=17                                         uoproxy
//	Client: 192.0.2.1: Unhandled packet 0xB3                            RunUO, ServUO and ModernUO
//	DEBUG recv:                                                         a socket's wrapper
var (
	arrowPattern  = regexp.MustCompile(`([a-z]+) *(-+>|=+>|→|<-+|←| to ) *([a-z]+)`)
	wordPattern   = regexp.MustCompile(`\b(from|to) (?:the )?(client|server)\b|\b(client|server)\b[^:]*:.*\bpacket\b`)
	lengthPattern = regexp.MustCompile(`(?i)\b(?:length|len|size) *[:=]? *(0x[0-9a-f]+|\d+)\b|\b(\d+) bytes?\b`)
)

var lengthWords = []string{"len", "size", "byte"}

// Verb is a direction as the writer of a log sees it, who may be either side.
type Verb uint8

// The verbs.
const (
	Sent Verb = iota + 1
	Received
)

var verbs = map[string]Verb{
	"send": Sent, "sends": Sent, "sent": Sent, "sending": Sent, "tx": Sent, "write": Sent, "writing": Sent, "wrote": Sent,
	"out": Sent, "outgoing": Sent, "outbound": Sent,
	"recv": Received, "recvd": Received, "rcv": Received, "rcvd": Received, "receive": Received, "receives": Received, "received": Received,
	"receiving": Received, "rx": Received, "read": Received, "reading": Received, "incoming": Received, "inbound": Received,
}

// Header is what the words of a line say of the bytes that follow them.
type Header struct {
	From    model.Direction // zero if they name no side
	Verb    Verb            // zero if they have none, or name a side
	Arrow   bool            // as in "S->C", which prose does not say
	Length  int             // negative if it is not stated
	Blocked bool            // Razor did not pass the packet on
	Buffer  bool            // RunUO logs all of its buffer, whatever the packet's size
}

// Names reports whether there is a direction, and so a header.
func (h Header) Names() bool { return h.From != 0 || h.Verb != 0 || h.Arrow }

func parseHeader(words string) Header {
	words = strings.ToLower(words[:min(len(words), hex.MaxRowSize)])
	h, _ := direction(words)
	h.Length = -1
	if !h.Names() {
		return h
	}
	if match := findIf(lengthPattern, words, lengthWords...); match != nil {
		digits, isHex := strings.CutPrefix(match[1]+match[2], "0x")
		base := 10
		if isHex {
			base = 16
		}
		length, _ := strconv.ParseInt(digits, base, 32) // out of range gives the largest
		h.Length = int(length)
	}
	h.Blocked, h.Buffer = strings.Contains(words, "[blocked]"), h.Length < 0 && strings.Contains(words, "unhandled packet")
	return h
}

var sideNames = map[string]model.Direction{"client": model.FromClient, "c": model.FromClient, "server": model.FromServer, "s": model.FromServer}

// direction also returns where the words for it end.
func direction(words string) (h Header, end int) {
	var arrows [][]int
	if containsAny(words, "->", "=>", "→", "<-", "←", " to ") {
		arrows = arrowPattern.FindAllStringSubmatchIndex(words, -1)
	}
	for _, at := range arrows {
		sender, arrow, receiver := words[at[2]:at[3]], words[at[4]:at[5]], words[at[6]:at[7]]
		if strings.ContainsAny(arrow, "<←") {
			sender, receiver = receiver, sender
		}
		h = Header{From: sideNames[sender], Arrow: arrow != " to "}
		if sideNames[receiver] != 0 { // what a proxy sends stands for the side that the receiver takes it to be
			h.From = model.FromBoth &^ sideNames[receiver]
		}
		if h.From != 0 || h.Arrow && receiver == "unknown" {
			return h, at[1]
		}
	}
	if match := findIf(wordPattern, words, "client", "server"); match != nil {
		h = Header{From: sideNames[match[2]+match[3]]}
		if match[1] == "to" {
			h.From = model.FromBoth &^ h.From
		}
		return h, strings.Index(words, match[0]) + len(match[0])
	}
	h.Verb, end = lastVerb(words)
	return h, end
}

// lastVerb takes the one nearest to the bytes. One before it may be the name of a thread or a function.
func lastVerb(words string) (verb Verb, end int) {
	for at := 0; at < len(words); at++ {
		rest := words[at:]
		size := len(rest) - len(strings.TrimLeftFunc(rest, isWordLetter))
		found := verbs[rest[:size]]
		if size == 0 && (at == 0 || words[at-1] == ' ' || words[at-1] == '[') {
			found, size = mark(rest)
		} else if strings.HasPrefix(rest, "in:") {
			found = Received
		}
		if found != 0 {
			verb, end = found, at+size
		}
		at += max(size-1, 0)
	}
	return verb, end
}

func isWordLetter(c rune) bool { return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '_' }

// mark reads an arrow that stands alone, such as ">>" or "<--".
func mark(text string) (verb Verb, size int) {
	field, _, _ := strings.Cut(text, " ")
	arrow := strings.TrimRight(field, "]:\t")
	switch head := strings.Trim(arrow, "-"); {
	case head == "":
	case arrow == "→" || strings.Trim(head, ">") == "" && strings.HasSuffix(arrow, ">"):
		return Sent, len(arrow)
	case arrow == "←" || strings.Trim(head, "<") == "" && strings.HasPrefix(arrow, "<"):
		return Received, len(arrow)
	}
	return 0, 0
}

// findIf spares most lines the time of a pattern that needs one of some words.
func findIf(pattern *regexp.Regexp, text string, needs ...string) []string {
	if !containsAny(text, needs...) {
		return nil
	}
	return pattern.FindStringSubmatch(text)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// endsWithDirection reports a header with no word after its direction and its length.
func endsWithDirection(words string) bool {
	words = strings.ToLower(maskLengths(words))
	_, end := direction(words)
	return strings.Trim(words[end:], " \t:=,()[]\"'") == ""
}

// maskLengths turns each statement of a length into colons, so that its number is not taken for a byte.
func maskLengths(text string) string {
	head := text[:min(len(text), hex.MaxRowSize)]
	if !containsAny(strings.ToLower(head), lengthWords...) {
		return text
	}
	return lengthPattern.ReplaceAllStringFunc(head, func(match string) string { return strings.Repeat(":", len(match)) }) + text[len(head):]
}
