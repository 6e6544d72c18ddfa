package markdown

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

func (p *page) converted(form *model.Converted) {
	p.heading(3, form.Name, form.Name)
	p.doc(form.Doc)
	p.paragraph(fmt.Sprintf("Size: %s. A number from %s, called `value` here, is sent as these fields.", form.Size(), form.Values))
	p.fields(layout.Record(form.Wire, 0, withinLimits))
	p.blocks(form.Wire.Items, nil)
	text := "A reader takes it to be " + mdtext.Code(form.Value.String()) + ", and refuses a result outside that range."
	p.paragraph(text + pick(form.IsFlat(), "", " A field that is not sent is 0."))
}
