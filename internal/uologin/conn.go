package uologin

import "net"

// A Conn encrypts a connection from when its streams are set. A write that fails leaves it out of step.
type Conn struct {
	net.Conn
	In, Out *Stream

	encrypted []byte
}

func (c *Conn) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	c.In.Apply(b[:n])
	return n, err
}

func (c *Conn) Write(b []byte) (int, error) {
	c.encrypted = append(c.encrypted[:0], b...)
	c.Out.Apply(c.encrypted)
	return c.Conn.Write(c.encrypted)
}
