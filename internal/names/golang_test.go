package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/names"
)

func TestGo(t *testing.T) {
	for name, want := range map[string]string{
		"timerId": "TimerID", "timer_ids": "TimerIDs", "TIMER_ID": "TimerID", "serverIp": "ServerIP", "urlText": "URLText",
		"HTTPRequest": "HTTPRequest", "https": "HTTPS", "identity": "Identity", "func": "Func", "x_2": "X2", "имяИгрока": "ИмяИгрока",
	} {
		assert.Equal(t, want, names.Go(name))
	}
}
