package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

var (
	sectionKey   = regexp.MustCompile(`(?m)^(frames|enums|flags|structs|packets):\n`)
	typeName     = regexp.MustCompile(`\b[A-Z]\w*`)
	frameKey     = regexp.MustCompile(`(?m)^  \w+`)
	frameUse     = regexp.MustCompile(`[^-] frame: \w+`)
	firstField   = regexp.MustCompile(`(?m)^( +)- id:`)
	exampleBytes = regexp.MustCompile(`(?m)^ {8}bytes:.*\n( {9}.*\n)*`)
)

// multiply returns a schema with several copies of all that uo.yaml declares. Each has its own names,
// and its own first byte in every frame. That changes the examples' bytes, so they keep only their values.
func multiply(text string, copies int) (string, error) {
	var diags diag.List
	s := check.Schema("uo.yaml", []byte(text), &diags)
	if err := diags.Err(); err != nil {
		return "", err
	}
	declared := map[string]bool{}
	for _, e := range s.Enums {
		declared[e.Name] = true
	}
	for _, r := range s.Structs {
		declared[r.Name] = true
	}
	for _, p := range s.Packets {
		declared[p.Name] = true
	}

	rename := func(section, suffix string) string {
		return typeName.ReplaceAllStringFunc(section, func(word string) string {
			if declared[word] {
				return word + suffix
			}
			return word
		})
	}

	keys, sections := sectionKey.FindAllString(text, -1), sectionKey.Split(text, -1)
	var all strings.Builder
	all.WriteString(rename(sections[0], "Copy0")) // a context may have an enum for its type
	for i, key := range keys {
		all.WriteString(key)
		for n := range copies {
			suffix := fmt.Sprint("Copy", n)
			section := rename(sections[i+1], suffix)
			if key == "frames:\n" {
				section = frameKey.ReplaceAllString(section, "${0}"+suffix)
				section = firstField.ReplaceAllString(section, fmt.Sprintf("${1}- copy: {type: u8, const: %d}\n${0}", n))
			}
			all.WriteString(frameUse.ReplaceAllString(exampleBytes.ReplaceAllString(section, ""), "${0}"+suffix))
		}
	}
	return all.String(), nil
}
