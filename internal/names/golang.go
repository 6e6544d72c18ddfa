package names

import (
	"slices"
	"strings"
	"sync"

	"github.com/pktgen/pktgen/internal/model"
)

func init() { claimers = append(claimers, GoClaims) }

// goInitialisms are the words that Go writes in capitals. Generated names are a
// public API, so the list never changes within a format version.
var goInitialisms = map[string]bool{
	"ACL": true, "API": true, "ASCII": true, "CPU": true, "CRC": true, "CSS": true, "DNS": true, "EOF": true,
	"GUID": true, "HTML": true, "HTTP": true, "HTTPS": true, "ID": true, "IP": true, "JSON": true, "NPC": true,
	"RGB": true, "RGBA": true, "RPC": true, "SQL": true, "SSH": true, "TCP": true, "TLS": true, "TTL": true,
	"UDP": true, "UI": true, "UID": true, "URI": true, "URL": true, "UTF8": true, "UUID": true, "XML": true,
}

// Go returns the exported name of a type, a member or a context: timerId is TimerID, and timerIds is TimerIDs.
// It never holds an underscore.
func Go(name string) string {
	known, ok := goNames.Load(name)
	if !ok {
		known, _ = goNames.LoadOrStore(name, withInitialisms(name))
	}
	return known.(string)
}

// goNames remembers each result, since a codec spells a member at every use.
var goNames sync.Map

func withInitialisms(name string) string {
	words := Words(Pascal(name))
	for i, word := range words {
		upper := strings.ToUpper(word)
		if goInitialisms[upper] {
			words[i] = upper
		} else if singular := upper[:len(upper)-1]; strings.HasSuffix(word, "s") && goInitialisms[singular] {
			words[i] = singular + "s"
		}
	}
	return strings.Join(words, "")
}

// The methods that `with: values` and `with: json` give to every record.
var (
	GoValuesMethods = []string{"String", "Clone", "Equal"}
	GoJSONMethods   = []string{"MarshalJSON", "UnmarshalJSON"}
)

// GoField returns the name of a member. It gives way to the methods that hide the secrets of its record, and to
// those of `with`. An output that lacks the latter takes the underscore off again when it renders a file.
func GoField(m *model.Member) string {
	name := Go(m.Name)
	hidesSecrets := (name == "Format" || name == "LogValue") && m.Owner.HoldsSecret()
	if hidesSecrets || slices.Contains(GoValuesMethods, name) || slices.Contains(GoJSONMethods, name) {
		return name + "_"
	}
	return name
}

// GoConst returns the name of an enum member's constant.
func GoConst(e *model.Enum, m *model.EnumMember) string { return Go(e.Name) + Go(m.Name) }

// GoHas returns the name of the bool that says whether an optional member is there.
func GoHas(m *model.Member) string { return "Has" + Go(m.Name) }

// GoConstructor returns the name of the function that gives a record its defaults, or "" if it has none.
func GoConstructor(r *model.Record) string {
	if !hasDefaults(r, map[*model.Record]bool{}) {
		return ""
	}
	return "New" + Go(r.Name)
}

// hasDefaults reports whether a member has a default, in r or in a struct that it holds by value.
func hasDefaults(r *model.Record, seen map[*model.Record]bool) bool {
	if r == nil || seen[r] {
		return false
	}
	seen[r] = true
	for _, m := range r.Members {
		if m.Default != nil || hasDefaults(model.RecordOf(m.Type), seen) {
			return true
		}
	}
	return false
}

var (
	goPackageNames = []string{
		"Packet", "PacketError", "Decoder", "DecodeServer", "DecodeClient", "ServerPacketSize", "ClientPacketSize",
		"ErrTruncated", "ErrUnknownOpcode", "ErrBadValue", "ErrTrailingBytes",
	}
	goContextNames   = []string{"Codec", "DefaultCodec"}
	goVersionNames   = []string{"PeerVersion", "ParsePeerVersion"}
	goGUIDNames      = []string{"GUID", "ParseGUID"}
	goPacketMethods  = []string{"AppendBinary", "MarshalBinary", "UnmarshalBinary", "EncodedSize"}
	goChangesMethods = []string{"Diff", "Apply"}
	goCodecMethods   = []string{"DecodeServer", "DecodeClient", "ServerPacketSize", "ClientPacketSize", "NewDecoder"}
)

// GoFollow is the method that Codec has if a packet sets the context.
const GoFollow = "Follow"

// GoPackageScope is the scope of a generated package's own declarations.
const GoPackageScope = "Go"

// GoTypeScope returns the scope of a record's fields and methods.
func GoTypeScope(r *model.Record) string { return "Go type " + r.Name }

// UsesGUID reports whether a member of one of the records has a guid in its type.
func UsesGUID(records []*model.Record) (found bool) {
	for _, r := range records {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) {
				_, isGUID := t.(*model.GUID)
				found = found || isGUID
			})
		}
	}
	return found
}

// GoClaims lists exported names only. Helpers and locals start in lower case, and
// the names of generated tests hold an underscore, so neither can clash with a schema's.
func GoClaims(s *model.Schema) []Claim {
	var claims []Claim
	fixed := func(scope, what string, names []string) {
		for _, name := range names {
			claims = append(claims, Claim{Scope: scope, Name: name, What: what})
		}
	}
	chosen := func(scope, name, what string, decl model.Decl) {
		claims = append(claims, Claim{Scope: scope, Name: name, What: what + " " + decl.Name, Pos: decl.Pos})
	}
	record := func(r *model.Record, what string) {
		chosen(GoPackageScope, Go(r.Name), what, r.Decl)
		if s.Encoding.SelfDescribing() && GoConstructor(r) != "" {
			chosen(GoPackageScope, GoConstructor(r), "the constructor of "+what, r.Decl)
		}
		if r.Changes != nil {
			fixed(GoTypeScope(r), "a generated method", goChangesMethods)
		}
		for _, m := range r.Members {
			chosen(GoTypeScope(r), Go(m.Name), "field", m.Decl)
			if m.Optional {
				chosen(GoTypeScope(r), GoHas(m), "the Has member of field", m.Decl)
			}
		}
	}

	fixed(GoPackageScope, "a generated name", goPackageNames)
	if len(s.Context) > 0 {
		fixed(GoPackageScope, "a generated name", goContextNames)
		fixed("Go's Codec", "a generated method", goPacketMethods)
		fixed("Go's Codec", "a generated method", goCodecMethods)
	}
	if len(s.Settable()) > 0 {
		fixed("Go's Codec", "a generated method", []string{GoFollow})
	}
	hasVersion := false
	for _, v := range s.Context {
		chosen("Go's Codec", Go(v.Name), "context", v.Decl)
		hasVersion = hasVersion || v.IsVersion()
	}
	if hasVersion {
		fixed(GoPackageScope, "a generated name", goVersionNames)
	}
	for _, e := range s.Enums {
		chosen(GoPackageScope, Go(e.Name), "type", e.Decl)
		for _, m := range e.Members {
			chosen(GoPackageScope, GoConst(e, m), e.Name+"'s member", m.Decl)
		}
	}
	for _, u := range s.Unions {
		chosen(GoPackageScope, Go(u.Name), "union", u.Decl)
	}
	hasGUID := UsesGUID(s.Structs)
	for _, r := range s.Structs {
		record(r, "struct")
	}
	for _, p := range s.Packets {
		fixed(GoTypeScope(p.Record), "a generated method", goPacketMethods)
		record(p.Record, "packet")
		hasGUID = hasGUID || UsesGUID([]*model.Record{p.Record})
	}
	if hasGUID {
		fixed(GoPackageScope, "a generated name", goGUIDNames)
	}
	return claims
}
