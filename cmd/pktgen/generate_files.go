package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/output"
)

const orphanAdvice = "delete what is left over or, if another command line writes to the folder too, give its output `shared: true`"

// writeSets brings the folders in line with the sets or, with onlyCheck, says where they are not.
func (a *app) writeSets(ctx context.Context, sets []output.Set, onlyCheck bool) error {
	// Catch an interrupt only now, when there is something to clear up.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	release, err := output.Lock(ctx, sets, !onlyCheck, func(dir string) {
		fmt.Fprintf(a.stderr, "pktgen: waiting for another run to finish with %s\n", dir)
	})
	if err != nil {
		return err
	}
	defer release()
	changes, err := output.Plan(sets)
	if err != nil {
		return err
	}
	if onlyCheck {
		return a.printStale(changes, output.Orphans(sets))
	}
	for _, set := range sets {
		set.RemoveLeftovers()
	}
	if err := output.Apply(ctx, changes); err != nil {
		return err
	}
	a.printApplied(changes)
	a.warnOfOrphans(output.Orphans(sets))
	return nil
}

func (a *app) warnOfOrphans(orphans []output.Orphan) {
	for _, o := range orphans {
		fmt.Fprintf(a.stderr, "pktgen: warning: %s belongs to no output; it was written for protocol %s, target %s\n", o.Path, o.Protocol, o.Target)
	}
	if len(orphans) > 0 {
		fmt.Fprintln(a.stderr, "pktgen:", orphanAdvice)
	}
}

func (a *app) printStale(changes []output.Change, orphans []output.Orphan) error {
	states := map[output.Action]string{output.Create: "missing", output.Update: "stale", output.Remove: "no longer generated"}
	for _, change := range changes {
		fmt.Fprintf(a.stdout, "%s: %s\n", change.Path, states[change.Action])
	}
	for _, o := range orphans {
		fmt.Fprintf(a.stdout, "%s: belongs to no output (protocol %s, target %s)\n", o.Path, o.Protocol, o.Target)
	}
	var errs []error
	if len(changes) > 0 {
		errs = append(errs, fmt.Errorf("the output is stale in %s; run generate without --check", count(len(changes), "file")))
	}
	if len(orphans) > 0 {
		errs = append(errs, fmt.Errorf("no output accounts for %s; %s", count(len(orphans), "file"), orphanAdvice))
	}
	return errors.Join(errs...)
}

func (a *app) apply(ctx context.Context, changes []output.Change) error {
	// Catch an interrupt only now, when there is something to clear up.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := output.Apply(ctx, changes); err != nil {
		return err
	}
	a.printApplied(changes)
	return nil
}

func (a *app) printApplied(changes []output.Change) {
	for _, change := range changes {
		verb := "wrote"
		if change.Action == output.Remove {
			verb = "removed"
		}
		fmt.Fprintln(a.stdout, verb, change.Path)
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
