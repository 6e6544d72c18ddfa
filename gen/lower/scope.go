package lower

import (
	"github.com/pktgen/pktgen/internal/model"
)

// scope is where a walk stands. It is passed by value, so nothing has to be undone on the way out.
type scope struct {
	*Lowering
	record   *model.Record
	self     Expr
	captures map[*model.Member]Expr
	depth    Expr            // or nil
	news     map[string]Expr // what conditions read in place of some members, by their spelling

	path      string     // from the function's record, or from the item of the innermost loop
	keepsPath bool       // names add nothing to it
	secret    model.Type // of the secret member that the walk is inside, or nil
}

// at returns the scope of something with a name.
func (s scope) at(name string) scope {
	if s.keepsPath {
		return s
	}
	if s.path != "" {
		name = s.path + "." + name
	}
	s.path = name
	return s
}

// in returns the scope of a member that is sent as the type t.
func (s scope) in(name string, m *model.Member, t model.Type) scope {
	if m.Secret && s.secret == nil {
		s.secret = t
	}
	return s.at(name)
}

// inItem returns the scope of an item of the list that s is at.
func (s scope) inItem() scope {
	s.path = ""
	return s
}

func (s scope) member(m *model.Member) Expr {
	if parameter, ok := s.captures[m]; ok {
		return parameter
	}
	return Member{s.self, m}
}

// withCaptures returns a scope that has a parameter for each capture of its record.
func (s scope) withCaptures() (scope, []*Var) {
	var parameters []*Var
	s.captures = map[*model.Member]Expr{}
	for _, m := range s.record.Captures {
		parameter := &Var{Field: m.Name, Of: TypeOf(m.Type)}
		parameters, s.captures[m] = append(parameters, parameter), parameter
	}
	return s, parameters
}

// local returns a variable that is named after the field that s is at.
func (s scope) local(role string, t Type) *Var {
	return &Var{Field: s.site(nil).Field(), Role: role, Of: t}
}

func (s scope) site(at Expr) Site { return Site{Path: s.path, At: at, Secret: s.secret} }

// refuse returns a check, or nothing for a nil condition. An encoder's has no place.
func (s scope) refuse(when Expr, problem Problem, at Expr) []Op {
	if when == nil {
		return nil
	}
	return []Op{&Refuse{when, problem, s.site(at)}}
}

// call returns a call of the function for a struct or a nested packet.
func (s scope) call(key Key, t model.Type, value Expr) *Call {
	key.Record = model.RecordOf(t)
	if nested, ok := t.(*model.Nested); ok {
		key.Packet, key.Header, key.Lenient = nested.Packet, nested.Packet.Headers[0], false
	}
	key.Streaming = key.Streaming && (key.Lenient || model.Forgives(t))
	call := &Call{Key: key, Value: value, Site: s.site(nil)}
	for _, m := range key.Record.Captures {
		call.Captures = append(call.Captures, s.member(m))
	}
	if s.record.Deepens(key.Record) {
		call.Depth = plus(s.depth, 1)
	} else if key.Record.Cycle != nil {
		call.Depth = length(1)
	}
	return call
}

// expand returns what a call would do, in the caller's own terms.
func (l *Lowering) expand(call *Call) []Op {
	s := scope{Lowering: l, record: call.Record, self: call.Value, captures: map[*model.Member]Expr{}, path: call.Path, secret: call.Secret}
	for i, m := range call.Record.Captures {
		s.captures[m] = call.Captures[i]
	}
	return s.body(&Func{Key: call.Key})
}

// limitDepth refuses a struct that lies too deep in a tree.
func (s scope) limitDepth(at Expr) []Op {
	if s.depth == nil {
		return nil
	}
	most := s.record.Cycle.MaxDepth
	return s.refuse(Binary{">", s.depth, length(most)}, TooDeep{most}, at)
}
