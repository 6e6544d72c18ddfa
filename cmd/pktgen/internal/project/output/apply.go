package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Apply carries out a plan. It writes every new file under a temporary name before it replaces any, so a full
// disk, a read-only folder or a cancelled context leaves all as it was. If a rename fails, it puts the old files back.
func Apply(ctx context.Context, changes []Change) error {
	return disk{os.Rename, time.Sleep}.apply(ctx, changes)
}

// disk is the calls that a test makes fail, or makes quick.
type disk struct {
	rename func(from, to string) error
	sleep  func(time.Duration)
}

func (d disk) apply(ctx context.Context, changes []Change) error {
	var s staging
	defer s.discard()
	// Removals go first: where case is ignored, an old name may be a new file's too.
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, removalsFirst)
	var steps []step
	for _, change := range changes {
		next, err := s.prepare(change)
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return fmt.Errorf("%w; no file was changed", err)
		}
		steps = append(steps, next)
	}
	for i, next := range steps {
		if err := d.move(next.from, next.to); err != nil {
			return d.undo(steps[:i], fault(next.verb, next.path, err))
		}
	}
	s.dirs = nil
	return nil
}

// undo takes back the steps that were done before one failed.
func (d disk) undo(done []step, cause error) error {
	errs := []error{cause}
	for _, s := range slices.Backward(done) {
		var err error
		if s.old == "" {
			err = os.Remove(s.path)
		} else {
			err = d.move(s.old, s.path)
		}
		if err != nil {
			errs = append(errs, fault("put back", s.path, err))
		}
	}
	if len(errs) > 1 {
		return errors.Join(append(errs, errors.New("some files are new and some old; run generate again"))...)
	}
	return fmt.Errorf("%w; no file was changed", cause)
}

// move tries for about a second, because on Windows an editor or a virus scanner holds a file for a moment.
func (d disk) move(from, to string) error {
	err := d.rename(from, to)
	for pause := 10 * time.Millisecond; err != nil && !errors.Is(err, fs.ErrNotExist) && pause < time.Second; pause *= 2 {
		d.sleep(pause)
		err = d.rename(from, to)
	}
	return err
}

func removalsFirst(a, b Change) int {
	switch {
	case (a.Action == Remove) == (b.Action == Remove):
		return 0
	case a.Action == Remove:
		return -1
	}
	return 1
}
