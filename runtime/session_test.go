package runtime

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFullOutboxHoldsTheReader(t *testing.T) {
	s := newSession(systemClock{})
	defer s.end(nil)
	s.post(make([]byte, maxOutbox))
	go func() {
		s.outbox.take(nil)
		s.outbox.done()
	}()
	require.NoError(t, s.awaitRoom())
	assert.True(t, s.outbox.below(1))
}

func TestAnOutboxThatStaysFullEndsTheSession(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for maxWriteStall")
	}
	t.Parallel()
	s := newSession(systemClock{})
	s.post(make([]byte, maxOutbox))
	assert.ErrorIs(t, s.awaitRoom(), errNotReading)
}
