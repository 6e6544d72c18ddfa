package wire

import "errors"

// A skimmer finds the end of a packet that has no length, while its bytes arrive in pieces. It reads
// only counts and what conditions test. Each try starts at the packet's first byte, but bookmarks take
// it past what earlier tries have done in lists and searches, so all tries together take linear time.
//
// Once it has stopped, its methods do nothing and return zero, so callers need not check.
type skimmer struct {
	b       []byte
	pos     int
	limit   int
	blocks  int  // the number of sized blocks that are open, which more bytes would not make longer
	lenient bool // a block may end before its fields do
	stopped bool
	verdict int // if stopped: sizePending, sizeLost, sizeTooFar or blockSpent

	bookmarks []bookmark // in the order in which a try meets them
	met       int
	inflated  [][]byte // by bookmark
}

// blockSpent is the verdict until the end of a block whose bytes have run out before its fields.
const blockSpent = 1

// A bookmark is how far a list or a search has got.
type bookmark struct {
	pos   int
	items uint64
	//only:resumeBits
	bit int64 // counted from pos
}

// beginSkim starts a try. Until one finds the size, or forgetSkim is called, each b must start with the one before.
func (s *skimmer) beginSkim(b []byte, limit int, lenient bool) {
	*s = skimmer{b: b[:max(0, min(len(b), limit))], limit: limit, lenient: lenient, bookmarks: s.bookmarks, inflated: s.inflated}
}

// endSkim returns the packet's size, or the verdict.
func (s *skimmer) endSkim() int {
	if s.stopped {
		return s.verdict
	}
	s.forgetSkim()
	return s.pos
}

func (s *skimmer) forgetSkim() { s.bookmarks = s.bookmarks[:0] }

func (s *skimmer) halt(verdict int) {
	if !s.stopped {
		s.stopped, s.verdict = true, verdict
	}
}

// giveUp stops at a value after which the layout is not known.
func (s *skimmer) giveUp() { s.halt(sizeLost) }

// giveUpIfStrict stops at a count outside its limits. In a packet that forgives anything, only decoding can judge it.
func (s *skimmer) giveUpIfStrict() {
	if !s.lenient {
		s.giveUp()
	}
}

// arrived reports whether count things of unit bytes are there, and stops if they are not.
func (s *skimmer) arrived(count uint64, unit int) bool {
	switch {
	case s.stopped:
	case count <= uint64(len(s.b)-s.pos) && count*uint64(unit) <= uint64(len(s.b)-s.pos):
		return true
	case s.blocks > 0 && s.lenient:
		s.halt(blockSpent)
	case s.blocks > 0:
		s.giveUp()
	case count > uint64(max(0, s.limit-s.pos)/unit):
		s.halt(sizeTooFar)
	default:
		s.halt(sizePending)
	}
	return false
}

// pass goes past count things of unit bytes.
func (s *skimmer) pass(count uint64, unit int) {
	if s.arrived(count, unit) {
		s.pos += int(count) * unit
	}
}

// lastWord returns the word of size bytes that has just been passed.
func (s *skimmer) lastWord(size int, littleEndian bool) uint64 {
	if s.stopped {
		return 0
	}
	return wordOf(s.b[s.pos-size:s.pos], littleEndian)
}

// passVarint returns a varint of up to size bits.
func (s *skimmer) passVarint(size int) uint64 {
	if s.stopped {
		return 0
	}
	word, width := readVarint(s.b[s.pos:], size)
	if width < 0 {
		s.giveUp()
	} else if width == 0 {
		width = len(s.b) - s.pos + 1
	}
	s.pass(1, width)
	return word
}

// resumeBits is resume for a list in a bits block, whose next item starts at a bit.
func (s *skimmer) resumeBits(bit *int64) int {
	isNew := s.met == len(s.bookmarks)
	list := s.resume()
	if !s.stopped {
		if isNew {
			s.bookmarks[list].bit = *bit
		}
		*bit = s.bookmarks[list].bit
	}
	return list
}

// endBitsItem is endItem for such a list.
func (s *skimmer) endBitsItem(list int, bit int64) {
	if s.arrived(uint64(bit+7)/8, 1) {
		s.endItem(list)
		s.bookmarks[list].bit = bit
	}
}

// resume returns the next bookmark, and goes to where it has got.
func (s *skimmer) resume() int {
	if s.stopped {
		return 0
	}
	if s.met == len(s.bookmarks) {
		s.bookmarks = append(s.bookmarks, bookmark{pos: s.pos})
	}
	s.pos = s.bookmarks[s.met].pos
	s.met++
	return s.met - 1
}

// passTerminated goes past a terminator, which is sought every step bytes.
func (s *skimmer) passTerminated(terminator string, step int) {
	search := s.resume()
	if s.stopped {
		return
	}
	rest := s.b[s.pos:]
	n := findTerminator(rest, terminator, step)
	if n < 0 {
		n = max(0, len(rest)-len(terminator)+step) / step * step // the first place that has not been ruled out
	}
	s.pos += n
	s.bookmarks[search].pos = s.pos
	s.pass(1, len(terminator))
}

// owesItem reports whether a list of count items has another.
func (s *skimmer) owesItem(list int, count uint64) bool {
	return !s.stopped && s.bookmarks[list].items < count
}

// beforeTerminator reports whether a list has another item.
func (s *skimmer) beforeTerminator(terminator string) bool {
	return s.arrived(1, len(terminator)) && string(s.b[s.pos:s.pos+len(terminator)]) != terminator
}

// endItem moves a list's bookmark past an item, and drops those inside the item.
func (s *skimmer) endItem(list int) {
	if !s.stopped {
		s.bookmarks[list] = bookmark{pos: s.pos, items: s.bookmarks[list].items + 1}
		s.bookmarks, s.met = s.bookmarks[:list+1], list+1
	}
}

// A skimBlock is what closeBlock needs.
type skimBlock struct {
	outer []byte
	end   int
	begun bool
}

// openBlock makes the next size bytes all that there is.
func (s *skimmer) openBlock(size uint64) skimBlock {
	block := skimBlock{s.b, s.pos, s.arrived(size, 1)}
	if block.begun {
		block.end += int(size)
		s.b = s.b[:block.end]
	}
	s.blocks++
	return block
}

// closeBlock goes past a block.
func (s *skimmer) closeBlock(block skimBlock) {
	s.b, s.pos = block.outer, block.end
	s.blocks--
	if block.begun && s.verdict == blockSpent {
		s.stopped, s.verdict = false, 0
	}
}

// rest returns what is left of the open block.
func (s *skimmer) rest() []byte {
	if s.stopped {
		return nil
	}
	return s.b[s.pos:]
}

func (s *skimmer) passRest() { s.pos = len(s.b) }

// openZlib is openBlock for what the rest of the open block inflates to.
func (s *skimmer) openZlib(size uint64) skimBlock {
	block := skimBlock{s.b, len(s.b), !s.stopped}
	s.blocks++
	index := s.resume()
	if s.stopped {
		return block
	}
	plain := &setLength(&s.inflated, max(len(s.inflated), index+1))[index]
	if s.bookmarks[index].items == 0 {
		*plain = (*plain)[:0]
		if size > 0 { // nothing is read from an empty block, which may also have been left out
			z := borrowInflater()
			defer z.release()
			data, err := z.inflate(s.b[s.pos:], int(size))
			if err != nil {
				s.giveUp()
				return block
			}
			*plain = append(*plain, data...)
		}
		s.bookmarks[index].items = 1
	}
	s.b, s.pos = *plain, 0
	return block
}

// decodedSize returns what stands for the size of a packet that only decoding can measure, given the result of that.
func decodedSize(size int, err error) int {
	switch {
	case err == nil:
		return size
	case errors.Is(err, ErrTruncated):
		return sizePending
	}
	return sizeLost
}
