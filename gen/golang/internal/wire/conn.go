package wire

import (
	"io"
	"sync"
)

// A sharedLink is a connection whose reader and writer share a context. Each of them holds the mutex
// while it works, and lets go of it only here, where it may have to wait for the peer.
type sharedLink struct {
	mutex sync.Mutex
	peer  io.ReadWriter
}

func (l *sharedLink) Read(b []byte) (int, error) {
	l.mutex.Unlock()
	defer l.mutex.Lock()
	return l.peer.Read(b)
}

func (l *sharedLink) Write(b []byte) (int, error) {
	l.mutex.Unlock()
	defer l.mutex.Lock()
	return l.peer.Write(b)
}
