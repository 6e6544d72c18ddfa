package golang

import "github.com/dave/jennifer/jen"

// binaryCodec prints what entryPoints leaves to the encoding.
func (g *generator) binaryCodec(*jen.File) {}
