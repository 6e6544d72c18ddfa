package runtime

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// Errors of a [Conn]. Where a packet is the cause, they also wrap its [*uo.PacketError].
var (
	// ErrBadPacket means that one packet was skipped. Reading can go on. [Client.Login] returns it
	// if a packet that it waits for is malformed.
	ErrBadPacket = errors.New("bad packet")
	// ErrBrokenStream means that the next packet cannot be found.
	ErrBrokenStream = errors.New("broken stream")
)

// Errors of [Client.Login].
var (
	// ErrRefused matches every refusal: an [*AccountError], a [*CharacterError], or a connection that
	// the shard closed in place of an answer, which also matches [ErrHungUp].
	ErrRefused = errors.New("login refused")
	// ErrNoShard means that the list lacks Config.Shard, or is empty. The message gives the list.
	ErrNoShard = errors.New("no such shard")
	// ErrNoCharacter means that the account lacks Config.Character, or has none. The message gives those it has.
	ErrNoCharacter = errors.New("no such character")
	// ErrLoggedIn means that the client must be closed before it can log in again.
	ErrLoggedIn = errors.New("already logged in, or logging in")
)

// Errors of a [Client] that is not in the world.
var (
	// ErrDisconnected wraps the cause, if there was a connection.
	ErrDisconnected = errors.New("not connected")
	// ErrClosed is the cause after [Client.Close].
	ErrClosed = errors.New("client closed")
	// ErrHungUp is the cause when the shard closes the connection. During a login that tells nothing of
	// the account, since a busy shard does it too.
	ErrHungUp = errors.New("the shard closed the connection")
	// ErrSilent is the cause when the shard has sent nothing for Config.Silence.
	ErrSilent = errors.New("the shard has been silent")
)

// ErrNotReady means that [Client.Step] came too early, or that the player is no longer where the step starts.
var ErrNotReady = errors.New("not ready for a step")

// An AccountError is the shard's refusal of an account.
type AccountError struct{ Reason uo.LoginDenial }

// Error names the reason.
func (e *AccountError) Error() string { return fmt.Sprintf("%v: %v", ErrRefused, e.Reason) }

// Unwrap returns [ErrRefused].
func (e *AccountError) Unwrap() error { return ErrRefused }

// A CharacterError is the shard's refusal to let a character enter the world.
type CharacterError struct{ Reason uo.PopupReason }

// Error names the reason.
func (e *CharacterError) Error() string { return fmt.Sprintf("%v: %v", ErrRefused, e.Reason) }

// Unwrap returns [ErrRefused].
func (e *CharacterError) Unwrap() error { return ErrRefused }
