pktgen: 1
protocol: orion
doc: |
  The commands that a shard exchanges with the Orion client and its assistant,
  inside Ultima Online's extended packet 0xBF.

frames:
  orion:
    doc: Sub-command 0xFACE of the extended packet.
    fields:
      - id: {type: u8, const: 0xBF}
      - length: {type: u16, role: length}
      - subcommand: {type: u16, const: 0xFACE}
      - command: {type: u16, role: opcode}
  legacy:
    doc: Packet 0xFC, which older Orion clients use for three of the commands.
    fields:
      - id: {type: u8, const: 0xFC}
      - length: {type: u16, role: length}
      - command: {type: u16, role: opcode}

enums:
  ReplaceMode:
    type: u8
    doc: What happens to the replacements that the client already has.
    values:
      reset: {value: 0, doc: They are dropped for this tile type and season.}
      extend: {value: 1, doc: They stay.}
  TileType: {type: u8, doc: A table of tile art., values: {land: 0, static: 1}}
  Season: {type: u8, doc: A season of the game world., values: {spring: 0, summer: 1, fall: 2, winter: 3, desolation: 4}}
  ShakeMode:
    type: u8
    doc: How an earthquake's strength changes over its duration.
    values: {constant: 0, fadeIn: 1, fadeOut: 2, fadeInAndOut: 3}
  TintMode:
    type: u8
    doc: What a tint covers, and whether the light level still applies.
    values:
      "off": 0
      exceptLights: {value: 1, doc: Light sources keep their colour; the light level is ignored.}
      everything: {value: 2, doc: Light sources are tinted too; the light level is ignored.}
      exceptLightsShaded: {value: 3, doc: Light sources keep their colour; the light level applies.}
      everythingShaded: {value: 4, doc: Light sources are tinted too; the light level applies.}
  TextType: {type: u8, doc: The encoding of floating text., values: {ascii: 0, unicode: 1}}
  TextMotion:
    type: u8
    doc: Where floating text drifts.
    values: {up: 0, right: 1, down: 2, left: 3, upRight: 4, upLeft: 5, downRight: 6, downLeft: 7, still: 8}
  TimerPosition:
    type: u8
    doc: Where a timer sits in the game window, or an icon beside its timer.
    values:
      left: 0
      right: 1
      top: 2
      bottom: 3
      topLeft: 4
      topRight: 5
      bottomLeft: 6
      bottomRight: 7
      aboveCharacter: {value: 8, doc: Not for icons.}
      belowCharacter: {value: 9, doc: Not for icons.}
      custom: {value: 10, doc: The coordinates alone decide.}
  TimerShape: {type: u16, doc: The outline of a timer., values: {circle: 0, rectangle: 1, line: 2}}
  AuraKey:
    type: u8
    doc: How the items that get an aura are picked.
    values: {graphic: 0, serial: 1}
  AuraRemoval:
    type: u8
    doc: Which auras go.
    values:
      graphic: {value: 0, doc: Those of the listed graphics.}
      serial: {value: 1, doc: Those of the listed items.}
      allGraphics: {value: 2, doc: All that were added by graphic.}
      allSerials: {value: 3, doc: All that were added by serial.}
  GraphicTable:
    type: u8
    doc: A table of the client's images.
    values:
      landArt: {value: 0, doc: Indexes go up to 0x3FFF.}
      staticArt: 1
      gumpArt: 2
      landTexture: {value: 3, doc: Indexes go up to 0x3FFF.}
      light: {value: 4, doc: Indexes go up to 100.}

flags:
  ClientFeatures:
    type: u32
    doc: Client options that a shard can allow. A set bit allows its option.
    values:
      drawCharactersStatusInWorld: {value: 0x1, doc: Hit points drawn beside characters.}
      changeTreesToStumps: 0x2
      markingCaves: 0x4
      noVegetation: 0x8
      noFieldsAnimation: 0x10
      coloredCharactersState: {value: 0x20, doc: Characters coloured by their condition.}
      tiledFields: {value: 0x40, doc: Spell fields drawn as flat tiles.}
      drawAura: 0x80
      noDrawRoofs: {value: 0x100, doc: The last flag that the legacy frame knows.}
      boxhack: {value: 0x200, doc: Containers that stay open.}
      availableDarkNights: 0x400
      availableObjectHandles: 0x800
      pullStatusbarsFromArea: {value: 0x1000, doc: Status bars for everyone in a dragged box.}
      newTransparentFoliages: 0x2000
      clearingTheWay: 0x4000
      autoOpenDoors: 0x8000
      autoFollow: {value: 0x10000, doc: Following a character with Alt and a click.}
      highlightSpellAreas: 0x20000
      fullStaticTransparency: {value: 0x40000, doc: A transparency circle that covers the whole screen.}
      replaceImages: {value: 0x80000, doc: The player's own art from a folder.}
      worldMapGump: 0x100000
      griddedContainerGumps: 0x200000
      outOfRangeStatusbarGumps: 0x400000
      enableEffectLights: {value: 0x800000, doc: Effects that give off light.}
      all: {value: 0xFFFFFFFF, doc: What the client assumes until it is told otherwise.}
  AssistantOptions:
    type: u64
    doc: Assistant options that a shard can allow. Bits 0x80 and 0x400 are reserved.
    values:
      corpsesAutoOpen: 0x1
      stealthStepCounter: 0x2
      soundFilter: 0x4
      lightFilter: 0x8
      weatherFilter: 0x10
      seasonFilter: 0x20
      noDeathScreen: 0x40
      tracker: {value: 0x100, doc: An arrow to the last corpse or treasure.}
      loopedMacro: 0x200
      fastRotation: {value: 0x800, doc: Turning with next to no delay.}
      recurseContainersSearch: 0x1000
      autostart: {value: 0x2000, doc: A script that runs at login.}
      ignoreStaminaCheck: {value: 0x4000, doc: Walking into characters whatever the stamina.}
      partyAgent: 0x8000
      shopAgent: 0x10000
      minimizeToTray: 0x20000
      soundEcho: {value: 0x40000, doc: Sounds noted in the journal.}
      animationEcho: {value: 0x80000, doc: Animations noted in the journal.}
      effectEcho: {value: 0x100000, doc: Effects noted in the journal.}
      mapEcho: {value: 0x200000, doc: Map coordinates noted in the journal.}
      speechFilter: 0x400000
      textReplace: 0x800000
      reconnector: 0x1000000
      organizer: 0x2000000
      autoloot: 0x4000000
      recountContainers: {value: 0x8000000, doc: Item counts that include the backpack's bags.}
      scavenger: 0x10000000
      all: 0xFFFFFFFFFFFFFFFF
  ScriptGroups:
    type: u64
    doc: Groups of script functions that a shard can allow.
    values:
      information: 0x1
      textWindow: 0x2
      searchContainer: 0x4
      searchGround: 0x8
      moving: 0x10
      resend: {value: 0x20, doc: Asking the server to send the world again.}
      journal: 0x40
      renameMounts: 0x80
      shopBuy: 0x100
      shopSell: 0x200
      hide: {value: 0x400, doc: Hiding objects from view.}
      moveItems: 0x800
      morphing: 0x1000
      emoteActions: 0x2000
      findTypeOrIgnore: 0x4000
      findArrays: {value: 0x8000, doc: Searching with saved lists.}
      optionsAccess: 0x10000
      searchCorpse: 0x20000
      extendedMenu: 0x40000
      buffs: 0x80000
      secureTrading: 0x100000
      friendList: 0x200000
      enemyList: 0x400000
      fontColor: 0x800000
      extendedTargetTile: 0x1000000
      launch: {value: 0x2000000, doc: Starting other programs.}
      removedPtrPosition: {value: 0x4000000, doc: Where a target was last seen.}
      extendedGump: 0x8000000
      characterProperties: 0x10000000
      characterProfile: 0x20000000
      prompts: 0x40000000
      statusbars: 0x80000000
      logOut: 0x100000000
      timers: 0x200000000
      contextMenu: 0x400000000
      displayTimers: 0x800000000
      gumpHandling: 0x1000000000
      tileHandling: 0x2000000000
      extendedTextDialogs: 0x4000000000
      httpRequests: 0x8000000000
      tcpUdpSockets: 0x10000000000
      all: 0xFFFFFFFFFFFFFFFF
  TimerStyle:
    type: u16
    doc: How a timer is drawn.
    values: {animated: 0x1, vertical: 0x2}

structs:
  TileRange:
    doc: A run of tile ids.
    fields: [start: u16, end: u16]
  TileReplacement:
    doc: A tile and what is drawn in its place.
    fields:
      - original: u16
      - replacement: {type: u16, doc: Zero hides the tile.}
  ColorStage:
    doc: The colours that a timer takes on at some point of its run.
    fields:
      - percent: {type: u8, max: 100, doc: A later stage with the same percentage replaces this one.}
      - textColor: u16
      - backgroundColor: {type: u32, doc: AARRGGBB.}
      - iconColor: u16
  CustomGraphic:
    doc: An image that the client downloads.
    fields:
      - index: {type: u16, doc: Its place in the table.}
      - crc32: {type: u32, doc: Compared with the client's cached copy; zero skips that.}
      - saveToDisk: bool
      - link: utf16be
  PaperdollImage:
    doc: A gump drawn on a paperdoll.
    fields:
      - gump: u16
      - color: u16
      - offsetX: i16
      - offsetY: i16
      - width: {type: u16, doc: Zero keeps the gump's own.}
      - height: {type: u16, doc: Zero keeps the gump's own.}

packets:
  Features:
    doc: Says which client options the shard allows.
    from: server
    frame: [orion, legacy]
    opcode: 0x32
    fields:
      - flags: ClientFeatures
    examples:
      - name: stumps and doors
        bytes: BF 000B FACE 0032 00008002
        value: {flags: [changeTreesToStumps, autoOpenDoors]}
      - name: for an old client
        bytes: FC 0009 0032 00000100
        value: {flags: [noDrawRoofs], frame: legacy}

  IgnoreTilesInFilters:
    doc: Lists tiles that filters such as trees-to-stumps must leave alone.
    from: server
    frame: [orion, legacy]
    opcode: 0x33
    fields:
      - singleTiles: {list: u16, count: u16}
      - ranges: {list: TileRange, count: u16}
    examples:
      - name: two tiles and a range
        bytes: BF 0013 FACE 0033 0002 0CCA 0CCD 0001 0CD0 0CE8
        value: {singleTiles: [0x0CCA, 0x0CCD], ranges: [{start: 0x0CD0, end: 0x0CE8}]}

  VersionRequest:
    doc: Asks for the client's Version.
    from: server
    frame: [orion, legacy]
    opcode: 0x34
    examples:
      - {name: request, bytes: BF 0007 FACE 0034, value: {}}

  Version:
    doc: The client's version, in answer to VersionRequest.
    from: client
    frame: [orion, legacy]
    opcode: 0x34
    fields: [major: u8, minor: u8, revision: u8, build: u8]
    examples:
      - name: version 1.0.3.2
        bytes: BF 000B FACE 0034 01 00 03 02
        value: {major: 1, minor: 0, revision: 3, build: 2}
      - name: from an old client
        bytes: FC 0009 0034 01 00 03 02
        value: {major: 1, minor: 0, revision: 3, build: 2, frame: legacy}

  SeasonTilesControl:
    doc: Sets the tiles that the client swaps in one season.
    from: server
    frame: orion
    opcode: 0x35
    fields:
      - mode: ReplaceMode
      - tileType: TileType
      - season: Season
      - replaces: {list: TileReplacement, count: u16, doc: In order; a tile may be listed twice.}
    examples:
      - name: snow on grass
        bytes: BF 0010 FACE 0035 01 00 03 0001 0003 011A
        value: {mode: extend, tileType: land, season: winter, replaces: [{original: 0x0003, replacement: 0x011A}]}

  Earthquake:
    doc: |
      Shakes the screen. With an epicentre, the shaking weakens with the player's
      distance from it, and stops at the edge of the update range.
    from: server
    frame: orion
    opcode: 0x36
    fields:
      - magnitude: {type: u8, max: 30, doc: "How far the screen moves, in pixels."}
      - mode: ShakeMode
      - duration: {type: u32, doc: In milliseconds.}
      - x: {type: u16, doc: "The epicentre; with 0, 0 there is none."}
      - y: u16
    examples:
      - name: a tremor that dies down
        bytes: BF 0011 FACE 0036 0C 02 00001388 05D8 065C
        value: {magnitude: 12, mode: fadeOut, duration: 5000, x: 1496, y: 1628}

  GameWindowColor:
    doc: Tints the game window. White is the usual colour.
    from: server
    frame: orion
    opcode: 0x37
    fields:
      - r: u8
      - g: u8
      - b: u8
      - mode: TintMode
      - speed: {type: u16, optional: true, doc: "The pace of the change in milliseconds; zero, the default, is at once."}
      - timeout: {type: u32, optional: true, doc: "When the tint ends, in milliseconds; zero, the default, is never."}
      - startR: {type: u8, optional: true, doc: "The colour to start from; by default the light's colour or white, as the mode has it."}
      - startG: {type: u8, optional: true}
      - startB: {type: u8, optional: true}
    examples:
      - name: red at once
        bytes: BF 000B FACE 0037 FF 40 40 01
        value: {r: 255, g: 64, b: 64, mode: exceptLights}
      - name: blue for ten seconds
        bytes: BF 0011 FACE 0037 40 40 FF 02 0032 00002710
        value: {r: 64, g: 64, b: 255, mode: everything, speed: 50, timeout: 10000}

  FastTextPrint:
    doc: Shows text that floats away from an object.
    from: server
    frame: orion
    opcode: 0x38
    fields:
      - serial: u32
      - color: u16
      - font: u8
      - textType: TextType
      - switch: textType
        cases:
          ascii:
            - text: ascii
          unicode:
            - text: utf16be
      - moveMode: TextMotion
      - grow: {type: bool, doc: The text swells as it appears.}
      - duration: {type: u16, doc: In milliseconds.}
    examples:
      - name: damage
        bytes: BF 0017 FACE 0038 00000001 0021 03 00 2D313200 00 01 05DC
        value: {serial: 1, color: 0x21, font: 3, textType: ascii, text: "-12", moveMode: up, grow: true, duration: 1500}
      - name: in Russian
        bytes: BF 0019 FACE 0038 00000001 0044 01 01 041E04390000 08 00 03E8
        value: {serial: 1, color: 0x44, font: 1, textType: unicode, text: Ой, moveMode: still, duration: 1000}

  AddDisplayTimer:
    doc: Shows a countdown.
    from: server
    frame: orion
    opcode: 0x39
    fields:
      - timerId: {type: u32, doc: "The client ignores ids 0xFACE0000 to 0xFACEFFFF, which are the assistant's."}
      - position: TimerPosition
      - split: u32
        into:
          - shape: {type: TimerShape, mask: 0x0000FFFF}
          - style: {type: TimerStyle, mask: 0xFFFF0000}
      - lifetime: {type: u32, doc: In milliseconds.}
      - x: {type: i16, doc: "An offset from the position or, if that is custom, a place on the screen."}
      - y: i16
      - hasName: bool
      - if: hasName
        then:
          - name: {type: utf16be, doc: May be empty.}
          - font: {type: u8, doc: Of the name and the counter.}
          - textColor: u16
      - backgroundColor: {type: u32, doc: AARRGGBB.}
      - reverse: {type: bool, doc: The animation runs backwards.}
      - showCounter: bool
      - serial: {type: u32, doc: The object that the timer follows; zero is the player.}
      - if: shape == circle
        then:
          - radius: u16
        else:
          - width: u16
          - height: u16
      - hasIcon: bool
      - if: hasIcon
        then:
          - iconPosition: TimerPosition
          - iconGraphic: u16
          - iconColor: u16
          - iconX: {type: i16, doc: "An offset; for a custom position, from the timer's centre."}
          - iconY: i16
          - iconWidth: u16
          - iconHeight: u16
      - colorStages: {list: ColorStage, count: u8}
    examples:
      - name: a circle over the player
        bytes: BF 0027 FACE 0039 00000001 08 00010000 00001388 0000 FFEC 00 FF00FF00 00 01 00000000 0010 00 00
        value:
          timerId: 1
          position: aboveCharacter
          shape: circle
          style: [animated]
          lifetime: 5000
          y: -20
          backgroundColor: 0xFF00FF00
          showCounter: true
          radius: 16
      - name: a named bar with an icon
        bytes: >-
          BF 004C FACE 0039 00000002 02 00010001 00001F40 0000 0000 01 004800650061006C0000 01 0044 FF0000FF 01 00 00000000
          0064 0014 01 00 0E21 0000 FFFE 0000 0016 0016 01 19 0021 FFFF0000 0000
        value:
          timerId: 2
          position: top
          shape: rectangle
          style: [animated]
          lifetime: 8000
          hasName: true
          name: Heal
          font: 1
          textColor: 0x44
          backgroundColor: 0xFF0000FF
          reverse: true
          width: 100
          height: 20
          hasIcon: true
          iconPosition: left
          iconGraphic: 0x0E21
          iconX: -2
          iconWidth: 22
          iconHeight: 22
          colorStages: [{percent: 25, textColor: 0x21, backgroundColor: 0xFFFF0000}]

  RemoveDisplayTimer:
    doc: Takes a countdown away.
    from: server
    frame: orion
    opcode: 0x3A
    fields:
      - timerId: {type: u32, doc: 0xFFFFFFFF removes all but the assistant's.}
    examples:
      - {name: all timers, bytes: BF 000B FACE 003A FFFFFFFF, value: {timerId: 0xFFFFFFFF}}

  ChangePlayerWalkSpeed:
    doc: Sets how many milliseconds a step takes. The shard's own speed check must be changed to match.
    from: server
    frame: orion
    opcode: 0x3B
    fields: [walkDelay: u16, runDelay: u16, mountWalkDelay: u16, mountRunDelay: u16]
    examples:
      - name: the usual pace
        bytes: BF 000F FACE 003B 0190 00C8 00C8 0064
        value: {walkDelay: 400, runDelay: 200, mountWalkDelay: 200, mountRunDelay: 100}

  AddItemAura:
    doc: Draws a glow under items.
    from: server
    frame: orion
    opcode: 0x3C
    fields:
      - type: AuraKey
      - if: type == graphic or type == serial
        then:
          - items:
              count: u16
              list:
                type: ItemAura
                doc: A glow, and the item or graphic that gets it.
                fields:
                  - switch: type
                    cases:
                      graphic:
                        - graphic: u16
                      serial:
                        - serial: u32
                  - color: {type: u32, doc: AARRGGBB.}
                  - offsetX: {type: i16, doc: In pixels.}
                  - offsetY: i16
                  - radius: {type: u8, doc: A character's aura has 30.}
                  - saturation: {type: u8, max: 5, doc: A character's aura has 3.}
        else: error
    examples:
      - name: gold coins
        bytes: BF 0016 FACE 003C 00 0001 0EED FFFFD700 0000 FFFC 1E 03
        value: {type: graphic, items: [{graphic: 0x0EED, color: 0xFFFFD700, offsetY: -4, radius: 30, saturation: 3}]}
      - name: one item
        bytes: BF 0018 FACE 003C 01 0001 40000123 FF00FF00 0000 0000 14 05
        value: {type: serial, items: [{serial: 0x40000123, color: 0xFF00FF00, radius: 20, saturation: 5}]}

  RemoveItemAura:
    doc: Takes the glow from items.
    from: server
    frame: orion
    opcode: 0x3D
    fields:
      - type: AuraRemoval
      - switch: type
        cases:
          graphic:
            - graphics: {list: u16, count: u16}
          serial:
            - serials: {list: u32, count: u16}
          allGraphics, allSerials:
            - count: {type: u16, const: 0}
    examples:
      - {name: gold coins, bytes: BF 000C FACE 003D 00 0001 0EED, value: {type: graphic, graphics: [0x0EED]}}
      - {name: every single item, bytes: BF 000A FACE 003D 03 0000, value: {type: allSerials}}

  DoubleClickOnMapNotificationRequest:
    doc: Turns DoubleClickOnMapNotification on or off.
    from: server
    frame: orion
    opcode: 0x3E
    fields:
      - enabled: bool
    examples:
      - {name: turn on, bytes: BF 0008 FACE 003E 01, value: {enabled: true}}

  DoubleClickOnMapNotification:
    doc: Reports a double click on land, a static or a part of a multi.
    from: client
    frame: orion
    opcode: 0x3E
    fields:
      - graphic: {type: u16, doc: Zero for land.}
      - x: u16
      - y: u16
      - z: i8
    examples:
      - name: a tree in a hollow
        bytes: BF 000E FACE 003E 0CCA 05D8 065C FB
        value: {graphic: 0x0CCA, x: 1496, y: 1628, z: -5}

  AddCustomGraphic:
    doc: Adds images to one of the client's tables, or replaces some.
    from: server
    frame: orion
    opcode: 0x3F
    fields:
      - table: GraphicTable
      - images: {list: CustomGraphic, count: u16}
    examples:
      - name: one gump
        bytes: BF 001D FACE 003F 02 0001 0100 00000000 01 0061002E0070006E00670000
        value: {table: gumpArt, images: [{index: 0x100, saveToDisk: true, link: a.png}]}

  RemoveCustomGraphic:
    doc: Drops images that AddCustomGraphic put in a table.
    from: server
    frame: orion
    opcode: 0x40
    fields:
      - table: GraphicTable
      - indexes:
          list: u16
          count: u16
          sentinel:
            clearAll: {value: 0xFFFF, doc: Drops all of the table's images. The list must then be empty.}
    examples:
      - {name: one gump, bytes: BF 000C FACE 0040 02 0001 0100, value: {table: gumpArt, indexes: [0x100]}}
      - {name: all lights, bytes: BF 000A FACE 0040 04 FFFF, value: {table: light, clearAll: true}}

  ManageOption:
    doc: Sets one of the client's options.
    from: server
    frame: orion
    opcode: 0x42
    fields:
      - option: {type: u16, doc: 110 shows characters' names; no other number is documented.}
      - value: u16
    examples:
      - {name: hide names, bytes: BF 000B FACE 0042 006E 0000, value: {option: 110, value: 0}}

  SummaryInformationRequest:
    doc: Asks for the client's SummaryInformation.
    from: server
    frame: orion
    opcode: 0x43
    examples:
      - {name: request, bytes: BF 0007 FACE 0043, value: {}}

  SummaryInformation:
    doc: The client's account of itself, in answer to SummaryInformationRequest.
    from: client
    frame: orion
    opcode: 0x43
    fields:
      - content: {type: utf8, doc: Its format is not documented.}
    examples:
      - {name: short text, bytes: BF 000A FACE 0043 6F6B00, value: {content: ok}}

  HumanoidAnimationInfo:
    doc: Tells the client how to draw a humanoid body.
    from: server
    frame: orion
    opcode: 0x44
    fields:
      - animation: {type: u16, doc: 0xFFFF is the player's present one.}
      - deadAnimation: {type: u16, doc: 0xFFFF is none.}
      - paperdollGump: {type: u16, doc: 0xFFFF is none.}
    examples:
      - name: a woman
        bytes: BF 000D FACE 0044 0191 0193 000D
        value: {animation: 0x191, deadAnimation: 0x193, paperdollGump: 0x0D}

  SetExtraPaperdollData:
    doc: Draws images between a paperdoll's body and its clothes. They cannot be clicked.
    from: server
    frame: orion
    opcode: 0x45
    fields:
      - serial: u32
      - items: {list: PaperdollImage, count: u16}
    examples:
      - name: one image
        bytes: BF 0019 FACE 0045 00000001 0001 C5D2 0000 000A FFF6 0000 0000
        value: {serial: 1, items: [{gump: 0xC5D2, offsetX: 10, offsetY: -10}]}

  CustomPaperdollGump:
    doc: Changes the body on one character's paperdoll.
    from: server
    frame: orion
    opcode: 0x46
    fields:
      - serial: u32
      - gump: u16
    examples:
      - {name: a woman's body, bytes: BF 000D FACE 0046 00000001 000D, value: {serial: 1, gump: 0x0D}}

  SetNewTargetSystemSerial:
    doc: Picks the object that the client's new target system points at.
    from: server
    frame: orion
    opcode: 0x47
    fields:
      - serial: u32
    examples:
      - {name: a creature, bytes: BF 000B FACE 0047 00001234, value: {serial: 0x1234}}

  AssistantFeatures:
    doc: Says which assistant options and script functions the shard allows.
    from: server
    frame: orion
    opcode: 0x8001
    fields:
      - optionFlags: AssistantOptions
      - scriptGroupFlags: ScriptGroups
    examples:
      - name: a few of each
        bytes: BF 0017 FACE 8001 0000000000000801 0000000200000040
        value: {optionFlags: [corpsesAutoOpen, fastRotation], scriptGroupFlags: [journal, timers]}

  AssistantVersionRequest:
    doc: Asks for the AssistantVersion.
    from: server
    frame: orion
    opcode: 0x8002
    examples:
      - {name: request, bytes: BF 0007 FACE 8002, value: {}}

  AssistantVersion:
    doc: The assistant's version, in answer to AssistantVersionRequest.
    from: client
    frame: orion
    opcode: 0x8002
    fields: [major: u8, minor: u8, revision: u8, build: u8]
    examples:
      - name: version 3.0.1.2
        bytes: BF 000B FACE 8002 03 00 01 02
        value: {major: 3, minor: 0, revision: 1, build: 2}
