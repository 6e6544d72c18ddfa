package main

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/pathfinder"
)

const many = 1<<31 - 1

// A placeFlag is X,Y or X,Y,Z.
type placeFlag struct {
	pathfinder.Point
	hasZ, set bool
}

func (p *placeFlag) Type() string   { return "X,Y[,Z]" }
func (p *placeFlag) String() string { return "" }

func (p *placeFlag) Set(text string) error {
	parts := strings.Split(text, ",")
	if len(parts) != 2 && len(parts) != 3 {
		return errors.New("want X,Y or X,Y,Z")
	}
	var v [3]int
	for i, part := range parts {
		least, most := 0, 65535
		if i == 2 {
			least, most = -128, 127
		}
		n, err := parseNumber(part, least, most)
		if err != nil {
			return fmt.Errorf("%c: %w", "XYZ"[i], err)
		}
		v[i] = n
	}
	*p = placeFlag{pathfinder.Point{X: v[0], Y: v[1], Z: int8(v[2])}, len(parts) == 3, true}
	return nil
}

func parseNumber(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
	}
	return n, nil
}

// A rangeFlag is a number with limits.
type rangeFlag struct {
	value       *int
	least, most int
}

func (r rangeFlag) Type() string   { return "N" }
func (r rangeFlag) String() string { return strconv.Itoa(*r.value) }

func (r rangeFlag) Set(text string) (err error) {
	*r.value, err = parseNumber(text, r.least, r.most)
	return err
}

// A choiceFlag is one of a list of words. Its index is -1 if none was chosen.
type choiceFlag struct {
	words []string
	index int
}

func (c *choiceFlag) Type() string { return strings.Join(c.words, "|") }

func (c *choiceFlag) String() string {
	if c.index < 0 {
		return ""
	}
	return c.words[c.index]
}

func (c *choiceFlag) Set(text string) error {
	c.index = slices.Index(c.words, strings.ToLower(text))
	if c.index < 0 {
		return fmt.Errorf("want one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

// A sizeFlag is WxH.
type sizeFlag image.Point

func (s *sizeFlag) Type() string   { return "WxH" }
func (s *sizeFlag) String() string { return "" }

func (s *sizeFlag) Set(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	w, errW := parseNumber(width, pathfinder.BlockSize, 65536)
	h, errH := parseNumber(height, pathfinder.BlockSize, 65536)
	if errW != nil || errH != nil || w%pathfinder.BlockSize != 0 || h%pathfinder.BlockSize != 0 {
		return errors.New("want WIDTHxHEIGHT in tiles, each a multiple of 8 up to 65536, such as 7168x4096")
	}
	*s = sizeFlag{w, h}
	return nil
}

// A patchesFlag is "all" or LAND,STATICS.
type patchesFlag pathfinder.Patches

func (p *patchesFlag) Type() string   { return "all|N,N" }
func (p *patchesFlag) String() string { return "" }

func (p *patchesFlag) Set(text string) error {
	if strings.EqualFold(text, "all") {
		*p = patchesFlag{many, many}
		return nil
	}
	first, second, _ := strings.Cut(text, ",")
	land, errLand := parseNumber(first, 0, many)
	statics, errStatics := parseNumber(second, 0, many)
	if errLand != nil || errStatics != nil {
		return errors.New("want all, or the numbers of blocks of land and of statics, such as 1200,3400")
	}
	*p = patchesFlag{land, statics}
	return nil
}

// choiceOf lets a flag choose among the values of an enum, up to its last. The first is the default.
func choiceOf[T interface {
	~uint8
	fmt.Stringer
}](last T) (c choiceFlag) {
	for value := T(0); value <= last; value++ {
		c.words = append(c.words, value.String())
	}
	return c
}
