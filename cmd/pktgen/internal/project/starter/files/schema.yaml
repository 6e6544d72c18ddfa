# yaml-language-server: $schema=pktgen.schema.json
pktgen: 1
protocol: NAME
doc: A starter protocol. Replace its packets with your own.

frames:
  main:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}

enums:
  Channel: {type: u8, values: {say: 0, whisper: 1, yell: 2}}

packets:
  Hello:
    doc: The first packet of a connection.
    from: client
    opcode: 0x01
    fields:
      - name: {type: utf8, count: u8}
    examples:
      - name: short name
        bytes: 01 0007 03 416E6E
        value: {name: Ann}

  Chat:
    doc: A line that a player has spoken.
    from: server
    opcode: 0x02
    fields:
      - channel: Channel
      - if: channel == whisper
        then:
          - listener: {type: u32, doc: The only player who hears it.}
      - text: utf8
    examples:
      - name: whisper
        bytes: 02 000B 01 0000002A 686900
        value: {channel: whisper, listener: 42, text: hi}
