package uo

import (
	"fmt"
	"strings"
)

// expectation is what a class's vectors must decode to. Rules are separated by spaces:
//
//	field=$input.path  the field holds that argument, after a |conversion if one is named
//	field=text         it holds what the class or its made-up world supplies; _ is a space
//	field?=...         it is left off the wire when it is zero
//	-input             the argument is not sent, or shows only in other rules' results
type expectation struct {
	packets  string   // the packets that the class can write
	fields   string   // rules for every vector
	byVector []string // more rules for each vector in turn
}

func is(packets string, rules ...string) expectation {
	return expectation{packets: packets, fields: strings.Join(rules, " ")}
}

func (e expectation) each(rules ...string) expectation {
	e.byVector = rules
	return e
}

func point(prefix, input string) string {
	return fmt.Sprintf("%[1]sx=$%[2]s.x %[1]sy=$%[2]s.y %[1]sz=$%[2]s.z ", prefix, input)
}

func place(input string) string {
	return point("", input) + fmt.Sprintf("direction=$%[1]s.direction|facing running=$%[1]s.direction|running ", input)
}

func mobile(input string) string {
	return place(input) + fmt.Sprintf("serial=$%[1]s.serial body=$%[1]s.body hue=$%[1]s.hue ", input)
}

var (
	speaker      = "serial=$serial body=$graphic hue=$hue font=$font name=$name"
	post         = "board=$board.serial post=$msg.serial author=Shopkeeper subject=Subject date=Dec_25,_2026"
	characters   = "characters=7 characters.0.name=Tester characters.1.name= flags=4584"
	multi        = "allowGround=true multi=100 offsetX=1 offsetY=4 offsetZ=-2"
	shop         = "items=2 items.0.amount=999 items.0.hue=33 items.1.graphic=3922 items.1.container=1073741840"
	contained    = "item.serial=$item.serial item.graphic=$item.graphic item.amount=$item.amount item.x=$item.x item.y=$item.y item.hue=$item.hue"
	item         = point("", "item") + "serial=$item.serial graphic=$item.graphic amount=$item.amount amountAgain=$item.amount hue=$item.hue"
	oldItem      = point("", "item") + "serial=$item.serial hasAmount=$item.amount|nonzero amount?=$item.amount hue?=$item.hue direction?=$item.direction"
	effect       = "graphic=$itemID speed=$speed duration=$duration hue=$hue renderMode=$renderMode"
	freeEffect   = point("sourcePoint.", "fromPoint") + point("targetPoint.", "toPoint") + "kind=$type source=$from target=$to fixedDirection=$fixedDirection explodes=$explode"
	movingEffect = point("sourcePoint.", "from") + point("targetPoint.", "to") + "kind=0 source=$from.serial target=$to.serial fixedDirection=$fixedDirection explodes=$explodes"
	particles    = "particle=$effect particleUnknown=$unknown"
	explosion    = "explosionParticle=$explodeEffect explosionSound=$explodeSound anchorLayer=$layer"
)

var classes = map[string]expectation{
	"AccountLoginAck":            is("ShardList", "flags=93 shards.0.name=Test_Shard shards.0.percentFull=12 shards.0.address=3221225991"),
	"AccountLoginRej":            is("LoginDenied", "reason=$reason"),
	"AddBuffPacket":              is("Buff", "serial=$mob.serial icon=$iconID effects=1 effects.0.icon=$iconID effects.0.seconds=90 effects.0.titleCliloc=$titleCliloc effects.0.descriptionCliloc=$secondaryCliloc").each("effects.0.descriptionArguments.text=10\t20", "effects.0.descriptionArguments.marker=0"),
	"AsciiMessage":               is("AsciiMessage", speaker, "kind=$type text=$text"),
	"AssistVersionReq":           is("AssistVersionRequest", "token=$unk"),
	"BBDisplayBoard":             is("BoardOpen", "board=$board.serial name=bulletin_board"),
	"BBMessageContent":           is("BoardMessage", post, "body=401 equipment=4 lines=2 lines.0.text=one"),
	"BBMessageHeader":            is("BoardSummary", post, "thread=0"),
	"BeginHandshake":             is("AssistantRules", "forbidden=0"),
	"BeginHouseCustomization":    is("HouseEditor", "serial=$house.serial action=4 x=-1 y=-1 z=-1"),
	"BoltEffect":                 is("HuedEffect", "kind=1 source=$target.serial", point("sourcePoint.", "target"), point("targetPoint.", "target"), "hue=$hue"),
	"BondedStatus":               is("BondedStatus", "serial=226 dead=true"),
	"BookHeader":                 is("BookHeader", "-from serial=$book.serial writable=true pageCount=2 title=Книга author=Author"),
	"BookPageDetails":            is("BookPages", "serial=$book.serial pages=2 pages.0.lines.0=first_line pages.0.lines.1=вторая pages.1.number=2 pages.1.lines=0"),
	"CancelArrow":                is("QuestArrow", "visible=false x=65535 y=65535"),
	"CancelArrowHS":              is("QuestArrow", "visible=false x=$x y=$y serial=$s"),
	"CancelTarget":               is("TargetRequest", "cursorId=0 purpose=3"),
	"ChangeCharacter":            is("ChangeCharacter", "used=1 characters=7 characters.0.name=Tester"),
	"ChangeCombatant":            is("AttackTarget", "serial=$combatant.serial"),
	"ChangeUpdateRange":          is("ViewRange", "tiles=$range"),
	"CharacterList":              is("CharacterList", characters, "unknown=-1"),
	"CharacterListOld":           is("CharacterList", characters),
	"CharacterListUpdate":        is("CharacterListUpdate", "characters=7 characters.0.name=Tester"),
	"ChatMessagePacket":          is("ChatEvent", "language=ENU").each("event=965 firstArgument=Tester secondArgument=", "event=960 firstArgument=General secondArgument=0"),
	"ClearWeaponAbility":         is("ClearWeaponAbility"),
	"ClientVersionReq":           is("ClientVersionRequest"),
	"CloseGump":                  is("CloseGump", "gumpId=$typeID button=$buttonID"),
	"CloseRaceChanger":           is("RaceChangeRequest", "female=false race=255"),
	"CloseSecureTrade":           is("TradeClose", "container=$cont.serial"),
	"ContainerContent":           is("ContainerContents", "-beholder -beheld").each("items=9 items.8.container=$beheld.serial items.1.amount=1000", "items=0"),
	"ContainerContent6017":       is("ContainerContents", "-beholder -beheld").each("items=12 items.11.container=$beheld.serial items.1.amount=1000", "items=0"),
	"ContainerContentUpdate":     is("ContainerUpdate", contained),
	"ContainerContentUpdate6017": is("ContainerUpdate", contained, "item.gridSlot=0"),
	"ContainerDisplay":           is("OpenContainer", "serial=$c.serial"),
	"ContainerDisplayHS":         is("OpenContainer", "serial=$c.serial kind=125"),
	"CorpseContent":              is("ContainerContents", "-beholder items=6 items.0.container=$beheld.serial items.5.container=$beheld.serial"),
	"CorpseContent6017":          is("ContainerContents", "-beholder items=6 items.0.container=$beheld.serial items.5.container=$beheld.serial"),
	"CorpseEquip":                is("CorpseEquipment", "-beholder corpse=$beheld.serial items=6 items.0.layer=23 items.5.layer=11"),
	"CurrentTime":                is("TimeOfDay", "hour=4 minute=18 second=22"),
	"DamagePacket":               is("Damage", "serial=$m.serial amount=$amount"),
	"DamagePacketOld":            is("DamageOld", "serial=$m.serial amount=$amount|clamp"),
	"DeathAnimation":             is("MobileDied", "serial=$killed.serial corpse=$corpse.serial"),
	"DeathStatus":                is("DeathScreen", "state=$dead|death"),
	"DeleteResult":               is("DeleteDenied", "reason=$res"),
	"DesignStateDetailed":        is("HouseDesign", "compression=3 serial=1073746484").each("tileCount=172 planes=4 planes.0.mode=2 planes.0.inflatedLength=338", "tileCount=0 planes=0"),
	"DesignStateGeneral":         is("HouseRevision", "serial=$house.serial revision=0"),
	"DisplayBoatHS":              is("WorldObjects", "-beholder objects=5 objects.4.kind=2 objects.4.serial=$boat.serial", point("objects.4.", "boat")),
	"DisplayBuyList":             is("OpenContainer", "serial=$vendor.serial gump=48"),
	"DisplayBuyListHS":           is("OpenContainer", "serial=$vendor.serial gump=48 kind=0"),
	"DisplayContextMenu":         is("ContextMenu", "format=2 entries.0.cliloc=3006123 entries.1.index=1"),
	"DisplayContextMenuOld":      is("ContextMenu", "format=1 entries.0.cliloc=3006123 entries.1.index=1").each("entries.0.color=31744", "entries=6"),
	"DisplayEquipmentInfo":       is("EquipmentInfo", "serial=$item.serial cliloc=1023922").each("details=4 details.0.crafter=Shopkeeper details.1.cliloc=-4 details.2.charges=-1 details.3.charges=12", "details=0"),
	"DisplayGump":                is("Gump", "x=50 y=70 layout={_page_0_}{_text_1_2_0_0_} lines.0=Привет"),
	"DisplayGumpFast":            is("Gump", "gumpId=3688120694 y=70"),
	"DisplayGumpPacked":          is("CompressedGump", "gumpId=3688120694 y=70"),
	"DisplayHelpTopic":           is("HelpTopic", "topic=$topicID show=$display"),
	"DisplayHuePicker":           is("HuePicker", "graphic=4011"),
	"DisplayItemListMenu":        is("Menu", "question=Pick_one entries=3 entries.1.graphic=5397 entries.1.hue=33 entries.1.text=cloak"),
	"DisplayPaperdoll":           is("OpenPaperdoll", "serial=$m.serial title=$text -canLift").each("flags=0", "flags=3"),
	"DisplayProfile":             is("Profile", "-realSerial -m header=$header text=$body footer=$footer").each("serial=0", "serial=$m.serial"),
	"DisplayQuestionMenu":        is("Menu", "question=Which_way? entries=2 entries.1.graphic=0 entries.1.text=South"),
	"DisplaySecureTrade":         is("TradeOpen", "partner=$them.serial container=$first.serial partnerContainer=$second.serial name=$name"),
	"DisplaySignGump":            is("Sign", "serial=$serial gump=$gumpID text=$unknown caption=$caption"),
	"DisplaySpellbook":           is("OpenContainer", "serial=$book.serial gump=65535"),
	"DisplaySpellbookHS":         is("OpenContainer", "serial=$book.serial gump=65535 kind=125"),
	"DragEffect":                 is("DragAnimation", "graphic=$itemID hue=$hue amount=$amount source=$src.serial", point("sourcePoint.", "src"), "target=$trg.serial", point("targetPoint.", "trg")),
	"EndHouseCustomization":      is("HouseEditor", "serial=$house.serial action=5"),
	"EndVendorBuy":               is("CloseShop", "vendor=$Vendor.serial"),
	"EndVendorSell":              is("CloseShop", "vendor=$Vendor.serial"),
	"EquipUpdate":                is("ItemEquipped", "serial=$item.serial graphic=$item.graphic hue=$item.hue mobile=226"),
	"FacialHairEquipUpdate":      is("ItemEquipped", "mobile=$parent.serial layer=16"),
	"FollowMessage":              is("Follow", "leader=$serial1 follower=$serial2"),
	"GMItemPacket":               is("WorldObjectOld", oldItem),
	"GQCount":                    is("HelpQueueCount", "unknown=$unk count=$count"),
	"GQRequest":                  is("HelpQueueEntry", "callId=2 caller=3 region=region seconds=7 facet=2 x=8 y=9 z=10 volume=11 rank=12 kind=1"),
	"GlobalLightLevel":           is("GlobalLight", "level=$level"),
	"GodModeReply":               is("GodMode", "enabled=$reply"),
	"HairEquipUpdate":            is("ItemEquipped", "mobile=$parent.serial layer=11"),
	"HealthbarPoison":            is("HealthBar", "serial=$m.serial states=1 states.0.kind=1").each("states.0.level=0", "states.0.level=3"),
	"HealthbarYellow":            is("HealthBar", "serial=$m.serial states=1 states.0.kind=2"),
	"HuedEffect":                 is("HuedEffect", effect, freeEffect),
	"InvalidMapEnable":           is("InvalidMap"),
	"LaunchBrowser":              is("OpenBrowser", "url=$url"),
	"LiftRej":                    is("LiftDenied", "reason=$reason"),
	"LocationEffect":             is("HuedEffect", effect, "kind=2", point("sourcePoint.", "p")),
	"LocationParticleEffect":     is("ParticleEffect", effect, particles, "kind=2 source=$e.serial", point("sourcePoint.", "e"), "anchor=$e.serial anchorLayer=255"),
	"LoginComplete":              is("LoginComplete"),
	"LoginConfirm":               is("EnterWorld", "serial=$m.serial body=$m.body", place("m"), "mapWidth=7168 mapHeight=4096"),
	"LogoutAck":                  is("LogoutResponse", "accepted=true"),
	"MahjongGeneralInfo":         is("MahjongTable", "game=$game.serial dealerX=300 dealerY=300 wallBreakX=335 wallBreakY=335"),
	"MahjongJoinGame":            is("MahjongOpen", "game=$game.serial"),
	"MahjongPlayersInfo":         is("MahjongPlayers", "game=$game.serial seats=1 seats.0.serial=$to.serial seats.0.name=$to.name seats.0.score=30000"),
	"MahjongRelieve":             is("MahjongClose", "game=$game.serial"),
	"MahjongTileInfo":            is("MahjongTileUpdate", "-to tile.y=110 tile.faceUp=false"),
	"MahjongTilesInfo":           is("MahjongTiles", "-to game=$game.serial tiles=136 tiles.135.number=135"),
	"MapAddPin":                  is("MapPin", "serial=$map.serial action=1 y=50"),
	"MapChange":                  is("FacetChange", "-m facet=1"),
	"MapDetails":                 is("OpenMap", "serial=$map.serial left=100 top=200 right=500 bottom=600 width=200 height=200"),
	"MapDisplay":                 is("MapPin", "serial=$map.serial action=5"),
	"MapPatches":                 is("MapPatches", "facets=4"),
	"MapSetEditable":             is("MapPin", "serial=$map.serial action=7 pin=$editable|bit"),
	"MessageLocalized":           is("ClilocMessage", speaker, "kind=$type cliloc=$number arguments=$args"),
	"MessageLocalizedAffix":      is("ClilocAffixMessage", speaker, "kind=$messageType cliloc=$number affixFlags=$affixType affix=$affix arguments=$args"),
	"MobileAnimation":            is("Animation", "serial=$m.serial action=$action frames=$frameCount repeats=$repeatCount backward=$forward|not loop=$repeat delay=$delay"),
	"MobileAttributes":           is("MobileVitals", "serial=$m.serial").each("hits=72 mana=10 stamina=35", "hits=100 mana=25 stamina=100"),
	"MobileAttributesN":          is("MobileVitals", "serial=$m.serial maxHits=25 maxMana=25 maxStamina=25"),
	"MobileHits":                 is("MobileHits", "serial=$m.serial").each("hits=72", "hits=100"),
	"MobileHitsN":                is("MobileHits", "serial=$m.serial maxHits=25"),
	"MobileIncoming":             is("MobileAppeared", "-beholder", mobile("beheld")),
	"MobileIncomingOld":          is("MobileAppeared", "-beholder", mobile("beheld")),
	"MobileIncomingSA":           is("MobileAppeared", "-beholder", mobile("beheld")),
	"MobileMana":                 is("MobileMana", "serial=$m.serial").each("mana=10", "mana=25"),
	"MobileManaN":                is("MobileMana", "serial=$m.serial maxMana=25"),
	"MobileMoving":               is("MobileMoved", mobile("m"), "notoriety=$noto"),
	"MobileMovingOld":            is("MobileMoved", mobile("m"), "notoriety=$noto"),
	"MobileName":                 is("MobileName", "serial=$m.serial name=$m.name"),
	"MobileStam":                 is("MobileStamina", "serial=$m.serial").each("stamina=35", "stamina=100"),
	"MobileStamN":                is("MobileStamina", "serial=$m.serial maxStamina=25"),
	"MobileStatus":               is("MobileStatus", "-beholder serial=$beheld.serial name=$beheld.name"),
	"MobileStatusCompact":        is("MobileStatus", "serial=$m.serial name=$m.name renamable=$canBeRenamed level=0"),
	"MobileStatusExtended":       is("MobileStatus", "serial=$m.serial name=$m.name race=1 statCap=225 maxFollowers=5"),
	"MobileUpdate":               is("PlayerUpdate", mobile("m")),
	"MobileUpdateOld":            is("PlayerUpdate", mobile("m")),
	"MoveBoatHS":                 is("BoatMoved", "-beholder -xOffset -yOffset serial=$boat.serial z=$boat.z direction=$d speed=$speed").each("x=1816 y=1608 passengers=2 passengers.0.serial=226 passengers.0.z=-5", "x=1871 y=1669 passengers=0"),
	"MovementAck":                is("WalkAccepted", "sequence=$seq notoriety=3"),
	"MovementRej":                is("WalkDenied", "sequence=$seq", place("m")),
	"MovingEffect":               is("HuedEffect", effect, movingEffect),
	"MovingParticleEffect":       is("ParticleEffect", effect, movingEffect, particles, explosion),
	"MultiTargetReq":             is("MultiTargetRequest", multi),
	"MultiTargetReqHS":           is("MultiTargetRequest", multi, "hue=0"),
	"NewMobileAnimation":         is("ActionAnimation", "serial=$m.serial kind=$action action=$frameCount variant=$delay"),
	"NewSpellbookContent":        is("SpellbookContents", "serial=$item.serial graphic=$graphic firstSpell=$offset spells=$content"),
	"NullFastwalkStack":          is("FastWalkKeys", "keys=6 keys.5=0"),
	"OPLInfo":                    is("PropertiesRevision", "serial=1073743091 revision=1074866241"),
	"ObjectHelpResponse":         is("ObjectHelp", "serial=$e.serial text=$text"),
	"ObjectPropertyList":         is("Properties", "serial=$e.serial").each("lines.0.cliloc=1050045", "lines=2 lines.1.arguments=9", "lines.0.arguments=Книга"),
	"ParticleEffect":             is("ParticleEffect", effect, freeEffect, particles, explosion, "anchor=$serial"),
	"PartyEmptyList":             is("PartyMemberRemoved", "removed=$m.serial members=0"),
	"PartyInvitation":            is("PartyInvitation", "leader=$leader.serial"),
	"PartyMemberList":            is("PartyMembers", "members=2 members.0=1 members.1=228"),
	"PartyRemoveMember":          is("PartyMemberRemoved", "removed=$removed.serial members=2 members.1=228"),
	"PartyTextMessage":           is("PartyMessage PartyPrivateMessage", "-toAll sender=$from.serial text=$text"),
	"PartyTrack":                 is("PartyPositions", "-from members=1 members.0.serial=228 members.0.x=1840 members.0.y=1600 members.0.facet=1"),
	"PathfindMessage":            is("Pathfind", point("", "p")),
	"PersonalLightLevel":         is("PersonalLight", "serial=$m.serial level=$level"),
	"PersonalLightLevelZero":     is("PersonalLight", "serial=$m.serial level=0"),
	"PingAck":                    is("Ping", "sequence=$ping"),
	"PlayMusic":                  is("PlayMusic", "music=$name"),
	"PlayServerAck":              is("Relay", "address=3221225991 port=2593"),
	"PlaySound":                  is("PlaySound", "sound=$soundID", point("", "target")),
	"PlayerMove":                 is("ForceWalk", "direction=$d"),
	"PopupMessage":               is("Popup", "reason=$msg"),
	"RaceChanger":                is("RaceChangeRequest", "female=$female"),
	"RemoveBuffPacket":           is("Buff", "serial=$mob.serial icon=1048 effects=0"),
	"RemoveFacialHair":           is("RemoveObject", "-parent serial=2147481718"),
	"RemoveHair":                 is("RemoveObject", "-parent serial=2147481719"),
	"RemoveItem":                 is("RemoveObject", "serial=$item.serial"),
	"RemoveMobile":               is("RemoveObject", "serial=$m.serial"),
	"ScreenDarkFlash":            is("Effect", "screenEffect=4"),
	"ScreenEffect":               is("Effect", "kind=4 screenEffect=$type"),
	"ScreenFadeIn":               is("Effect", "screenEffect=1"),
	"ScreenFadeInOut":            is("Effect", "screenEffect=3"),
	"ScreenFadeOut":              is("Effect", "screenEffect=0"),
	"ScreenLightFlash":           is("Effect", "screenEffect=2"),
	"ScrollMessage":              is("Tip", "kind=$type number=$tip text=$text"),
	"SeasonChange":               is("SeasonChange", "season=$season playSound=$playSound"),
	"SecureTradeEquip":           is("ContainerUpdate", contained, "item.container=$m.serial"),
	"SecureTradeEquip6017":       is("ContainerUpdate", contained, "item.container=$m.serial"),
	"Sequence":                   is("Sequence", "number=$num"),
	"ServerChange":               is("ServerChange", point("", "m")),
	"SetArrow":                   is("QuestArrow", "visible=true x=$x y=$y"),
	"SetArrowHS":                 is("QuestArrow", "visible=true x=$x y=$y serial=$s"),
	"SetWarMode":                 is("WarMode", "enabled=$mode"),
	"SkillChange":                is("Skills", "kind=223 lock=0 cap=1000").each("skill=25 value=735 base=735", "skill=0 value=0"),
	"SkillUpdate":                is("Skills", "kind=2 skills=58 skills.0.skill=0 skills.57.skill=57 skills.57.cap=1000"),
	"SpeedControl":               is("SpeedChange", "mode=$speedControl"),
	"SpellbookContent":           is("ContainerContents", "-count -offset -content -item").each("items=4 items.0.amount=$offset items.3.amount=64 items.3.container=$item.serial", "items=0"),
	"SpellbookContent6017":       is("ContainerContents", "-count -offset -content -item").each("items=4 items.0.amount=$offset items.3.amount=64 items.3.container=$item.serial", "items=0"),
	"StatLockInfo":               is("StatLocks", "serial=$m.serial dexterity=0").each("strength=2 intelligence=1", "strength=0 intelligence=0"),
	"StopMusic":                  is("PlayMusic", "music=8191"),
	"SupportedFeatures":          is("SupportedFeatures").each("features=8360667", "features=37595"),
	"Swing":                      is("Swing", "unknown=$flag attacker=$attacker.serial defender=$defender.serial"),
	"TargetEffect":               is("HuedEffect", effect, "kind=3 source=$e.serial", point("sourcePoint.", "e")),
	"TargetParticleEffect":       is("ParticleEffect", effect, particles, "kind=3 source=$e.serial", point("sourcePoint.", "e"), "anchor=$e.serial anchorLayer=$layer"),
	"TargetReq":                  is("TargetRequest").each("allowGround=true cursorId=5 purpose=0", "allowGround=false cursorId=6 purpose=1"),
	"ToggleSpecialAbility":       is("SpellActive", "spell=$abilityID active=$active"),
	"TripTimeResponse":           is("TripTime", "sequence=$unk"),
	"UTripTimeResponse":          is("UserTripTime", "sequence=$unk"),
	"UnicodeMessage":             is("UnicodeMessage", speaker, "kind=$type language=$lang text=$text"),
	"UnicodePrompt":              is("Prompt").each("serial=1 promptId=1", "serial=2 promptId=2"),
	"UnkD3":                      is("MobileAppearedExtended", "-beholder", mobile("beheld"), "equipment=0"),
	"UpdateSecureTrade":          is("TradeStatus TradeGold", "-flag container=$cont.serial").each("accepted=$first partnerAccepted=$second", "gold=$first platinum=$second"),
	"UpdateStatueAnimation":      is("StatuePose", "serial=$m.serial status=$status action=$animation frame=$frame"),
	"VendorBuyContent":           is("ContainerContents", shop),
	"VendorBuyContent6017":       is("ContainerContents", shop),
	"VendorBuyList":              is("BuyList", "-vendor items=2 items.0.price=21 items.0.name=1023922 items.1.price=8 items.1.name=torch"),
	"VendorSellList":             is("SellList", "vendor=$shopkeeper.serial items=2 items.0.hue=1153 items.0.amount=1234 items.0.price=5 items.0.name=coins"),
	"Weather":                    is("Weather", "kind=$v1 density=$v2 temperature=$v3"),
	"WorldItem":                  is("WorldObjectOld", oldItem, "graphic=$item.graphic"),
	"WorldItemHS":                is("WorldObject", item).each("kind=0", "kind=2"),
	"WorldItemSA":                is("WorldObject", item).each("kind=0", "kind=2"),
}
