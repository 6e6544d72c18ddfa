package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"

	"github.com/pktgen/pktgen/pathfinder"
)

const (
	pictureSide   = 1024 // the longer side comes near this many pixels
	pictureMargin = 64   // tiles around the route
	maxTilePixels = 8
)

var (
	grassColor   = color.RGBA{0x9C, 0xBF, 0x7B, 0xFF}
	rockColor    = color.RGBA{0x85, 0x80, 0x78, 0xFF}
	waterColor   = color.RGBA{0x6F, 0xA8, 0xD6, 0xFF}
	floorColor   = color.RGBA{0xD8, 0xC3, 0x9A, 0xFF}
	wallColor    = color.RGBA{0x45, 0x48, 0x44, 0xFF}
	routeColor   = color.RGBA{0xD6, 0x28, 0x28, 0xFF}
	startColor   = color.RGBA{0x14, 0x3C, 0xB4, 0xFF}
	outlineColor = color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}
)

// A picture shows an area of the map from above, with north at the top.
type picture struct {
	*image.RGBA
	area          image.Rectangle // in tiles
	pixels, tiles int             // the scale: so many pixels for so many tiles; one of them is 1
}

func savePicture(name string, m pathfinder.Map, q pathfinder.Query, path []pathfinder.Point) error {
	width, height, err := m.Size(q.Facet)
	if err != nil {
		return err
	}
	goal := pathfinder.Point{X: q.Goal.X, Y: q.Goal.Y}
	var area image.Rectangle
	for _, p := range append([]pathfinder.Point{q.From, goal}, path...) {
		area = area.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
	}
	p := newPicture(area.Inset(-pictureMargin).Intersect(image.Rect(0, 0, width, height)))
	if err := p.drawMap(m, q); err != nil {
		return err
	}
	p.drawLine(path, 3, outlineColor)
	p.drawLine(path, 2, routeColor)
	for _, end := range []struct {
		at   pathfinder.Point
		fill color.RGBA
	}{{q.From, startColor}, {goal, routeColor}} {
		p.drawDisc(p.centre(end.at), 9, outlineColor)
		p.drawDisc(p.centre(end.at), 7, end.fill)
	}

	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, p.RGBA); err != nil {
		return err
	}
	return os.WriteFile(name, encoded.Bytes(), 0o666)
}

func newPicture(area image.Rectangle) *picture {
	side := max(area.Dx(), area.Dy())
	p := &picture{area: area, pixels: min(max(pictureSide/side, 1), maxTilePixels), tiles: max(side/pictureSide, 1)}
	p.RGBA = image.NewRGBA(image.Rectangle{Max: p.tile(area.Max.X-1, area.Max.Y-1).Max})
	return p
}

// tile returns the pixels that show a tile.
func (p *picture) tile(x, y int) image.Rectangle {
	corner := image.Pt(x, y).Sub(p.area.Min).Mul(p.pixels).Div(p.tiles)
	return image.Rectangle{corner, corner.Add(image.Pt(p.pixels, p.pixels))}
}

func (p *picture) centre(at pathfinder.Point) image.Point {
	return p.tile(at.X, at.Y).Min.Add(image.Pt(p.pixels/2, p.pixels/2))
}

func (p *picture) drawMap(m pathfinder.Map, q pathfinder.Query) error {
	const n = pathfinder.BlockSize
	var block pathfinder.Block
	for column := p.area.Min.X / n; column*n < p.area.Max.X; column++ {
		for row := p.area.Min.Y / n; row*n < p.area.Max.Y; row++ {
			block.Statics = block.Statics[:0]
			if err := m.ReadBlock(q.Facet, column, row, &block); err != nil {
				return err
			}
			for i, c := range blockColors(&block) {
				at := image.Pt(column*n+i%n, row*n+i/n)
				if at.In(p.area) && at.Sub(p.area.Min).Mod(image.Rect(0, 0, p.tiles, p.tiles)) == (image.Point{}) {
					draw.Draw(p.RGBA, p.tile(at.X, at.Y), image.NewUniform(c), image.Point{}, draw.Src)
				}
			}
		}
	}
	return nil
}

// blockColors shows each tile's walls if it has any, else its highest floor, else its land.
func blockColors(block *pathfinder.Block) (colors [pathfinder.BlockSize * pathfinder.BlockSize]color.RGBA) {
	const n = pathfinder.BlockSize
	var tops [n * n]int
	for i := range colors {
		land := block.Land[i/n][i%n]
		tops[i] = int(land.Z)
		switch {
		case land.Flags&pathfinder.Wet != 0:
			colors[i] = waterColor
		case land.Flags&pathfinder.Impassable != 0:
			colors[i] = shade(rockColor, tops[i])
		default:
			colors[i] = shade(grassColor, tops[i])
		}
	}
	for _, s := range block.Statics {
		switch i, top := s.Y*n+s.X, int(s.Z)+int(s.Height); {
		case top < tops[i]:
		case s.Flags&pathfinder.Wet != 0:
			colors[i], tops[i] = waterColor, top
		case s.Flags&pathfinder.Impassable != 0:
			colors[i], tops[i] = wallColor, math.MaxInt
		case s.Flags&(pathfinder.Surface|pathfinder.Bridge) != 0:
			colors[i], tops[i] = shade(floorColor, top), top
		}
	}
	return colors
}

// shade makes high ground lighter and low ground darker.
func shade(c color.RGBA, z int) color.RGBA {
	channel := func(v uint8) uint8 { return uint8(min(max(int(v)+min(z, 48), 0), 0xFF)) }
	return color.RGBA{channel(c.R), channel(c.G), channel(c.B), c.A}
}

func (p *picture) drawLine(path []pathfinder.Point, radius int, c color.RGBA) {
	for i := 1; i < len(path); i++ {
		from, to := p.centre(path[i-1]), p.centre(path[i])
		for part := range p.pixels {
			p.drawDisc(from.Add(to.Sub(from).Mul(part).Div(p.pixels)), radius, c)
		}
	}
}

func (p *picture) drawDisc(centre image.Point, radius int, c color.RGBA) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if x*x+y*y < radius*radius {
				p.SetRGBA(centre.X+x, centre.Y+y, c)
			}
		}
	}
}
