package output

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// heldOpen returns a disk on which renames of or onto a file fail that many times.
func heldOpen(name string, times int) disk {
	return disk{sleep: func(time.Duration) {}, rename: func(from, to string) error {
		if times > 0 && (filepath.Base(from) == name || filepath.Base(to) == name) {
			times--
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: errors.New("the file is in use")}
		}
		return os.Rename(from, to)
	}}
}

func TestAFailedRenameIsRetriedAndThenUndone(t *testing.T) {
	old := map[string]string{"a.go": ours + "old a\n", "c.go": ours + "old c\n", "gone.go": ours + "old\n"}
	for _, held := range []string{"gone.go", "a.go", "b.go", "c.go"} {
		dir := folderWith(t, old)
		changes, err := Plan([]Set{set(dir, "a.go", "b.go", "c.go")})
		require.NoError(t, err)

		err = heldOpen(held, 100).apply(t.Context(), changes)
		assert.ErrorContains(t, err, held+": the file is in use; no file was changed")
		assert.Equal(t, old, contents(t, dir), held)

		require.NoError(t, heldOpen(held, 3).apply(t.Context(), changes))
		assert.Equal(t, map[string]string{"a.go": ours + "new\n", "b.go": ours + "new\n", "c.go": ours + "new\n"}, contents(t, dir))
	}
}

func TestRunsOnOneFolderTakeTurns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	var runs sync.WaitGroup
	for i := range 16 {
		runs.Add(1)
		go func() {
			defer runs.Done()
			sets := []Set{set(dir, "both.go", []string{"odd.go", "even.go"}[i%2])}
			release, err := Lock(t.Context(), sets, true, func(string) {})
			if !assert.NoError(t, err) {
				return
			}
			defer release()
			changes, err := Plan(sets)
			sets[0].RemoveLeftovers()
			assert.NoError(t, errors.Join(err, Apply(t.Context(), changes)))
		}()
	}
	runs.Wait()
	assert.Len(t, contents(t, dir), 2)
}

func TestWaitingForAFolderCanBeInterrupted(t *testing.T) {
	root := t.TempDir()
	sets := []Set{set(filepath.Join(root, "out"), "a.go")}
	release, err := Lock(t.Context(), sets, true, func(string) { t.Error("the first run waited") })
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = Lock(ctx, sets, true, func(string) { cancel() })
	assert.ErrorIs(t, err, context.Canceled)
	release()
	assert.Empty(t, contents(t, root))
}
