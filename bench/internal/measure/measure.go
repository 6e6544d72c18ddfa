// Package measure times two sides on the same work and reports rows to the runner.
package measure

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"
	"strings"
	"time"
)

// Row is one line of the table.
type Row struct {
	Work   string // what was done
	Beside string // the other side, or empty
	Ours   string
	Theirs string
	Result string // the ratio, and other figures
	Target string // or empty
	Missed bool   // the target

	// Speedup is set for a race so short that it depends on where the linker has put the code.
	Speedup float64 `json:",omitempty"`
}

// Suite is the run of one folder's rows.
type Suite struct {
	// Maps is the folder of the Moving AI maps, or empty if none was given.
	Maps string

	only    *regexp.Regexp
	perRace time.Duration
}

// Main is the main function of a suite. The suite returns an error if the sides' results differ.
func Main(run func(*Suite) error) {
	if err := runSuite(run); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSuite(run func(*Suite) error) (err error) {
	var s Suite
	flag.StringVar(&s.Maps, "maps", "", "the `folder` of the Moving AI maps")
	flag.DurationVar(&s.perRace, "time", 2*time.Second, "the time to spend on a row")
	only := flag.String("only", "", "run only the rows whose work matches this `regexp`")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	s.only, err = regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return run(&s)
}

// Wants reports whether a row is to be run, so that a suite can skip a costly setup.
func (s *Suite) Wants(work string) bool { return s.only.MatchString(work) }

// TimePerRow is for a suite that times its rows itself.
func (s *Suite) TimePerRow() time.Duration { return s.perRace }

// Report adds a row that the suite measured itself.
func (s *Suite) Report(row Row) {
	if !s.Wants(row.Work) {
		return
	}
	if err := json.NewEncoder(os.Stdout).Encode(row); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Skip adds a row that says why the work was not run.
func (s *Suite) Skip(work, why string) { s.Report(Row{Work: work, Result: "not run: " + why}) }

// Race is the same work done by two sides.
type Race struct {
	Work   string
	Beside string // names the other side
	Ours   Side
	Theirs Side
	Target Target

	Unit     string // what Side.Units counts, such as "expansion"
	Bytes    int    // if set, the row gives our MB/s for this many bytes a run
	NoAllocs bool   // the target includes that our side allocates nothing
}

// Side is one way to do the work.
type Side struct {
	// Run does the work n times. The loop is its own, so that a call of a closure is not timed with it.
	Run func(n int)
	// Units, if set, divides the time of one run.
	Units int
}

// Target is a bound on the ratio of the sides' times. The zero Target only reports the ratio.
type Target struct{ faster, within float64 }

// Faster is met if our speed is at least that many times theirs.
func Faster(times float64) Target { return Target{faster: times} }

// Within is met if our time is at most that many times theirs.
func Within(times float64) Target { return Target{within: times} }

// Race times the sides in turn and adds a row. Check first that their results agree.
func (s *Suite) Race(r Race) {
	if s.Wants(r.Work) {
		ours, theirs := alternate(r.Ours, r.Theirs, s.perRace)
		s.Report(r.row(ours, theirs))
	}
}

func (r Race) row(ours, theirs cost) Row {
	row := r.Target.Row(r.Work, r.Beside, ours.perUnit(), theirs.perUnit())
	row.Ours, row.Theirs = r.spell(ours), r.spell(theirs)
	if r.Bytes > 0 {
		row.Ours += fmt.Sprintf(", %.0f MB/s", float64(r.Bytes)*1e3/ours.nanos)
	}
	if ours.nanos < float64(time.Millisecond) {
		row.Speedup = theirs.perUnit() / ours.perUnit()
	}
	if r.NoAllocs {
		row.Missed = row.Missed || ours.allocs > 0
		row.Target = strings.TrimPrefix(row.Target+", 0 allocs", ", ")
	}
	return row
}

// Row judges two times in nanoseconds, for a suite that has taken them itself.
func (t Target) Row(work, beside string, ours, theirs float64) Row {
	row := Row{Work: work, Beside: beside, Ours: Duration(ours), Theirs: Duration(theirs), Result: Digits(theirs/ours) + "x the speed"}
	switch {
	case t.within > 0:
		row.Result = fmt.Sprintf("%.2fx the time", ours/theirs)
		row.Target, row.Missed = fmt.Sprintf("within %gx", t.within), ours/theirs > t.within
	case t.faster > 0:
		row.Target, row.Missed = fmt.Sprintf("at least %gx", t.faster), theirs/ours < t.faster
	}
	return row
}

func (r Race) spell(c cost) string {
	text := Duration(c.perUnit())
	if r.Unit != "" {
		text += "/" + r.Unit
	}
	if c.allocs == 1 {
		return text + ", 1 alloc"
	}
	return fmt.Sprintf("%s, %d allocs", text, c.allocs)
}

// Duration spells a number of nanoseconds with three digits.
func Duration(nanos float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if nanos < 999.5 {
			return Digits(nanos) + " " + unit
		}
		nanos /= 1000
	}
	return Digits(nanos) + " s"
}

// Digits spells a number with three significant digits, or as a whole number if it has more.
func Digits(x float64) string {
	switch {
	case x < 9.995:
		return fmt.Sprintf("%.2f", x)
	case x < 99.95:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}
