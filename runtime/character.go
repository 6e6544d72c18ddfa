package runtime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A creation is a request for a new character.
type creation struct{ slot int }

func (c *Client) chooseCharacter(s *session, list *uo.CharacterList) (Packet, error) {
	slot, err := choose(list.Characters, func(c uo.CharacterSlot) string { return c.Name }, c.config.Character, ErrNoCharacter)
	// An earlier try may have made the character, and the shard may have given it another name.
	if made := s.created; err != nil && made != nil && made.slot < len(list.Characters) && list.Characters[made.slot].Name != "" {
		slot, err = made.slot, nil
	}
	if err == nil {
		return &uo.PlayCharacter{Name: list.Characters[slot].Name, ClientFlags: allFacets, Slot: uint32(slot), Address: loopback}, nil
	}
	if !c.config.CreateCharacter {
		return nil, err
	}
	slot = slices.Index(list.Characters, uo.CharacterSlot{})
	if slot < 0 {
		return nil, fmt.Errorf("%w, and no free slot", err)
	}
	var city uint8
	if len(list.Cities) > 0 {
		city = list.Cities[0].Index
	}
	c.mu.Lock()
	s.created = &creation{slot}
	c.mu.Unlock()
	return newCharacter(c.config.Version, c.config.Character, uint32(slot), city), nil
}

// newCharacter spends the points that each version allows.
func newCharacter(version uo.PeerVersion, name string, slot uint32, city uint8) Packet {
	const skinHue = 0x03EA
	var race uint8
	if version[0] >= 7 {
		race = uint8(uo.RaceHuman)
	}
	first, second := uo.StartingSkill{Skill: uo.SkillTactics, Value: 50}, uo.StartingSkill{Skill: uo.SkillHealing, Value: 50}
	if version.Compare(uo.PeerVersion{7, 0, 16, 0}) < 0 {
		return &uo.CreateCharacterOld{
			Name: name, ClientFlags: allFacets, Race: race, SkinHue: skinHue, City: city, Slot: slot, Address: loopback,
			Strength: 35, Dexterity: 35, Intelligence: 10, Skills: []uo.StartingSkill{first, second, {}},
		}
	}
	return &uo.CreateCharacter{
		Name: name, ClientFlags: allFacets, Race: race, SkinHue: skinHue, City: city, Slot: slot, Address: loopback,
		Strength: 40, Dexterity: 40, Intelligence: 10, Skills: []uo.StartingSkill{first, second, {Skill: uo.SkillFocus, Value: 20}, {}},
	}
}

// checkName compares a new character's name with the one asked for, once the shard has sent it.
// A shard replaces a name that it does not allow, without a word. The caller holds the lock.
func (c *Client) checkName(s *session) (renamed bool) {
	name := c.world.player.Name
	if s.created == nil || name == "" {
		return false
	}
	s.renamed = !strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(c.config.Character))
	s.created = nil
	return s.renamed
}
