package pathfinder

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile"
)

// changes are what a user has to choose otherwise, as flags of uowalk and as Go.
type changes struct{ flags, settings []string }

func (c *changes) add(needed bool, flag, setting string) {
	if needed {
		c.flags, c.settings = append(c.flags, flag), append(c.settings, setting)
	}
}

func (c *changes) turn(from, to bool, flag, setting string) {
	if !to {
		flag = "no " + flag
	}
	c.add(from != to, flag, fmt.Sprint(setting, " = ", to))
}

// advise adds to the fault of an index what to do about it.
func (t *Terrain) advise(fault error, built index.Subject, use choice, command string) error {
	var c changes
	if c.matchRules(built.Profile, use) && c.matchMap(t, built, use) {
		return fmt.Errorf("%w; use it with %s (in Go: %s)", fault, strings.Join(c.flags, " and "), strings.Join(c.settings, ", "))
	}
	// Of two land files that differ one is stale, and only the user knows which.
	if name, format, ok := t.otherLandFile(built); ok {
		fault = fmt.Errorf("it fits %s, which --map-format %v reads (in Go: FileOptions.Format); as it is, %w", name, format, fault)
	}
	return fmt.Errorf("%w; rebuild it with: %s", fault, command)
}

// matchRules adds the changes of rules with which an index serves, and reports whether there are such.
func (c *changes) matchRules(built index.Profile, use choice) bool {
	have, holder := use.Rules, "Settings."
	if !use.onShard {
		holder = "Rules."
		use.Facet, use.Mode = built.Facet, Mode(built.Mode)
	}
	use.ThroughCorner, use.BetweenTwoCorners = built.ThroughCorner, built.BetweenTwoCorners
	if !use.accepts(built) {
		use.Family = familyOf(built.Family)
	}
	if rules := use.internal(); rules.Check() != nil || !use.accepts(built) {
		return false
	}
	c.add(use.Facet != have.Facet, fmt.Sprintf("--facet %d", use.Facet), fmt.Sprintf("Rules.Facet = %d", use.Facet))
	c.add(use.Mode != have.Mode, fmt.Sprint("--mode ", use.Mode), "Rules.Mode = "+modeConstants[use.Mode])
	c.add(use.Family != have.Family, fmt.Sprint("--family ", use.Family), holder+"Family = "+familyConstants[use.Family])
	c.turn(have.ThroughCorner, use.ThroughCorner, "--through-corner", holder+"ThroughCorner")
	c.turn(have.BetweenTwoCorners, use.BetweenTwoCorners, "--between-two-corners", holder+"BetweenTwoCorners")
	return true
}

var (
	modeConstants   = [len(modeNames)]string{Normal: "Normal", Dead: "Dead", Flying: "Flying", SeaHorse: "SeaHorse"}
	familyConstants = [len(familyNames)]string{AutoFamily: "AutoFamily", ClientRules: "ClientRules", RunUO: "RunUO", Sphere: "Sphere"}
)

// matchMap adds the changes of file options that give the map of an index, and reports whether there are such.
// An index keeps only the fingerprint of its map, so each likely choice is tried.
func (c *changes) matchMap(t *Terrain, built index.Subject, use choice) bool {
	files, ok := t.source.(*Files)
	if !ok {
		s, err := t.subject(Rules{Facet: built.Facet})
		return err == nil && s.Width == built.Width && s.Height == built.Height && s.Fingerprint == built.Fingerprint
	}
	facet, size := built.Facet, image.Pt(int(built.Width), int(built.Height))
	have := files.files.Edition(facet)
	width, height, _ := files.Size(facet) // on an error, the size has to be given
	resized := size != image.Pt(width, height)
	if resized && have.ShardSize != (image.Point{}) {
		return false
	}
	editions := []mapfile.Edition{have}
	if !use.onShard {
		editions = files.likelyEditions(facet)
	}
	i := slices.IndexFunc(editions, func(e mapfile.Edition) bool { return files.matches(built, files.options.Format, e) })
	if i < 0 {
		return false
	}
	e := editions[i]
	c.add(resized, fmt.Sprintf("--size %dx%d", size.X, size.Y), fmt.Sprintf("FileOptions.Sizes[%d] = image.Pt(%d, %d)", facet, size.X, size.Y))
	c.turn(have.XFiles, e.XFiles, "--x-files", "FileOptions.XFiles")
	c.add(e.LandPatches != have.LandPatches || e.StaticPatches != have.StaticPatches,
		fmt.Sprintf("--patches %d,%d", e.LandPatches, e.StaticPatches),
		fmt.Sprintf("FileOptions.Patches[%d] = Patches{%d, %d}", facet, e.LandPatches, e.StaticPatches))
	return true
}

// otherLandFile returns the land file that is passed over, if an index fits that and not the one that is read.
func (t *Terrain) otherLandFile(built index.Subject) (name string, format Format, ok bool) {
	files, ok := t.source.(*Files)
	if !ok {
		return "", format, false
	}
	_, name = files.LandFile(built.Facet)
	format = UOP
	if strings.HasSuffix(name, ".mul") {
		format = MUL
	}
	e := files.files.Edition(built.Facet)
	return name, format, name != "" && files.matches(built, format, e) && !files.matches(built, files.options.Format, e)
}

func (f *Files) matches(built index.Subject, format Format, e mapfile.Edition) bool {
	return f.files.Matches(built.Facet, image.Pt(int(built.Width), int(built.Height)), mapfile.Format(format), e, built.Fingerprint)
}

// likelyEditions returns the edition that is read, and then those with no patches or all, with x files or without.
func (f *Files) likelyEditions(facet uo.Facet) []mapfile.Edition {
	have := f.files.Edition(facet)
	var editions []mapfile.Edition
	for _, xFiles := range []bool{have.XFiles, !have.XFiles} {
		for _, p := range []Patches{{have.LandPatches, have.StaticPatches}, {}, {math.MaxInt, math.MaxInt}} {
			e := f.files.Available(facet, mapfile.Edition{XFiles: xFiles, LandPatches: p.Land, StaticPatches: p.Statics})
			if !slices.Contains(editions, e) {
				editions = append(editions, e)
			}
		}
	}
	return editions
}

// indexCommand returns how to build an index of this terrain.
func (t *Terrain) indexCommand(path string, s index.Subject) string {
	files, ok := t.source.(*Files)
	if !ok {
		return "Terrain.BuildIndex and Index.Save"
	}
	command := "uowalk index"
	add := func(needed bool, format string, args ...any) {
		if needed {
			command += " " + fmt.Sprintf(format, args...)
		}
	}
	edition := files.files.Edition(s.Facet)
	_, sized := files.options.Sizes[s.Facet]
	sized = sized || edition.ShardSize != image.Point{}
	add(files.dir != "", "--data %s", shellWord(files.dir))
	add(files.dir != "" && sized, "--size %dx%d", s.Width, s.Height)
	add(files.options.Format != AsTheClient, "--map-format %v", files.options.Format)
	add(edition.XFiles, "--x-files")
	add(edition.LandPatches+edition.StaticPatches > 0, "--patches %d,%d", edition.LandPatches, edition.StaticPatches)
	add(s.Facet != 0, "--facet %d", s.Facet)
	add(Mode(s.Mode) != Normal, "--mode %v", Mode(s.Mode))
	add(familyOf(s.Family) != ClientRules, "--family %v", familyOf(s.Family))
	add(s.ThroughCorner, "--through-corner")
	add(s.BetweenTwoCorners, "--between-two-corners")
	return command + " --out " + shellWord(path)
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " \t\n'\"$&;()<>|*?#`") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
