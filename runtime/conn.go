package runtime

import (
	"context"
	"encoding"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/huffman"
)

const (
	readSize      = 16 << 10
	maxPacketSize = 0xFFFF
	seedSize      = 4

	idContainerContents, idExtended = 0x3C, 0xBF
)

// gridClient is the first whose containers have a grid.
var gridClient = uo.PeerVersion{6, 0, 1, 7}

// A Packet is a pointer to a packet of the package uo or orion, or of any other generated package
// whose packets travel on the game's connection.
type Packet = encoding.BinaryAppender

// A Side is an end of a connection.
type Side uint8

// The ends of a connection.
const (
	ClientSide Side = iota // reads the server's packets
	ServerSide             // reads the client's packets
)

// A Conn reads and writes whole packets on a connection, however the network splits them.
//
// Writes may come from any goroutine, and reads from one at a time. A call whose context ends returns
// the context's error, and the Conn stays usable unless half a packet was written. It takes over
// the connection's deadlines.
type Conn struct {
	conn       net.Conn
	side       Side
	codec      uo.Codec
	compressed bool

	buffer     []byte
	unread     []byte // of buffer
	decoder    huffman.Decoder
	block      []byte // what has been decompressed since the last end mark
	frames     []byte // the rest of a complete block
	sinceFrame []byte // that block from the latest frame on
	readErr    error

	writeTurn       chan struct{}
	encoded, packed []byte
	writeErr        error
}

// NewConn returns one side of a connection, for the client version and the server family in codec.
func NewConn(conn net.Conn, side Side, codec uo.Codec) *Conn {
	return &Conn{conn: conn, side: side, codec: codec, writeTurn: make(chan struct{}, 1)}
}

// SetCodec changes the context, as a server does once it learns the version. No other call may be in progress.
func (c *Conn) SetCodec(codec uo.Codec) { c.codec = codec }

// StartCompression compresses all that the server sends from here on, as on a game connection after
// an accepted login. No other call may be in progress.
func (c *Conn) StartCompression() { c.compressed = true }

// Close closes the connection, which ends any call in progress.
func (c *Conn) Close() error { return c.conn.Close() }

// ReadSeed reads the four bare bytes that start a game connection, or an old client's login connection.
func (c *Conn) ReadSeed(ctx context.Context) (uint32, error) {
	b, err := c.peek(ctx, seedSize)
	if err != nil {
		return 0, err
	}
	c.unread = c.unread[seedSize:]
	return binary.BigEndian.Uint32(b), nil
}

// ReadPacket returns the next packet as a new value. The stream ends with [io.EOF], or with
// [io.ErrUnexpectedEOF] inside a packet. Reading can go on after [ErrBadPacket].
func (c *Conn) ReadPacket(ctx context.Context) (uo.Packet, error) {
	frame, err := c.ReadFrame(ctx)
	if err != nil {
		return nil, err
	}
	return c.decode(frame)
}

func (c *Conn) decode(frame []byte) (p uo.Packet, err error) {
	if c.side == ClientSide {
		p, err = decodeServer(c.codec, frame)
	} else {
		p, err = c.codec.DecodeClient(frame)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadPacket, err)
	}
	return p, nil
}

// decodeServer also reads the two forms that only their size tells from RunUO's.
func decodeServer(codec uo.Codec, frame []byte) (uo.Packet, error) {
	p, err := codec.DecodeServer(frame)
	if err == nil {
		return p, nil
	}
	switch frame[0] {
	case idContainerContents: // ServUO sends the grid slot to every client
		codec.Client = gridClient
	case idExtended:
		codec.MenuColors = true
	}
	if p, otherErr := codec.DecodeServer(frame); otherErr == nil {
		return p, nil
	}
	return nil, err
}

// ReadFrame is like ReadPacket, but returns the packet's bytes, which last until the next read.
// With [ErrBadPacket] it returns the bytes that it skipped.
func (c *Conn) ReadFrame(ctx context.Context) ([]byte, error) {
	if c.compressed && c.side == ClientSide {
		return c.readCompressed(ctx)
	}
	for {
		size, err := c.sizeOf(c.unread)
		switch {
		case errors.Is(err, uo.ErrTruncated):
			size = len(c.unread) + 1
		case err != nil:
			return nil, fmt.Errorf("%w: %w", ErrBrokenStream, err)
		case size <= len(c.unread):
			frame := c.unread[:size:size]
			c.unread = c.unread[size:]
			return frame, nil
		}
		if _, err := c.peek(ctx, size); err != nil {
			return nil, err
		}
	}
}

func (c *Conn) sizeOf(b []byte) (int, error) {
	if c.side == ClientSide {
		return c.codec.ServerPacketSize(b)
	}
	return c.codec.ClientPacketSize(b)
}

// readCompressed can skip a packet of unknown length, because each is followed by an end mark.
func (c *Conn) readCompressed(ctx context.Context) ([]byte, error) {
	for len(c.frames) == 0 {
		if len(c.block) > maxPacketSize {
			return nil, fmt.Errorf("%w: no end mark in %d bytes", ErrBrokenStream, maxPacketSize)
		}
		var done bool
		c.block, c.unread, done = c.decoder.Next(c.block, c.unread)
		if done {
			c.frames, c.block = c.block, c.block[:0]
		} else if _, err := c.peek(ctx, 1); err != nil {
			return nil, err
		}
	}
	frames := c.frames
	c.frames, c.sinceFrame = nil, frames
	size, err := c.codec.ServerPacketSize(frames)
	if err != nil {
		return frames, fmt.Errorf("%w: %w", ErrBadPacket, err)
	}
	if size > len(frames) {
		return frames, fmt.Errorf("%w: packet 0x%02X ends after %d of its %d bytes", ErrBadPacket, frames[0], len(frames), size)
	}
	c.frames = frames[size:]
	return frames[:size:size], nil
}

// peek returns the next n bytes as they came, without taking them.
func (c *Conn) peek(ctx context.Context, n int) ([]byte, error) {
	for len(c.unread) < n {
		if errors.Is(c.readErr, io.EOF) && (len(c.unread) > 0 || c.decoder.InPacket()) {
			return nil, io.ErrUnexpectedEOF
		}
		if c.readErr != nil {
			return nil, c.readErr
		}
		c.buffer = slices.Grow(append(c.buffer[:0], c.unread...), readSize)
		got, err := interruptibly(ctx, c.conn.SetReadDeadline, c.conn.Read, c.buffer[len(c.buffer):cap(c.buffer)])
		c.unread = c.buffer[:len(c.buffer)+got]
		if err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		c.readErr = err
	}
	return c.unread[:n], nil
}

// WriteSeed writes the four bare bytes that [Conn.ReadSeed] reads.
func (c *Conn) WriteSeed(ctx context.Context, seed uint32) error {
	return c.WritePacket(ctx, rawPacket(binary.BigEndian.AppendUint32(nil, seed)))
}

// WriteFrame writes a packet that is already encoded.
func (c *Conn) WriteFrame(ctx context.Context, frame []byte) error {
	return c.WritePacket(ctx, rawPacket(frame))
}

type rawPacket []byte

func (p rawPacket) AppendBinary(b []byte) ([]byte, error) { return append(b, p...), nil }

func appendPacket(b []byte, codec uo.Codec, p Packet) ([]byte, error) {
	if p, ok := p.(uo.Packet); ok {
		return codec.AppendBinary(b, p)
	}
	return p.AppendBinary(b)
}

// WritePacket encodes a packet and writes it.
func (c *Conn) WritePacket(ctx context.Context, p Packet) (err error) {
	select {
	case c.writeTurn <- struct{}{}:
		defer func() { <-c.writeTurn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c.writeErr != nil {
		return c.writeErr
	}
	c.encoded, err = appendPacket(c.encoded[:0], c.codec, p)
	if err != nil {
		return err
	}
	out := c.encoded
	if c.compressed && c.side == ServerSide {
		c.packed = huffman.Encode(c.packed[:0], out)
		out = c.packed
	}
	n, err := interruptibly(ctx, c.conn.SetWriteDeadline, c.conn.Write, out)
	if err != nil && n > 0 {
		c.writeErr = fmt.Errorf("%w: a packet was cut short: %w", ErrBrokenStream, err)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// interruptibly runs a read or a write, and makes its deadline pass if the context ends.
// An error in setting a deadline means a closed connection, which the transfer reports.
func interruptibly(ctx context.Context, setDeadline func(time.Time) error, transfer func([]byte) (int, error), b []byte) (int, error) {
	if ctx.Done() == nil {
		return transfer(b)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	expired := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = setDeadline(time.Unix(1, 0))
		close(expired)
	})
	n, err := transfer(b)
	if !stop() {
		<-expired
		_ = setDeadline(time.Time{})
	}
	return n, err
}
