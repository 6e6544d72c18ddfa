package names

import (
	"slices"
	"strings"
)

// TypeScript came after schemas were stored, so it claims no name. One that its module needs gets an underscore.
var (
	typeScriptTypes = strings.Fields(`Context Sender ServerPacket ClientPacket PacketBytes PacketCursor PacketError PacketErrorKind PacketHeader PacketReader
		ArrayBuffer ArrayBufferView DataView Generator Readonly Required Uint8Array Unzlib`)
	typeScriptValues = strings.Fields(`Array BigInt Blob Error Infinity Math NaN Number Object RangeError String Symbol
		TextDecoder TextEncoder TypeError Uint32Array`)
	typeScriptFunctions = strings.Fields("encodeInto decodeServer decodeClient")
)

func escapedIf(name string, taken []string) string {
	if slices.Contains(taken, name) {
		return name + "_"
	}
	return name
}

// TypeScriptType returns the name of a packet, a struct or a union.
func TypeScriptType(name string) string { return escapedIf(Pascal(name), typeScriptTypes) }

// TypeScriptEnum returns the name of an enum, which is a value as well as a type.
func TypeScriptEnum(name string) string { return escapedIf(TypeScriptType(name), typeScriptValues) }

// TypeScriptFunction returns the name of an exported function, such as encodeHello.
func TypeScriptFunction(verb, name string) string {
	return escapedIf(verb+Pascal(name), typeScriptFunctions)
}
