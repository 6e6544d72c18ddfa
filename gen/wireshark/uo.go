package wireshark

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/model"
)

// This file and uo.lua are all that know Ultima Online, whose sessions the language cannot describe.

func isUltimaOnline(s *model.Schema) bool {
	return !s.Encoding.SelfDescribing() && (s.Name == "uo" || slices.Contains(model.Names(s.Imports), "uo"))
}

func (d *dissector) ultimaOnline(top *luaTable) {
	contexts := table("")
	for _, name := range []string{"client", "server", "menuColors"} {
		if v := d.schema.ContextOf("uo", name); v != nil && (name != "client" || v.IsVersion()) {
			contexts.set(name, number(v.Index+1))
		}
	}
	top.set("uo_contexts", contexts)
	codes, row := block(""), ""
	for symbol := range huffman.Symbols {
		width, value := huffman.Code(symbol)
		row += fmt.Sprintf("%d, 0x%03X, ", width, value)
		if symbol%8 == 7 || symbol == huffman.Symbols-1 {
			codes.add(code(row[:len(row)-2]))
			row = ""
		}
	}
	top.set("huffman_codes", codes)
}
