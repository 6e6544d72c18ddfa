# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: a2s
doc: Valve's server queries, for answers that fit in one datagram. The Ship's extra fields are left out.
endian: little
datagram: true

enums:
  ServerKind: {type: u8, values: {dedicated: 0x64, listen: 0x6C, relay: 0x70}}
  System: {type: u8, values: {linux: 0x6C, windows: 0x77, mac: 0x6D, oldMac: 0x6F}}
flags:
  Extra: {type: u8, values: {gameId: 0x01, steamId: 0x10, keywords: 0x20, spectator: 0x40, port: 0x80}}

frames:
  whole:
    - _: {type: i32, const: -1}
    - id: {type: u8, role: opcode}

packets:
  InfoRequest:
    from: client
    opcode: 0x54
    fields:
      - _: {type: ascii, const: Source Engine Query}
      - challenge: {type: i32, optional: true, doc: Sent once the server has asked for it.}
  PlayersRequest: {from: client, opcode: 0x55, fields: [challenge: {type: i32, doc: -1 asks for one.}]}
  RulesRequest: {from: client, opcode: 0x56, fields: [challenge: {type: i32, doc: -1 asks for one.}]}

  Challenge:
    from: server
    opcode: 0x41
    fields: [challenge: i32]
    examples: [{name: a challenge, bytes: FFFFFFFF 41 78563412, value: {challenge: 0x12345678}}]
  Info:
    from: server
    opcode: 0x49
    fields:
      - version: u8
      - name: {type: utf8, lenient: true, doc: A server may cut it inside a letter.}
      - map: utf8
      - folder: utf8
      - game: utf8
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
      - {if: extra & keywords, then: [keywords: utf8]}
      - {if: extra & gameId, then: [gameId: u64]}
    examples:
      - name: with a port
        bytes: FFFFFFFF 49 11 4100 4200 4300 4400 0A00 01 08 00 64 6C 00 01 3100 80 8769
        value: {version: 17, name: A, map: B, folder: C, game: D, app: 10, players: 1, maxPlayers: 8,
          kind: dedicated, os: linux, vac: true, gameVersion: "1", extra: [port], port: 27015}
  Players:
    from: server
    opcode: 0x44
    fields:
      - players: {list: Player, count: u8, fields: [index: u8, name: {type: utf8, lenient: true}, score: i32, seconds: f32]}
  Rules:
    from: server
    opcode: 0x45
    fields:
      - rules: {list: Rule, count: u16, fields: [name: utf8, value: utf8]}
