package codec

import (
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// namesStates reports whether a decoder's error says in which state its bytes would be a packet.
func (g *Output) namesStates() bool { return g.dispatchesOnContext() && len(g.Schema.States()) > 0 }

// namingState prints a body that reads `bytes` from `sender`, and lets its exception name a state.
func (g *Output) namingState(p *cs.Printer, body func()) {
	if !g.namesStates() {
		body()
		return
	}
	p.Open("try")
	body()
	p.Close()
	p.Open("catch (%s error)", g.Support("Exception"))
	p.Line(cs.Call("NameState", "error", "new "+g.ReaderType()+"(bytes)", "sender", "context ?? DefaultContext") + ";")
	p.Line("throw;")
	p.Close()
}

// stateMethods prints what NameState needs to know of the schema.
func (g *Output) stateMethods(p *cs.Printer) {
	if !g.namesStates() {
		return
	}
	p.Gap()
	p.Open("private static string EnterState(int index, ref %s context)", g.Support("Context"))
	p.Open("switch (index)")
	for i, state := range g.Schema.States() {
		setting := names.Pascal(state.Var.Name) + " = "
		p.Linef("case %d: context.%s%s; return %s;", i, setting, g.contextValue(state.Var, state.Value), cs.String(setting+stateName(state)))
	}
	p.Line("default: return null;")
	p.Close()
	p.Close()
	p.Gap()
	p.Open("private static string AbsentPacket(Header header, %s context)", g.Support("Context"))
	p.Open("switch (header)")
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			if packet.When != nil {
				p.Linef("case %s: return %s ? null : %s;", HeaderName(h), cs.Grouped(g.ContextCondition(packet.When)), cs.String(packet.Name))
			}
		}
	}
	p.Line("default: return null;")
	p.Close()
	p.Close()
}

func stateName(state model.State) string {
	if _, isBool := state.Var.Type.(*model.Bool); isBool {
		return state.Var.Spell(state.Value)
	}
	return names.Pascal(state.Var.Spell(state.Value))
}
