package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// secrecy is what a field says with `secret`, if it says anything.
type secrecy struct{ stated, secret bool }

func secretOption(spec *typeSpec) secrecy {
	return secrecy{stated: spec.has("secret"), secret: spec.flag("secret")}
}

// mark makes a member secret. One branch that does so is enough.
func (s secrecy) mark(m *model.Member) {
	if m != nil && (s.secret || !s.stated && isPassword(m)) {
		m.Secret = true
	}
}

// isPassword reports whether a member is text, bytes or any with that word in its name, as in newPassword2.
func isPassword(m *model.Member) bool {
	holdsData := false
	model.WalkType(m.Type, func(t model.Type) {
		switch t.(type) {
		case *model.Text, *model.Bytes, *model.Any:
			holdsData = true
		case *model.Int, *model.Bool, *model.Float, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		}
	})
	return holdsData && slices.ContainsFunc(names.Words(m.Name), func(word string) bool {
		word = strings.ToLower(strings.TrimRight(word, "0123456789"))
		return word == "password" || word == "passwords"
	})
}
