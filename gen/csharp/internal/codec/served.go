package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/names"
)

// A context is checked where it is used, and not where it is set: on a shard the peer chooses
// its version, and there an exception may only come where a bad packet's would.

func (g *Output) limitsContext() bool { return len(g.Schema.LimitedContexts()) > 0 }

// Served returns an expression for a context that throws if the schema does not serve it. The owner is the codec's class and a dot, or empty inside it.
func (g *Output) Served(owner, context string) string {
	if !g.limitsContext() {
		return context
	}
	return cs.Call(owner+"Served", context)
}

func (g *Output) servedMethods(p *cs.Printer) {
	if !g.limitsContext() {
		return
	}
	context, exception := g.Support("Context"), g.Support("Exception")
	p.Gap()
	p.Open("internal static %s Unserved(%s context)", exception, context)
	for _, v := range g.Schema.LimitedContexts() {
		name := names.Pascal(v.Name)
		message := fmt.Sprintf("%s + context.%s + %s", cs.String("its value is "), name, cs.String(", and "+v.Unserved()))
		p.Linef("if (%s) return %s;", g.ContextCondition(v.Outside()),
			cs.Call("new "+exception, g.Support("ErrorKind")+".BadValue", `""`, cs.String(context+"."+name), -1, message))
	}
	p.Line("return null;")
	p.Close()
	p.Gap()
	p.Open("internal static %[1]s Served(%[1]s context)", context)
	p.Line("var refusal = Unserved(context);")
	p.Line("if (refusal != null) throw refusal;")
	p.Line("return context;")
	p.Close()
}

// refuseUnserved is for a shard's class that is about to send. It returns the context to go on with.
func (g *Output) refuseUnserved(p *cs.Printer, context, giveUp string) string {
	if context == "" || !g.limitsContext() {
		return context
	}
	if context != "context" {
		p.Linef("var context = %s;", context)
	}
	p.Linef("var unserved = %s.Unserved(context);", g.Support("Codec"))
	p.Open("if (unserved != null)")
	p.Linef("%s.Refuse(unserved);", g.Support("Handlers"))
	p.Line(giveUp)
	p.Close()
	p.Gap()
	return "context"
}
