package model

// State is one named value of a context variable.
type State struct {
	Var   *ContextVar
	Value Num
}

// maxStates bounds the work for one bad packet.
const maxStates = 32

// States returns the values of enums and bools that decide which packets exist. When some bytes are no packet,
// a decoder tries them in order, and names the first in which the bytes are a packet that does not exist now.
func (s *Schema) States() (states []State) {
	read := Breaks{}
	for _, p := range s.Packets {
		read.AddCond(p.When)
	}
	for _, v := range s.Context {
		if _, isRead := read[v]; !isRead {
			continue
		}
		for _, value := range v.namedValues() {
			if len(states) < maxStates && (v.Limits == nil || v.Limits.Has(value)) {
				states = append(states, State{v, value})
			}
		}
	}
	return states
}

func (v *ContextVar) namedValues() (values []Num) {
	switch t := v.Type.(type) {
	case *Bool:
		return []Num{Uint(0), Uint(1)}
	case *Int:
		if t.Enum != nil {
			for _, member := range t.Enum.Members {
				values = append(values, member.Value)
			}
		}
	case *Float, *Text, *Bytes, *List, *Struct, *Nested, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return values
}

// Settable returns the context variables that some packet sets.
func (s *Schema) Settable() (variables []*ContextVar) {
	isSet := map[*ContextVar]bool{}
	for _, p := range s.Packets {
		for _, set := range p.Sets {
			isSet[set.Var] = true
		}
	}
	for _, v := range s.Context {
		if isSet[v] {
			variables = append(variables, v)
		}
	}
	return variables
}
