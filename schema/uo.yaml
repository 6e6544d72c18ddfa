pktgen: 1
protocol: uo
doc: |
  The Ultima Online protocol for clients 5.0 to 7.0.x, without compression or encryption.

  A serial identifies a mobile (a player or creature) or, from 0x40000000, an item. A graphic
  is an item's art, a body is a mobile's, and a hue is a colour. A cliloc is the number of a text
  in the client's language files, and its arguments are separated by tabs. A gump is a window.
  An IPv4 address is a number whose high byte is the first: 127.0.0.1 is 0x7F000001.

context:
  client: {type: version, default: 7.0.61.0, doc: The version of the client on this connection.}
  server: {type: ServerFamily, default: runuo, doc: The program that runs the shard.}
  menuColors: {type: bool, default: false, doc: "Format 2 of ContextMenu has colours, as ServUO may send it."}

frames:
  fixed:
    doc: The id and the client version imply the length.
    fields:
      - id: {type: u8, role: opcode}
  variable:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}
  trade:
    - id: {type: u8, const: 0x6F}
    - length: {type: u16, role: length}
    - command: {type: u8, role: opcode}
  board:
    - id: {type: u8, const: 0x71}
    - length: {type: u16, role: length}
    - command: {type: u8, role: opcode}
  extended:
    - id: {type: u8, const: 0xBF}
    - length: {type: u16, role: length}
    - command: {type: u16, role: opcode}
  party:
    - id: {type: u8, const: 0xBF}
    - length: {type: u16, role: length}
    - command: {type: u16, const: 0x06}
    - action: {type: u8, role: opcode}
  mobileDetail:
    - id: {type: u8, const: 0xBF}
    - length: {type: u16, role: length}
    - command: {type: u16, const: 0x19}
    - detail: {type: u8, role: opcode}
  encoded:
    doc: Each argument follows a type tag, which is 0 for an integer.
    fields:
      - id: {type: u8, const: 0xD7}
      - length: {type: u16, role: length}
      - player: {type: u32, doc: The player's serial.}
      - command: {type: u16, role: opcode}
  abilityTag:
    doc: The tag of SetWeaponAbility's argument.
    fields:
      - id: {type: u8, const: 0xD7}
      - length: {type: u16, role: length}
      - player: {type: u32, doc: The player's serial.}
      - command: {type: u16, const: 0x19}
      - tag: {type: u8, role: opcode}
  razor:
    doc: Text where AssistVersion has its token.
    fields:
      - id: {type: u8, const: 0xBE}
      - length: {type: u16, role: length}
      - start: {type: u32, role: opcode}
  mahjong:
    - id: {type: u8, const: 0xDA}
    - length: {type: u16, role: length}
    - game: {type: u32, doc: The serial of the game set.}
    - command: {type: u16, role: opcode}
  assistant:
    doc: Additions by free shards, for map and macro tools.
    fields:
      - id: {type: u8, const: 0xF0}
      - length: {type: u16, role: length}
      - command: {type: u8, role: opcode}

enums:
  ServerFamily:
    doc: Server programs that lay out packets alike.
    type: u8
    values:
      runuo: {value: 0, doc: "RunUO, ServUO and ModernUO."}
      sphere: 1
      pol: 2
  Direction:
    doc: A compass direction. North is y-1 and east is x+1.
    type: u8
    values: {north: 0, northEast: 1, east: 2, southEast: 3, south: 4, southWest: 5, west: 6, northWest: 7}
  Facet:
    doc: One of the world's maps.
    type: u8
    values: {felucca: 0, trammel: 1, ilshenar: 2, malas: 3, tokuno: 4, terMur: 5}
  Notoriety:
    doc: How a mobile stands with the player, which sets the colour of its name.
    type: u8
    values: {innocent: 1, ally: 2, attackable: 3, criminal: 4, enemy: 5, murderer: 6, invulnerable: 7}
  Race:
    doc: A playable race.
    type: u8
    values: {none: 0, human: 1, elf: 2, gargoyle: 3}
  Layer:
    doc: The place where a mobile wears or holds an item.
    type: u8
    values:
      none: 0x00
      oneHanded: 0x01
      twoHanded: 0x02
      shoes: 0x03
      pants: 0x04
      shirt: 0x05
      helm: 0x06
      gloves: 0x07
      ring: 0x08
      talisman: 0x09
      neck: 0x0A
      hair: 0x0B
      waist: 0x0C
      innerTorso: 0x0D
      bracelet: 0x0E
      face: 0x0F
      beard: 0x10
      middleTorso: 0x11
      earrings: 0x12
      arms: 0x13
      cloak: 0x14
      backpack: 0x15
      outerTorso: 0x16
      outerLegs: 0x17
      innerLegs: 0x18
      mount: 0x19
      shopStock: 0x1A
      shopResale: 0x1B
      shopSell: 0x1C
      bank: 0x1D
  Skill:
    doc: A character's skill.
    type: u16
    values:
      alchemy: 0
      anatomy: 1
      animalLore: 2
      itemIdentification: 3
      armsLore: 4
      parrying: 5
      begging: 6
      blacksmithy: 7
      fletching: 8
      peacemaking: 9
      camping: 10
      carpentry: 11
      cartography: 12
      cooking: 13
      detectHidden: 14
      discordance: 15
      evaluateIntelligence: 16
      healing: 17
      fishing: 18
      forensics: 19
      herding: 20
      hiding: 21
      provocation: 22
      inscription: 23
      lockpicking: 24
      magery: 25
      resistSpells: 26
      tactics: 27
      snooping: 28
      musicianship: 29
      poisoning: 30
      archery: 31
      spiritSpeak: 32
      stealing: 33
      tailoring: 34
      animalTaming: 35
      tasteIdentification: 36
      tinkering: 37
      tracking: 38
      veterinary: 39
      swordsmanship: 40
      maceFighting: 41
      fencing: 42
      wrestling: 43
      lumberjacking: 44
      mining: 45
      meditation: 46
      stealth: 47
      removeTrap: 48
      necromancy: 49
      focus: 50
      chivalry: 51
      bushido: 52
      ninjitsu: 53
      spellweaving: 54
      mysticism: 55
      imbuing: 56
      throwing: 57
  Stat:
    doc: A character's basic attribute.
    type: u8
    values: {strength: 0, dexterity: 1, intelligence: 2}
  LockState:
    doc: Which way a skill or stat may change.
    type: u8
    values: {up: 0, down: 1, locked: 2}
  SkillsKind:
    doc: What a Skills packet holds.
    type: u8
    values: {all: 0x00, allWithCaps: 0x02, oneWithCap: 0xDF, names: 0xFE, one: 0xFF}
  StatusKind:
    doc: What a StatusRequest asks for.
    type: u8
    values: {stats: 4, skills: 5}
  MessageKind:
    doc: How a line of text is shown.
    type: u8
    values: {regular: 0, system: 1, emote: 2, label: 6, focus: 7, whisper: 8, yell: 9, spell: 10, guild: 13, alliance: 14, command: 15}
  SpeechFormat:
    doc: Whether speech carries the keywords that the client found in it.
    type: u8
    values: {plain: 0, keywords: 3}
  CommandKind:
    doc: The action of a TextCommand.
    type: u8
    values:
      teleport: {value: 0x00, doc: 'Staff only. The argument is "x y z".'}
      useSkill: {value: 0x24, doc: 'The argument is "skill 0".'}
      castFromBook: {value: 0x27, doc: 'The argument is "spell serial".'}
      useScroll: 0x2F
      openSpellbook: 0x43
      castSpell: {value: 0x56, doc: "The argument is the spell's number, from 1."}
      openDoor: {value: 0x58, doc: Opens the door that the player faces. It has no argument.}
      animate: {value: 0xC7, doc: 'The argument is a gesture, such as "bow".'}
      invokeVirtue: 0xF4
  LoginDenial:
    doc: Why an account cannot log in.
    type: u8
    values: {invalidAccount: 0, inUse: 1, blocked: 2, wrongPassword: 3, other: 4, idle: 0xFE, communicationError: 0xFF}
  DeleteDenial:
    doc: Why a character cannot be deleted.
    type: u8
    values: {wrongPassword: 0, noCharacter: 1, inUse: 2, tooYoung: 3, queued: 4, badRequest: 5}
  LiftDenial:
    doc: Why an item cannot be picked up.
    type: u8
    values: {cannotLift: 0, outOfRange: 1, outOfSight: 2, notYours: 3, alreadyHolding: 4, unspecified: 5}
  PopupReason:
    doc: The stock text of a Popup.
    type: u8
    values: {noCharacter: 1, characterExists: 2, characterInWorld: 5, loginOutOfSync: 6, idleWarning: 7}
  DeathState:
    doc: A step of the death screen.
    type: u8
    values:
      died: 0
      resurrect: 1
      ghost: {value: 2, doc: The player goes on as a ghost. RunUO sends it soon after died.}
  SpeedMode:
    doc: A server's override of the player's pace.
    type: u8
    values:
      normal: 0
      mounted: {value: 1, doc: As fast as on a mount.}
      walkOnly: 2
      mountedWalkOnly: 3
  ObjectKind:
    doc: What a WorldObject is.
    type: u8
    values:
      item: 0
      mobile: 1
      multi: {value: 2, doc: A house or boat.}
      damageable: {value: 3, doc: An item that can be attacked.}
  HealthBarKind:
    doc: A colour that a health bar can take.
    type: u16
    values: {poisoned: 1, yellow: 2}
  TargetPurpose:
    doc: What a target cursor will do to its target.
    type: u8
    values: {neutral: 0, harmful: 1, beneficial: 2, cancel: 3}
  EffectKind:
    doc: How a visual effect is placed.
    type: u8
    values: {moving: 0, lightning: 1, atPoint: 2, onSource: 3, screen: 4}
  ScreenEffect:
    doc: An effect on the whole game window.
    type: u16
    values: {fadeOut: 0, fadeIn: 1, lightFlash: 2, fadeInOut: 3, darkFlash: 4}
  Season:
    doc: The look of the landscape.
    type: u8
    values: {spring: 0, summer: 1, autumn: 2, winter: 3, desolation: 4}
  WeatherKind:
    doc: What falls from the sky.
    type: u8
    values: {rain: 0, storm: 1, snow: 2, stormBrewing: 3, none: 0xFE}
  MapAction:
    doc: A change to the course that is plotted on a map item.
    type: u8
    values: {addPin: 1, insertPin: 2, movePin: 3, removePin: 4, clearPins: 5, toggleEditable: 6, setEditable: 7}
  WindowKind:
    doc: One of the client's own windows.
    type: u32
    values: {paperdoll: 1, status: 2, profile: 8, container: 12}
  HouseEditorAction:
    doc: A change in the house editor.
    type: u8
    values: {update: 1, remove: 2, move: 3, begin: 4, end: 5}
  WaypointKind:
    doc: What a waypoint marks.
    type: u16
    values:
      corpse: 1
      partyMember: 2
      rallyPoint: 3
      questGiver: 4
      questDestination: 5
      resurrection: 6
      pointOfInterest: 7
      landmark: 8
      town: 9
      dungeon: 10
      moongate: 11
      shop: 12
      player: 13
  MahjongFacing:
    doc: The way that a mahjong piece points.
    type: u8
    values: {up: 0, left: 1, down: 2, right: 3}
  MahjongWind:
    doc: The wind on the dealer's marker.
    type: u8
    values: {north: 0, east: 1, south: 2, west: 3}

flags:
  MobileFlags:
    doc: The visible state of a mobile.
    type: u8
    values:
      frozen: {value: 0x01, doc: Frozen or paralysed.}
      female: 0x02
      flying: {value: 0x04, doc: Before 7.0.0.0 this bit means poisoned.}
      yellowBar: 0x08
      ignoreMobiles: {value: 0x10, doc: Walks through other mobiles.}
      warMode: 0x40
      hidden: 0x80
  ItemFlags:
    doc: The visible state of an item.
    type: u8
    values: {movable: 0x20, hidden: 0x80}
  ClientFlags:
    doc: The maps and the kind of client that a player has installed.
    type: u32
    values: {felucca: 0x01, trammel: 0x02, ilshenar: 0x04, malas: 0x08, tokuno: 0x10, terMur: 0x20, thirdDawn: 0x100}
  FeatureFlags:
    doc: The expansions and extras that an account may use.
    type: u32
    values:
      secondAge: 0x000001
      renaissance: 0x000002
      thirdDawn: 0x000004
      blackthornsRevenge: 0x000008
      ageOfShadows: 0x000010
      sixthSlot: 0x000020
      samuraiEmpire: 0x000040
      mondainsLegacy: 0x000080
      eighthAge: 0x000100
      ninthAge: 0x000200
      tenthAge: 0x000400
      increasedStorage: 0x000800
      seventhSlot: 0x001000
      roleplayFaces: 0x002000
      trialAccount: 0x004000
      liveAccount: 0x008000
      stygianAbyss: 0x010000
      highSeas: 0x020000
      gothicHousing: 0x040000
      rusticHousing: 0x080000
      jungleHousing: 0x100000
      shadowguardHousing: 0x200000
      timeOfLegends: 0x400000
      endlessJourney: 0x800000
  CharacterListFlags:
    doc: The rules of a shard that the client must know before it plays.
    type: u32
    values:
      overwriteConfig: 0x0002
      oneSlot: 0x0004
      contextMenus: 0x0008
      slotLimit: 0x0010
      ageOfShadows: 0x0020
      sixthSlot: 0x0040
      samuraiEmpire: 0x0080
      mondainsLegacy: 0x0100
      seventhSlot: 0x1000
      newMovement: 0x4000
      newFeluccaAreas: 0x8000
  PaperdollFlags:
    doc: The state of a paperdoll.
    type: u8
    values:
      warMode: 0x01
      canLift: {value: 0x02, doc: The player may take items off it.}
  AffixFlags:
    doc: How an affix joins its message. With no flag it is appended.
    type: u8
    values: {prepend: 0x01, system: 0x02}
  ContextMenuFlags:
    doc: The look of a context menu's entry.
    type: u16
    values: {disabled: 0x01, arrow: 0x02, highlighted: 0x04, colored: 0x20}
  MahjongRules:
    doc: The dealer's settings for a game of mahjong.
    type: u8
    values: {showScores: 0x01, spectatorVision: 0x02}

structs:
  Point:
    doc: A place in the world.
    fields: [x: u16, y: u16, z: i8]
  CharacterSlot:
    doc: A place for one of an account's characters.
    fields:
      - name: {type: cp1252, count: 30, doc: Empty for a free slot.}
      - _: {type: pad, count: 30}
  StartingSkill:
    doc: A skill of a new character.
    fields:
      - skill: {type: Skill, stored: u8}
      - value: {type: u8, doc: In whole points.}
  WornItem:
    doc: An item that a mobile wears, holds or rides.
    fields:
      - serial: u32
      - if: client >= 7.0.33.1
        then:
          - graphic: u16
          - layer: Layer
          - hue: u16
        else:
          - split: u16
            into:
              - hasHue: {type: bool, mask: 0x8000, doc: From 7.0.33.1 the hue is always sent and this is false.}
              - graphic: {type: u16, mask: 0x7FFF}
          - layer: Layer
          - if: hasHue
            then:
              - hue: u16
  ContainedItem:
    doc: An item inside a container.
    fields:
      - serial: u32
      - graphic: u16
      - graphicOffset: {type: u8, doc: Added to the graphic.}
      - amount: u16
      - x: {type: u16, doc: In pixels of the container's window.}
      - y: u16
      - if: client >= 6.0.1.7
        then:
          - gridSlot: u8
      - container: u32
      - hue: u16
  HealthBarState:
    doc: One colour of a health bar.
    fields:
      - kind: HealthBarKind
      - level: {type: u8, doc: "Zero turns it off. For poison, the strength from 1."}
  BuffText:
    doc: The arguments of one of a buff's clilocs.
    fields:
      - marker: {type: u16, doc: Zero if no text follows. RunUO sends 1 or 0x0900 otherwise.}
      - if: marker
        then:
          - text: utf16le
  MahjongTile:
    doc: A tile on a mahjong table.
    fields:
      - number: u8
      - face: {type: u8, doc: Zero if this player may not see it.}
      - y: i16
      - x: i16
      - stackLevel: u8
      - facing: MahjongFacing
      - split: u8
        into:
          - _: {type: pad, mask: 0xE0}
          - faceUp: {type: bool, mask: 0x10}
          - _: {type: pad, mask: 0x0F}

# Real clients read what a shard sends loosely, and shards rely on it. So a packet with text or a
# terminator is lenient, and others ignore spare bytes. Those with neither key are exact, because there
# a byte too many or too few is the only sign of a wrong client version, or of another program's layout.
#
# The examples were recorded: the server's from RunUO 2.7, and the client's from a script that played on it.
packets:
  # Logging in

  LoginSeed:
    doc: Opens a login connection from 6.0.5.0. Older clients send four bare bytes instead.
    from: client
    frame: fixed
    opcode: 0xEF
    fields:
      - seed: {type: u32, doc: Must not be zero.}
      - major: u32
      - minor: u32
      - revision: u32
      - patch: u32
    examples:
      - name: client 7.0.61.0
        bytes: EF 7F000001 00000007 00000000 0000003D 00000000
        value: {seed: 0x7F000001, major: 7, minor: 0, revision: 61, patch: 0}

  AccountLogin:
    doc: Logs in to the login server, which answers with ShardList or LoginDenied.
    from: client
    frame: fixed
    opcode: 0x80
    fields:
      - account: {type: cp1252, count: 30}
      - password: {type: cp1252, count: 30}
      - unknown: {type: u8, doc: Servers ignore it. ClassicUO sends 0xFF.}
    examples:
      - name: a made-up account
        bytes: |
          80 77616C6B 65723100 00000000 00000000 00000000 00000000 00000000 00007465 73747061
          73730000 00000000 00000000 00000000 00000000 00000000 FF
        value: {account: walker1, password: testpass, unknown: 255}

  LoginDenied:
    doc: Refuses an AccountLogin or a GameLogin.
    from: server
    frame: fixed
    opcode: 0x82
    fields:
      - reason: LoginDenial
    examples:
      - name: blocked
        bytes: 82 02
        value: {reason: blocked}

  LoginDelay:
    doc: Says how long the player must wait to log in.
    from: server
    frame: fixed
    opcode: 0xFD
    fields:
      - if: client >= 7.0.104.0
        then:
          - delay: {type: u8, doc: At most this many tens of seconds.}
        else:
          - data: {type: bytes, count: {type: u16, offset: 3}}

  ShardList:
    doc: Lists the shards that the account may play on.
    from: server
    frame: variable
    opcode: 0xA8
    trailing: ignore
    fields:
      - flags: {type: u8, doc: RunUO sends 0x5D.}
      - shards:
          doc: The game servers behind this login server.
          list: Shard
          count: u16
          fields:
            - index: u16
            - name: {type: cp1252, count: 32}
            - percentFull: u8
            - timeZone: {type: i8, doc: Hours from UTC.}
            - address: {type: u32, endian: little}
    examples:
      - name: one shard
        bytes: |
          A8 002E 5D000100 00546573 74205368 61726400 00000000 00000000 00000000 00000000
          00000000 00000001 00007F
        value: {flags: 93, shards: [{index: 0, name: "Test Shard", percentFull: 0, timeZone: 0, address: 0x7F000001}]}

  SelectShard:
    doc: Picks a shard from the ShardList. The answer is Relay.
    from: client
    frame: fixed
    opcode: 0xA0
    fields:
      - index: u16
    examples:
      - name: the first
        bytes: A0 0000
        value: {index: 0}

  Relay:
    doc: Sends the client to a game server.
    from: server
    frame: fixed
    opcode: 0x8C
    fields:
      - address: u32
      - port: u16
      - key: {type: u32, doc: "The new connection starts with these four bytes, and GameLogin repeats them."}
    examples:
      - name: to loopback
        bytes: 8C 7F000001 654BCBFD 4FD5
        value: {address: 0x7F000001, port: 25931, key: 0xCBFD4FD5}

  GameLogin:
    doc: Logs in to the game server, which compresses all that it sends from then on.
    from: client
    frame: fixed
    opcode: 0x91
    fields:
      - key: u32
      - account: {type: cp1252, count: 30}
      - password: {type: cp1252, count: 30}
    examples:
      - name: with the key of the relay
        bytes: |
          91 CBFD4FD5 77616C6B 65723100 00000000 00000000 00000000 00000000 00000000 00007465
          73747061 73730000 00000000 00000000 00000000 00000000 00000000
        value: {key: 0xCBFD4FD5, account: walker1, password: testpass}

  SupportedFeatures:
    doc: Lists the expansions and extras that the account may use.
    from: server
    frame: fixed
    opcode: 0xB9
    fields:
      - if: client >= 6.0.14.2
        then:
          - features: FeatureFlags
        else:
          - features: {type: FeatureFlags, stored: u16}
    examples:
      - name: 32 bits
        bytes: B9 007F92DB
        value:
          features: [secondAge, renaissance, blackthornsRevenge, ageOfShadows, samuraiEmpire, mondainsLegacy, ninthAge, seventhSlot, liveAccount, stygianAbyss, highSeas, gothicHousing, rusticHousing, jungleHousing, shadowguardHousing, timeOfLegends]
      - name: 16 bits
        context: {client: 5.0.9.1}
        bytes: B9 92DB
        value:
          features: [secondAge, renaissance, blackthornsRevenge, ageOfShadows, samuraiEmpire, mondainsLegacy, ninthAge, seventhSlot, liveAccount]

  CharacterList:
    doc: Lists the account's characters and the cities where a new one may start.
    from: server
    frame: variable
    opcode: 0xA9
    trailing: ignore
    fields:
      - characters: {list: CharacterSlot, count: u8}
      - cities:
          doc: The places where a new character may start.
          list: StartingCity
          count: u8
          fields:
            - index: u8
            - if: client >= 7.0.13.0
              then:
                - name: {type: cp1252, count: 32}
                - building: {type: cp1252, count: 32}
                - x: i32
                - y: i32
                - z: i32
                - facet: {type: Facet, stored: u32}
                - cliloc: {type: u32, doc: The city's description.}
                - _: {type: pad, count: 4}
              else:
                - name: {type: cp1252, count: 31}
                - building: {type: cp1252, count: 31}
      - flags: {type: CharacterListFlags, lenient: true, doc: Sphere sends none to a client whose version it does not know.}
      - if: client >= 7.0.13.0
        then:
          - unknown: {type: i16, lenient: true, doc: "RunUO sends -1, and Sphere and POL leave it out."}

  CharacterListUpdate:
    doc: Lists the account's characters again after one is deleted.
    from: server
    frame: variable
    opcode: 0x86
    trailing: ignore
    fields:
      - characters: {list: CharacterSlot, count: u8}

  ChangeCharacter:
    doc: Offers the account's characters to a player who is already in the world.
    from: server
    frame: variable
    opcode: 0x81
    fields:
      - used: {type: u8, doc: The number of slots that hold a character.}
      - _: {type: pad, count: 1}
      - characters: {list: CharacterSlot, until: end}

  PlayCharacter:
    doc: Enters the world as one of the account's characters.
    from: client
    frame: fixed
    opcode: 0x5D
    fields:
      - _: {type: u32, const: 0xEDEDEDED}
      - name: {type: cp1252, count: 30}
      - _: {type: pad, count: 2}
      - clientFlags: ClientFlags
      - _: {type: pad, count: 24}
      - slot: {type: u32, doc: An index into the CharacterList.}
      - address: {type: u32, doc: The client's own.}
    examples:
      - name: the first slot
        bytes: |
          5D EDEDEDED 57616C6B 65720000 00000000 00000000 00000000 00000000 00000000 00000000
          0000003F 00000000 00000000 00000000 00000000 00000000 00000000 00000000 7F000001
        value:
          name: Walker
          clientFlags: [felucca, trammel, ilshenar, malas, tokuno, terMur]
          slot: 0
          address: 0x7F000001

  CreateCharacter:
    doc: Makes a character and enters the world, from 7.0.16.0.
    from: client
    frame: fixed
    opcode: 0xF8
    fields:
      - _: {type: u32, const: 0xEDEDEDED}
      - _: {type: u32, const: 0xFFFFFFFF}
      - _: {type: pad, count: 1}
      - name: {type: cp1252, count: 30}
      - _: {type: pad, count: 2}
      - clientFlags: ClientFlags
      - unknown: {type: u32, doc: Servers ignore it. ClassicUO sends 1.}
      - _: {type: pad, count: 4}
      - profession: {type: u8, doc: Zero uses the stats and skills below.}
      - _: {type: pad, count: 15}
      - split: u8
        into:
          - race: {type: u8, mask: 0xFE, doc: "From 7.0.0.0 a Race, and before that one less."}
          - female: {type: bool, mask: 0x01}
      - strength: u8
      - dexterity: u8
      - intelligence: u8
      - skills: {list: StartingSkill, count: 4}
      - skinHue: u16
      - hair: u16
      - hairHue: u16
      - beard: u16
      - beardHue: u16
      - _: {type: pad, count: 1}
      - city: {type: u8, doc: The index of a StartingCity.}
      - slot: u32
      - address: {type: u32, doc: The client's own.}
      - shirtHue: u16
      - pantsHue: u16
    examples:
      - name: a mage
        bytes: |
          F8 EDEDEDED FFFFFFFF 0057616C 6B657200 00000000 00000000 00000000 00000000 00000000
          00000000 00000000 3F000000 01000000 00000000 00000000 00000000 00000000 00022D23 0A193228
          1E11141B 1403EA20 3B044E20 3E044E00 00000000 007F0000 01002100 58
        value:
          name: Walker
          clientFlags: [felucca, trammel, ilshenar, malas, tokuno, terMur]
          unknown: 1
          profession: 0
          race: 1
          female: false
          strength: 45
          dexterity: 35
          intelligence: 10
          skills:
            - {skill: magery, value: 50}
            - {skill: swordsmanship, value: 30}
            - {skill: healing, value: 20}
            - {skill: tactics, value: 20}
          skinHue: 1002
          hair: 8251
          hairHue: 1102
          beard: 8254
          beardHue: 1102
          city: 0
          slot: 0
          address: 0x7F000001
          shirtHue: 33
          pantsHue: 88

  CreateCharacterOld:
    doc: Makes a character and enters the world, before 7.0.16.0.
    from: client
    frame: fixed
    opcode: 0x00
    fields:
      - _: {type: u32, const: 0xEDEDEDED}
      - _: {type: u32, const: 0xFFFFFFFF}
      - _: {type: pad, count: 1}
      - name: {type: cp1252, count: 30}
      - _: {type: pad, count: 2}
      - clientFlags: ClientFlags
      - unknown: {type: u32, doc: Servers ignore it. ClassicUO sends 1.}
      - _: {type: pad, count: 4}
      - profession: {type: u8, doc: Zero uses the stats and skills below.}
      - _: {type: pad, count: 15}
      - split: u8
        into:
          - race: {type: u8, mask: 0xFE, doc: "From 7.0.0.0 a Race, and before that one less."}
          - female: {type: bool, mask: 0x01}
      - strength: u8
      - dexterity: u8
      - intelligence: u8
      - skills: {list: StartingSkill, count: 3}
      - skinHue: u16
      - hair: u16
      - hairHue: u16
      - beard: u16
      - beardHue: u16
      - _: {type: pad, count: 1}
      - city: {type: u8, doc: The index of a StartingCity.}
      - slot: u32
      - address: {type: u32, doc: The client's own.}
      - shirtHue: u16
      - pantsHue: u16

  DeleteCharacter:
    doc: Deletes a character. The answer is CharacterListUpdate or DeleteDenied.
    from: client
    frame: fixed
    opcode: 0x83
    fields:
      - password: {type: cp1252, count: 30, doc: The free servers ignore it.}
      - slot: u32
      - address: {type: u32, doc: The client's own.}

  DeleteDenied:
    doc: Refuses a DeleteCharacter.
    from: server
    frame: fixed
    opcode: 0x85
    fields:
      - reason: DeleteDenial

  Popup:
    doc: Shows a stock notice, most often a refusal to enter the world.
    from: server
    frame: fixed
    opcode: 0x53
    fields:
      - reason: PopupReason

  ClientVersionRequest:
    doc: Asks for ClientVersion. RunUO holds the login until it knows the version.
    from: server
    frame: variable
    opcode: 0xBD
    trailing: ignore

  ClientVersion:
    doc: Reports the client's version.
    from: client
    frame: variable
    opcode: 0xBD
    trailing: ignore
    fields:
      - version: {type: ascii, lenient: true, doc: Such as 7.0.61.0.}
    examples:
      - name: client 7.0.61.0
        bytes: BD 000C 372E302E 36312E30 00
        value: {version: "7.0.61.0"}

  EnterWorld:
    doc: Gives the player's serial and first position.
    from: server
    frame: fixed
    opcode: 0x1B
    fields:
      - serial: u32
      - _: {type: pad, count: 4}
      - body: u16
      - x: u16
      - y: u16
      - z: i16
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - _: {type: pad, count: 1}
      - unknown: {type: u32, doc: RunUO sends 0xFFFFFFFF.}
      - mapX: u16
      - mapY: u16
      - mapWidth: u16
      - mapHeight: u16
      - _: {type: pad, count: 6}
    examples:
      - name: a new player
        bytes: 1B 00000001 00000000 01900DAF 0A0E000E 0000FFFF FFFF0000 00001C00 10000000 00000000
        value:
          serial: 1
          body: 400
          x: 3503
          y: 2574
          z: 14
          running: false
          direction: north
          unknown: 0xFFFFFFFF
          mapX: 0
          mapY: 0
          mapWidth: 7168
          mapHeight: 4096

  LoginComplete:
    doc: Says that the player is in the world and may act.
    from: server
    frame: fixed
    opcode: 0x55

  Ping:
    doc: Keeps the connection alive. The server echoes it.
    from: both
    frame: fixed
    opcode: 0x73
    fields:
      - sequence: u8
    examples:
      - name: seventh
        bytes: 73 07
        value: {sequence: 7}

  LogoutRequest:
    doc: Asks whether the player may log out.
    from: client
    frame: fixed
    opcode: 0xD1
    fields:
      - _: {type: pad, count: 1}

  LogoutResponse:
    doc: Answers a LogoutRequest.
    from: server
    frame: fixed
    opcode: 0xD1
    fields:
      - accepted: bool

  Disconnect:
    doc: Says that the client is leaving.
    from: client
    frame: fixed
    opcode: 0x01
    fields:
      - _: {type: u32, const: 0xFFFFFFFF}

  Kick:
    doc: Comes before Sphere closes the connection of a player who is kicked.
    from: server
    frame: fixed
    opcode: 0x26
    fields:
      - serial: {type: u32, doc: Sphere sends zero.}

  # The client and its settings

  ScreenSize:
    doc: Reports the size of the game window in pixels.
    from: client
    frame: extended
    opcode: 0x05
    fields:
      - width: u32
      - height: u32

  ClientLanguage:
    doc: Reports the client's language.
    from: client
    frame: extended
    opcode: 0x0B
    fields:
      - language: {type: ascii, count: 4, doc: Such as ENU.}

  ClientInfo:
    doc: Reports what the client has installed.
    from: client
    frame: extended
    opcode: 0x0F
    fields:
      - unknown: {type: u8, doc: ClassicUO sends 0x0A.}
      - clientFlags: ClientFlags

  ViewRange:
    doc: Asks for, or sets, the distance in tiles within which objects are sent.
    from: both
    frame: fixed
    opcode: 0xC8
    fields:
      - tiles: u8

  ShowHouseContents:
    doc: Says whether to send the contents of public houses to a player outside them.
    from: client
    frame: fixed
    opcode: 0xFB
    fields:
      - show: bool

  AssistVersionRequest:
    doc: Asks for AssistVersion.
    from: server
    frame: variable
    opcode: 0xBE
    lenient: true
    fields:
      - token: {type: u32, doc: ModernUO sends none.}

  AssistVersion:
    doc: Reports the version of the player's helper program.
    from: client
    frame: variable
    opcode: 0xBE
    fields:
      - token: u32
      - version: {type: cp1252, lenient: true}

  RazorVersion:
    doc: Is Razor's AssistVersion, which has the program's name in place of a token.
    from: client
    frame: razor
    opcode: 0x52617A6F   # "Razo"
    fields:
      - _: {type: ascii, count: 2, const: "r "}
      - version: {type: cp1252, lenient: true}
    examples:
      - name: a version
        bytes: BE 0012 52617A6F 7220 312E392E 37372E30 00
        value: {version: "1.9.77.0"}

  HardwareInfo:
    doc: Describes the player's computer.
    from: client
    frame: fixed
    opcode: 0xD9
    fields:
      - format: u8
      - instance: u32
      - osMajor: u32
      - osMinor: u32
      - osRevision: u32
      - cpuMaker: u8
      - cpuFamily: u32
      - cpuModel: u32
      - cpuClock: u32
      - cpuCount: u8
      - memory: u32
      - screenWidth: u32
      - screenHeight: u32
      - screenDepth: u32
      - directXMajor: u16
      - directXMinor: u16
      - videoCard: {type: utf16le, count: 64}
      - videoVendor: u32
      - videoDevice: u32
      - videoMemory: u32
      - distribution: u8
      - clientsRunning: u8
      - clientsInstalled: u8
      - partialInstalls: u8
      - language: {type: utf16le, count: 4}
      - unknown: {type: cp1252, count: 64}

  CrashReport:
    doc: Describes a crash of the client.
    from: client
    frame: variable
    opcode: 0xF4
    fields:
      - major: u8
      - minor: u8
      - revision: u8
      - patch: u8
      - x: u16
      - y: u16
      - z: i8
      - facet: Facet
      - account: {type: cp1252, count: 32}
      - character: {type: cp1252, count: 32}
      - address: {type: cp1252, count: 15}
      - unknown: u32
      - exception: u32
      - process: {type: cp1252, count: 100}
      - report: {type: cp1252, count: 100}
      - _: {type: pad, count: 1}
      - offset: u32
      - stack: {list: u32, count: u8}

  BugReport:
    doc: Carries a player's report from the Enhanced Client.
    from: client
    frame: variable
    opcode: 0xE0
    trailing: ignore
    fields:
      - language: {type: ascii, count: 4}
      - category: u16
      - text: {type: utf16be, lenient: true}

  ShowHotbar:
    doc: Turns the hotbar of the Kingdom Reborn client on or off.
    from: server
    frame: fixed
    opcode: 0xEA
    fields:
      - show: {type: bool, stored: u16}

  # Walking

  Walk:
    doc: Takes one step, or only turns if the player faces another way.
    from: client
    frame: fixed
    opcode: 0x02
    fields:
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - sequence: {type: u8, doc: "Starts at 0 after a reset, counts to 255 and goes on at 1."}
      - fastWalkKey: {type: u32, doc: "A key from FastWalkKeys, or 0."}
    examples:
      - name: walk east
        bytes: 02 02000000 0000
        value: {running: false, direction: east, sequence: 0, fastWalkKey: 0}
      - name: run south
        bytes: 02 84000000 0000
        value: {running: true, direction: south, sequence: 0, fastWalkKey: 0}

  WalkAccepted:
    doc: Confirms a Walk. The client works out the new position itself.
    from: server
    frame: fixed
    opcode: 0x22
    fields:
      - sequence: u8
      - notoriety: Notoriety
    examples:
      - name: the first step
        bytes: 22 0001
        value: {sequence: 0, notoriety: innocent}

  WalkDenied:
    doc: Refuses a Walk, gives the true position and resets the sequence.
    from: server
    frame: fixed
    opcode: 0x21
    fields:
      - sequence: u8
      - x: u16
      - y: u16
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - z: i8
    examples:
      - name: at a wall
        bytes: 21 070DB50A 0E0200
        value: {sequence: 7, x: 3509, y: 2574, running: false, direction: east, z: 0}

  Resync:
    doc: Asks for the player's position and surroundings again.
    from: client
    frame: fixed
    opcode: 0x22
    fields:
      - _: {type: pad, count: 2}

  PlayerUpdate:
    doc: Sets the player's position and look, and resets the walk sequence.
    from: server
    frame: fixed
    opcode: 0x20
    fields:
      - serial: u32
      - body: u16
      - _: {type: pad, count: 1}
      - hue: u16
      - flags: MobileFlags
      - x: u16
      - y: u16
      - _: {type: pad, count: 2}
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - z: i8
    examples:
      - name: at login
        bytes: 20 00000001 01900083 EA000DAF 0A0E0000 000E
        value: {serial: 1, body: 400, hue: 33770, flags: [], x: 3503, y: 2574, running: false, direction: north, z: 14}

  ForceWalk:
    doc: Makes the client send a Walk.
    from: server
    frame: fixed
    opcode: 0x97
    fields:
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}

  Pathfind:
    doc: Makes the client find a way to a place and walk there.
    from: server
    frame: fixed
    opcode: 0x38
    fields:
      - x: u16
      - y: u16
      - z: i16
    examples:
      - name: to a nearby tile
        bytes: 38 03F003E7 0000
        value: {x: 1008, y: 999, z: 0}

  Follow:
    doc: Makes one mobile follow another.
    from: server
    frame: fixed
    opcode: 0x15
    fields:
      - leader: u32
      - follower: u32

  FastWalkKeys:
    doc: Replaces the keys that Walk spends.
    from: server
    frame: extended
    opcode: 0x01
    trailing: ignore
    fields:
      - keys: {list: u32, count: 6}

  AddFastWalkKey:
    doc: Adds a key for Walk to spend.
    from: server
    frame: extended
    opcode: 0x02
    trailing: ignore
    fields:
      - key: u32

  SpeedChange:
    doc: Overrides the player's pace.
    from: server
    frame: extended
    opcode: 0x26
    trailing: ignore
    fields:
      - mode: SpeedMode
    examples:
      - name: walk only
        bytes: BF 0006 002602
        value: {mode: walkOnly}

  ToggleFlying:
    doc: Makes a gargoyle take off or land.
    from: client
    frame: extended
    opcode: 0x32
    fields:
      - unknown: {type: u16, doc: ClassicUO sends 1.}
      - _: {type: pad, count: 4}

  TimeSync:
    doc: Gives the server's clock in milliseconds, three times over.
    from: server
    frame: fixed
    opcode: 0xF2
    fields:
      - ticks: {list: u64, count: 3}

  SteerBoat:
    doc: Steers the boat that the player pilots.
    from: client
    frame: extended
    opcode: 0x33
    fields:
      - player: u32
      - direction: Direction
      - facing: Direction
      - speed: u8

  BoatMoved:
    doc: Moves a boat and all that it carries.
    from: server
    frame: variable
    opcode: 0xF6
    trailing: ignore
    fields:
      - serial: u32
      - speed: u8
      - direction: Direction
      - facing: Direction
      - x: u16
      - y: u16
      - z: i16
      - passengers:
          doc: The mobiles and items on board, at their new positions.
          list: BoatPassenger
          count: u16
          fields:
            - serial: u32
            - x: u16
            - y: u16
            - z: i16
    examples:
      - name: with a mobile and an item
        bytes: F6 0026 400004F9 05000007 18064800 00000200 0000E207 110649FF FB400004 F3071006 4AFFF9
        value:
          serial: 0x400004F9
          speed: 5
          direction: north
          facing: north
          x: 1816
          y: 1608
          z: 0
          passengers:
            - {serial: 226, x: 1809, y: 1609, z: -5}
            - {serial: 0x400004F3, x: 1808, y: 1610, z: -7}

  # The world

  FacetChange:
    doc: Moves the player to another map.
    from: server
    frame: extended
    opcode: 0x08
    trailing: ignore
    fields:
      - facet: Facet
    examples:
      - name: to Trammel
        bytes: BF 0006 000801
        value: {facet: trammel}

  ServerChange:
    doc: Gives the player's position and the bounds of the map after a change of map.
    from: server
    frame: fixed
    opcode: 0x76
    fields:
      - x: u16
      - y: u16
      - z: i16
      - _: {type: pad, count: 1}
      - mapX: u16
      - mapY: u16
      - mapWidth: u16
      - mapHeight: u16

  MapPatches:
    doc: Says how many blocks of each facet's patch files apply.
    from: server
    frame: extended
    opcode: 0x18
    trailing: ignore
    fields:
      - facets:
          doc: The patches of each facet, in the order of Facet.
          list: FacetPatches
          count: u32
          fields:
            - if: server != sphere
              then:
                - staticBlocks: u32
                - landBlocks: u32
              else:
                - landBlocks: u32
                - staticBlocks: u32
    examples:
      - name: from Sphere
        context: {server: sphere}
        bytes: BF 0011 0018 00000001 0000000B 00000016
        value: {facets: [{staticBlocks: 22, landBlocks: 11}]}

  InvalidMap:
    doc: Tells the client that its map is not valid here.
    from: server
    frame: fixed
    opcode: 0xC6

  SeasonChange:
    doc: Sets the season.
    from: server
    frame: fixed
    opcode: 0xBC
    fields:
      - season: Season
      - playSound: bool

  Weather:
    doc: Sets the weather.
    from: server
    frame: fixed
    opcode: 0x65
    fields:
      - kind: WeatherKind
      - density: {type: u8, doc: The number of drops or flakes on the screen.}
      - temperature: u8

  TimeOfDay:
    doc: Gives the server's time.
    from: server
    frame: fixed
    opcode: 0x5B
    fields:
      - hour: u8
      - minute: u8
      - second: u8

  GlobalLight:
    doc: Sets how dark the world is.
    from: server
    frame: fixed
    opcode: 0x4F
    fields:
      - level: {type: u8, doc: 0 is full daylight.}

  PersonalLight:
    doc: Sets how well a mobile sees in the dark.
    from: server
    frame: fixed
    opcode: 0x4E
    fields:
      - serial: u32
      - level: u8

  PlaySound:
    doc: Plays a sound at a place.
    from: server
    frame: fixed
    opcode: 0x54
    fields:
      - mode: {type: u8, doc: RunUO sends 1.}
      - sound: u16
      - volume: u16
      - x: u16
      - y: u16
      - z: i16

  PlayMusic:
    doc: Starts a piece of music.
    from: server
    frame: fixed
    opcode: 0x6D
    fields:
      - music: {type: u16, doc: RunUO stops the music with 0x1FFF or 0xFFFF.}

  Effect:
    doc: Shows a visual effect in the world or on the whole screen.
    from: server
    frame: fixed
    opcode: 0x70
    fields:
      - kind: EffectKind
      - if: kind == screen
        then:
          - _: {type: pad, count: 8}
          - screenEffect: ScreenEffect
          - _: {type: pad, count: 16}
        else:
          - source: u32
          - target: u32
          - graphic: u16
          - sourcePoint: Point
          - targetPoint: Point
          - speed: u8
          - duration: u8
          - _: {type: pad, count: 2}
          - fixedDirection: bool
          - explodes: bool

  HuedEffect:
    doc: Shows a visual effect in a colour.
    from: server
    frame: fixed
    opcode: 0xC0
    fields:
      - kind: EffectKind
      - source: u32
      - target: u32
      - graphic: u16
      - sourcePoint: Point
      - targetPoint: Point
      - speed: u8
      - duration: u8
      - _: {type: pad, count: 2}
      - fixedDirection: bool
      - explodes: bool
      - hue: u32
      - renderMode: u32

  ParticleEffect:
    doc: Shows a HuedEffect, with particles in the 3D clients.
    from: server
    frame: fixed
    opcode: 0xC7
    fields:
      - kind: EffectKind
      - source: u32
      - target: u32
      - graphic: u16
      - sourcePoint: Point
      - targetPoint: Point
      - speed: u8
      - duration: u8
      - _: {type: pad, count: 2}
      - fixedDirection: bool
      - explodes: bool
      - hue: u32
      - renderMode: u32
      - particle: u16
      - explosionParticle: u16
      - explosionSound: u16
      - anchor: {type: u32, doc: The serial that the particles stay with.}
      - anchorLayer: {type: u8, doc: "The part of the anchor's body, or 255."}
      - particleUnknown: u16

  QuestArrow:
    doc: Shows or hides an arrow that points to a place.
    from: server
    frame: fixed
    opcode: 0xBA
    fields:
      - visible: bool
      - x: u16
      - y: u16
      - if: client >= 7.0.9.0
        then:
          - serial: u32

  ClickQuestArrow:
    doc: Clicks the quest arrow.
    from: client
    frame: extended
    opcode: 0x07
    fields:
      - rightButton: bool

  AddWaypoint:
    doc: Marks a place on the world map.
    from: server
    frame: variable
    opcode: 0xE5
    lenient: true
    fields:
      - serial: u32
      - x: u16
      - y: u16
      - z: i8
      - facet: Facet
      - kind: WaypointKind
      - ignoreObject: {type: bool, stored: u16}
      - cliloc: u32
      - arguments: utf16le

  RemoveWaypoint:
    doc: Removes a mark from the world map.
    from: server
    frame: fixed
    opcode: 0xE6
    fields:
      - if: client >= 6.0.1.3
        then:
          - serial: u32
        else:
          - data: {type: bytes, count: {type: u16, offset: 3}}

  # Mobiles

  MobileAppeared:
    doc: Shows a mobile with all that it wears.
    from: server
    frame: variable
    opcode: 0x78
    fields:
      - serial: u32
      - body: u16
      - x: u16
      - y: u16
      - z: i8
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - hue: u16
      - flags: MobileFlags
      - notoriety: Notoriety
      - equipment: {list: WornItem, until: {u32: 0}}
    examples:
      - name: every item has a hue
        bytes: |
          78 0032 000000BC 01900DC5 09FC0000 83740007 40000429 0E751500 00400004 2A2FC403
          096D4000 042B13DA 00096D00 000000
        value:
          serial: 188
          body: 400
          x: 3525
          y: 2556
          z: 0
          running: false
          direction: north
          hue: 33652
          flags: []
          notoriety: invulnerable
          equipment:
            - {serial: 0x40000429, graphic: 3701, layer: backpack, hue: 0}
            - {serial: 0x4000042A, graphic: 12228, layer: shoes, hue: 2413}
            - {serial: 0x4000042B, graphic: 5082, layer: none, hue: 2413}
      - name: only dyed items have a hue
        context: {client: 5.0.9.1}
        bytes: |
          78 0037 000000B0 01900DAF 0A180001 84200007 400003D6 0E751540 0003D79F 031602FD
          400003D8 1711037F FFF93FA0 480B0450 00000000
        value:
          serial: 176
          body: 400
          x: 3503
          y: 2584
          z: 0
          running: false
          direction: northEast
          hue: 33824
          flags: []
          notoriety: invulnerable
          equipment:
            - {serial: 0x400003D6, graphic: 3701, layer: backpack, hasHue: false}
            - {serial: 0x400003D7, graphic: 7939, layer: outerTorso, hue: 765, hasHue: true}
            - {serial: 0x400003D8, graphic: 5905, layer: shoes, hasHue: false}
            - {serial: 0x7FFFF93F, graphic: 8264, layer: hair, hue: 1104, hasHue: true}

  MobileAppearedExtended:
    doc: Is a MobileAppeared with six more bytes.
    from: server
    frame: variable
    opcode: 0xD3
    fields:
      - serial: u32
      - body: u16
      - x: u16
      - y: u16
      - z: i8
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - hue: u16
      - flags: MobileFlags
      - notoriety: Notoriety
      - _: {type: pad, count: 6}
      - equipment: {list: WornItem, until: {u32: 0}}

  MobileMoved:
    doc: Updates the position and look of a mobile that is in view.
    from: server
    frame: fixed
    opcode: 0x77
    fields:
      - serial: u32
      - body: u16
      - x: u16
      - y: u16
      - z: i8
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - hue: u16
      - flags: MobileFlags
      - notoriety: Notoriety
    examples:
      - name: a turn
        bytes: 77 000000B0 01900DAF 0A180001 84070007
        value:
          serial: 176
          body: 400
          x: 3503
          y: 2584
          z: 0
          running: false
          direction: northEast
          hue: 33799
          flags: []
          notoriety: invulnerable

  MobileMovedExtended:
    doc: Is a MobileMoved with eight more bytes.
    from: server
    frame: fixed
    opcode: 0xD2
    fields:
      - serial: u32
      - body: u16
      - x: u16
      - y: u16
      - z: i8
      - split: u8
        into:
          - running: {type: bool, mask: 0x80}
          - _: {type: pad, mask: 0x78}
          - direction: {type: Direction, mask: 0x07}
      - hue: u16
      - flags: MobileFlags
      - notoriety: Notoriety
      - _: {type: pad, count: 8}

  RemoveObject:
    doc: Takes a mobile or an item out of view.
    from: server
    frame: fixed
    opcode: 0x1D
    fields:
      - serial: u32

  StatusRequest:
    doc: Asks for a mobile's MobileStatus or Skills.
    from: client
    frame: fixed
    opcode: 0x34
    fields:
      - _: {type: u32, const: 0xEDEDEDED}
      - kind: StatusKind
      - serial: u32

  MobileStatus:
    doc: Gives a mobile's name and health, and for the player the whole status window.
    from: server
    frame: variable
    opcode: 0x11
    trailing: ignore
    lenient: true
    fields:
      - serial: u32
      - name: {type: cp1252, count: 30}
      - hits: u16
      - maxHits: u16
      - renamable: bool
      - level: {type: u8, doc: "How much follows: 0 for another mobile, and up to 6 for the player. Sphere gives the player's level for others too, and their fields read as zero."}
      - if: level >= 1
        then:
          - female: bool
          - strength: u16
          - dexterity: u16
          - intelligence: u16
          - stamina: u16
          - maxStamina: u16
          - mana: u16
          - maxMana: u16
          - gold: u32
          - physicalResistance: {type: i16, doc: The armour rating on older shards.}
          - weight: u16
      - if: level >= 5
        then:
          - maxWeight: u16
          - race: Race
      - if: level >= 3
        then:
          - statCap: u16
          - followers: u8
          - maxFollowers: u8
      - if: level >= 4
        then:
          - fireResistance: i16
          - coldResistance: i16
          - poisonResistance: i16
          - energyResistance: i16
          - luck: u16
          - minDamage: u16
          - maxDamage: u16
          - tithingPoints: u32
      - if: level >= 6
        then:
          - maxPhysicalResistance: i16
          - maxFireResistance: i16
          - maxColdResistance: i16
          - maxPoisonResistance: i16
          - maxEnergyResistance: i16
          - defenseChance: i16
          - maxDefenseChance: i16
          - hitChance: i16
          - swingSpeed: i16
          - damageIncrease: i16
          - lowerReagentCost: i16
          - spellDamage: i16
          - fasterCastRecovery: i16
          - fasterCasting: i16
          - lowerManaCost: i16
    examples:
      - name: another mobile
        bytes: 11 002B 000000F1 50657263 6976616C 00000000 00000000 00000000 00000000 00000000 00000019 00190100
        value: {serial: 241, name: Percival, hits: 25, maxHits: 25, renamable: true, level: 0}
      - name: the player
        context: {client: 5.0.9.1}
        bytes: |
          11 005B 000000F7 52616D62 6C657200 00000000 00000000 00000000 00000000 00000000
          00000048 00480005 00002D00 19000A00 19001900 0A000A00 0003E800 00004B01 010100E1 00050005
          00090005 00050000 00010005 00000000
        value:
          serial: 247
          name: Rambler
          hits: 72
          maxHits: 72
          renamable: false
          level: 5
          female: false
          strength: 45
          dexterity: 25
          intelligence: 10
          stamina: 25
          maxStamina: 25
          mana: 10
          maxMana: 10
          gold: 1000
          physicalResistance: 0
          weight: 75
          maxWeight: 257
          race: human
          statCap: 225
          followers: 0
          maxFollowers: 5
          fireResistance: 5
          coldResistance: 9
          poisonResistance: 5
          energyResistance: 5
          luck: 0
          minDamage: 1
          maxDamage: 5
          tithingPoints: 0

  CloseStatus:
    doc: Closes a mobile's health bar, or says that the player has.
    from: both
    frame: extended
    opcode: 0x0C
    trailing: ignore
    fields:
      - serial: u32

  MobileVitals:
    doc: Gives a mobile's hits, mana and stamina. RunUO scales those of others to 25.
    from: server
    frame: fixed
    opcode: 0x2D
    fields:
      - serial: u32
      - maxHits: u16
      - hits: u16
      - maxMana: u16
      - mana: u16
      - maxStamina: u16
      - stamina: u16

  MobileHits:
    doc: Gives a mobile's hit points.
    from: server
    frame: fixed
    opcode: 0xA1
    fields:
      - serial: u32
      - maxHits: u16
      - hits: u16

  MobileMana:
    doc: Gives a mobile's mana.
    from: server
    frame: fixed
    opcode: 0xA2
    fields:
      - serial: u32
      - maxMana: u16
      - mana: u16

  MobileStamina:
    doc: Gives a mobile's stamina.
    from: server
    frame: fixed
    opcode: 0xA3
    fields:
      - serial: u32
      - maxStamina: u16
      - stamina: u16

  HealthBar:
    doc: Sets the colours of a mobile's health bar.
    from: server
    frame: variable
    opcode: 0x17
    trailing: ignore
    fields:
      - serial: u32
      - states: {list: HealthBarState, count: u16}

  NameRequest:
    doc: Asks for a MobileName.
    from: client
    frame: variable
    opcode: 0x98
    fields:
      - serial: u32

  MobileName:
    doc: Gives a mobile's name.
    from: server
    frame: variable
    opcode: 0x98
    lenient: true
    fields:
      - serial: u32
      - name: {type: cp1252, count: 30}

  Rename:
    doc: Renames a pet.
    from: client
    frame: fixed
    opcode: 0x75
    fields:
      - serial: u32
      - name: {type: cp1252, count: 30}

  Animation:
    doc: Makes a mobile play an animation of its body.
    from: server
    frame: fixed
    opcode: 0x6E
    fields:
      - serial: u32
      - action: u16
      - frames: u16
      - repeats: u16
      - backward: bool
      - loop: bool
      - delay: u8

  ActionAnimation:
    doc: Makes a mobile play an animation that the client picks for its body.
    from: server
    frame: fixed
    opcode: 0xE2
    fields:
      - serial: u32
      - kind: u16
      - action: u16
      - variant: u8

  Gesture:
    doc: Asks for the player to play an animation.
    from: client
    frame: extended
    opcode: 0x0E
    fields:
      - action: u32

  BondedStatus:
    doc: Says whether a bonded pet is a ghost.
    from: server
    frame: mobileDetail
    opcode: 0x00
    trailing: ignore
    fields:
      - serial: u32
      - dead: bool

  StatuePose:
    doc: Holds a mobile at one frame of an animation.
    from: server
    frame: mobileDetail
    opcode: 0x05
    trailing: ignore
    fields:
      - serial: u32
      - unknown: {type: u16, doc: RunUO sends 0x00FF.}
      - status: u8
      - action: u16
      - frame: u16

  PetWindow:
    doc: Lists the player's followers for the Enhanced Client.
    from: server
    frame: variable
    opcode: 0x31
    trailing: ignore
    fields:
      - owner: u32
      - pets:
          doc: The followers.
          list: PetWindowEntry
          count: u8
          fields:
            - serial: u32
            - unknown: {type: u8, doc: ServUO sends 1.}

  OpenPaperdoll:
    doc: Opens a mobile's paperdoll.
    from: server
    frame: fixed
    opcode: 0x88
    fields:
      - serial: u32
      - title: {type: cp1252, count: 60}
      - flags: PaperdollFlags

  ProfileRequest:
    doc: Asks for a character's Profile, or rewrites the player's own.
    from: client
    frame: variable
    opcode: 0xB8
    trailing: ignore
    fields:
      - update: bool
      - serial: u32
      - if: update
        then:
          - _: {type: u16, const: 1}
          - text: {type: utf16be, count: u16, lenient: true}

  Profile:
    doc: Shows a character's profile.
    from: server
    frame: variable
    opcode: 0xB8
    lenient: true
    fields:
      - serial: {type: u32, doc: Zero if the player may not edit it.}
      - header: cp1252
      - footer: utf16be
      - text: utf16be

  RaceChangeRequest:
    doc: Opens the window for a new race's looks, or closes it if the race is 255.
    from: server
    frame: extended
    opcode: 0x2A
    trailing: ignore
    fields:
      - female: bool
      - race: Race

  RaceChangeResponse:
    doc: Gives the looks for a new race. With no fields it cancels the change.
    from: client
    frame: extended
    opcode: 0x2A
    fields:
      - skinHue: {type: u16, optional: true}
      - hair: {type: u16, optional: true}
      - hairHue: {type: u16, optional: true}
      - beard: {type: u16, optional: true}
      - beardHue: {type: u16, optional: true}

  # Skills, stats and spells

  Skills:
    doc: Gives one of the player's skills or all of them, in tenths of a point.
    from: server
    frame: variable
    opcode: 0x3A
    lenient: true
    fields:
      - kind: SkillsKind
      - switch: kind
        cases:
          all, allWithCaps:
            - skills:
                doc: Every skill of the player.
                list: SkillEntry
                until: {u16: 0}
                fields:
                  - skill: {type: Skill, offset: 1}
                  - value: {type: u16, doc: With bonuses.}
                  - base: u16
                  - lock: LockState
                  - if: kind == allWithCaps
                    then:
                      - cap: u16
          one, oneWithCap:
            - skill: Skill
            - value: {type: u16, doc: With bonuses.}
            - base: u16
            - lock: LockState
            - if: kind == oneWithCap
              then:
                - cap: u16
          names:
            - names:
                doc: The shard's own list of skills, which replaces the client's.
                list: SkillName
                count: u16
                fields:
                  - usable: bool
                  - name: {type: cp1252, count: u8, nul: true}
    examples:
      - name: one skill
        bytes: 3A 000D DF001000 01000100 03E8
        value: {kind: oneWithCap, skill: evaluateIntelligence, value: 1, base: 1, lock: up, cap: 1000}

  SetSkillLock:
    doc: Sets which way a skill may change.
    from: client
    frame: variable
    opcode: 0x3A
    fields:
      - skill: Skill
      - lock: LockState

  StatLocks:
    doc: Says which way each stat may change.
    from: server
    frame: mobileDetail
    opcode: 0x02
    trailing: ignore
    fields:
      - serial: u32
      - _: {type: pad, count: 1}
      - split: u8
        into:
          - _: {type: pad, mask: 0xC0}
          - strength: {type: LockState, mask: 0x30}
          - dexterity: {type: LockState, mask: 0x0C}
          - intelligence: {type: LockState, mask: 0x03}
    examples:
      - name: dexterity is locked
        bytes: BF 000C 00190200 0000EF00 08
        value: {serial: 239, strength: up, dexterity: locked, intelligence: up}

  SetStatLock:
    doc: Sets which way a stat may change.
    from: client
    frame: extended
    opcode: 0x1A
    fields:
      - stat: Stat
      - lock: LockState

  TextCommand:
    doc: Opens a door, uses a skill, casts a spell or makes a gesture.
    from: client
    frame: variable
    opcode: 0x12
    fields:
      - kind: CommandKind
      - argument: {type: cp1252, until: end, nul: true, lenient: true}
    examples:
      - name: open a door
        bytes: 12 0005 5800
        value: {kind: openDoor, argument: ""}

  CastSpell:
    doc: Casts a spell.
    from: client
    frame: extended
    opcode: 0x1C
    fields:
      - source: {type: u16, doc: 1 if a spellbook follows. ClassicUO sends 2.}
      - if: source == 1
        then:
          - spellbook: u32
      - spell: {type: u16, doc: Spells count from 1.}

  CastSpellOn:
    doc: Casts a spell on a target, with no cursor.
    from: client
    frame: extended
    opcode: 0x2D
    fields:
      - spell: u16
      - target: u32

  UseSkillOn:
    doc: Uses a skill on a target, with no cursor.
    from: client
    frame: extended
    opcode: 0x2E
    fields:
      - skill: Skill
      - target: u32

  SpellbookContents:
    doc: Lists the spells in a spellbook.
    from: server
    frame: extended
    opcode: 0x1B
    trailing: ignore
    fields:
      - _: {type: u16, const: 1}
      - serial: u32
      - graphic: u16
      - firstSpell: u16
      - spells: {type: u64, endian: little, doc: Bit n stands for spell firstSpell + n.}
    examples:
      - name: three spells
        bytes: BF 0017 001B0001 40000541 0EFA0001 03010000 00000000
        value: {serial: 0x40000541, graphic: 3834, firstSpell: 1, spells: 259}

  SpellActive:
    doc: Highlights the icon of a spell or move while it is in force.
    from: server
    frame: extended
    opcode: 0x25
    trailing: ignore
    fields:
      - spell: u16
      - active: bool

  Buff:
    doc: Shows a buff icon, or removes it if it has no effects.
    from: server
    frame: variable
    opcode: 0xDF
    lenient: true
    fields:
      - serial: u32
      - icon: u16
      - effects:
          doc: The effects behind the icon.
          list: BuffEffect
          count: u16
          fields:
            - source: u16
            - _: {type: pad, count: 2}
            - icon: u16
            - queueIndex: u16
            - _: {type: pad, count: 4}
            - seconds: {type: u16, doc: Zero for no countdown.}
            - _: {type: pad, count: 3}
            - titleCliloc: u32
            - descriptionCliloc: u32
            - extraCliloc: u32
            - titleArguments: BuffText
            - descriptionArguments: BuffText
            - extraArguments: BuffText
      - unknown: {type: u32, optional: true, doc: RunUO ends a removal with a zero.}
    examples:
      - name: added with arguments
        bytes: |
          DF 0044 000000EF 04180001 00000000 04180001 00000000 001D0000 0000106A 8700106A
          88000000 00000100 00090031 00300009 00310030 00090031 00300000 00000100 00
        value:
          serial: 239
          icon: 1048
          effects:
            - {source: 0, icon: 1048, queueIndex: 1, seconds: 29, titleCliloc: 1075847, descriptionCliloc: 1075848, extraCliloc: 0, titleArguments: {marker: 1, text: ""}, descriptionArguments: {marker: 2304, text: "10\t10\t10"}, extraArguments: {marker: 1, text: ""}}
      - name: removed
        bytes: DF 000F 000000EF 04180000 00000000
        value: {serial: 239, icon: 1048, effects: [], unknown: 0}

  # Combat and death

  WarMode:
    doc: Asks for, or sets, war or peace mode.
    from: both
    frame: fixed
    opcode: 0x72
    fields:
      - enabled: bool
      - unknown: {type: u16, doc: Nobody reads it. RunUO sends 0x0032.}
      - _: {type: pad, count: 1}

  Attack:
    doc: Attacks a mobile.
    from: client
    frame: fixed
    opcode: 0x05
    fields:
      - serial: u32

  AttackTarget:
    doc: Names the mobile that the player is fighting.
    from: server
    frame: fixed
    opcode: 0xAA
    fields:
      - serial: {type: u32, doc: Zero for none.}

  Swing:
    doc: Reports a blow.
    from: server
    frame: fixed
    opcode: 0x2F
    fields:
      - unknown: u8
      - attacker: u32
      - defender: u32

  CombatStatus:
    doc: Says whether a mobile is under attack.
    from: server
    frame: variable
    opcode: 0xDE
    trailing: ignore
    fields:
      - serial: u32
      - status: u8
      - if: status == 1
        then:
          - attacker: u32

  Damage:
    doc: Shows the damage that a mobile took, from 4.0.7a.
    from: server
    frame: fixed
    opcode: 0x0B
    fields:
      - if: client >= 4.0.7.1
        then:
          - serial: u32
          - amount: u16
        else:
          - _: {type: pad, count: 265}

  DamageOld:
    doc: Shows the damage that a mobile took, before 4.0.7a.
    from: server
    frame: extended
    opcode: 0x22
    trailing: ignore
    fields:
      - _: {type: u8, const: 1}
      - serial: u32
      - amount: u8

  Disarm:
    doc: Readies a wrestler's disarming move.
    from: client
    frame: extended
    opcode: 0x09

  Stun:
    doc: Readies a wrestler's stunning move.
    from: client
    frame: extended
    opcode: 0x0A

  SetWeaponAbility:
    doc: Readies a weapon's special move.
    from: client
    frame: encoded
    opcode: 0x19
    fields:
      - _: {type: u8, const: 0}
      - ability: {type: i32, doc: Zero for none.}
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  CancelWeaponAbility:
    doc: Is Razor's SetWeaponAbility for no ability.
    from: client
    frame: abilityTag
    opcode: 0x01
    trailing: ignore

  ClearWeaponAbility:
    doc: Says that no special move is ready.
    from: server
    frame: extended
    opcode: 0x21
    trailing: ignore

  EquipLastWeapon:
    doc: Takes up the weapon that the player held before.
    from: client
    frame: encoded
    opcode: 0x1E
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  MobileDied:
    doc: Plays a mobile's death and names its corpse.
    from: server
    frame: fixed
    opcode: 0xAF
    fields:
      - serial: u32
      - corpse: u32
      - running: {type: bool, stored: u32}

  DeathScreen:
    doc: Says that the player has died, or answers that.
    from: both
    frame: fixed
    opcode: 0x2C
    fields:
      - state: DeathState

  CorpseEquipment:
    doc: Says which of a corpse's items it is drawn wearing.
    from: server
    frame: variable
    opcode: 0x89
    lenient: true
    fields:
      - corpse: u32
      - items:
          doc: The items that the corpse wears.
          list: CorpseItem
          until: {u8: 0}
          fields:
            - if: server == runuo
              then:
                - layer: {type: Layer, offset: 1}
              else:
                - layer: Layer
            - serial: u32
    examples:
      - name: hair and beard
        bytes: 89 0012 40000593 0C7FFFF8 41117FFF F84000
        value: {corpse: 0x40000593, items: [{layer: hair, serial: 0x7FFFF841}, {layer: beard, serial: 0x7FFFF840}]}
      - name: a sword, from POL
        context: {server: pol}
        bytes: 89 000D 40000001 01 40000002 00
        value: {corpse: 0x40000001, items: [{layer: oneHanded, serial: 0x40000002}]}

  # Items

  WorldObject:
    doc: Shows an item, house or boat on the ground, from 7.0.0.0.
    from: server
    frame: fixed
    opcode: 0xF3
    fields:
      - _: {type: u16, const: 1}
      - kind: ObjectKind
      - serial: u32
      - graphic: u16
      - graphicOffset: {type: u8, doc: Added to the graphic.}
      - amount: u16
      - amountAgain: {type: u16, doc: Servers repeat the amount.}
      - x: u16
      - y: u16
      - z: i8
      - direction: {type: u8, doc: "A mobile's Direction, or the shape of an item's light."}
      - hue: u16
      - flags: {type: ItemFlags, doc: For a mobile these are MobileFlags.}
      - if: client >= 7.0.9.0
        then:
          - _: {type: pad, count: 2}
    examples:
      - name: a door
        bytes: F3 00010040 00000106 75000001 00010DB6 0A140000 00000000 00
        value:
          kind: item
          serial: 0x40000001
          graphic: 1653
          graphicOffset: 0
          amount: 1
          amountAgain: 1
          x: 3510
          y: 2580
          z: 0
          direction: 0
          hue: 0
          flags: []

  WorldObjectOld:
    doc: Shows an item, house or boat on the ground, before 7.0.0.0.
    from: server
    frame: variable
    opcode: 0x1A
    fields:
      - split: u32
        into:
          - hasAmount: {type: bool, mask: 0x80000000}
          - serial: {type: u32, mask: 0x7FFFFFFF}
      - split: u16
        into:
          - hasGraphicOffset: {type: bool, mask: 0x8000}
          - multi: {type: bool, mask: 0x4000, doc: It is a house or boat.}
          - graphic: {type: u16, mask: 0x3FFF}
      - if: hasGraphicOffset
        then:
          - graphicOffset: {type: u8, doc: Added to the graphic.}
      - if: hasAmount
        then:
          - amount: u16
      - split: u16
        into:
          - hasDirection: {type: bool, mask: 0x8000}
          - x: {type: u16, mask: 0x7FFF}
      - split: u16
        into:
          - hasHue: {type: bool, mask: 0x8000}
          - hasFlags: {type: bool, mask: 0x4000}
          - y: {type: u16, mask: 0x3FFF}
      - if: hasDirection
        then:
          - direction: {type: u8, doc: "A corpse's Direction, or the shape of an item's light."}
      - z: i8
      - if: hasHue
        then:
          - hue: u16
      - if: hasFlags
        then:
          - flags: ItemFlags
    examples:
      - name: a dyed stack
        context: {client: 5.0.9.1}
        bytes: 1A 0014 C0000585 0EED04D2 87D1C642 02F90481 20
        value:
          hasAmount: true
          serial: 0x40000585
          hasGraphicOffset: false
          multi: false
          graphic: 3821
          amount: 1234
          hasDirection: true
          x: 2001
          hasHue: true
          hasFlags: true
          y: 1602
          direction: 2
          z: -7
          hue: 1153
          flags: [movable]

  WorldObjects:
    doc: Shows a boat and all that it carries at once.
    from: server
    frame: variable
    opcode: 0xF7
    fields:
      - objects: {list: WorldObject, count: u16}

  Click:
    doc: Clicks an object once, to see its name.
    from: client
    frame: fixed
    opcode: 0x09
    fields:
      - serial: u32

  DoubleClick:
    doc: Uses an item or opens a mobile's paperdoll.
    from: client
    frame: fixed
    opcode: 0x06
    fields:
      - split: u32
        into:
          - paperdoll: {type: bool, mask: 0x80000000, doc: "Opens the player's own paperdoll, without dismounting."}
          - serial: {type: u32, mask: 0x7FFFFFFF}
    examples:
      - name: own paperdoll
        bytes: 06 80000001
        value: {paperdoll: true, serial: 1}

  UseItemOn:
    doc: Uses an item, such as a bandage, on a target, with no cursor.
    from: client
    frame: extended
    opcode: 0x2C
    fields:
      - item: u32
      - target: u32

  UseToolOnResource:
    doc: Uses a tool on the nearest resource of a kind.
    from: client
    frame: extended
    opcode: 0x30
    fields:
      - tool: u32
      - resource: u16

  Lift:
    doc: Picks up an item or part of a stack.
    from: client
    frame: fixed
    opcode: 0x07
    fields:
      - serial: u32
      - amount: u16

  LiftDenied:
    doc: Refuses a Lift and puts the item back.
    from: server
    frame: fixed
    opcode: 0x27
    fields:
      - reason: LiftDenial

  Drop:
    doc: Puts down the item that the player holds.
    from: client
    frame: fixed
    opcode: 0x08
    fields:
      - serial: u32
      - x: u16
      - y: u16
      - z: i8
      - if: client >= 6.0.1.7
        then:
          - gridSlot: u8
      - container: {type: u32, doc: "A container or mobile, or 0xFFFFFFFF for the ground."}
    examples:
      - name: with a grid slot
        bytes: 08 40000539 0032003C 00004000 0500
        value: {serial: 0x40000539, x: 50, y: 60, z: 0, gridSlot: 0, container: 0x40000500}
      - name: without a grid slot
        context: {client: 5.0.9.1}
        bytes: 08 400005E8 0032003C 00400005 B6
        value: {serial: 0x400005E8, x: 50, y: 60, z: 0, container: 0x400005B6}

  DropAccepted:
    doc: Confirms a Drop.
    from: server
    frame: fixed
    opcode: 0x29

  DragAnimation:
    doc: Shows an item flying from one place to another.
    from: server
    frame: fixed
    opcode: 0x23
    fields:
      - graphic: u16
      - graphicOffset: {type: u8, doc: Added to the graphic.}
      - hue: u16
      - amount: u16
      - source: u32
      - sourcePoint: Point
      - target: u32
      - targetPoint: Point

  Equip:
    doc: Puts the item that the player holds on a mobile.
    from: client
    frame: fixed
    opcode: 0x13
    fields:
      - serial: u32
      - layer: Layer
      - mobile: u32

  EquipSet:
    doc: Puts on several items at once.
    from: client
    frame: variable
    opcode: 0xEC
    fields:
      - serials: {list: u32, count: u8}

  UnequipSet:
    doc: Takes off several items at once.
    from: client
    frame: variable
    opcode: 0xED
    fields:
      - layers: {list: {type: Layer, stored: u16}, count: u8}

  ItemEquipped:
    doc: Shows an item on a mobile.
    from: server
    frame: fixed
    opcode: 0x2E
    fields:
      - serial: u32
      - graphic: u16
      - graphicOffset: {type: u8, doc: Added to the graphic.}
      - layer: Layer
      - mobile: u32
      - hue: u16

  OpenContainer:
    doc: Opens a container, a shop or a spellbook.
    from: server
    frame: fixed
    opcode: 0x24
    fields:
      - serial: u32
      - gump: {type: u16, doc: "The window's art: 0x30 for a shop and 0xFFFF for a spellbook."}
      - if: client >= 7.0.9.0
        then:
          - kind: {type: u16, doc: RunUO sends 0 for a shop and 0x7D otherwise.}

  ContainerContents:
    doc: Lists the items in a container.
    from: server
    frame: variable
    opcode: 0x3C
    fields:
      - items: {list: ContainedItem, count: u16}

  ContainerUpdate:
    doc: Adds an item to a container, or updates one.
    from: server
    frame: fixed
    opcode: 0x25
    fields:
      - item: ContainedItem
    examples:
      - name: into a backpack
        bytes: 25 40000532 0EC40000 01003000 8E004000 05000000
        value:
          item: {serial: 0x40000532, graphic: 3780, graphicOffset: 0, amount: 1, x: 48, y: 142, gridSlot: 0, container: 0x40000500, hue: 0}

  PropertiesRequest:
    doc: Asks for the Properties of several objects.
    from: client
    frame: variable
    opcode: 0xD6
    fields:
      - serials: {list: u32, until: end}

  PropertiesRequestOld:
    doc: Asks for the Properties of one object.
    from: client
    frame: extended
    opcode: 0x10
    fields:
      - serial: u32

  Properties:
    doc: Gives the lines of an object's tooltip.
    from: server
    frame: variable
    opcode: 0xD6
    lenient: true
    fields:
      - _: {type: u16, const: 1}
      - serial: u32
      - _: {type: pad, count: 2}
      - revision: u32
      - lines:
          doc: The tooltip's lines. The first is the object's name.
          list: PropertyLine
          until: {u32: 0}
          fields:
            - cliloc: u32
            - arguments: {type: utf16le, count: u16, unit: bytes}
    examples:
      - name: a book
        bytes: |
          D6 002D 00014000 05010000 01A67E54 000FEA1B 000C6100 20006200 6F006F00 6B000010
          5E940002 31000000 0000
        value:
          serial: 0x40000501
          revision: 27688532
          lines:
            - {cliloc: 1042971, arguments: "a book"}
            - {cliloc: 1072788, arguments: "1"}

  PropertiesRevision:
    doc: Lets the client see whether its copy of an object's Properties is current.
    from: server
    frame: fixed
    opcode: 0xDC
    fields:
      - serial: u32
      - revision: {type: u32, doc: RunUO sends that of Properties plus 0x40000000.}

  EquipmentInfo:
    doc: Describes a weapon or armour on shards without tooltips.
    from: server
    frame: extended
    opcode: 0x10
    trailing: ignore
    fields:
      - serial: u32
      - cliloc: {type: u32, doc: The item's name.}
      - details:
          doc: The crafter and the attributes, in the order shown.
          list: EquipmentDetail
          until: {u32: 0xFFFFFFFF}
          fields:
            - cliloc: {type: i32, doc: "An attribute's name, -3 for the crafter or -4 for an unidentified item."}
            - switch: cliloc
              cases:
                -3:
                  - crafter: {type: cp1252, count: u16, lenient: true}
                -4: []
              else:
                - charges: {type: i16, doc: -1 if it has none.}
    examples:
      - name: crafted and unidentified
        bytes: |
          BF 0031 00104000 04F3000F 9FB2FFFF FFFD000A 53686F70 6B656570 6572FFFF FFFC000F
          89C1FFFF 000F85F9 000CFFFF FFFF
        value:
          serial: 0x400004F3
          cliloc: 1023922
          details:
            - {cliloc: -3, crafter: Shopkeeper}
            - {cliloc: -4}
            - {cliloc: 1018305, charges: -1}
            - {cliloc: 1017337, charges: 12}

  # Speech and messages

  Speech:
    doc: Says something.
    from: client
    frame: variable
    opcode: 0xAD
    trailing: ignore
    fields:
      - split: u8
        into:
          - format: {type: SpeechFormat, mask: 0xC0}
          - kind: {type: MessageKind, mask: 0x3F}
      - hue: u16
      - font: u16
      - language: {type: ascii, count: 4, doc: Such as ENU.}
      - if: format == plain
        then:
          - text: {type: utf16be, lenient: true}
        else:
          - keywords: {list: u12, count: u12, doc: "Numbers from speech.mul, which NPCs react to."}
          - text: {type: utf8, lenient: true}
    examples:
      - name: plain
        bytes: AD 0022 00003400 03454E55 00004800 65006C00 6C006F00 2C002004 3C043804 400000
        value: {format: plain, kind: regular, hue: 52, font: 3, language: ENU, text: "Hello, мир"}
      - name: two keywords
        bytes: AD 001D C0003400 03454E55 00002007 00206775 61726473 2062616E 6B00
        value: {format: keywords, kind: regular, hue: 52, font: 3, language: ENU, text: "guards bank", keywords: [7, 2]}

  AsciiSpeech:
    doc: Says something in 8-bit text.
    from: client
    frame: variable
    opcode: 0x03
    trailing: ignore
    fields:
      - kind: {type: MessageKind, doc: ClassicUO adds 0xC0 if the text holds a keyword.}
      - hue: u16
      - font: u16
      - text: {type: cp1252, lenient: true}

  UnicodeMessage:
    doc: Shows speech or a system message.
    from: server
    frame: variable
    opcode: 0xAE
    lenient: true
    fields:
      - serial: {type: u32, doc: "The speaker, or 0xFFFFFFFF for the system."}
      - body: u16
      - kind: MessageKind
      - hue: u16
      - font: u16
      - language: {type: ascii, count: 4}
      - name: {type: cp1252, count: 30}
      - text: utf16be
    examples:
      - name: speech
        bytes: |
          AE 0046 00000001 01900000 34000345 4E550057 616C6B65 72000000 00000000 00000000
          00000000 00000000 00000000 00004800 65006C00 6C006F00 2C002004 3C043804 400000
        value: {serial: 1, body: 400, kind: regular, hue: 52, font: 3, language: ENU, name: Walker, text: "Hello, мир"}

  AsciiMessage:
    doc: Shows speech or a system message in 8-bit text.
    from: server
    frame: variable
    opcode: 0x1C
    lenient: true
    fields:
      - serial: {type: u32, doc: "The speaker, or 0xFFFFFFFF for the system."}
      - body: u16
      - kind: MessageKind
      - hue: u16
      - font: u16
      - name: {type: cp1252, count: 30}
      - text: cp1252

  ClilocMessage:
    doc: Shows a text from the client's language files.
    from: server
    frame: variable
    opcode: 0xC1
    lenient: true
    fields:
      - serial: {type: u32, doc: "The speaker, or 0xFFFFFFFF for the system."}
      - body: u16
      - kind: MessageKind
      - hue: u16
      - font: u16
      - cliloc: u32
      - name: {type: cp1252, count: 30}
      - arguments: utf16le
    examples:
      - name: a name label
        bytes: |
          C1 0054 00000001 01900600 59000300 1005BD57 616C6B65 72000000 00000000 00000000
          00000000 00000000 00000000 00200009 00570061 006C006B 00650072 00090020 00280059 006F0075
          006E0067 00290000 00
        value:
          serial: 1
          body: 400
          kind: label
          hue: 89
          font: 3
          cliloc: 1050045
          name: Walker
          arguments: " \tWalker\t (Young)"

  ClilocAffixMessage:
    doc: Shows a ClilocMessage with plain text before or after it.
    from: server
    frame: variable
    opcode: 0xCC
    lenient: true
    fields:
      - serial: {type: u32, doc: "The speaker, or 0xFFFFFFFF for the system."}
      - body: u16
      - kind: MessageKind
      - hue: u16
      - font: u16
      - cliloc: u32
      - affixFlags: AffixFlags
      - name: {type: cp1252, count: 30}
      - affix: cp1252
      - if: server == sphere
        then:
          - arguments: utf16le
        else:
          - arguments: utf16be

  Prompt:
    doc: Asks the player to type a line.
    from: server
    frame: variable
    opcode: 0xC2
    lenient: true
    fields:
      - serial: u32
      - promptId: u32
      - _: {type: pad, count: 10}

  PromptResponse:
    doc: Answers a Prompt.
    from: client
    frame: variable
    opcode: 0xC2
    fields:
      - serial: u32
      - promptId: u32
      - accepted: {type: bool, stored: u32}
      - language: {type: ascii, count: 4}
      - text: {type: utf16le, until: end, lenient: true}

  AsciiPrompt:
    doc: Asks the player to type a line of 8-bit text.
    from: server
    frame: variable
    opcode: 0x9A
    trailing: ignore
    fields:
      - serial: u32
      - promptId: u32

  AsciiPromptResponse:
    doc: Answers an AsciiPrompt.
    from: client
    frame: variable
    opcode: 0x9A
    trailing: ignore
    fields:
      - serial: u32
      - promptId: u32
      - accepted: {type: bool, stored: u32}
      - text: {type: cp1252, lenient: true}

  OpenChat:
    doc: Opens the chat window.
    from: client
    frame: fixed
    opcode: 0xB5
    fields:
      - _: {type: pad, count: 1}
      - name: {type: utf16be, count: 31}

  ChatCommand:
    doc: Acts in the chat system.
    from: client
    frame: variable
    opcode: 0xB3
    trailing: ignore
    fields:
      - language: {type: ascii, count: 4}
      - action: {type: u16, doc: "0x43 leaves a channel, 0x61 speaks, 0x62 joins one and 0x63 makes one."}
      - text: {type: utf16be, optional: true, lenient: true}

  ChatEvent:
    doc: Reports a message or a change in the chat system.
    from: server
    frame: variable
    opcode: 0xB2
    trailing: ignore
    lenient: true
    fields:
      - event: {type: u16, doc: "A stock message, or from 0x3E8 a change of channels or users."}
      - language: {type: ascii, count: 4}
      - firstArgument: utf16be
      - secondArgument: utf16be

  # Targeting

  TargetRequest:
    doc: Shows a target cursor, or takes it away.
    from: server
    frame: fixed
    opcode: 0x6C
    fields:
      - allowGround: bool
      - cursorId: u32
      - purpose: TargetPurpose
      - _: {type: pad, count: 12}
    examples:
      - name: anything
        bytes: 6C 01000000 01000000 00000000 00000000 0000
        value: {allowGround: true, cursorId: 1, purpose: neutral}

  MultiTargetRequest:
    doc: Shows a target cursor with the outline of a house or boat.
    from: server
    frame: fixed
    opcode: 0x99
    fields:
      - allowGround: bool
      - cursorId: u32
      - purpose: TargetPurpose
      - _: {type: pad, count: 11}
      - multi: u16
      - offsetX: i16
      - offsetY: i16
      - offsetZ: i16
      - if: client >= 7.0.9.0
        then:
          - hue: u32

  TargetResponse:
    doc: Picks an object or a place. With serial 0 and x and y 0xFFFF it cancels.
    from: client
    frame: fixed
    opcode: 0x6C
    fields:
      - ground: {type: bool, doc: "The target is a place, not an object."}
      - cursorId: u32
      - purpose: TargetPurpose
      - serial: u32
      - x: u16
      - y: u16
      - z: i16
      - graphic: {type: u16, doc: "For a place, that of the static item, or 0 for land."}
    examples:
      - name: a mobile
        bytes: 6C 00000000 01000000 00EF0000 00000000 0000
        value: {ground: false, cursorId: 1, purpose: neutral, serial: 239, x: 0, y: 0, z: 0, graphic: 0}

  # Gumps, menus and other windows

  Gump:
    doc: Opens a window that the server has laid out.
    from: server
    frame: variable
    opcode: 0xB0
    lenient: true
    fields:
      - serial: u32
      - gumpId: {type: u32, doc: The same for all windows of one kind.}
      - x: i32
      - y: i32
      - layout: {type: cp1252, count: u16, nul: true, doc: "Commands in braces, which refer to lines by index."}
      - lines: {list: {type: utf16be, count: u16}, count: u16}
    examples:
      - name: one line
        context: {client: 5.0.9.1}
        bytes: |
          B0 0040 0000000F DBD44176 00000032 00000046 001B7B20 70616765 2030207D 7B207465
          78742031 20322030 2030207D 00000100 06041F04 40043804 32043504 42
        value: {serial: 15, gumpId: 0xDBD44176, x: 50, y: 70, layout: "{ page 0 }{ text 1 2 0 0 }", lines: ["Привет"]}

  CompressedGump:
    doc: Is a Gump with its layout and lines compressed.
    from: server
    frame: variable
    opcode: 0xDD
    trailing: ignore
    lenient: true
    fields:
      - serial: u32
      - gumpId: {type: u32, doc: The same for all windows of one kind.}
      - x: i32
      - y: i32
      - size: u32
        fields:
          - zlib: u32
            omitEmpty: true
            fields:
              - layout: {type: cp1252, until: end, nul: true, doc: "Commands in braces, which refer to lines by index."}
      - lineCount: u32
      - size: u32
        fields:
          - zlib: u32
            omitEmpty: true
            fields:
              - lines: {list: {type: utf16be, count: u16}, count: lineCount}

  GumpResponse:
    doc: Presses a button of a Gump.
    from: client
    frame: variable
    opcode: 0xB1
    fields:
      - serial: u32
      - gumpId: u32
      - button: {type: u32, doc: Zero closes the window.}
      - if: gumpId == 461
        then:
          - virtueArguments: {list: u32, until: end, doc: "Only for the client's own virtue window, whose gumpId is 461."}
        else:
          - switches: {list: u32, count: u32, doc: The boxes that are ticked.}
          - texts:
              doc: The contents of the window's text boxes.
              list: GumpText
              count: u32
              fields:
                - id: u16
                - text: {type: utf16be, count: u16}
    examples:
      - name: two boxes and a text
        bytes: |
          B1 002D 00000001 DBD44176 00000007 00000002 00000003 00000004 00000001 00050005
          043E0442 04320435 0442
        value: {serial: 1, gumpId: 0xDBD44176, button: 7, switches: [3, 4], texts: [{id: 5, text: "ответ"}]}

  CloseGump:
    doc: Closes a Gump as if a button had been pressed.
    from: server
    frame: extended
    opcode: 0x04
    trailing: ignore
    fields:
      - gumpId: u32
      - button: u32

  CloseWindow:
    doc: Closes one of the client's own windows.
    from: server
    frame: extended
    opcode: 0x16
    trailing: ignore
    fields:
      - kind: WindowKind
      - serial: u32

  Menu:
    doc: Offers a choice of pictures or, if their graphics are zero, of answers.
    from: server
    frame: variable
    opcode: 0x7C
    lenient: true
    fields:
      - serial: u32
      - menuId: u16
      - question: {type: cp1252, count: u8}
      - entries:
          doc: The choices.
          list: MenuEntry
          count: u8
          fields:
            - graphic: u16
            - hue: u16
            - text: {type: cp1252, count: u8}

  MenuResponse:
    doc: Picks an entry of a Menu.
    from: client
    frame: fixed
    opcode: 0x7D
    fields:
      - serial: u32
      - menuId: u16
      - choice: {type: u16, doc: "Entries count from 1, and 0 cancels."}
      - graphic: u16
      - hue: u16

  ContextMenuRequest:
    doc: Asks for an object's ContextMenu.
    from: client
    frame: extended
    opcode: 0x13
    fields:
      - serial: u32

  ContextMenu:
    doc: Lists what the player can do with an object.
    from: server
    frame: extended
    opcode: 0x14
    fields:
      - format: {type: u16, doc: "1 holds only clilocs from 3000000 to 3065535, and 2 holds any."}
      - serial: u32
      - entries:
          doc: The actions on offer.
          list: ContextMenuEntry
          count: u8
          fields:
            - if: format >= 2
              then:
                - cliloc: u32
                - index: u16
                - flags: ContextMenuFlags
                - if: menuColors and flags & colored
                  then:
                    - color: u16
              else:
                - index: u16
                - cliloc: {type: u32, stored: u16, offset: -3000000}
                - flags: ContextMenuFlags
                - if: flags & colored
                  then:
                    - color: u16
    examples:
      - name: short clilocs
        bytes: BF 001E 00140001 000000F1 03000017 EB000000 0117D700 00000217 D80000
        value:
          format: 1
          serial: 241
          entries:
            - {cliloc: 3006123, index: 0, flags: []}
            - {cliloc: 3006103, index: 1, flags: []}
            - {cliloc: 3006104, index: 2, flags: []}
      - name: a colour in format 2
        context: {menuColors: true}
        bytes: BF 0016 0014 0002 000000F1 01 002DDEAB 0000 0020 7C00
        value: {format: 2, serial: 241, entries: [{cliloc: 3006123, index: 0, flags: [colored], color: 0x7C00}]}

  ContextMenuResponse:
    doc: Picks an entry of a ContextMenu.
    from: client
    frame: extended
    opcode: 0x15
    fields:
      - serial: u32
      - index: u16

  TextEntry:
    doc: Opens a box for the player to type in.
    from: server
    frame: variable
    opcode: 0xAB
    lenient: true
    fields:
      - serial: u32
      - parentId: u8
      - button: u8
      - text: {type: cp1252, count: u16, nul: true}
      - cancelable: bool
      - style: u8
      - maxLength: u32
      - description: {type: cp1252, count: u16, nul: true}

  TextEntryResponse:
    doc: Answers a TextEntry.
    from: client
    frame: variable
    opcode: 0xAC
    trailing: ignore
    fields:
      - serial: u32
      - parentId: u8
      - button: u8
      - accepted: bool
      - text: {type: cp1252, count: u16, nul: true, lenient: true}

  HuePicker:
    doc: Opens a palette for dyeing an item.
    from: server
    frame: fixed
    opcode: 0x95
    fields:
      - serial: u32
      - _: {type: pad, count: 2}
      - graphic: u16

  HuePickerResponse:
    doc: Picks a colour from a HuePicker.
    from: client
    frame: fixed
    opcode: 0x95
    fields:
      - serial: u32
      - graphic: u16
      - hue: u16

  Sign:
    doc: Shows a sign with a caption.
    from: server
    frame: variable
    opcode: 0x8B
    lenient: true
    fields:
      - serial: u32
      - gump: {type: u16, doc: The window's art.}
      - text: {type: cp1252, count: u16}
      - caption: {type: cp1252, count: u16, nul: true}

  Tip:
    doc: Shows a scroll with a tip or a notice.
    from: server
    frame: variable
    opcode: 0xA6
    lenient: true
    fields:
      - kind: {type: u8, doc: 0 is a tip of the day.}
      - number: u32
      - text: {type: cp1252, count: u16}

  TipRequest:
    doc: Asks for the Tip before or after one.
    from: client
    frame: fixed
    opcode: 0xA7
    fields:
      - number: u16
      - next: bool

  OpenBrowser:
    doc: Opens a web page.
    from: server
    frame: variable
    opcode: 0xA5
    lenient: true
    fields:
      - url: cp1252

  OpenStore:
    doc: Opens the game's store.
    from: client
    frame: fixed
    opcode: 0xFA

  HelpRequest:
    doc: Presses the paperdoll's help button.
    from: client
    frame: fixed
    opcode: 0x9B
    fields:
      - _: {type: pad, count: 257}

  GuildMenuRequest:
    doc: Presses the paperdoll's guild button.
    from: client
    frame: encoded
    opcode: 0x28
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  QuestMenuRequest:
    doc: Presses the paperdoll's quest button.
    from: client
    frame: encoded
    opcode: 0x32
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HelpTopic:
    doc: Adds a topic to the client's book of help.
    from: server
    frame: extended
    opcode: 0x17
    trailing: ignore
    fields:
      - _: {type: u8, const: 1}
      - topic: u32
      - show: bool

  ObjectHelpRequest:
    doc: Asks for ObjectHelp.
    from: client
    frame: fixed
    opcode: 0xB6
    fields:
      - serial: u32
      - unknown: u8
      - language: {type: ascii, count: 3}

  ObjectHelp:
    doc: Gives a line of help about an object.
    from: server
    frame: variable
    opcode: 0xB7
    lenient: true
    fields:
      - serial: u32
      - text: utf16be

  # Books and maps

  BookHeader:
    doc: Opens a book, or changes its title and author.
    from: both
    frame: variable
    opcode: 0xD4
    lenient: true
    fields:
      - serial: u32
      - unknown: {type: u8, doc: RunUO sends 1.}
      - writable: bool
      - pageCount: u16
      - title: {type: utf8, count: u16, nul: true}
      - author: {type: utf8, count: u16, nul: true}

  BookHeaderOld:
    doc: Is a BookHeader with texts of a fixed width.
    from: both
    frame: fixed
    opcode: 0x93
    fields:
      - serial: u32
      - writable: bool
      - unknown: u8
      - pageCount: u16
      - title: {type: utf8, count: 60, lenient: true}
      - author: {type: utf8, count: 30, lenient: true}

  BookPages:
    doc: Gives or rewrites pages of a book, or asks for one.
    from: both
    frame: variable
    opcode: 0x66
    trailing: ignore
    lenient: true
    fields:
      - serial: u32
      - pages:
          doc: The pages. One with request set has no lines, and asks for them.
          list: BookPage
          count: u16
          fields:
            - number: {type: u16, doc: Pages count from 1.}
            - lines: {list: utf8, count: u16, sentinel: {request: 0xFFFF}}
    examples:
      - name: one page
        bytes: 66 0023 40000536 00010001 00026C69 6E65206F 6E6500D1 81D182D1 80D0BED0 BAD0B000
        value: {serial: 0x40000536, pages: [{number: 1, request: false, lines: ["line one", "строка"]}]}

  OpenMap:
    doc: Opens a map item.
    from: server
    frame: fixed
    opcode: 0x90
    fields:
      - serial: u32
      - gump: {type: u16, doc: The window's art.}
      - left: u16
      - top: u16
      - right: u16
      - bottom: u16
      - width: {type: u16, doc: In pixels.}
      - height: u16

  OpenFacetMap:
    doc: Is an OpenMap that names its facet.
    from: server
    frame: fixed
    opcode: 0xF5
    fields:
      - serial: u32
      - gump: {type: u16, doc: The window's art.}
      - left: u16
      - top: u16
      - right: u16
      - bottom: u16
      - width: {type: u16, doc: In pixels.}
      - height: u16
      - facet: {type: Facet, stored: u16}

  MapPin:
    doc: Changes the course that is plotted on a map item.
    from: both
    frame: fixed
    opcode: 0x56
    fields:
      - serial: u32
      - action: MapAction
      - pin: {type: u8, doc: "A pin's index. For setEditable, 1 or 0."}
      - x: u16
      - y: u16

  # Vendors

  BuyList:
    doc: Prices the items of a vendor's container.
    from: server
    frame: variable
    opcode: 0x74
    lenient: true
    fields:
      - container: u32
      - items:
          doc: A price for each item of the container.
          list: BuyListItem
          count: u8
          fields:
            - price: u32
            - name: {type: cp1252, count: u8, nul: true, doc: "A name, or a cliloc in decimal."}

  Buy:
    doc: Buys from a vendor.
    from: client
    frame: variable
    opcode: 0x3B
    fields:
      - vendor: u32
      - action: {type: u8, doc: 2 buys the items and 0 closes the shop.}
      - items:
          doc: The items to buy.
          list: BuyItem
          until: end
          fields:
            - layer: Layer
            - serial: u32
            - amount: u16
    examples:
      - name: two of a kind
        bytes: 3B 000F 000000F1 021A4000 05310002
        value: {vendor: 241, action: 2, items: [{layer: shopStock, serial: 0x40000531, amount: 2}]}

  SellList:
    doc: Lists what a vendor would buy from the player.
    from: server
    frame: variable
    opcode: 0x9E
    lenient: true
    fields:
      - vendor: u32
      - items:
          doc: The items that the vendor would take.
          list: SellListItem
          count: u16
          fields:
            - serial: u32
            - graphic: u16
            - hue: u16
            - amount: u16
            - price: u16
            - name: {type: cp1252, count: u16, doc: "A name, or a cliloc in decimal."}

  Sell:
    doc: Sells to a vendor.
    from: client
    frame: variable
    opcode: 0x9F
    fields:
      - vendor: u32
      - items:
          doc: The items to sell.
          list: SellItem
          count: u16
          fields:
            - serial: u32
            - amount: u16

  CloseShop:
    doc: Closes a vendor's window.
    from: server
    frame: variable
    opcode: 0x3B
    lenient: true
    fields:
      - vendor: u32
      - _: {type: pad, count: 1}

  # Trading between players

  TradeOpen:
    doc: Opens a trade window.
    from: server
    frame: trade
    opcode: 0x00
    lenient: true
    fields:
      - partner: u32
      - container: {type: u32, doc: "Holds the player's offer, and names the trade from now on."}
      - partnerContainer: u32
      - hasName: bool
      - name: {type: cp1252, count: 30}

  TradeClose:
    doc: Ends a trade.
    from: both
    frame: trade
    opcode: 0x01
    trailing: ignore
    fields:
      - container: u32

  TradeAccept:
    doc: Ticks or clears the player's box.
    from: client
    frame: trade
    opcode: 0x02
    trailing: ignore
    fields:
      - container: u32
      - accepted: {type: bool, stored: u32}

  TradeStatus:
    doc: Says whose boxes are ticked.
    from: server
    frame: trade
    opcode: 0x02
    trailing: ignore
    fields:
      - container: u32
      - accepted: {type: u32, doc: Not zero if the player's is.}
      - partnerAccepted: {type: u32, doc: Not zero if the partner's is.}

  TradeGold:
    doc: Offers money from an account, or reports the partner's offer.
    from: both
    frame: trade
    opcode: 0x03
    trailing: ignore
    fields:
      - container: u32
      - gold: u32
      - platinum: u32

  TradeBalance:
    doc: Gives the money that the player could offer.
    from: server
    frame: trade
    opcode: 0x04
    trailing: ignore
    fields:
      - container: u32
      - gold: u32
      - platinum: u32

  # Bulletin boards

  BoardOpen:
    doc: Opens a bulletin board. Its posts follow as ContainerContents.
    from: server
    frame: board
    opcode: 0x00
    lenient: true
    fields:
      - board: u32
      - name: {type: utf8, count: 30}

  BoardSummary:
    doc: Gives the heading of a post.
    from: server
    frame: board
    opcode: 0x01
    lenient: true
    fields:
      - board: u32
      - post: u32
      - thread: {type: u32, doc: "The post that it answers, or zero."}
      - author: {type: utf8, count: u8, nul: true}
      - subject: {type: utf8, count: u8, nul: true}
      - date: {type: utf8, count: u8, nul: true}

  BoardMessage:
    doc: Gives a whole post and the look of its author.
    from: server
    frame: board
    opcode: 0x02
    lenient: true
    fields:
      - board: u32
      - post: u32
      - author: {type: utf8, count: u8, nul: true}
      - subject: {type: utf8, count: u8, nul: true}
      - date: {type: utf8, count: u8, nul: true}
      - body: u16
      - hue: u16
      - equipment:
          doc: The items that the author wore.
          list: BoardEquipment
          count: u8
          fields:
            - graphic: u16
            - hue: u16
      - lines:
          doc: The text of the post.
          list: BoardLine
          count: u8
          fields:
            # The length covers two NULs from RunUO. A line with only one reads the same.
            - text: {type: utf8, count: {type: u8, offset: 1}, nul: true}
            - _: {type: pad, count: 1}

  BoardMessageRequest:
    doc: Asks for a BoardMessage.
    from: client
    frame: board
    opcode: 0x03
    fields:
      - board: u32
      - post: u32

  BoardSummaryRequest:
    doc: Asks for a BoardSummary.
    from: client
    frame: board
    opcode: 0x04
    fields:
      - board: u32
      - post: u32

  BoardPost:
    doc: Posts a message.
    from: client
    frame: board
    opcode: 0x05
    fields:
      - board: u32
      - thread: {type: u32, doc: "The post that it answers, or zero."}
      - subject: {type: utf8, count: u8, nul: true, lenient: true}
      - lines: {list: {type: utf8, count: u8, nul: true}, count: u8, lenient: true}

  BoardRemove:
    doc: Removes one of the player's posts.
    from: client
    frame: board
    opcode: 0x06
    fields:
      - board: u32
      - post: u32

  # Parties

  PartyInvite:
    doc: Invites a player to the party.
    from: client
    frame: party
    opcode: 0x01
    trailing: ignore
    fields:
      - serial: {type: u32, doc: Zero asks for a target cursor.}

  PartyInvitation:
    doc: Invites the player to a party.
    from: server
    frame: party
    opcode: 0x07
    trailing: ignore
    fields:
      - leader: u32

  PartyAccept:
    doc: Accepts a PartyInvitation.
    from: client
    frame: party
    opcode: 0x08
    trailing: ignore
    fields:
      - leader: u32

  PartyDecline:
    doc: Declines a PartyInvitation.
    from: client
    frame: party
    opcode: 0x09
    trailing: ignore
    fields:
      - leader: u32

  PartyMembers:
    doc: Lists the party, leader first.
    from: server
    frame: party
    opcode: 0x01
    trailing: ignore
    fields:
      - members: {list: u32, count: u8}

  PartyRemove:
    doc: Removes a member from the party, or leaves it.
    from: client
    frame: party
    opcode: 0x02
    trailing: ignore
    fields:
      - serial: u32

  PartyMemberRemoved:
    doc: Says who has left the party and who remains.
    from: server
    frame: party
    opcode: 0x02
    trailing: ignore
    fields:
      - memberCount: u8
      - removed: u32
      - members: {list: u32, count: memberCount}
    examples:
      - name: one member remains
        bytes: BF 000F 00060201 000000F5 000000EF
        value: {removed: 245, members: [239]}

  PartyPrivateSpeech:
    doc: Says something to one member.
    from: client
    frame: party
    opcode: 0x03
    lenient: true
    fields:
      - recipient: u32
      - text: utf16be

  PartyPrivateMessage:
    doc: Shows what a member said to the player alone.
    from: server
    frame: party
    opcode: 0x03
    lenient: true
    fields:
      - sender: u32
      - text: utf16be

  PartySpeech:
    doc: Says something to the whole party.
    from: client
    frame: party
    opcode: 0x04
    lenient: true
    fields:
      - text: utf16be

  PartyMessage:
    doc: Shows what a member said to the whole party.
    from: server
    frame: party
    opcode: 0x04
    lenient: true
    fields:
      - sender: u32
      - text: utf16be

  PartyAllowLoot:
    doc: Says whether the party may loot the player's corpse.
    from: client
    frame: party
    opcode: 0x06
    trailing: ignore
    fields:
      - allow: bool

  # Custom houses

  HouseRevision:
    doc: Lets the client see whether its copy of a HouseDesign is current.
    from: server
    frame: extended
    opcode: 0x1D
    trailing: ignore
    fields:
      - serial: u32
      - revision: u32

  HouseDesignRequest:
    doc: Asks for a HouseDesign.
    from: client
    frame: extended
    opcode: 0x1E
    fields:
      - serial: u32

  HouseDesign:
    doc: Gives the tiles of a custom house.
    from: server
    frame: variable
    opcode: 0xD8
    trailing: ignore
    fields:
      - compression: {type: u8, doc: 3 is zlib.}
      - wantsResponse: bool
      - serial: u32
      - revision: u32
      - tileCount: u16
      - size: u16
        fields:
          - planes:
              doc: The tiles, in layers.
              list: HousePlane
              count: u8
              fields:
                - split: u32
                  into:
                    - mode: {type: u8, mask: 0xF0000000, doc: "The form of the tiles: 0 has x, y and z, 1 has x and y, and 2 is a grid."}
                    - index: {type: u8, mask: 0x0F000000}
                    - inflatedLength: {type: u16, mask: [0x000000F0, 0x00FF0000]}
                    - packedLength: {type: u16, mask: [0x0000000F, 0x0000FF00]}
                - packed: {type: bytes, count: packedLength, doc: A zlib stream. Reading a grid takes the size of the foundation.}

  HouseEditor:
    doc: Starts or ends the editing of a house.
    from: server
    frame: extended
    opcode: 0x20
    trailing: ignore
    fields:
      - serial: u32
      - action: HouseEditorAction
      - graphic: u16
      - x: i16
      - y: i16
      - z: i8

  HouseBackup:
    doc: Saves a copy of the design.
    from: client
    frame: encoded
    opcode: 0x02
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseRestore:
    doc: Returns to the saved copy of the design.
    from: client
    frame: encoded
    opcode: 0x03
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseCommit:
    doc: Builds the design.
    from: client
    frame: encoded
    opcode: 0x04
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseRemoveTile:
    doc: Removes a tile from the design.
    from: client
    frame: encoded
    opcode: 0x05
    fields:
      - _: {type: u8, const: 0}
      - graphic: i32
      - _: {type: u8, const: 0}
      - x: i32
      - _: {type: u8, const: 0}
      - y: i32
      - _: {type: u8, const: 0}
      - z: i32
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseAddTile:
    doc: Adds a tile to the current floor, at an offset from the house's centre.
    from: client
    frame: encoded
    opcode: 0x06
    fields:
      - _: {type: u8, const: 0}
      - graphic: i32
      - _: {type: u8, const: 0}
      - x: i32
      - _: {type: u8, const: 0}
      - y: i32
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}
    examples:
      - name: a wall
        bytes: D7 0019 000000EF 00060000 00008000 00000001 00FFFFFF FF07
        value: {player: 239, graphic: 128, x: 1, y: -1, terminator: 7}

  HouseDesignReceived:
    doc: Answers a HouseDesign that wants a response.
    from: client
    frame: encoded
    opcode: 0x0A
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseCloseEditor:
    doc: Leaves the house editor.
    from: client
    frame: encoded
    opcode: 0x0C
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseAddStairs:
    doc: Adds a flight of stairs to the design.
    from: client
    frame: encoded
    opcode: 0x0D
    fields:
      - _: {type: u8, const: 0}
      - multi: i32
      - _: {type: u8, const: 0}
      - x: i32
      - _: {type: u8, const: 0}
      - y: i32
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseSync:
    doc: Asks for the design that is being edited.
    from: client
    frame: encoded
    opcode: 0x0E
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseClear:
    doc: Empties the design.
    from: client
    frame: encoded
    opcode: 0x10
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseSelectFloor:
    doc: Moves the editor to a floor.
    from: client
    frame: encoded
    opcode: 0x12
    fields:
      - _: {type: u8, const: 0}
      - floor: {type: i32, doc: Floors count from 1.}
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseAddRoof:
    doc: Adds a roof tile to the design.
    from: client
    frame: encoded
    opcode: 0x13
    fields:
      - _: {type: u8, const: 0}
      - graphic: i32
      - _: {type: u8, const: 0}
      - x: i32
      - _: {type: u8, const: 0}
      - y: i32
      - _: {type: u8, const: 0}
      - z: i32
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseRemoveRoof:
    doc: Removes a roof tile from the design.
    from: client
    frame: encoded
    opcode: 0x14
    fields:
      - _: {type: u8, const: 0}
      - graphic: i32
      - _: {type: u8, const: 0}
      - x: i32
      - _: {type: u8, const: 0}
      - y: i32
      - _: {type: u8, const: 0}
      - z: i32
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  HouseRevert:
    doc: Returns to the house as it is built.
    from: client
    frame: encoded
    opcode: 0x1A
    fields:
      - terminator: {type: u8, lenient: true, doc: Servers ignore it.}

  # Mahjong

  MahjongOpen:
    doc: Opens the mahjong table.
    from: server
    frame: mahjong
    opcode: 0x19
    trailing: ignore

  MahjongClose:
    doc: Closes the mahjong table.
    from: server
    frame: mahjong
    opcode: 0x1A
    trailing: ignore

  MahjongPlayers:
    doc: Lists the seats at the table.
    from: server
    frame: mahjong
    opcode: 0x02
    trailing: ignore
    fields:
      - seats:
          doc: The seats and who sits in them.
          list: MahjongSeat
          count: u16
          fields:
            - serial: u32
            - role: {type: u8, doc: 1 for the dealer and 2 for the others.}
            - seat: u8
            - score: i32
            - _: {type: pad, count: 3}
            - openHand: bool
            - name: {type: cp1252, count: 30}
            - absent: bool

  MahjongTileUpdate:
    doc: Updates one tile.
    from: server
    frame: mahjong
    opcode: 0x03
    trailing: ignore
    fields:
      - tile: MahjongTile

  MahjongTiles:
    doc: Lists all the tiles.
    from: server
    frame: mahjong
    opcode: 0x04
    trailing: ignore
    fields:
      - tiles: {list: MahjongTile, count: u16}

  MahjongTable:
    doc: Gives the rules, the dice and the markers.
    from: server
    frame: mahjong
    opcode: 0x05
    trailing: ignore
    fields:
      - _: {type: pad, count: 3}
      - rules: MahjongRules
      - firstDie: u8
      - secondDie: u8
      - wind: MahjongWind
      - dealerY: i16
      - dealerX: i16
      - dealerFacing: MahjongFacing
      - wallBreakY: i16
      - wallBreakX: i16

  MahjongLeave:
    doc: Leaves the game.
    from: client
    frame: mahjong
    opcode: 0x06
    trailing: ignore

  MahjongGivePoints:
    doc: Pays points to a seat.
    from: client
    frame: mahjong
    opcode: 0x0A
    trailing: ignore
    fields:
      - seat: u8
      - points: i32

  MahjongRollDice:
    doc: Rolls the dice.
    from: client
    frame: mahjong
    opcode: 0x0B
    trailing: ignore

  MahjongBuildWalls:
    doc: Shuffles the tiles into walls.
    from: client
    frame: mahjong
    opcode: 0x0C
    trailing: ignore

  MahjongResetScores:
    doc: Resets all scores.
    from: client
    frame: mahjong
    opcode: 0x0D
    trailing: ignore

  MahjongAssignDealer:
    doc: Makes a seat the dealer.
    from: client
    frame: mahjong
    opcode: 0x0F
    trailing: ignore
    fields:
      - seat: u8

  MahjongFreeSeat:
    doc: Removes the player from a seat.
    from: client
    frame: mahjong
    opcode: 0x10
    trailing: ignore
    fields:
      - seat: u8

  MahjongSetRules:
    doc: Changes the rules.
    from: client
    frame: mahjong
    opcode: 0x11
    trailing: ignore
    fields:
      - _: {type: pad, count: 3}
      - rules: MahjongRules

  MahjongMoveWallBreak:
    doc: Moves the marker of the break in the wall.
    from: client
    frame: mahjong
    opcode: 0x15
    trailing: ignore
    fields:
      - y: i16
      - x: i16

  MahjongShowHand:
    doc: Shows or hides the player's hand.
    from: client
    frame: mahjong
    opcode: 0x16
    trailing: ignore
    fields:
      - _: {type: pad, count: 3}
      - openHand: bool

  MahjongMoveTile:
    doc: Moves, turns or flips a tile.
    from: client
    frame: mahjong
    opcode: 0x17
    trailing: ignore
    fields:
      - number: u8
      - oldFacing: MahjongFacing
      - facing: MahjongFacing
      - _: {type: pad, count: 1}
      - faceUp: bool
      - oldY: i16
      - oldX: i16
      - _: {type: pad, count: 1}
      - y: i16
      - x: i16
      - _: {type: pad, count: 1}

  MahjongMoveDealer:
    doc: Moves the dealer's marker.
    from: client
    frame: mahjong
    opcode: 0x18
    trailing: ignore
    fields:
      - facing: MahjongFacing
      - wind: MahjongWind
      - y: i16
      - x: i16

  # Map and macro tools

  PartyPositionsRequest:
    doc: Asks for PartyPositions.
    from: client
    frame: assistant
    opcode: 0x00

  PartyPositions:
    doc: Locates the party members who are out of view.
    from: server
    frame: assistant
    opcode: 0x01
    lenient: true
    fields:
      - members:
          doc: The members and their positions.
          list: PartyPosition
          until: {u32: 0}
          fields:
            - serial: u32
            - x: u16
            - y: u16
            - facet: Facet

  GuildPositionsRequest:
    doc: Asks for GuildPositions.
    from: client
    frame: assistant
    opcode: 0x01
    fields:
      - withPositions: bool

  GuildPositions:
    doc: Lists the guild members who are online, and may locate them.
    from: server
    frame: assistant
    opcode: 0x02
    lenient: true
    fields:
      - withPositions: bool
      - members:
          doc: The members, with their positions if those were asked for.
          list: GuildPosition
          until: {u32: 0}
          fields:
            - serial: u32
            - if: withPositions
              then:
                - x: u16
                - y: u16
                - facet: Facet
                - hitsPercent: u8

  AssistantRules:
    doc: Tells a macro tool which of its features the shard forbids.
    from: server
    frame: assistant
    opcode: 0xFE
    trailing: ignore
    fields:
      - forbidden: {type: u64, doc: One bit for each feature.}

  AssistantRulesAccepted:
    doc: Answers AssistantRules.
    from: client
    frame: assistant
    opcode: 0xFF

  ShardStatistics:
    doc: Answers a shard list's query, on ModernUO.
    from: server
    frame: variable
    opcode: 0x51
    trailing: ignore
    fields:
      - clients: u32
      - items: u32
      - mobiles: u32
      - uptime: u32
      - memory: u64

  # Staff tools

  GodModeRequest:
    doc: Asks to turn the staff client's editing mode on or off.
    from: client
    frame: fixed
    opcode: 0x04
    fields:
      - enabled: bool

  GodMode:
    doc: Answers a GodModeRequest.
    from: server
    frame: fixed
    opcode: 0x2B
    fields:
      - enabled: bool

  GodEdit:
    doc: Places an object from the staff client.
    from: client
    frame: fixed
    opcode: 0x0A
    fields:
      - kind: u8
      - x: u16
      - y: u16
      - graphic: u16
      - z: i8
      - hue: u16

  GodSetHeight:
    doc: Changes the height of the land.
    from: client
    frame: fixed
    opcode: 0x14
    fields:
      - x: u16
      - y: u16
      - z: i8

  GodSetTerrain:
    doc: Paints a rectangle of land.
    from: client
    frame: fixed
    opcode: 0x47
    fields:
      - x: u16
      - y: u16
      - graphic: u16
      - width: u16
      - height: u16

  GodAddRegion:
    doc: Defines a region.
    from: client
    frame: fixed
    opcode: 0x58
    fields:
      - name: {type: cp1252, count: 40}
      - unknown: u32
      - x: u16
      - y: u16
      - width: u16
      - height: u16
      - minZ: i16
      - maxZ: i16
      - description: {type: cp1252, count: 40}
      - sound: u16
      - music: u16
      - nightSound: u16
      - dungeon: bool
      - light: u16

  GodRemoveStatic:
    doc: Removes a static item.
    from: client
    frame: fixed
    opcode: 0x61
    fields:
      - x: u16
      - y: u16
      - z: i16
      - graphic: u16

  GodViewQuery:
    doc: Asks for the staff client's overview.
    from: client
    frame: fixed
    opcode: 0x7E
    fields:
      - kind: u8

  Sequence:
    doc: Carries one number, whose use the public sources do not show.
    from: server
    frame: fixed
    opcode: 0x7B
    fields:
      - number: u8

  TripTime:
    doc: Measures the round trip to the server.
    from: both
    frame: fixed
    opcode: 0xC9
    fields:
      - sequence: u8
      - ticks: {type: u32, doc: The sender's clock in milliseconds.}

  UserTripTime:
    doc: Measures the round trip to the user server.
    from: both
    frame: fixed
    opcode: 0xCA
    fields:
      - sequence: u8
      - ticks: {type: u32, doc: The sender's clock in milliseconds.}

  HelpQueueCount:
    doc: Tells staff how many calls for help are waiting.
    from: server
    frame: fixed
    opcode: 0xCB
    fields:
      - unknown: u16
      - count: u32

  HelpQueueEntry:
    doc: Describes a player's call for help to staff.
    from: server
    frame: variable
    opcode: 0xC3
    trailing: ignore
    fields:
      - unknown1: u32
      - callId: u32
      - caller: u32
      - unknown2: u32
      - _: {type: pad, count: 6}
      - region: {type: cp1252, count: u16}
      - seconds: {type: u32, doc: The time of the call.}
      - facet: {type: Facet, stored: u16}
      - x: i32
      - y: i32
      - z: i32
      - volume: u32
      - rank: u32
      - unknown3: i32
      - kind: u32

  # Sub-commands that this schema does not know

  UnknownExtended:
    doc: Holds any other 0xBF command. Orion's is 0xFACE.
    from: both
    frame: extended
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  UnknownEncoded:
    doc: Holds any other 0xD7 command.
    from: both
    frame: encoded
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  UnknownTrade:
    doc: Holds any other 0x6F command.
    from: both
    frame: trade
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  UnknownBoard:
    doc: Holds any other 0x71 command.
    from: both
    frame: board
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  UnknownMahjong:
    doc: Holds any other 0xDA command.
    from: both
    frame: mahjong
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  UnknownAssistant:
    doc: Holds any other 0xF0 command.
    from: both
    frame: assistant
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  # Packets whose length is known, but not their layout

  OrionLegacy:
    doc: Holds an Orion command in its older framing. The game itself does not use this id.
    from: both
    frame: variable
    opcode: 0xFC
    fields:
      - data: {type: bytes, until: end}

  Unknown03:
    doc: Is a server's use of the speech id, which ClassicUO ignores.
    from: server
    frame: variable
    opcode: 0x03
    fields:
      - data: {type: bytes, until: end}

  HealthBarEnhanced:
    doc: Holds the body of a HealthBar under another id. Before 5.0.0a it is empty and has no length.
    from: server
    frame: fixed
    opcode: 0x16
    fields:
      - if: client >= 5.0.0.1
        then:
          - data: {type: bytes, count: {type: u16, offset: 3}}

  DragEnded:
    doc: Ends the dragging of an item.
    from: server
    frame: fixed
    opcode: 0x28
    fields:
      - data: {type: bytes, count: 4}

  Unknown32:
    doc: Is accepted and ignored by ClassicUO.
    from: server
    frame: fixed
    opcode: 0x32
    fields:
      - data: {type: bytes, count: 1}

  UltimaLive:
    doc: Carries the client's side of the UltimaLive map extension.
    from: client
    frame: variable
    opcode: 0x3F
    fields:
      - data: {type: bytes, until: end}

  UltimaLiveCommand:
    doc: Carries the server's side of the UltimaLive map extension.
    from: server
    frame: variable
    opcode: 0x3F
    fields:
      - data: {type: bytes, until: end}

  UltimaLiveTerrain:
    doc: Replaces the land of one block, in the UltimaLive map extension.
    from: server
    frame: fixed
    opcode: 0x40
    fields:
      - data: {type: bytes, count: 200}

  CreateCharacterEnhanced:
    doc: Creates a character from the Enhanced Client.
    from: client
    frame: variable
    opcode: 0x8D
    fields:
      - data: {type: bytes, until: end, secret: true, doc: It may hold a password.}

  RemoveHighlight:
    doc: Reports that the Enhanced Client no longer highlights a part of its window.
    from: client
    frame: fixed
    opcode: 0xE8
    fields:
      - data: {type: bytes, count: 12}

  UseHotbar:
    doc: Uses a slot of the Kingdom Reborn client's hotbar.
    from: client
    frame: fixed
    opcode: 0xEB
    fields:
      - data: {type: bytes, count: 10}

  GodAddAnimation:
    doc: Defines a tile's animation from the staff client.
    from: client
    frame: fixed
    opcode: 0x48
    fields:
      - data: {type: bytes, count: 72}

  GodResourceQuery:
    doc: Asks about resources from the staff client.
    from: client
    frame: fixed
    opcode: 0x79
    fields:
      - data: {type: bytes, count: 8}

  GodMonitor:
    doc: Asks about the server's state from the staff client.
    from: client
    frame: variable
    opcode: 0x96
    fields:
      - data: {type: bytes, until: end}

  GodSingle:
    doc: Is a game master's command from the staff client.
    from: client
    frame: fixed
    opcode: 0x9D
    fields:
      - data: {type: bytes, count: 50}

  SystemInfo:
    doc: Describes the player's computer, in old clients.
    from: client
    frame: fixed
    opcode: 0xA4
    fields:
      - data: {type: bytes, count: 148}

  Messenger:
    doc: Belongs to the in-game messenger.
    from: both
    frame: fixed
    opcode: 0xBB
    fields:
      - data: {type: bytes, count: 8}

  Semivisible:
    doc: Is accepted and ignored by ClassicUO, which gives it this name.
    from: server
    frame: fixed
    opcode: 0xC4
    fields:
      - data: {type: bytes, count: 5}

  AccountLoginExtended:
    doc: Is another form of AccountLogin.
    from: client
    frame: variable
    opcode: 0xCF
    fields:
      - data: {type: bytes, until: end, secret: true, doc: It may hold a password.}

  ConfigurationFile:
    doc: Carries the client's settings.
    from: both
    frame: variable
    opcode: 0xD0
    fields:
      - data: {type: bytes, until: end}

  TransferLog:
    doc: Reports on a character's transfer between shards.
    from: server
    frame: variable
    opcode: 0xDB
    fields:
      - data: {type: bytes, until: end}

  ClientType:
    doc: Says which kind of client this is.
    from: client
    frame: variable
    opcode: 0xE1
    fields:
      - data: {type: bytes, until: end}

  EncryptionRequest:
    doc: Belongs to the Kingdom Reborn client's encryption.
    from: server
    frame: fixed
    opcode: 0xE3
    fields:
      - if: client >= 6.0.1.3
        then:
          - data: {type: bytes, count: {type: u16, offset: 3}}
        else:
          - data: {type: bytes, count: 76}

  RemoteAdmin:
    doc: Carries a command of RunUO's remote administration, or a shard list's query.
    from: client
    frame: variable
    opcode: 0xF1
    when: server != sphere
    fields:
      - data: {type: bytes, until: end, secret: true, doc: It may hold a password.}

  TimeSyncRequest:
    doc: Asks Sphere for a TimeSync.
    from: client
    frame: fixed
    opcode: 0xF1
    when: server == sphere
    fields:
      - time: {type: u64, doc: The client's clock.}
    examples:
      - name: to Sphere
        bytes: F1 0000018F00000001
        value: {time: 0x18F00000001}

  GlobalChat:
    doc: Carries a stanza of Sphere's chat between shards. It has no length field.
    from: server
    frame: fixed
    opcode: 0xF9
    when: server == sphere
    fields:
      - unknown: u8
      - action: u8
      - stanza: {type: u8, doc: The kind of stanza.}
      - xml: cp1252
    examples:
      - name: an empty element
        bytes: F9 00 B9 01 3C612F3E00
        value: {action: 0xB9, stanza: 1, xml: <a/>}

  FreeShardInfo:
    doc: Is the server's use of the administration id, which ClassicUO ignores.
    from: server
    frame: fixed
    opcode: 0xF1
    fields:
      - if: client >= 7.0.9.0
        then:
          - data: {type: bytes, count: 8}
        else:
          - data: {type: bytes, count: {type: u16, offset: 3}}
