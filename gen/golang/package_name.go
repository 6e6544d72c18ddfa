package golang

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func packageName(s *model.Schema, given string) (string, error) {
	if given != "" {
		if !token.IsIdentifier(given) || given == "_" {
			return "", fmt.Errorf("%q cannot be the name of a Go package: use letters and digits, and no keyword", given)
		}
		if strings.HasSuffix(given, "_test") || given == "documentation" {
			return "", fmt.Errorf("%q cannot be the name of a Go package: the go command gives that name a meaning of its own", given)
		}
		return given, nil
	}
	name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(s.Name))
	if token.IsKeyword(name) || name == "main" || name == "init" || name == "documentation" {
		name += "pkt"
	}
	return name, nil
}
