// Package wire holds the helpers that generated Go calls. Nothing imports them: the
// Go back end copies the declarations that a schema needs into its output, as they
// stand here. So they use only the standard library of Go 1.22, only what belongs to
// the generated API is exported, and no local is named like a declaration of the package.
//
// Inside a declaration, the directive //only:a,b marks the statement, case, field or constant below it.
// That is copied only if generated code sets a field a or b in a literal, or if a helper a or b is copied.
package wire

import "embed"

// Source is this package's files.
//
//go:embed *.go
var Source embed.FS
