package runtime

import "github.com/pktgen/pktgen/generated/go/uo"

type serialSet map[uint32]struct{}

func (w *world) applyToContainers(p Packet) {
	switch p := p.(type) {
	case *uo.MobileAppeared:
		w.dress(p.Serial, p.Equipment)
	case *uo.MobileAppearedExtended:
		w.dress(p.Serial, p.Equipment)
	case *uo.ItemEquipped:
		w.put(Item{Serial: p.Serial, Graphic: p.Graphic + uint16(p.GraphicOffset), Hue: p.Hue, Amount: 1, Container: p.Mobile, Layer: p.Layer})
	case *uo.OpenContainer:
		w.opened = p.Serial
	case *uo.ContainerUpdate:
		w.store(p.Item)
	case *uo.ContainerContents:
		w.fill(p.Items)
	}
}

func (w *world) dress(mobile uint32, equipment []uo.WornItem) {
	listed := serialSet{}
	for _, item := range equipment {
		listed[item.Serial] = struct{}{}
		w.put(Item{Serial: item.Serial, Graphic: item.Graphic, Hue: item.Hue, Amount: 1, Container: mobile, Layer: item.Layer})
	}
	w.keepOnly(mobile, listed)
}

// fill replaces the contents of the containers that a list names.
func (w *world) fill(items []uo.ContainedItem) {
	listed, containers := serialSet{}, serialSet{}
	for _, item := range items {
		listed[item.Serial], containers[item.Container] = struct{}{}, struct{}{}
		w.store(item)
	}
	// An empty list names none. It is about the one that was just opened, unless that is a vendor.
	if _, isMobile := w.mobiles[w.opened]; len(items) == 0 && !isMobile && w.opened != w.player.Serial {
		containers[w.opened] = struct{}{}
	}
	w.opened = 0
	for container := range containers {
		w.keepOnly(container, listed)
	}
}

func (w *world) keepOnly(holder uint32, listed serialSet) {
	for serial := range w.contents[holder] {
		if _, ok := listed[serial]; !ok {
			w.remove(serial)
		}
	}
}

func (w *world) store(item uo.ContainedItem) {
	if item.Container == 0 { // no place that the client knows
		w.remove(item.Serial)
		return
	}
	w.put(Item{
		Serial: item.Serial, Graphic: item.Graphic + uint16(item.GraphicOffset), Hue: item.Hue,
		Position: Point{X: int(item.X), Y: int(item.Y)}, Amount: max(int(item.Amount), 1), Container: item.Container,
	})
}

// put adds an item, or moves it with its name and its contents.
func (w *world) put(item Item) {
	before := w.detach(item.Serial)
	item.Name, item.NameCliloc = before.Name, before.NameCliloc
	if item.Container == 0 {
		w.items[item.Serial] = item
		if !w.seesItem(item, 0) {
			w.strays++
		}
		return
	}
	if !w.knows(item.Container) {
		w.strays++
	}
	w.held[item.Serial] = item
	if w.contents[item.Container] == nil {
		w.contents[item.Container] = serialSet{}
	}
	w.contents[item.Container][item.Serial] = struct{}{}
	if item.Container == w.player.Serial && item.Layer == uo.LayerMount {
		w.mountSerial, w.player.Mount = item.Serial, item.Graphic
	}
	if item.Container == w.player.Serial && item.Layer == uo.LayerBackpack {
		w.player.Backpack = item.Serial
	}
}

// detach takes an item from where it is, and returns it, or zero if it is unknown.
func (w *world) detach(serial uint32) Item {
	item, held := w.held[serial]
	if !held {
		item = w.items[serial]
		delete(w.items, serial)
		return item
	}
	delete(w.held, serial)
	delete(w.contents[item.Container], serial)
	if len(w.contents[item.Container]) == 0 {
		delete(w.contents, item.Container)
	}
	if serial == w.mountSerial {
		w.mountSerial, w.player.Mount = 0, 0
	}
	if serial == w.player.Backpack {
		w.player.Backpack = 0
	}
	return item
}

// remove forgets an object and all that it holds. Detaching first ends a ring of containers.
func (w *world) remove(serial uint32) {
	w.detach(serial)
	if serial == w.player.Serial { // Sphere removes the player to draw it anew
		return
	}
	delete(w.mobiles, serial)
	for inner := range w.contents[serial] {
		w.remove(inner)
	}
}
