// Package csharp holds the C# back ends: RunUO, ModernUO and plain C# for binary schemas,
// and data classes for MessagePack-CSharp.
package csharp

import (
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/messagepack"
	"github.com/pktgen/pktgen/gen/csharp/internal/plain"
	"github.com/pktgen/pktgen/gen/csharp/internal/shard"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// RunUO generates C# 5 for RunUO 2.x and ServUO.
func RunUO(s *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	return shard.Generate(s, options, codec.RunUO)
}

// ModernUO generates C# for ModernUO.
func ModernUO(s *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	return shard.Generate(s, options, codec.ModernUO)
}

// Plain generates C# 9 for .NET Standard 2.1, with no shard.
func Plain(s *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	return plain.Generate(s, options)
}

// MessagePack generates partial classes in C# 9 for MessagePack-CSharp to serialize.
func MessagePack(s *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	return messagepack.Generate(s, options)
}

// Lowering returns the lowering of a binary schema, with the passes that the C# targets run.
func Lowering(s *model.Schema) *lower.Lowering { return codec.Lowering(s.Packets) }
