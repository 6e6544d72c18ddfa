package cstest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/gen"
)

// Decoys declares an empty class for every capitalized word in some files, and one with Attribute after it.
// Code in the namespace Inner inside the given one then compiles only if none of them can hide a library's type.
func Decoys(namespace string, files []gen.File) gen.File {
	words, declared := regexp.MustCompile(`\b[A-Z]\w*`), map[string]bool{"Inner": true}
	var classes strings.Builder
	for _, file := range files {
		for _, word := range words.FindAllString(string(file.Content), -1) {
			for _, name := range []string{word, word + "Attribute"} {
				if !declared[name] {
					declared[name] = true
					fmt.Fprintf(&classes, "class %s { }\n", name)
				}
			}
		}
	}
	return gen.File{Name: "Decoys.cs", Content: fmt.Appendf(nil, "namespace %s {\n%s}\n", namespace, &classes)}
}
