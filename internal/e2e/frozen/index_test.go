package frozen_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStoredIndexStillPlansRoutes(t *testing.T) {
	t.Parallel()
	for _, path := range stored(t, "index/*.index") {
		// Without the index, so few nodes do not reach across the world.
		output := project{"."}.run(t, "", program(t, "uowalk"),
			"route", "--index", path, "--from", "21,207", "--to", "171,28", "--max-nodes", "500", "--format", "json")
		var route struct {
			Found bool
			Cost  int
		}
		require.NoError(t, json.Unmarshal([]byte(output), &route))
		assert.True(t, route.Found, path)
		assert.InEpsilon(t, 4586, route.Cost, 0.05, path)
	}
}
