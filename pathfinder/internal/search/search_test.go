package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEstimateFollowsTheFormula(t *testing.T) {
	s := Search{weight: 93}
	s.goalArea = Goal{X: 100, Y: 50, Accuracy: 3}.Area()
	assert.EqualValues(t, (10*97+4*47)*93/100, s.estimate(0, 0))
	assert.EqualValues(t, (10*7+4*1)*93/100, s.estimate(104, 60))
	assert.Zero(t, s.estimate(103, 47))
}
