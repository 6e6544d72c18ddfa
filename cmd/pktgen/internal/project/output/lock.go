package output

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 20 * time.Millisecond

// Lock holds the sets' folders against other runs until release is called. It calls waiting for each that
// another run holds. With create it makes the folders, and release removes those that have stayed empty.
//
// A folder that cannot be locked, as on some network drives, is used without a lock.
func Lock(ctx context.Context, sets []Set, create bool, waiting func(dir string)) (release func(), err error) {
	var made madeDirs
	var locks []*flock.Flock
	release = func() {
		made.removeEmpty()
		for _, lock := range locks {
			_ = lock.Close() // the end of the process frees it too
		}
	}
	var dirs []string
	for _, set := range sets {
		if create {
			_ = made.make(filepath.Clean(set.Dir)) // Plan or Apply says why not
		}
		dirs = append(dirs, realPath(set.Dir))
	}
	slices.Sort(dirs) // one order for all runs, so that no two wait for each other
	for _, dir := range slices.Compact(dirs) {
		lock := lockFor(dir)
		locks = append(locks, lock)
		if locked, err := lock.TryLock(); locked || err != nil {
			continue
		}
		waiting(dir)
		if locked, _ := lock.TryLockContext(ctx, lockPoll); !locked && ctx.Err() != nil {
			release()
			return nil, fmt.Errorf("%w; no file was changed", context.Cause(ctx))
		}
	}
	return release, nil
}

// lockFor locks the folder itself, which leaves no file behind. Windows can lock only files.
func lockFor(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	name := fmt.Sprintf("pktgen-%.8x.lock", sha256.Sum256([]byte(strings.ToLower(dir))))
	return flock.New(filepath.Join(os.TempDir(), name))
}
