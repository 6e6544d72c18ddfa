package runtime

const (
	// maxViewRange is what the client asks for, and assumes until the shard gives its own.
	maxViewRange = 24
	// multiRadius keeps a house in view while any part of it may be.
	multiRadius = 16
	// maxStrays is how many objects may come for places out of view before they are swept away. They are
	// not dropped at once, because a shard may send a place's objects before it moves the player there.
	maxStrays = 4096
)

// sees reports whether a place is in view, or within margin of it.
func (w *world) sees(at Point, margin int) bool {
	return at.Distance(w.player.Position) <= w.viewRange+margin
}

func (w *world) seesItem(item Item, margin int) bool {
	if item.Multi {
		margin += multiRadius
	}
	return w.sees(item.Position, margin)
}

// forgetBeyond forgets what lies more than margin out of view, and all that it holds.
func (w *world) forgetBeyond(margin int) {
	for serial, m := range w.mobiles {
		if !w.sees(m.Position, margin) {
			w.remove(serial)
		}
	}
	for serial, item := range w.items {
		if !w.seesItem(item, margin) {
			w.remove(serial)
		}
	}
}

// forgetSurroundings keeps only the player and what it carries.
func (w *world) forgetSurroundings() {
	clear(w.items)
	clear(w.mobiles)
	w.forgetOrphans()
}

// sweepStrays bounds the memory of a player who stands still.
func (w *world) sweepStrays() {
	if w.strays < maxStrays {
		return
	}
	w.strays = 0
	w.forgetBeyond(maxPendingSteps)
	w.forgetOrphans()
}

// forgetOrphans forgets the contents of containers that are themselves unknown.
func (w *world) forgetOrphans() {
	for holder := range w.contents {
		if !w.knows(holder) {
			w.remove(holder)
		}
	}
}

func (w *world) knows(serial uint32) bool {
	_, onGround := w.items[serial]
	_, held := w.held[serial]
	_, mobile := w.mobiles[serial]
	return onGround || held || mobile || serial == w.player.Serial
}
