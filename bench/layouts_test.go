package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

func TestShortRowsGetTheirMedian(t *testing.T) {
	race := func(beside string, speedup float64) measure.Row {
		return measure.Row{Work: "A* (short)", Beside: beside, Speedup: speedup}
	}
	long := measure.Row{Work: "long"}
	rows := []measure.Row{race("a", 9), long, race("b", 4)}
	assert.Regexp(t, shortWorks(rows), "A* (short)")
	assert.NotRegexp(t, shortWorks(rows), "long")
	assert.Equal(t, []measure.Row{race("a", 2), long, race("b", 3)}, medians(rows, []measure.Row{race("a", 1), race("b", 3), race("a", 2)}))
}
