package traffic

import (
	"io"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// carried is what goes from one JSON line to the next: the variables that packets set.
// A line with a connection stands alone, since the lines of several may be mixed.
type carried struct {
	settable []*model.ContextVar
	context  model.Context
}

func newCarried(codec interp.Codec) carried {
	return carried{codec.Schema.Settable(), slices.Clone(codec.Context)}
}

// take keeps the variables that go on from the context after a line.
func (c carried) take(after model.Context) {
	for _, v := range c.settable {
		c.context[v.Index] = after[v.Index]
	}
}

// Lines prints packets as JSON lines that an [Encoder] turns into the same bytes, whichever packets are left out.
type Lines struct {
	given model.Context
	carried
}

// NewLines starts the lines of one run.
func NewLines(codec interp.Codec) *Lines { return &Lines{codec.Context, newCarried(codec)} }

// Spill is [SpillJSON], and also states a variable that is as the user gave it, if the lines before have left it otherwise.
func (l *Lines) Spill(w io.Writer, dst []byte, p *Packet) ([]byte, error) {
	if p.Connection != "" || len(l.settable) == 0 {
		return SpillJSON(w, dst, p)
	}
	line := *p
	for _, v := range l.settable {
		isStated := slices.ContainsFunc(p.Context, func(s Setting) bool { return s.Variable == v })
		if given := l.given[v.Index]; !isStated && l.context[v.Index] != given {
			line.Context = append(slices.Clip(line.Context), Setting{v, given})
		}
	}
	for _, s := range slices.Concat(line.Context, p.Sets) {
		l.context[s.Variable.Index] = s.Value
	}
	return SpillJSON(w, dst, &line)
}
