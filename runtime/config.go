package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A Config says how a [Client] logs in. Address and Account are required.
type Config struct {
	Address  string // host:port of the login server
	Account  string
	Password Password

	// Shard and Character choose by name, in any letter case. An empty name takes the first.
	Shard     string
	Character string
	// CreateCharacter makes a plain human with the name in Character if the account has none by that name.
	CreateCharacter bool
	// IgnoreRelay makes the game connection go to Address, and not to the address that the login
	// server gives. It is for shards behind NAT or a tunnel.
	IgnoreRelay bool
	// Encryption says whether to encrypt as a retail client does. The default finds out what the shard takes.
	Encryption Encryption
	// Silence is how long the shard may send nothing before the connection ends in [ErrSilent], or a
	// login is tried again. The default is 15 s. The client pings, so a healthy shard is never that quiet.
	Silence time.Duration

	// Version is the client version to claim, which decides packet layouts. The default is that of [uo.DefaultCodec].
	Version uo.PeerVersion
	// OrionVersion and AssistantVersion answer a shard's Orion version requests, in the framing that it used.
	// The defaults are 1.0.3.2 and 3.0.1.2.
	OrionVersion, AssistantVersion [4]uint8

	// Dial opens connections. The default is a [net.Dialer].
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Clock times steps, pings and Silence. The default is the system's.
	Clock Clock
	// Logger gets the stages of a login and skipped packets, but no packet's fields. The default discards them.
	Logger *slog.Logger
}

// Encryption is a choice between the two forms of a connection. The keys are public, so neither keeps a password safe.
type Encryption uint8

// The choices.
const (
	EncryptionAuto Encryption = iota // plain, and encrypted if the shard does not take that
	EncryptionOn
	EncryptionOff
)

var encryptionNames = [...]string{"auto", "on", "off"}

// String returns "auto", "on" or "off".
func (e Encryption) String() string {
	if int(e) >= len(encryptionNames) {
		return fmt.Sprintf("Encryption(%d)", uint8(e))
	}
	return encryptionNames[e]
}

// MarshalText returns the same word as String.
func (e Encryption) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads "auto", "on" or "off", as for [flag.TextVar].
func (e *Encryption) UnmarshalText(text []byte) error {
	i := slices.Index(encryptionNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("encryption is auto, on or off, not %q", text)
	}
	*e = Encryption(i)
	return nil
}

// A Password shows as "[hidden]" when it is printed, logged or encoded as text.
type Password string

const hidden = "[hidden]"

// Format implements [fmt.Formatter] for every verb.
func (Password) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, hidden) }

// MarshalText hides the password from encoders and from log/slog.
func (Password) MarshalText() ([]byte, error) { return []byte(hidden), nil }

// A Clock is a source of time. A test can give its own, and so need not wait for real step delays.
type Clock interface {
	// Now returns the current time.
	Now() time.Time
	// AfterFunc calls f, which does not block, once d has passed, unless stop is called first.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) AfterFunc(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }

func (config *Config) check() error {
	switch {
	case config.Address == "":
		return errors.New("no address")
	case config.Account == "":
		return errors.New("no account")
	case config.CreateCharacter && config.Character == "":
		return errors.New("a new character needs a name")
	case config.Encryption > EncryptionOff:
		return fmt.Errorf("%v is not auto, on or off", config.Encryption)
	case config.Silence < 0:
		return errors.New("the limit of silence is negative")
	}
	if _, err := (&uo.AccountLogin{Account: config.Account}).MarshalBinary(); err != nil {
		return err
	}
	if _, err := (&uo.AccountLogin{Password: string(config.Password)}).MarshalBinary(); err != nil {
		return errors.New("a password is at most 30 characters of code page 1252")
	}
	return nil
}
