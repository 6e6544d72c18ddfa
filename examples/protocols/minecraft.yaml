# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: minecraft
doc: |
  Minecraft Java Edition from the handshake to the end of the login, as in protocol 765 (version 1.20.4).
  It describes a connection that is neither compressed nor encrypted.

types:
  VarInt: {type: i32, stored: varint}
  Text: {type: utf8, count: varint}
  Blob: {type: bytes, count: varint}
  UUID: {type: bytes, count: 16}

enums:
  State: {type: VarInt, values: {handshake: 0, status: 1, login: 2}}

context:
  state: {type: State, default: handshake, doc: Both sides take it from the handshake's `next`.}

frames:
  main:
    - length: {type: VarInt, role: length, of: rest, max: 2097151}
    - id: {type: VarInt, role: opcode}

structs:
  Property:
    fields:
      - name: Text
      - value: Text
      - signed: bool
      - {if: signed, then: [signature: Text]}

packets:
  Handshake:
    from: client
    opcode: 0
    when: state == handshake
    fields: [protocolVersion: VarInt, host: Text, port: u16, next: State]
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
    fields: [name: Text, uuid: UUID]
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
  LoginAcknowledged: {from: client, opcode: 3, when: state == login}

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
    fields: [uuid: UUID, name: Text, properties: {list: Property, count: varint}]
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
