package traffic

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// This file follows the packets that change the context, which both sides of a link share.

// change is the last value that a packet gave to a variable.
type change struct {
	Setting
	by *model.Packet
}

// past returns the reading for the bytes that follow a packet's, and what those decode to.
func (r reading) past(from model.Direction, b []byte) (reading, interp.Message, error) {
	m, err := r.decode(from, b)
	if err == nil && r.as == nil {
		r.Context, err = r.After(m)
	}
	return r, m, err
}

// follow takes on the context that a good packet sets. If that fails, the packet is bad and nothing changes.
func (l *link) follow(p *Packet) error {
	next, err := l.reading.After(p.Message)
	if err != nil {
		return err
	}
	for _, set := range p.Message.Packet.Sets {
		p.Sets = append(p.Sets, Setting{set.Var, next[set.Var.Index]})
	}
	if l.As != nil { // every packet is that one, so each comes in the given context
		return nil
	}
	for _, setting := range p.Sets {
		l.changes = slices.DeleteFunc(l.changes, func(c change) bool { return c.Variable == setting.Variable })
		l.changes = append(l.changes, change{setting, p.Message.Packet})
	}
	if !slices.Equal(next, l.reading.Context) {
		l.eachStream(func(s *stream) {
			if s.from != p.From && s.tried > 0 && s.affordsRetry() { // its next packet may now be shorter
				s.tried, s.sized = 0, false
			}
		})
	}
	l.reading.Context = next
	return nil
}

// withChanges returns a context from a Protocol or a transport, with what packets have set.
func (l *link) withChanges(context model.Context) model.Context {
	if len(l.changes) > 0 {
		context = slices.Clone(context)
	}
	for _, c := range l.changes {
		context[c.Variable.Index] = c.Value
	}
	return context
}

// catchUpBefore decodes what the other side has sent before the next bytes of a stream, since it may change their meaning.
func (l *link) catchUpBefore(s *stream) {
	other := l.streams[opposite(s.from)]
	if len(l.settable) > 0 && other != nil && !other.compressed && len(other.pending()) > other.tried && other.affordsRetry() {
		l.drain(other)
	}
}

// affordsRetry reports whether the pending bytes may be measured once more for the other side's sake. The limit keeps
// the work linear in the stream, however the two sides take turns.
func (s *stream) affordsRetry() bool {
	const timesOver = 64
	pending := int64(len(s.pending()))
	if s.retried+pending > timesOver*(s.offset+pending) {
		return false
	}
	s.retried += pending
	return true
}

// stateHint says in which state some bytes that failed are a packet. It may return "".
func (l *link) stateHint(from model.Direction, b []byte) string {
	state, packet := l.reading.otherState(from, b)
	if packet == nil {
		return ""
	}
	setting := Setting{state.Var, state.Value}
	for _, c := range l.changes {
		if c.Variable == state.Var {
			return fmt.Sprintf("with %s these bytes are %s, but %s has set %s", setting, packet.Name, c.by.Name, c.Setting)
		}
	}
	return fmt.Sprintf("with --set %s these bytes are %s", setting, packet.Name)
}
