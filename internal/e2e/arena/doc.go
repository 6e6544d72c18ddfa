// Package arena tests the C# client of examples/arena against its Go server.
package arena
