package traffic

import "github.com/pktgen/pktgen/internal/model"

// Protocol knows what one protocol's connections do that its schema cannot say.
type Protocol interface {
	// Open reads the first bytes that a client sent. Answered says that the server has spoken, or that no more will come.
	Open(first []byte, answered bool) Opening
	// IsSeed reports whether an entry of a log could be the bytes that open a connection and are no packet.
	IsSeed(from model.Direction, entry []byte) bool
	// NewSession starts to follow packets. Whole says that they are both sides of a connection, as it was sent.
	NewSession(whole bool) Session
}

// Opening is what the first bytes of a connection show.
type Opening struct {
	Wait       bool   // more bytes are needed; Skip holds if none come
	Known      bool   // they belong to this protocol
	Skip       int    // how many of them are a seed
	Unreadable string // why the connection cannot be decoded, if so

	// Ciphers are by sender, and nil for one that does not encrypt. The client's starts after Plain bytes.
	Ciphers [model.FromBoth + 1]Cipher
	Plain   int
}

// Cipher decrypts what one side sends.
type Cipher interface {
	Apply(b []byte)
	// Skip passes over bytes that were not captured.
	Skip(n int)
}

// Session follows one connection, or the packets of any other input.
type Session interface {
	// Opened takes the opening of a whole connection.
	Opened(Opening)
	// Saw takes each good packet, and returns the port that it sends the client on to, or 0.
	Saw(from model.Direction, packet []byte) (nextPort uint16)
	// Context returns the context for the next packet.
	Context() model.Context
	// Guess says what that context takes for granted, or is "".
	Guess() string
	// Quirk takes a packet that failed. If some peer is known to send it as for another context,
	// it returns that context and what the peer does. Otherwise the text is "".
	Quirk(from model.Direction, packet []byte) (model.Context, string)
	// Compresses reports whether the server's stream is compressed from these bytes on.
	// Unsure says that no packet came just before them.
	Compresses(next []byte, unsure bool) bool
}

// Unwrapper takes packets out of the datagrams of one connection through a networking library.
type Unwrapper interface {
	// Greets reports whether a datagram is a client's request to connect.
	Greets(datagram []byte) bool
	// Unwrap delivers the packets that a datagram holds or completes. It may keep the sink, and do so later.
	Unwrap(from model.Direction, datagram []byte, to Sink)
	// Held returns about how many bytes it keeps in memory.
	Held() int
	// Flush gives up what it holds, and reports the packets that are incomplete or missing.
	Flush(to Sink)
}

// Sink takes all of a datagram but the library's own headers and messages. It knows the datagram's place.
type Sink interface {
	Packet(from model.Direction, b []byte)
	PassOver(w Weight, from model.Direction, size int, why string)
	// Guess says what is taken to be true.
	Guess(what string)
	// SetContext gives the context of the packets that follow.
	SetContext(model.Context)
}
