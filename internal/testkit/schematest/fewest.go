package schematest

import (
	"os"
	"testing"

	"github.com/pktgen/pktgen/internal/model"
)

// Seeded is a schema and its seed.
type Seeded struct {
	*model.Schema
	Text []byte
	Seed uint64
}

// Fewest returns the schemas of the seeds that SeedsVariable names. Otherwise, since compiling is slow, it returns
// the first four and then only those that reach a new construct. Every fourth seed takes the caller's names.
func Fewest(t testing.TB, encoding model.Encoding, ownNames []string) (chosen []Seeded) {
	t.Helper()
	all := os.Getenv(SeedsVariable) != ""
	var models []*model.Schema
	var unreached []string
	for _, seed := range Seeds(100) {
		names := awkwardNames
		if seed%4 == 0 {
			names = ownNames
		}
		s := Named(t, encoding, seed, names)
		if all {
			chosen = append(chosen, Seeded{s.Schema, s.Text, seed})
			continue
		}
		if left := Unreached(append(models, s.Schema)...); seed <= 4 || len(left) < len(unreached) {
			chosen, models, unreached = append(chosen, Seeded{s.Schema, s.Text, seed}), append(models, s.Schema), left
		}
		if seed >= 4 && len(unreached) == 0 {
			break
		}
	}
	if len(unreached) > 0 {
		t.Errorf("constructs that no schema uses: %q", unreached)
	}
	return chosen
}
