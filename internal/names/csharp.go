package names

import (
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func init() {
	claimers = append(claimers, func(s *model.Schema) []Claim {
		if s.Encoding.SelfDescribing() {
			return nil
		}
		return ShardOf(s, "").Claims(s)
	})
}

// await is a keyword only in async code, but Mono's compiler trips over it elsewhere too.
var csharpKeywords = wordSet(`abstract as await base bool break byte case catch char checked class const continue
	decimal default delegate do double else enum event explicit extern false finally fixed float for foreach
	goto if implicit in int interface internal is lock long namespace new null object operator out override
	params private protected public readonly ref return sbyte sealed short sizeof stackalloc static string
	struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while`)

var csharpInherited = wordSet("Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// CSharpEscape puts @ before a C# keyword.
func CSharpEscape(identifier string) string {
	if csharpKeywords[identifier] {
		return "@" + identifier
	}
	return identifier
}

// CSharpHides reports whether a member of this name hides one of System.Object, and so needs `new`.
func CSharpHides(identifier string) bool { return csharpInherited[identifier] }

// Shard names the C# types of the runuo, modernuo and csharp targets. All of them hold the prefix,
// which keeps them apart from a shard's own Timer or Layer, and from another schema's types.
type Shard struct{ Prefix string }

// ShardOf returns the names for a prefix. An empty one means the protocol's name.
func ShardOf(s *model.Schema, prefix string) Shard {
	if prefix == "" {
		prefix = Pascal(s.Name)
	}
	return Shard{prefix}
}

// Type names an enum, or the data of a struct or packet.
func (n Shard) Type(name string) string { return n.Prefix + Pascal(name) }

// Union names a union's interface, as the messagepack target does.
func (n Shard) Union(name string) string { return DTO(n).Interface(name) }

// Packet names the RunUO class that sends a packet.
func (n Shard) Packet(name string) string { return "Packet" + n.Type(name) }

// Support names a type that every output has, such as OrionPacketCodec for "Codec".
func (n Shard) Support(role string) string { return n.Prefix + "Packet" + role }

// Interface names what all packets implement.
func (n Shard) Interface() string { return "I" + n.Prefix + "Packet" }

// Has names the member that says whether an optional one is there.
func (Shard) Has(m *model.Member) string { return "Has" + Pascal(m.Name) }

const shardSupportRoles = `Base Charset Codec Context ErrorKind Exception Extensions Float Handlers Path Reader
	SelfTest Sender Version Writer Zlib`

// Claims returns the identifiers that any of the targets declares.
func (n Shard) Claims(s *model.Schema) []Claim {
	var claims []Claim
	claim := func(scope, name, what string, pos diag.Pos) {
		claims = append(claims, Claim{Scope: scope, Name: name, What: what, Pos: pos})
	}
	const top = "C#"
	claim(top, n.Interface(), "a generated type", diag.Pos{})
	for _, role := range strings.Fields(shardSupportRoles) {
		claim(top, n.Support(role), "a generated type", diag.Pos{})
	}
	for _, u := range s.Unions {
		claim(top, n.Union(u.Name), "union "+u.Name, u.Pos)
	}
	for _, e := range s.Enums {
		claim(top, n.Type(e.Name), "enum "+e.Name, e.Pos)
		for _, m := range e.Members {
			claim("C# enum "+n.Type(e.Name), Pascal(m.Name), "value "+m.Name, m.Pos)
		}
	}
	record := func(r *model.Record, kind string) {
		scope := "C# type " + n.Type(r.Name)
		claim(top, n.Type(r.Name), kind+" "+r.Name, r.Pos)
		claim(scope, n.Type(r.Name), "the type itself", diag.Pos{})
		for _, m := range r.Members {
			claim(scope, Pascal(m.Name), "field "+m.Name, m.Pos)
			if m.Optional {
				claim(scope, n.Has(m), "the presence of field "+m.Name, m.Pos)
			}
		}
	}
	for _, r := range s.Structs {
		record(r, "struct")
	}
	for _, p := range s.Packets {
		record(p.Record, "packet")
		if p.From.Has(model.FromServer) {
			claim(top, n.Packet(p.Name), "the RunUO class of packet "+p.Name, p.Pos)
		}
	}
	context := "C# type " + n.Support("Context")
	claim(context, n.Support("Context"), "the type itself", diag.Pos{})
	for _, v := range s.Context {
		claim(context, Pascal(v.Name), "context "+v.Name, v.Pos)
	}
	return claims
}
