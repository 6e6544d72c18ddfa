package target

import (
	"github.com/pktgen/pktgen/gen/csharp"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/gen/markdown"
	"github.com/pktgen/pktgen/gen/typescript"
	"github.com/pktgen/pktgen/gen/wireshark"
)

// All lists the targets in the order of the help text.
var All = []Target{
	{"go", "Go codecs with tests", golang.Generate, []Option{Package, Packets, With}},
	{"runuo", "C# packets for RunUO and ServUO", csharp.RunUO, []Option{Namespace, Prefix, Packets, SelfTest}},
	{"modernuo", "C# packets for ModernUO", csharp.ModernUO, []Option{Namespace, Prefix, Packets, SelfTest}},
	{"csharp", "C# codecs for Unity and .NET", csharp.Plain, []Option{Namespace, Prefix, Packets, SelfTest}},
	{"messagepack", "C# classes for MessagePack-CSharp", csharp.MessagePack, []Option{Namespace, TypesNamespace, Prefix, Packets, SelfTest}},
	{"typescript", "TypeScript codecs for browsers and Node", typescript.Generate, []Option{Packets, SelfTest}},
	{"markdown", "a protocol reference", markdown.Generate, []Option{Packets}},
	{"wireshark", "a Lua dissector for Wireshark", wireshark.Generate, []Option{Port, Packets}},
}
