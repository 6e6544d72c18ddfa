// Package protocols tests the schemas in examples/protocols: their Go against the interpreter, and MQTT against a real broker.
package protocols
