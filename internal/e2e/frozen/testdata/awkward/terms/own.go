package terms

import "fmt"

// The user's own declarations, beside the generated files.

type Writer struct{}

func NewServerReader() Reader { return Reader{Read: 1} }

func (t Timestamp) String() string     { return fmt.Sprint(t.Seconds, " s") }
func (p *ClientPacket) String() string { return "mine" }
func (p *ServerPacket) Clone() int     { return 0 }
