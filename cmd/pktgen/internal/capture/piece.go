package capture

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/logs"
	"github.com/pktgen/pktgen/internal/model"
)

// Kind is what a piece is.
type Kind uint8

// The kinds of piece.
const (
	Run      Kind = iota // the next bytes, which may begin or end inside a packet
	Pause                // a datagram ends here, and a packet is likely to start
	Stop                 // no packet goes on past here
	Entry                // all the bytes under a header that states their length
	Buffer               // the same for a logger's whole buffer, where stale bytes may follow the packets
	Hidden               // an entry whose bytes the logger left out
	Doubtful             // a number among words, which is bytes if it makes packets
	Cited                // hex within a sentence
)

// Piece is the next thing that the input holds.
type Piece struct {
	Kind  Kind
	Bytes []byte // valid until the next piece is read
	Line  int    // where it starts; 0 in raw input
	Sender

	Datagram bool   // a Run is part of a datagram, whatever the schema says
	Label    string // the word before plain hex, if it stands behind words
	Guess    string // how the text was read, if it may mean something else
	Err      error  // the text is damaged after Bytes, as a diag.Failure
	Unread   int    // bytes that the damage spoils, and that are not in Bytes
}

// Sender is what the text says of who sent some bytes.
type Sender struct {
	From     model.Direction // zero if it names no side
	Verb     logs.Verb
	Indented bool // only the indentation of a dump shows From
	Stray    bool // other bytes have a header, and these have none
	Blocked  bool // Razor did not pass them on
}

// MaxPacketSize is the most that is held in memory for one packet.
const MaxPacketSize = 4 << 20
