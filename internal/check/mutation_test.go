package check_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

var wordPattern = regexp.MustCompile(`[\pL\d_.]+`)

var oddWords = []string{"", "0", "1", "-1", "65535", "null", "_", "else", "end", "error", "u12", "u64", "pad", "[]", "{}", "[u8]", "{type: u8}"}

// Changed bytes mostly break the YAML. Changed words keep it whole, and so reach the checker's own rules.
func TestSchemasWithSwappedWordsAreRefusedOrRoundTrip(t *testing.T) {
	accepted, refused := 0, 0
	for _, seed := range schematest.Seeds(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := schematest.Text([]model.Encoding{model.Binary, model.Binary, model.MessagePack}[seed%3], seed)
		words := wordPattern.FindAllIndex(text, -1)
		for range 40 {
			at := random.IntN(len(words))
			// A word from nearby is more often a name that is in scope.
			other := words[min(max(at+random.IntN(120)-60, 0), len(words)-1)]
			replacement := text[other[0]:other[1]]
			if random.IntN(3) == 0 {
				replacement = []byte(oddWords[random.IntN(len(oddWords))])
			}
			if s := checked(t, slices.Concat(text[:words[at][0]], replacement, text[words[at][1]:])); s != nil {
				requireRoundTrips(t, s)
				accepted++
			} else {
				refused++
			}
		}
	}
	assert.Positive(t, accepted)
	assert.Positive(t, refused)
}
