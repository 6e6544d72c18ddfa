package golang

import "github.com/dave/jennifer/jen"

// messagePackCodec prints what entryPoints leaves to the encoding.
func (g *generator) messagePackCodec(*jen.File) {}
