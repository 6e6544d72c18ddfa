# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: minecraft
doc: |
  Minecraft Java Edition from the handshake into the game, as in protocol 765 (version 1.20.4). It has every
  packet of the states before play, and a few of play. The connection is neither compressed nor encrypted.

types:
  VarInt: {type: i32, stored: varint}
  Text: {type: utf8, count: varint}
  Blob: {type: bytes, count: varint}
  NbtText: {type: utf8, count: u16}    # Java's form of UTF-8, which differs for NUL and past U+FFFF

enums:
  State: {type: VarInt, values: {handshake: 0, status: 1, login: 2, configuration: 3, play: 4}}
  ChatMode: {type: VarInt, values: {enabled: 0, commandsOnly: 1, hidden: 2}}
  Hand: {type: VarInt, values: {left: 0, right: 1}}

context:
  state: {type: State, default: handshake, doc: The client's packets move it on.}

frames:
  main:
    - length: {type: VarInt, role: length, of: rest, max: 2097151}
    - id: {type: VarInt, role: opcode}

unions:
  Nbt:
    doc: A tree of named values. On the network its root has no name.
    tag: u8
    cases:
      1: NbtByte
      2: NbtShort
      3: NbtInt
      4: NbtLong
      5: NbtFloat
      6: NbtDouble
      7: NbtBytes
      8: NbtString
      9: NbtList
      10: NbtCompound
      11: NbtInts
      12: NbtLongs

structs:
  NbtByte: {fields: [value: i8]}
  NbtShort: {fields: [value: i16]}
  NbtInt: {fields: [value: i32]}
  NbtLong: {fields: [value: i64]}
  NbtFloat: {fields: [value: f32]}
  NbtDouble: {fields: [value: f64]}
  NbtBytes: {fields: [value: {type: bytes, count: u32}]}
  NbtString: {fields: [value: NbtText]}
  NbtList:
    fields:
      - kind: {type: u8, doc: The tag of every item. An empty list may say 0.}
      - items: {list: {type: Nbt, tag: kind}, count: u32}
  NbtCompound: {fields: [entries: {list: NbtEntry, until: {u8: 0}}]}
  NbtEntry: {fields: [kind: u8, name: NbtText, value: {type: Nbt, tag: kind}]}
  NbtInts: {fields: [values: {list: i32, count: u32}]}
  NbtLongs: {fields: [values: {list: i64, count: u32}]}

  Property:
    fields: [name: Text, value: Text, signature: {type: Text, nullable: true}]
  Tag:
    fields: [name: Text, ids: {list: VarInt, count: varint}]
  RegistryTags:
    fields: [registry: Text, tags: {list: Tag, count: varint}]
  Place:
    fields:
      - dimension: Text
      - split: u64
        into:
          - x: {type: i32, mask: 0xFFFFFFC000000000}
          - z: {type: i32, mask: 0x0000003FFFFFF000}
          - y: {type: i16, mask: 0x0000000000000FFF}

packets:
  Handshake:
    from: client
    opcode: 0
    when: state == handshake
    sets: {state: next}
    fields: [protocolVersion: VarInt, host: Text, port: u16, next: {type: State, min: status, max: login}]
    examples:
      - name: ask for the status
        bytes: 0E 00 FD05 07 6D632E74657374 63DD 01
        value: {protocolVersion: 765, host: mc.test, port: 25565, next: status}
      - name: a modded client adds to the host
        bytes: 14 00 FD05 0D 6D632E74657374 00 464F524745 63DD 02
        value: {protocolVersion: 765, host: "mc.test\0FORGE", port: 25565, next: login}

  StatusRequest:
    from: client
    opcode: 0
    when: state == status
    examples: [{name: it has only a header, bytes: 01 00}]
  Status:
    from: server
    opcode: 0
    when: state == status
    fields: [json: Text]
  Ping:
    doc: The server sends the payload back.
    from: both
    opcode: 1
    when: state == status
    fields: [payload: i64]

  LoginStart:
    from: client
    opcode: 0
    when: state == login
    fields: [name: Text, uuid: guid]
  EncryptionResponse:
    from: client
    opcode: 1
    when: state == login
    fields: [sharedSecret: Blob, verifyToken: Blob]
  PluginResponse:
    from: client
    opcode: 2
    when: state == login
    fields:
      - messageId: VarInt
      - understood: bool
      - {if: understood, then: [data: {type: bytes, until: end}]}
  LoginAcknowledged: {from: client, opcode: 3, when: state == login, sets: {state: configuration}}

  Disconnect:
    from: server
    opcode: 0
    when: state == login
    fields: [reason: {type: Text, doc: A text component in JSON.}]
  EncryptionRequest:
    from: server
    opcode: 1
    when: state == login
    fields: [serverId: Text, publicKey: Blob, verifyToken: Blob]
  LoginSuccess:
    from: server
    opcode: 2
    when: state == login
    fields: [uuid: guid, name: Text, properties: {list: Property, count: varint}]
  SetCompression:
    from: server
    opcode: 3
    when: state == login
    fields: [threshold: {type: VarInt, doc: A negative one leaves compression off.}]
    examples: [{name: "off", bytes: 06 03 FFFFFFFF0F, value: {threshold: -1}}]
  PluginRequest:
    from: server
    opcode: 4
    when: state == login
    fields: [messageId: VarInt, channel: Text, data: {type: bytes, until: end}]

  ClientInformation:
    from: client
    opcode: 0
    when: state == configuration
    fields:
      - locale: Text
      - viewDistance: i8
      - chatMode: ChatMode
      - chatColors: bool
      - skinParts: u8
      - mainHand: Hand
      - filtersText: bool
      - allowsListing: bool
  ClientPluginMessage:
    from: client
    opcode: 1
    when: state == configuration
    fields: [channel: Text, data: {type: bytes, until: end}]
  ConfigurationAcknowledged: {from: client, opcode: 2, when: state == configuration, sets: {state: play}}
  ConfigurationKeepAlive: {from: both, opcode: 3, when: state == configuration, fields: [number: i64]}
  ConfigurationPing: {from: both, opcode: 4, when: state == configuration, fields: [number: i32]}
  ResourcePackResponse: {from: client, opcode: 5, when: state == configuration, fields: [pack: guid, result: VarInt]}

  ServerPluginMessage:
    from: server
    opcode: 0
    when: state == configuration
    fields: [channel: Text, data: {type: bytes, until: end}]
  ConfigurationDisconnect: {from: server, opcode: 1, when: state == configuration, fields: [reason: Nbt]}
  FinishConfiguration: {from: server, opcode: 2, when: state == configuration}
  RegistryData:
    from: server
    opcode: 5
    when: state == configuration
    fields: [registries: Nbt]
    examples:
      - name: a compound that holds a list of two bytes
        bytes: 0E 05 0A 09 0001 61 01 00000002 07 08 00
        value:
          registries:
            NbtCompound:
              entries: [{name: a, value: {NbtList: {kind: 1, items: [NbtByte: {value: 7}, NbtByte: {value: 8}]}}}]
  RemoveResourcePack:
    from: server
    opcode: 6
    when: state == configuration
    fields: [pack: {type: guid, nullable: true, doc: With none it removes all.}]
  AddResourcePack:
    from: server
    opcode: 7
    when: state == configuration
    fields: [pack: guid, url: Text, hash: Text, forced: bool, prompt: {type: Nbt, nullable: true}]
  FeatureFlags: {from: server, opcode: 8, when: state == configuration, fields: [features: {list: Text, count: varint}]}
  UpdateTags: {from: server, opcode: 9, when: state == configuration, fields: [registries: {list: RegistryTags, count: varint}]}

  ConfirmTeleport: {from: client, opcode: 0x00, when: state == play, fields: [teleportId: VarInt]}
  ReconfigurationAcknowledged: {from: client, opcode: 0x0B, when: state == play, sets: {state: configuration}}
  KeepAliveAnswer: {from: client, opcode: 0x15, when: state == play, fields: [number: i64]}
  Move: {from: client, opcode: 0x17, when: state == play, fields: [x: f64, y: f64, z: f64, onGround: bool]}

  PlayDisconnect: {from: server, opcode: 0x1B, when: state == play, fields: [reason: Nbt]}
  KeepAlive: {from: server, opcode: 0x24, when: state == play, fields: [number: i64]}
  JoinGame:
    from: server
    opcode: 0x29
    when: state == play
    fields:
      - entityId: i32
      - hardcore: bool
      - dimensions: {list: Text, count: varint}
      - maxPlayers: VarInt
      - viewDistance: VarInt
      - simulationDistance: VarInt
      - reducedDebugInfo: bool
      - respawnScreen: bool
      - limitedCrafting: bool
      - dimensionType: Text
      - dimension: Text
      - hashedSeed: i64
      - gameMode: u8
      - previousGameMode: i8
      - debug: bool
      - flat: bool
      - lastDeath: {type: Place, nullable: true}
      - portalCooldown: VarInt
  Teleport:
    from: server
    opcode: 0x3E
    when: state == play
    fields: [x: f64, y: f64, z: f64, yaw: f32, pitch: f32, relative: u8, teleportId: VarInt]
  StartConfiguration: {from: server, opcode: 0x67, when: state == play}
  SystemChat: {from: server, opcode: 0x69, when: state == play, fields: [content: Nbt, overlay: bool]}
