package markdown

import (
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

// typeText escapes the description of a type, and links the names of the schema's types in it. Its formulas become code.
func (p *page) typeText(text string, t model.Type, formulas ...model.Operand) string {
	named := typeNames(t)
	if len(named)+len(formulas) == 0 {
		return mdtext.Escape(text)
	}
	var out strings.Builder
	for _, formula := range formulas {
		spelled := formula.String()
		at := indexOfFormula(text, spelled)
		out.WriteString(p.linkWords(text[:at], named) + mdtext.Code(spelled))
		text = text[at+len(spelled):]
	}
	return out.String() + p.linkWords(text, named)
}

// indexOfFormula finds one in a description, where it follows a word and ends an option.
func indexOfFormula(text, formula string) int {
	for from := 0; ; {
		at := from + strings.Index(text[from:], " "+formula) + 1
		if at == from {
			panic(model.Unhandled{Case: formula})
		}
		if rest := text[at+len(formula):]; rest == "" || rest[0] == ',' || rest[0] == ')' {
			return at
		}
		from = at
	}
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

// linkWords escapes or links each word. The other characters of a type are ours, and mean nothing in Markdown.
func (p *page) linkWords(text string, named map[string]bool) string {
	return word.ReplaceAllStringFunc(text, func(word string) string {
		if named[word] && p.anchors[word] != "" {
			return p.link(word)
		}
		return mdtext.Escape(word)
	})
}

// typeNames returns those of the schema's types that the description of a type may hold.
func typeNames(t model.Type) map[string]bool {
	named := map[string]bool{}
	sentAs := func(form model.Form) {
		if converted := model.ConvertedOf(form); converted != nil {
			named[converted.Name] = true
		}
	}
	model.WalkType(t, func(t model.Type) {
		sentAs(model.NumberForm(t))
		switch t := t.(type) {
		case *model.Int:
			if t.Enum != nil {
				named[t.Enum.Name] = true
			}
		case *model.Union:
			named[t.Name] = true
		case *model.Struct, *model.Nested:
			named[model.RecordOf(t).Name] = true
		case *model.Text, *model.Bytes, *model.List:
			if count := model.ExtentOf(t).Count; count != nil {
				sentAs(count.Int.Form)
			}
		case *model.Bool, *model.Float, *model.Map, *model.Nullable, *model.Timestamp, *model.GUID, *model.Any:
		}
	})
	return named
}
