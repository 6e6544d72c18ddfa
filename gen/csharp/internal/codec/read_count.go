package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// countType returns the type of a count's local. With an offset it may be negative, until it is checked.
func (g *Output) countType(c *model.Count) string {
	if c.Int.Offset != 0 {
		return "long"
	}
	return g.TypeName(c.Int)
}

// declareCount names the local of a count, and returns the left side of the statement that sets it.
func (m *readMethod) declareCount(c *model.Count) string {
	if names.Camel(c.Name) != "" {
		m.counts[c] = m.locals.Add(c.Name, "")
	} else {
		m.counts[c] = m.locals.Add(m.field, "Count")
	}
	declaration := m.countType(c) + " " + m.counts[c]
	if !m.forgives() {
		return declaration
	}
	m.flush()
	m.Linef("%s = 0;", declaration)
	return m.counts[c]
}

func (m *readMethod) assignCount(target string, c *model.Count, found bits) {
	m.statement("%s = %s;", target, cs.Plus(cs.Convert(m.countType(c), found.typeName, found.expression), -c.Int.Offset))
}

func (m *readMethod) readCount(c *model.Count) {
	target := m.declareCount(c)
	m.unlessAtEnd(func() {
		m.number(c.Int.Form, func(found bits) bool {
			m.assignCount(target, c, found)
			return false
		})
	})
}

// count ends the run, and returns a checked count and where the field starts. It reads the count if that
// is a prefix, and sets the sentinels, whose count is zero.
func (m *readMethod) count(c *model.Count, sentinels ...model.Sentinel) (expression, start string) {
	size := c.PrefixSize()
	start = cs.Plus("at", -int64(size.Min))
	if !c.Apart && (!size.Fixed() || m.forgives()) {
		m.flush()
		start = m.locals.Add(m.field, "At")
		m.Linef("int %s = at;", start)
	}
	if !c.Apart {
		m.readCount(c)
	}
	m.flush()
	var set []string
	for _, sentinel := range sentinels {
		m.Linef("%s = %s == %s;", m.member(sentinel.Member), m.counts[c], m.Literal(&model.Literal{Value: sentinel.Value, Hex: true}))
		set = append(set, m.member(sentinel.Member))
	}
	expression = m.checkCount(c, start, set...)
	if len(set) > 0 {
		expression = strings.Join(set, " || ") + " ? 0UL : " + expression
	}
	return expression, start
}

// length is count for a Fixed or Counted extent.
func (m *readMethod) length(e model.Extent) (expression, start string) {
	if e.Kind == model.Fixed {
		m.flush()
		return fmt.Sprint(e.N), "at"
	}
	return m.count(e.Count, e.Sentinels...)
}
