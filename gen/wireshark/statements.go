package wireshark

import (
	"fmt"
	"strings"
)

// Lua compiles an expression with about 250 registers and 200 levels of nesting. A table takes some registers
// while those inside it are built, and more for each item that it has listed since it last stored a batch.
const (
	maxRegisters   = 200
	tableRegisters = 3 // the function, the table and a key
	batchSize      = 50
)

// assignment returns the statements that set a target. There are several if Lua could not compile the value as one.
func (d *dissector) assignment(target string, value fmt.Stringer) string {
	var out strings.Builder
	d.cutPieces(&out, value)
	return fmt.Sprintf("%s%s = %s\n", out.String(), target, value)
}

// cutPieces moves the tables that lie too deep in a value to statements of their own. It returns the registers that the rest needs.
func (d *dissector) cutPieces(out *strings.Builder, value fmt.Stringer) (registers int) {
	t, isTable := value.(*luaTable)
	if !isTable {
		return 0
	}
	fit := func(inner *fmt.Stringer, held int) {
		needed := d.cutPieces(out, *inner)
		if held+needed > maxRegisters {
			d.pieces++
			piece := code(fmt.Sprintf("pieces[%d]", d.pieces))
			fmt.Fprintf(out, "%s = %s\n", piece, *inner)
			*inner, needed = piece, 0
		}
		registers = max(registers, held+needed)
	}
	for i := range t.keyed {
		fit(&t.keyed[i].value, tableRegisters)
	}
	for i := range t.listed {
		fit(&t.listed[i], tableRegisters+i%batchSize)
	}
	return registers
}
