// Package protocols tests the schemas in examples/protocols: their Go against the interpreter, MQTT against a real broker,
// and a Minecraft login in decode, in the dissector and through generated connections.
package protocols
