package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
)

const (
	wholeSize   = prefix + "size, the tutorial's schema"
	pageSize    = prefix + "size, the tutorial's encode and decodeServer"
	decoderSize = prefix + "size, the tutorial's largest decoder"
)

var sizes = []string{wholeSize, pageSize, decoderSize}

// runtimes have what a page must import to encode and decode with each peer, before any schema.
var runtimes = []struct{ name, entry string }{
	{"@bufbuild/protobuf", `export { create, fromBinary, toBinary } from "@bufbuild/protobuf"; export { fileDesc, messageDesc } from "@bufbuild/protobuf/codegenv2";`},
	{"msgpackr", `export { Packr } from "msgpackr";`},
	{"bebop", `export { BebopView } from "bebop";`},
}

func reportSizes(s *measure.Suite) error {
	if !slices.ContainsFunc(sizes, s.Wants) {
		return nil
	}
	schema, err := tstest.TutorialSchema("../../docs/tutorial.md")
	if err != nil {
		return err
	}
	if err := generate(schema, "build/tutorial"); err != nil {
		return err
	}
	whole, err := gzippedSize(`export * from "./build/tutorial/game.ts";`)
	if err != nil {
		return err
	}
	for i, runtime := range runtimes {
		size, err := gzippedSize(runtime.entry)
		if err != nil {
			return err
		}
		row := measure.Row{Work: wholeSize, Ours: spell(whole), Beside: runtime.name + ", its runtime alone", Theirs: spell(size)}
		if i == 0 {
			row.Target, row.Missed = "under 3 KB", whole >= 3000
		}
		s.Report(row)
	}
	page, err := gzippedSize(`export { encode, decodeServer, PacketError } from "./build/tutorial/game.ts";`)
	if err != nil {
		return err
	}
	s.Report(measure.Row{Work: pageSize, Ours: spell(page)})
	largest := 0
	for _, packet := range schema.Packets {
		size, err := gzippedSize(fmt.Sprintf(`export { decode%s } from "./build/tutorial/game.ts";`, packet.Name))
		if err != nil {
			return err
		}
		largest = max(largest, size)
	}
	s.Report(measure.Row{Work: decoderSize, Ours: spell(largest), Target: "under 2 KB", Missed: largest >= 2000})
	return nil
}

func gzippedSize(entry string) (int, error) {
	modules, err := filepath.Abs("node_modules")
	if err != nil {
		return 0, err
	}
	bundle, err := tstest.BundleIn(modules, ".", entry)
	return bundle.GzippedSize(), err
}

func spell(size int) string { return fmt.Sprintf("%d B gzipped", size) }
