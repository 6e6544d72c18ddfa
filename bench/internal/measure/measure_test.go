package measure

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRowJudgesTheTarget(t *testing.T) {
	tests := []struct {
		name         string
		race         Race
		ours, theirs cost
		want         Row
	}{
		{
			"faster", Race{Target: Faster(2), Bytes: 40}, cost{nanos: 10}, cost{nanos: 2500, allocs: 1},
			Row{Ours: "10.0 ns, 0 allocs, 4000 MB/s", Theirs: "2.50 µs, 1 alloc", Result: "250x the speed", Target: "at least 2x", Speedup: 250},
		},
		{
			"too slow", Race{Target: Within(1.15)}, cost{nanos: 12e6}, cost{nanos: 10e6},
			Row{Ours: "12.0 ms, 0 allocs", Theirs: "10.0 ms, 0 allocs", Result: "1.20x the time", Target: "within 1.15x", Missed: true},
		},
		{
			"allocates", Race{Target: Faster(2), NoAllocs: true, Unit: "node"}, cost{100, 2, 10}, cost{100, 0, 2},
			Row{Ours: "10.0 ns/node, 2 allocs", Theirs: "50.0 ns/node, 0 allocs", Result: "5.00x the speed", Target: "at least 2x, 0 allocs", Missed: true, Speedup: 5},
		},
	}
	for _, test := range tests {
		assert.Equal(t, test.want, test.race.row(test.ours, test.theirs), test.name)
	}
}
