// Package prose has the English that findings and reports share.
package prose

import (
	"fmt"
	"strings"
)

// Series joins names as a sentence does, and cuts a long list short.
func Series(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Plural picks the form for a number of things.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
