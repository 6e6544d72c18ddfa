package litenet

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// whole passes on the datagrams themselves, each in the context that the schema litenetlib needs for it.
type whole struct {
	versioner
	given               model.Context
	versionAt, customAt int // in the context
}

// ForSchema returns nil unless the codec's schema is or imports the library's own.
// If pinned names the version, its value is for connections with no handshake.
func ForSchema(codec interp.Codec, pinned []string) func() traffic.Unwrapper {
	s := codec.Schema
	version, custom := s.ContextOf("litenetlib", "version"), s.ContextOf("litenetlib", "customData")
	if s.Name != "litenetlib" && !slices.Contains(model.Names(s.Imports), "litenetlib") || version == nil || custom == nil {
		return nil
	}
	start := whole{given: codec.Context, versionAt: version.Index, customAt: custom.Index}
	start.toChoose = fmt.Sprintf("to choose, give --set %s=1 or --set %[1]s=2", version.Name)
	for _, v := range versions {
		if slices.Contains(pinned, version.Name) && codec.Context[version.Index] == model.Uint(uint64(v)) {
			start.version = v
		}
	}
	return func() traffic.Unwrapper {
		w := start
		return &w
	}
}

func (w *whole) Unwrap(from model.Direction, b []byte, to traffic.Sink) {
	w.take(datagram{outlet: outlet{to, from}, bytes: b}, w.show)
}

func (w *whole) show(d datagram) {
	context, requested := slices.Clone(w.given), requestedIn(d.bytes)
	context[w.versionAt] = model.Uint(uint64(cmp.Or(requested, d.version)))
	if requested != 0 && !isKey(d.bytes[connectHeader+int(d.bytes[connectHeader-1]):]) {
		context[w.customAt] = model.Uint(1)
	}
	d.SetContext(context)
	d.Packet(d.from, d.bytes)
}

// isKey reports whether the end of a request is one text, whose count is its size plus 1, or 0 if it is empty.
func isKey(b []byte) bool {
	return len(b) >= 2 && max(int(le.Uint16(b)), 1) == len(b)-1 && utf8.Valid(b[2:]) && bytes.IndexByte(b[2:], 0) < 0
}

func (w *whole) Held() int { return w.held }

func (w *whole) Flush(traffic.Sink) { w.flush(w.show) }
