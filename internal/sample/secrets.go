package sample

import (
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Secrets returns the texts that only the secret members of a case hold, for a test to look for in a log.
func Secrets(p *model.Packet, v *model.StructValue) (texts []string) {
	const telling = 5 // bytes; a shorter text may turn up by chance
	var public strings.Builder
	rest, _ := interp.SpillJSON(&public, nil, interp.Message{Packet: p, Value: v}, false) // a Builder does not fail
	public.Write(rest)
	var visit func(t model.Type, v model.Value, secret bool)
	visit = func(t model.Type, v model.Value, secret bool) {
		t = model.NotNull(t)
		switch v := v.(type) {
		case model.TextValue:
			if secret && len(v) >= telling && !strings.Contains(public.String(), string(v)) {
				texts = append(texts, string(v))
			}
		case model.ListValue:
			for _, item := range v {
				visit(t.(*model.List).Item, item, secret)
			}
		case model.MapValue:
			for _, entry := range v {
				visit(t.(*model.Map).Value, entry.Value, secret)
			}
		case model.UnionValue:
			visit(v.Case.Struct, v.Value, secret)
		case *model.StructValue:
			for _, m := range model.RecordOf(t).Members {
				visit(m.Type, v.Members[m.Index], secret || m.Secret)
			}
		case model.Num, model.BoolValue, model.FloatValue, model.BytesValue, model.NullValue, model.TimeValue, model.GUIDValue:
		}
	}
	visit(&model.Struct{Record: p.Record}, v, false)
	return texts
}
