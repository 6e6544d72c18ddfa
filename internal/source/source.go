// Package source finds the text of a schema: a file, or one that is built in.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/schema"
)

// JSONSchemaName is the file that gives editors completion.
const JSONSchemaName = "pktgen.schema.json"

// JSONSchema returns that file.
func JSONSchema() []byte {
	data, _ := schema.Files.ReadFile(JSONSchemaName) // it is embedded
	return data
}

// BuiltIn lists the names of the built-in schemas.
func BuiltIn() []string {
	names, _ := fs.Glob(schema.Files, "*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// IsPath reports whether a SCHEMA argument names a file, and not a built-in schema.
func IsPath(arg string) bool {
	extension := strings.ToLower(filepath.Ext(arg))
	return strings.ContainsAny(arg, `/\`) || extension == ".yaml" || extension == ".yml"
}

// CheckName fails if arg is neither a path nor the name of a built-in schema.
func CheckName(arg string) error {
	if IsPath(arg) || slices.Contains(BuiltIn(), arg) {
		return nil
	}
	hint := diag.Hint(arg, BuiltIn())
	for _, path := range []string{"./" + arg, arg + ".yaml", arg + ".yml"} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			hint = fmt.Sprintf("; did you mean the file %q?", path)
		}
	}
	if hint == "" {
		hint = `; a path needs a "/" or a .yaml extension`
	}
	return fmt.Errorf("%q is not a built-in schema (%s)%s", arg, strings.Join(BuiltIn(), ", "), hint)
}

// Read returns the text of a SCHEMA argument.
func Read(arg string) ([]byte, error) {
	if IsPath(arg) {
		return ReadFile(arg)
	}
	if err := CheckName(arg); err != nil {
		return nil, err
	}
	return schema.Files.ReadFile(arg + ".yaml")
}

// ReadFile reads a YAML file, but only enough of a huge one for the parser to refuse it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, ReadError(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, syntax.MaxFileSize+1))
	if err != nil {
		return nil, ReadError(path, err)
	}
	return data, nil
}

// ReadError words an error of package os without the name of the system call.
func ReadError(path string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

// Importer returns a function for [check.Options] that finds an import, and gets its text from read.
// That is given a built-in name, or a path from where the importer's own path starts. Each is read once.
func Importer(read func(name string) ([]byte, error)) func(importer, arg string) (string, []byte, error) {
	texts := map[string][]byte{}
	return func(importer, arg string) (string, []byte, error) {
		name := arg
		if IsPath(arg) && importer != "" {
			name = Beside(importer, arg)
		}
		if data, ok := texts[name]; ok {
			return name, data, nil
		}
		data, err := read(name)
		if err == nil {
			texts[name] = data
		}
		return name, data, err
	}
}

// Beside returns the path that a file gives from its own folder. It takes either slash, so that one file serves every system.
func Beside(file, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if !IsPath(path) {
		return "./" + path
	}
	return path
}

// ReadImport is Read, but it refuses what a schema's author could use to make its reader wait for ever, such as a pipe.
func ReadImport(name string) ([]byte, error) {
	if info, err := os.Stat(name); IsPath(name) && err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot import %s: it is not a plain file", name)
	}
	return Read(name)
}

// Load reads and checks a SCHEMA argument. It returns nil after adding errors to diags.
// If the file cannot be read, the error stands at the place that named it, which may be none.
// Also names more schemas, whose packets it adds to WithImports.
func Load(arg string, namedAt diag.Pos, diags *diag.List, also ...string) *model.Schema {
	data, err := Read(arg)
	if err != nil {
		diags.Errorf(namedAt, "%v", err)
		return nil
	}
	// A list of its own keeps another file's errors from counting against this one.
	var own diag.List
	s := check.Options{Import: Importer(ReadImport), Also: also}.Schema(arg, data, &own)
	diags.Add(own.All()...)
	return s
}
