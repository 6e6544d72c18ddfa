package flat

import (
	"strings"
	"sync"

	"github.com/pktgen/pktgen/internal/names"
)

// Identity returns what a name, or a path of names, becomes in generated Go. Programs know things by that, so
// hit_points and HitPoints are one thing. Names that C# makes one, Go does too, and no two in a scope have one identity.
func Identity(path string) string {
	if known, ok := identities.Load(path); ok {
		return known.(string)
	}
	parts := strings.Split(path, ".")
	for i, part := range parts {
		name := strings.TrimRight(part, "[]{}")
		parts[i] = names.Go(name) + part[len(name):]
	}
	identity := strings.Join(parts, ".")
	identities.Store(path, identity)
	return identity
}

// identities remembers them, since a comparison asks for each path many times.
var identities sync.Map
