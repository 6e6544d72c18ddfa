package runtime

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// Clilocs whose whole text is their arguments, so that no language file is needed to read them.
const (
	clilocText       = 1042971
	clilocOtherText  = 1070722
	clilocAmountName = 1050039 // an amount and a name
	clilocTitledName = 1050045 // a prefix, a name and a suffix
)

// applyToDetails takes in names, hits and notoriety, which come in many packets.
func (w *world) applyToDetails(p Packet) {
	switch p := p.(type) {
	case *uo.MobileAppeared:
		w.setNotoriety(p.Serial, p.Notoriety)
	case *uo.MobileAppearedExtended:
		w.setNotoriety(p.Serial, p.Notoriety)
	case *uo.MobileMoved:
		w.setNotoriety(p.Serial, p.Notoriety)
	case *uo.MobileMovedExtended:
		w.setNotoriety(p.Serial, p.Notoriety)
	case *uo.WalkAccepted:
		// Some shards set the bit 0x40 here, and some send zero.
		w.player.Notoriety = cmp.Or(p.Notoriety&^0x40, w.player.Notoriety)
	case *uo.MobileStatus:
		w.setName(p.Serial, p.Name, 0)
		w.setHits(p.Serial, p.Hits, p.MaxHits)
	case *uo.MobileHits:
		w.setHits(p.Serial, p.Hits, p.MaxHits)
	case *uo.MobileVitals:
		w.setHits(p.Serial, p.Hits, p.MaxHits)
	case *uo.MobileName:
		w.setName(p.Serial, p.Name, 0)
	case *uo.Properties:
		if len(p.Lines) > 0 {
			w.setTooltip(p.Serial, p.Lines[0])
		}
	case *uo.ASCIIMessage:
		w.hear(p.Serial, p.Name, p.Kind, p.Text, 0)
	case *uo.UnicodeMessage:
		w.hear(p.Serial, p.Name, p.Kind, p.Text, 0)
	case *uo.ClilocMessage:
		text, cliloc := spell(p.Cliloc, p.Arguments)
		w.hear(p.Serial, p.Name, p.Kind, text, cliloc)
	case *uo.ClilocAffixMessage:
		text, cliloc := spell(p.Cliloc, p.Arguments)
		w.hear(p.Serial, p.Name, p.Kind, text, cliloc)
	case *uo.EquipmentInfo:
		w.hear(p.Serial, "", uo.MessageKindLabel, "", p.Cliloc)
	}
}

func (w *world) changeMobile(serial uint32, change func(*Mobile)) {
	if serial == w.player.Serial {
		change(&w.player.Mobile)
	} else if m, ok := w.mobiles[serial]; ok {
		change(&m)
		w.mobiles[serial] = m
	}
}

func (w *world) setNotoriety(serial uint32, notoriety uo.Notoriety) {
	w.changeMobile(serial, func(m *Mobile) { m.Notoriety = notoriety })
}

func (w *world) setHits(serial uint32, hits, most uint16) {
	w.changeMobile(serial, func(m *Mobile) { m.Hits, m.MaxHits = int(hits), int(most) })
}

func (w *world) setName(serial uint32, name string, cliloc uint32) {
	w.changeMobile(serial, func(m *Mobile) { m.Name = cmp.Or(name, m.Name) })
	for _, items := range [...]map[uint32]Item{w.items, w.held} {
		if item, ok := items[serial]; ok && (name != "" || cliloc != 0) {
			item.Name, item.NameCliloc = name, cliloc
			items[serial] = item
		}
	}
}

// setTooltip takes a name from a tooltip's first line. A mobile's may hold titles, so it replaces none.
func (w *world) setTooltip(serial uint32, line uo.PropertyLine) {
	if w.mobiles[serial].Name != "" || serial == w.player.Serial {
		return
	}
	name, cliloc := spell(line.Cliloc, line.Arguments)
	w.setName(serial, name, cliloc)
}

// hear names an object that has no name yet, from a message that it says or shows. An item's first
// label is its name, and the next ones tell of its contents and the like.
func (w *world) hear(serial uint32, speaker string, kind uo.MessageKind, text string, cliloc uint32) {
	if m, ok := w.mobiles[serial]; ok {
		if m.Name == "" {
			w.setName(serial, speaker, 0)
		}
		return
	}
	item := cmp.Or(w.items[serial], w.held[serial])
	if kind == uo.MessageKindLabel && item.Serial != 0 && item.Name == "" && item.NameCliloc == 0 {
		w.setName(serial, text, cliloc)
	}
}

// spell returns a name as text where that takes no language file, and otherwise as a cliloc.
func spell(cliloc uint32, arguments string) (string, uint32) {
	parts := strings.Split(arguments, "\t")
	var name string
	switch {
	case cliloc == clilocText || cliloc == clilocOtherText:
		name = parts[0]
	case (cliloc == clilocAmountName || cliloc == clilocTitledName) && len(parts) > 1:
		name = parts[1]
	default:
		return "", cliloc
	}
	if digits, ok := strings.CutPrefix(name, "#"); ok { // an argument may itself be a cliloc
		if inner, err := strconv.ParseUint(digits, 10, 32); err == nil {
			return "", uint32(inner)
		}
	}
	return strings.TrimSpace(name), 0
}
