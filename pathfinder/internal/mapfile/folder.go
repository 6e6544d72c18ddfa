package mapfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
)

// A folder opens game files by name in any letter case, and closes them together.
type folder struct {
	fsys  fs.FS
	path  string            // for messages
	names map[string]string // as stored, by lower-case name

	mu     sync.Mutex
	sizes  map[string]int64
	opened []io.Closer
	closed bool
}

func openFolder(fsys fs.FS, path string) (*folder, error) {
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, &FileError{Path: filepath.Clean(path), Err: withoutPath(err)}
	}
	f := &folder{fsys: fsys, path: path, names: make(map[string]string, len(entries)), sizes: map[string]int64{}}
	for _, entry := range entries {
		f.names[strings.ToLower(entry.Name())] = entry.Name()
	}
	return f, nil
}

func withoutPath(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

func (f *folder) has(name string) bool { return f.names[strings.ToLower(name)] != "" }

// size returns 0 for a file that is missing. It asks once, since a walker does so at every plan.
func (f *folder) size(name string) int64 {
	stored, ok := f.names[strings.ToLower(name)]
	if !ok {
		return 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.sizes[stored]; !known {
		f.sizes[stored] = 0
		if info, err := fs.Stat(f.fsys, stored); err == nil {
			f.sizes[stored] = info.Size()
		}
	}
	return f.sizes[stored]
}

func (f *folder) open(name string) (*dataFile, error) {
	stored, ok := f.names[strings.ToLower(name)]
	if !ok {
		return nil, &FileError{Path: filepath.Join(f.path, name), Err: fs.ErrNotExist}
	}
	d := &dataFile{path: filepath.Join(f.path, stored)}

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, d.fault(fs.ErrClosed)
	}
	// Opening a named pipe would block, so look first.
	info, err := fs.Stat(f.fsys, stored)
	if err != nil {
		return nil, d.fault(withoutPath(err))
	}
	if !info.Mode().IsRegular() {
		return nil, d.faultf("not a regular file")
	}
	file, err := f.fsys.Open(stored)
	if err != nil {
		return nil, d.fault(withoutPath(err))
	}
	f.opened = append(f.opened, file)
	if r, ok := file.(io.ReaderAt); ok {
		d.ReaderAt, d.size = r, info.Size()
		return d, nil
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, d.fault(withoutPath(err))
	}
	d.ReaderAt, d.size = bytes.NewReader(content), int64(len(content))
	return d, nil
}

func (f *folder) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var err error
	for _, file := range f.opened {
		err = errors.Join(err, file.Close())
	}
	f.opened, f.closed = nil, true
	return err
}

// A dataFile is an open game file whose errors bear its name.
type dataFile struct {
	io.ReaderAt
	path string
	size int64
}

func (d *dataFile) fault(err error) error { return &FileError{Path: d.path, Err: err} }

func (d *dataFile) faultf(format string, args ...any) error {
	return d.fault(fmt.Errorf(format, args...))
}

// holds checks a range before anything is allocated for it.
func (d *dataFile) holds(offset, n int64) error {
	if offset+n > d.size {
		return d.faultf("needs %d bytes at offset %d, but the file ends at %d", n, offset, d.size)
	}
	return nil
}

func (d *dataFile) read(offset, n int64) ([]byte, error) {
	if err := d.holds(offset, n); err != nil {
		return nil, err
	}
	b := make([]byte, n)
	if got, err := d.ReadAt(b, offset); got < len(b) {
		return nil, d.faultf("reading %d bytes at offset %d: %w", n, offset, withoutPath(err))
	}
	return b, nil
}

// indexRecordSize is the size of a record in staidxN.mul, texidx.mul and multi.idx.
const indexRecordSize = 12

// parseIndexRecord returns the range that a record points to. Its length is 0 if there is none.
func parseIndexRecord(b []byte) (offset, length int64) {
	start, n := binary.LittleEndian.Uint32(b), int32(binary.LittleEndian.Uint32(b[4:]))
	if start == 0xFFFFFFFF || n <= 0 {
		return 0, 0
	}
	return int64(start), int64(n)
}
