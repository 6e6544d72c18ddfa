package names

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func init() {
	claimers = append(claimers, func(s *model.Schema) []Claim {
		if !s.Encoding.SelfDescribing() {
			return nil
		}
		return DTO{}.Claims(s)
	})
}

// DTO names the C# types of the messagepack target. The prefix is mostly empty,
// so that they can take the place of a game's own classes.
type DTO struct{ Prefix string }

// Type names an enum, a struct or a packet.
func (n DTO) Type(name string) string { return n.Prefix + Pascal(name) }

// Union names the packets' interface.
func (n DTO) Union(s *model.Schema) string { return n.Interface(s.Union) }

// Interface names a union. A prefix goes after the I of a name like IPacket.
func (n DTO) Interface(name string) string {
	if words := Words(Pascal(name)); len(words) > 1 && words[0] == "I" {
		return "I" + n.Prefix + strings.Join(words[1:], "")
	}
	return n.Type(name)
}

// Property names a member. C# forbids the name of the type itself, so that one gets an underscore.
func (n DTO) Property(m *model.Member) string {
	name := Pascal(m.Name)
	if name == n.Type(m.Owner.Name) {
		name += "_"
	}
	return name
}

// SelfTest names the class that --self-test adds.
func (n DTO) SelfTest(s *model.Schema) string { return n.Type(s.Name) + "PacketSelfTest" }

// Serializer names the class that checks packets. It gives way to a type of the schema.
func (n DTO) Serializer(s *model.Schema) string {
	name := n.Type(s.Name) + "PacketSerializer"
	own := slices.Concat(model.Names(s.Enums), model.Names(s.Structs), model.Names(s.Unions), model.Names(s.Packets), []string{s.Union})
	if slices.ContainsFunc(own, func(other string) bool { return n.Type(other) == name }) {
		return name + "_"
	}
	return name
}

// Claims returns the identifiers that the target declares.
func (n DTO) Claims(s *model.Schema) []Claim {
	const top = "C#"
	claims := []Claim{
		{Scope: top, Name: n.SelfTest(s), What: "a generated type"},
		{Scope: top, Name: n.SelfTest(s) + "Checker", What: "a generated type"},
	}
	claim := func(scope, name, what string, pos diag.Pos) {
		claims = append(claims, Claim{Scope: scope, Name: name, What: what, Pos: pos})
	}
	if !s.Bare {
		claim(top, n.Union(s), "the packets' interface", diag.Pos{})
	}
	for _, u := range s.Unions {
		claim(top, n.Interface(u.Name), "union "+u.Name, u.Pos)
	}
	for _, e := range s.Enums {
		claim(top, n.Type(e.Name), "enum "+e.Name, e.Pos)
		for _, m := range e.Members {
			claim("C# enum "+n.Type(e.Name), Pascal(m.Name), "value "+m.Name, m.Pos)
		}
	}
	record := func(r *model.Record, kind string) {
		claim(top, n.Type(r.Name), kind+" "+r.Name, r.Pos)
		for _, m := range r.Members {
			claim("C# type "+n.Type(r.Name), n.Property(m), "field "+m.Name, m.Pos)
		}
	}
	for _, r := range s.Structs {
		record(r, "struct")
	}
	for _, p := range s.Packets {
		record(p.Record, "packet")
	}
	return claims
}
