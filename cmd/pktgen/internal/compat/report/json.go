package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// The JSON form is documented in docs/review.md, and fixed.
type (
	jsonReport struct {
		Old      *string       `json:"old"`
		New      *string       `json:"new"`
		Failed   bool          `json:"failed"`
		Findings []jsonFinding `json:"findings"`
	}
	jsonFinding struct {
		Rule    string `json:"rule"`
		Class   string `json:"class"`
		Message string `json:"message"`
		Waived  bool   `json:"waived,omitempty"`
		*jsonPlace
		Was       *jsonPlace   `json:"was,omitempty"`
		Packets   []string     `json:"packets"`
		When      string       `json:"when,omitempty"`
		OldLayout *jsonLayout  `json:"oldLayout,omitempty"`
		NewLayout *jsonLayout  `json:"newLayout,omitempty"`
		Witness   *jsonWitness `json:"witness,omitempty"`
	}
	jsonPlace struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
	}
	jsonLayout struct {
		Name   string    `json:"name"`
		Fields []jsonRow `json:"fields"`
	}
	jsonRow struct {
		Name     string `json:"name"`
		Type     string `json:"type"`
		Key      *int   `json:"key,omitempty"`
		KeyName  string `json:"keyName,omitempty"`
		Offset   *int   `json:"offset,omitempty"`
		Shifts   bool   `json:"shifts,omitempty"`
		Inflated bool   `json:"inflated,omitempty"`
		Size     *int   `json:"size,omitempty"`
		When     string `json:"when,omitempty"`
		Changed  bool   `json:"changed,omitempty"`
	}
	jsonWitness struct {
		From    string            `json:"from"`
		Context map[string]string `json:"context,omitempty"`
		Bytes   string            `json:"bytes"`
		Old     json.RawMessage   `json:"old"`
		New     json.RawMessage   `json:"new"`
		Outcome string            `json:"outcome"`
	}
)

// WriteJSON prints the report as one JSON document.
func (r Report) WriteJSON(w io.Writer) error {
	document := jsonReport{Failed: r.Failed(), Findings: []jsonFinding{}}
	if !r.IsNew {
		document.Old = &r.Old
	}
	if !r.IsGone {
		document.New = &r.New
	}
	for _, f := range r.Findings {
		document.Findings = append(document.Findings, jsonFinding{
			Rule: f.Rule.Name, Class: f.Rule.Class.String(), Message: f.Message, Waived: f.Waived,
			jsonPlace: placeJSON(f.Pos), Was: placeJSON(f.OldPos),
			Packets: append([]string{}, f.Packets...), When: f.When,
			OldLayout: layoutJSON(f.Old), NewLayout: layoutJSON(f.New), Witness: witnessJSON(f.Witness),
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

func placeJSON(pos diag.Pos) *jsonPlace {
	if pos.File == nil {
		return nil
	}
	return &jsonPlace{pos.FileName(), pos.Line, pos.Col}
}

func layoutJSON(l *compat.Layout) *jsonLayout {
	if l == nil {
		return nil
	}
	rows := make([]jsonRow, len(l.Rows))
	for i, row := range l.Rows {
		rows[i] = jsonRow{Name: row.Name, Type: row.Text, When: layout.JoinConditions(row.When), Changed: row.Changed}
		if l.Keyed {
			rows[i].Key, rows[i].KeyName = &row.Offset.Min, row.KeyName
			continue
		}
		rows[i].Offset, rows[i].Shifts, rows[i].Inflated = &row.Offset.Min, !row.Offset.Fixed(), row.Inflated
		if row.Size.Fixed() {
			rows[i].Size = &row.Size.Min
		}
	}
	return &jsonLayout{l.Name, rows}
}

func witnessJSON(w *witness.Witness) *jsonWitness {
	if w == nil {
		return nil
	}
	context := map[string]string{}
	for _, setting := range w.Context {
		name, value, _ := strings.Cut(setting, "=")
		context[name] = value
	}
	return &jsonWitness{w.From.String(), context, fmt.Sprintf("%x", w.Bytes), []byte(w.Old), []byte(cmp.Or(w.New, "null")), w.Outcome}
}
