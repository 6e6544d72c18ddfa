package codec

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// declaration is a type or a member in the support sources. Those are laid out plainly enough to be cut up by
// their braces: a declaration starts on a line of its own, and a type's opening brace has a line to itself.
type declaration struct {
	name     string
	lines    []string       // with its comment; a type's end with the opening brace
	members  []*declaration // of a type, from all its parts
	isType   bool
	isPublic bool // and so are the types around it
	afterGap bool
	usings   []string // of its source
	kept     bool
}

var (
	commentsAndQuotes = regexp.MustCompile(`"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|//.*`)
	typeHead          = regexp.MustCompile(`\b(?:class|struct) ([\pL_][\pL\d_]*)`)
	memberHead        = regexp.MustCompile(`([\pL_][\pL\d_]*)(?:<\w+>)?(?:\(| [=:{]|;|$)`)
)

func code(text string) string { return commentsAndQuotes.ReplaceAllString(text, "") }

// prune joins sources into one that has only what is public, and what the users' code names, directly or not.
// Going by names alone may keep a member too many, but never one too few.
func prune(sources []Source, users []string) Source {
	root := &declaration{isType: true, isPublic: true}
	for _, source := range sources {
		root.parseMembers(strings.Split(source.body, "\n"), source.usings)
	}
	named := map[string]bool{}
	for _, text := range users {
		addNames(named, text)
	}
	for root.keepNamed(named) {
	}
	var pruned Source
	var body strings.Builder
	root.printMembers(&body, &pruned.usings)
	pruned.body = body.String()
	return pruned
}

func addNames(named map[string]bool, text string) {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for name := range strings.FieldsFuncSeq(code(text), separates) {
		named[name] = true
	}
}

// parseMembers reads declarations up to the brace that closes d, and returns the lines after that.
func (d *declaration) parseMembers(lines, usings []string) []string {
	for afterGap := true; len(lines) > 0; {
		switch strings.TrimSpace(lines[0]) {
		case "":
			lines, afterGap = lines[1:], true
		case "}":
			return lines[1:]
		default:
			lines, afterGap = d.parseMember(lines, usings, afterGap), false
		}
	}
	return nil
}

func (d *declaration) parseMember(lines, usings []string, afterGap bool) []string {
	start := slices.IndexFunc(lines, func(line string) bool {
		line = strings.TrimSpace(line)
		return !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "[")
	})
	head := strings.TrimSpace(code(lines[start]))
	member := &declaration{afterGap: afterGap, usings: usings, isPublic: d.isPublic && strings.HasPrefix(head, "public ")}
	if match := typeHead.FindStringSubmatch(head); match != nil {
		member.name, member.isType, member.lines = match[1], true, lines[:start+2]
		earlier := slices.IndexFunc(d.members, func(other *declaration) bool { return other.isType && other.name == member.name })
		if earlier >= 0 {
			member = d.members[earlier]
		} else {
			d.members = append(d.members, member)
		}
		return member.parseMembers(lines[start+2:], usings)
	}
	end := start + memberLength(lines[start:])
	member.lines = lines[:end]
	if match := memberHead.FindStringSubmatch(head); match != nil { // all but an operator, which is public
		member.name = match[1]
	}
	d.members = append(d.members, member)
	return lines[end:]
}

// memberLength returns the number of lines up to the semicolon or the brace that ends a member.
func memberLength(lines []string) int {
	depth := 0
	for i, line := range lines {
		line = strings.TrimSpace(code(line))
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		if depth == 0 && (strings.HasSuffix(line, ";") || strings.HasSuffix(line, "}")) {
			return i + 1
		}
	}
	return len(lines)
}

// keepNamed keeps more members of a type that is kept, and reports whether it did. A constructor has its type's name.
func (d *declaration) keepNamed(named map[string]bool) (grew bool) {
	for _, member := range d.members {
		if !member.kept && (member.isPublic || named[member.name]) {
			member.kept, grew = true, true
			addNames(named, strings.Join(member.lines, "\n"))
		}
		if member.kept && member.keepNamed(named) {
			grew = true
		}
	}
	return grew
}

func (d *declaration) printMembers(out *strings.Builder, usings *[]string) {
	var started, wantsGap bool
	for _, member := range d.members {
		wantsGap = wantsGap || member.afterGap
		if !member.kept {
			continue
		}
		if started && wantsGap {
			out.WriteString("\n")
		}
		started, wantsGap = true, false
		*usings = append(*usings, member.usings...)
		out.WriteString(strings.Join(member.lines, "\n") + "\n")
		if member.isType {
			member.printMembers(out, usings)
			out.WriteString(strings.Replace(member.lines[len(member.lines)-1], "{", "}", 1) + "\n")
		}
	}
}
