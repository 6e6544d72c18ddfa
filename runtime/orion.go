package runtime

import (
	"errors"
	"time"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
)

// Permissions are the Orion feature flags that bear on walking. A shard that sends none allows everything.
// They permit an option, and never turn one on.
type Permissions struct {
	OpenDoors     bool // open doors on the way
	IgnoreStamina bool // push past mobiles with less than full stamina
	FastRotation  bool // pause less after a turn
}

var allPermissions = Permissions{OpenDoors: true, IgnoreStamina: true, FastRotation: true}

// unwrapOrion returns the Orion packet in a frame that the core protocol could only frame, or else p.
func unwrapOrion(p uo.Packet, frame []byte) (Packet, error) {
	switch p.(type) {
	case *uo.UnknownExtended, *uo.OrionLegacy:
		inner, err := orion.DecodeServer(frame)
		// The frame is whole, so an error that names no packet is about a header that is not Orion's.
		if fault := (*orion.PacketError)(nil); errors.As(err, &fault) && fault.Packet == "" {
			return p, nil
		}
		return inner, err
	}
	return p, nil
}

func (w *world) applyOrion(p Packet) {
	switch p := p.(type) {
	case *orion.ChangePlayerWalkSpeed:
		ms := func(n uint16) time.Duration { return time.Duration(n) * time.Millisecond }
		w.pace = Pace{ms(p.WalkDelay), ms(p.RunDelay), ms(p.MountWalkDelay), ms(p.MountRunDelay)}
	case *orion.Features:
		// The older framing has no flag for doors.
		if p.Frame != orion.FeaturesFrameLegacy {
			w.allowed.OpenDoors = p.Flags&orion.ClientFeaturesAutoOpenDoors != 0
		}
	case *orion.AssistantFeatures:
		w.allowed.IgnoreStamina = p.OptionFlags&orion.AssistantOptionsIgnoreStaminaCheck != 0
		w.allowed.FastRotation = p.OptionFlags&orion.AssistantOptionsFastRotation != 0
	}
}

func answerOrion(p Packet, config *Config) Packet {
	switch p := p.(type) {
	case *orion.VersionRequest:
		v := config.OrionVersion
		reply := &orion.Version{Major: v[0], Minor: v[1], Revision: v[2], Build: v[3]}
		if p.Frame == orion.VersionRequestFrameLegacy {
			reply.Frame = orion.VersionFrameLegacy
		}
		return reply
	case *orion.AssistantVersionRequest:
		v := config.AssistantVersion
		return &orion.AssistantVersion{Major: v[0], Minor: v[1], Revision: v[2], Build: v[3]}
	}
	return nil
}
