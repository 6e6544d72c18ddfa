# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: a2s
doc: Valve's server queries. The Ship's extra fields are left out.
endian: little
datagram: true

context:
  goldSource: {type: bool, default: false, doc: "The server runs the first Half-Life's engine, which numbers its parts in one byte."}

enums:
  ServerKind: {type: u8, values: {dedicated: 0x64, listen: 0x6C, relay: 0x70}}
  System: {type: u8, values: {linux: 0x6C, windows: 0x77, mac: 0x6D, oldMac: 0x6F}}
flags:
  Extra: {type: u8, values: {gameId: 0x01, steamId: 0x10, keywords: 0x20, spectator: 0x40, port: 0x80}}

frames:
  whole:
    - _: {type: i32, const: -1}
    - id: {type: u8, role: opcode}
  part:
    - _: {type: i32, const: -2}

packets:
  InfoRequest:
    from: client
    frame: whole
    opcode: 0x54
    fields:
      - _: {type: ascii, const: Source Engine Query}
      - challenge: {type: i32, optional: true, doc: Sent once the server has asked for it.}
  PlayersRequest: {from: client, frame: whole, opcode: 0x55, fields: [challenge: {type: i32, doc: -1 asks for one.}]}
  RulesRequest: {from: client, frame: whole, opcode: 0x56, fields: [challenge: {type: i32, doc: -1 asks for one.}]}

  Challenge:
    from: server
    frame: whole
    opcode: 0x41
    fields: [challenge: i32]
    examples: [{name: a challenge, bytes: FFFFFFFF 41 78563412, value: {challenge: 0x12345678}}]
  Info:
    from: server
    frame: whole
    opcode: 0x49
    fields:
      - version: u8
      - name: {type: utf8, lenient: true, doc: A server may cut it inside a letter.}
      - map: {type: utf8, lenient: true}
      - folder: utf8
      - game: {type: utf8, lenient: true}
      - app: u16
      - players: u8
      - maxPlayers: u8
      - bots: u8
      - kind: ServerKind
      - os: System
      - private: bool
      - vac: bool
      - gameVersion: utf8
      - extra: {type: Extra, optional: true}
      - {if: extra & port, then: [port: u16]}
      - {if: extra & steamId, then: [steamId: u64]}
      - {if: extra & spectator, then: [spectatorPort: u16, spectatorName: utf8]}
      - {if: extra & keywords, then: [keywords: {type: utf8, lenient: true}]}
      - {if: extra & gameId, then: [gameId: u64]}
    examples:
      - name: with a port
        bytes: FFFFFFFF 49 11 4100 4200 4300 4400 0A00 01 08 00 64 6C 00 01 3100 80 8769
        value: {version: 17, name: A, map: B, folder: C, game: D, app: 10, players: 1, maxPlayers: 8,
          kind: dedicated, os: linux, vac: true, gameVersion: "1", extra: [port], port: 27015}
  GoldSourceInfo:
    doc: What older servers answer in place of Info, or before it.
    from: server
    frame: whole
    opcode: 0x6D
    fields:
      - address: utf8
      - name: {type: utf8, lenient: true}
      - map: {type: utf8, lenient: true}
      - folder: utf8
      - game: {type: utf8, lenient: true}
      - players: u8
      - maxPlayers: u8
      - version: u8
      - kind: ServerKind
      - os: System
      - private: bool
      - isMod: bool
      - if: isMod
        then:
          - website: utf8
          - download: utf8
          - _: {type: pad, count: 1}
          - modVersion: i32
          - modSize: i32
          - multiplayerOnly: bool
          - ownLibrary: bool
      - vac: bool
      - bots: u8
    examples:
      - name: the plain game
        bytes: FFFFFFFF 6D 3A3100 4100 4200 4300 4400 03 10 2F 64 77 00 00 01 02
        value: {address: ":1", name: A, map: B, folder: C, game: D, players: 3, maxPlayers: 16, version: 47,
          kind: dedicated, os: windows, vac: true, bots: 2}
      - name: a mod
        bytes: FFFFFFFF 6D 3A3100 4100 4200 4300 4400 00 10 2F 6C 6C 01 01 5700 5800 00 05000000 00010000 01 00 00 00
        value: {address: ":1", name: A, map: B, folder: C, game: D, maxPlayers: 16, version: 47, kind: listen, os: linux,
          private: true, isMod: true, website: W, download: X, modVersion: 5, modSize: 256, multiplayerOnly: true}
  Players:
    from: server
    frame: whole
    opcode: 0x44
    fields:
      - counted: {type: u8, doc: "Those who are still connecting are counted, but may not be listed."}
      - players: {list: Player, until: end, fields: [index: u8, name: {type: utf8, lenient: true}, score: i32, seconds: f32]}
    examples:
      - name: one of three is listed
        bytes: FFFFFFFF 44 03 00 426F00 07000000 00002040
        value: {counted: 3, players: [{name: Bo, score: 7, seconds: 2.5}]}
  Rules:
    doc: Some games put binary data in their rules. To keep that, make both fields bytes that end at a zero.
    from: server
    frame: whole
    opcode: 0x45
    fields:
      - rules: {list: Rule, count: u16, lenient: true, fields: [name: utf8, value: utf8]}
    examples: [{name: one rule, bytes: FFFFFFFF 45 0100 6700 3900, value: {rules: [{name: g, value: "9"}]}}]

  Part:
    doc: A piece of an answer that is too long for one datagram. Join the payloads by number, and decode the result.
    from: server
    frame: part
    fields:
      - answer: {type: u32, doc: "The same in all parts. Its top bit says that the joined payloads are bzip2, unless goldSource."}
      - if: goldSource
        then:
          - {split: u8, into: [number: {mask: 0xF0}, total: {mask: 0x0F}]}
        else:
          - total: u8
          - number: u8
          - partSize: {type: u16, doc: The size at which the server cuts.}
          - {if: answer & 0x80000000 and number == 0, then: [inflatedSize: u32, crc32: u32]}
      - payload: {type: bytes, until: end}
    examples:
      - name: the last of three
        bytes: FEFFFFFF 09000000 03 02 E004 3900
        value: {answer: 9, total: 3, number: 2, partSize: 1248, payload: "3900"}
      - name: the first of a compressed answer
        bytes: FEFFFFFF 09000080 02 00 E004 00100000 44332211 425A68
        value: {answer: 0x80000009, total: 2, partSize: 1248, inflatedSize: 4096, crc32: 0x11223344, payload: 425a68}
      - name: from GoldSource
        context: {goldSource: true}
        bytes: FEFFFFFF 09000000 12 3900
        value: {answer: 9, total: 2, number: 1, payload: "3900"}
