package runtime

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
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

	// Version is the client version to claim, which decides packet layouts. The default is that of [uo.DefaultCodec].
	Version uo.PeerVersion
	// OrionVersion and AssistantVersion answer a shard's Orion version requests. The defaults are 1.0.3.2 and 3.0.1.2.
	OrionVersion, AssistantVersion [4]uint8

	// Dial opens connections. The default is a [net.Dialer].
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Clock times steps and pings. The default is the system's.
	Clock Clock
	// Logger gets the stages of a login and skipped packets, but no packet's fields. The default discards them.
	Logger *slog.Logger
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
