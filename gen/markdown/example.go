package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/text/layout"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

// A dump has this many bytes on a line, and is cut after this many lines of a field or of the packet.
const (
	bytesPerLine  = 8
	linesPerField = 4
	maxLines      = 120
	maxValueRunes = 72
)

// examples annotates the schema's examples, or made-up values if it has none.
func (p *page) examples(packet *model.Packet) error {
	for _, example := range packet.Examples {
		spans, err := p.trace(packet, example.Context, example.Value, example.Bytes)
		if err != nil {
			return err
		}
		p.example("Example: "+mdtext.Escape(example.Name), example.Doc, example.Context, spans)
	}
	if len(packet.Examples) > 0 {
		return nil
	}
	return p.madeUpExample(packet)
}

// madeUpExample shows the sample that has the most fields, in the default context if there is one. Of equals it takes one that is not cut.
func (p *page) madeUpExample(packet *model.Packet) error {
	var best []interp.Span
	var context model.Context
	bestScore := -1
	for _, c := range p.samples(packet) {
		spans, err := p.trace(packet, c.Context, c.Value, c.Bytes)
		if err != nil {
			return err
		}
		score := 2*fieldCount(spans[:min(len(spans), maxLines)]) + pick(len(spans) <= maxLines, 1, 0) + pick(slices.Equal(c.Context, p.schema.DefaultContext()), 1<<20, 0)
		if score > bestScore {
			best, context, bestScore = spans, c.Context, score
		}
	}
	title := "Example with made-up values"
	// Compressed bytes, and the lengths that count them, would change with the Go release that built pktgen.
	if slices.ContainsFunc(best, func(s interp.Span) bool { return s.Inflated }) {
		best = slices.DeleteFunc(best, func(s interp.Span) bool { return !s.Inflated })
		title = "Example of the inflated bytes, with made-up values"
	}
	if len(best) > 0 {
		p.example(title, "", context, best)
	}
	return nil
}

// samples returns those that reach each branch, and then short random ones, which may fill a list that those leave empty.
func (p *page) samples(packet *model.Packet) []sample.Case {
	var extra []sample.Case
	random := rand.New(rand.NewPCG(1, 1))
	for range 12 {
		// The length of compressed bytes is not stable, so it must not decide.
		if c, ok := sample.RandomIn(random, p.schema, packet, p.schema.DefaultContext()); ok && !packet.Compressed && len(c.Bytes) <= 256 {
			extra = append(extra, c)
		}
	}
	slices.SortStableFunc(extra, func(a, b sample.Case) int { return len(a.Bytes) - len(b.Bytes) })
	return append(sample.Branches(p.schema, packet), extra...)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func fieldCount(spans []interp.Span) int {
	fields := map[string]bool{}
	for _, span := range spans {
		fields[listIndex.ReplaceAllString(span.Path, "[]")] = true
	}
	return len(fields)
}

func (p *page) trace(packet *model.Packet, context model.Context, value *model.StructValue, data []byte) (spans []interp.Span, err error) {
	codec := interp.Codec{Schema: p.schema, Context: context, ShowSecrets: true, Trace: func(s interp.Span) {
		s.Bytes = slices.Clone(s.Bytes)
		spans = append(spans, s)
	}}
	if _, err := codec.ForValue(packet, value).DecodeAs(packet, data); err != nil {
		return nil, fmt.Errorf("cannot annotate an example of %s: %w", packet.Name, err)
	}
	return spans, nil
}

func (p *page) example(title, doc string, context model.Context, spans []interp.Span) {
	for _, v := range p.schema.Context {
		if context[v.Index] != v.Default {
			title += ", for " + mdtext.Code(v.Name+" = "+v.Spell(context[v.Index]))
		}
	}
	p.paragraph(title)
	p.doc(doc)
	p.WriteString("\n" + mdtext.Block("text", dump(spans)))
}

// dump gives each thing read a line: offset, any width in bits, bytes, path and value.
func dump(spans []interp.Span) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, span := range spans {
		if i == maxLines {
			fmt.Fprintf(table, "%4s\t\t\tand %d more\n", "...", len(spans)-i)
			break
		}
		offset, lines := fmt.Sprint(pick(span.Inflated, "z", ""), span.Offset), hexLines(span.Bytes)
		if span.InBits {
			offset = fmt.Sprintf("%4s%s", offset, layout.BitColumn(span.Bit, span.Width))
		} else if i > 0 && span.Size > 0 && span.Offset == spans[i-1].Offset && span.Size == spans[i-1].Size && span.Inflated == spans[i-1].Inflated {
			offset, lines = "", []string{""} // another part of the same word
		}
		value := []rune(diag.Printable(span.Text))
		if len(value) > maxValueRunes {
			value = append(value[:maxValueRunes], []rune("...")...)
		}
		fmt.Fprintf(table, "%4s\t%s\t%s\t%s\n", offset, lines[0], span.Path, string(value)+pick(span.Lenient == "", "", " (lenient: "+span.Lenient+")"))
		for _, line := range lines[1:] {
			fmt.Fprintf(table, "\t%s\t\t\n", line)
		}
	}
	table.Flush()
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.Join(lines, "\n")
}

func hexLines(data []byte) []string {
	if len(data) == 0 {
		return []string{""}
	}
	var lines []string
	for chunk := range slices.Chunk(data, bytesPerLine) {
		if len(lines) == linesPerField {
			return append(lines, fmt.Sprintf("... (%d bytes)", len(data)))
		}
		lines = append(lines, fmt.Sprintf("% X", chunk))
	}
	return lines
}
