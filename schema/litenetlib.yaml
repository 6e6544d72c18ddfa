pktgen: 1
protocol: litenetlib
doc: |
  The UDP datagrams of LiteNetLib 1.x and 2.x, a networking library for .NET and Unity games.

  A game's own packets are the payloads of Unreliable and Channeled, and the messages of
  ReliableMerged. Version 2 gives that one kind 2, so each later kind is one higher there, and is a
  packet whose name ends in V2. A peer pings every second, and ends a connection that has been
  silent for five. Times are .NET ticks: units of 100 ns since the start of the year 1, in UTC.
datagram: true
endian: little

context:
  version: {type: u8, default: 1, min: 1, max: 2, doc: The library's major version. The kind of the request to connect shows it.}
  customData: {type: bool, default: false, doc: The game connects with bytes of its own in place of a key.}

frames:
  main:
    - split: u8
      into:
        - kind: {type: u8, mask: 0x1F, role: opcode}
        - connection: {type: u8, mask: 0x60, doc: Tells a connection from an earlier one between the same ports.}
        - fragmented: {type: bool, mask: 0x80, doc: The payload is one part of a longer packet. Only Channeled has it.}

packets:
  Unreliable:
    doc: Carries a packet that may be lost, repeated or overtaken.
    from: both
    opcode: 0
    fields:
      - payload: {type: bytes, until: end}
    examples:
      - name: three bytes
        bytes: 00 010203
        value: {payload: "010203"}

  Channeled:
    doc: Carries a packet, or a fragment of one. On a reliable channel it is sent again until an Ack covers it.
    from: both
    opcode: 1
    fields:
      - sequence: {type: u16, doc: "Counts the datagrams of one channel, modulo 32768."}
      - channel:
          type: u8
          doc: |
            Four times the game's channel, plus the delivery: 0 is reliable in any order, 1 sequenced,
            2 reliable and ordered, and 3 reliable and sequenced.
      - if: fragmented
        then:
          - fragmentId: {type: u16, doc: The same in all parts of one packet.}
          - part: {type: u16, doc: Counted from 0.}
          - total: {type: u16, doc: How many parts the packet has.}
      - payload: {type: bytes, until: end}
    examples:
      - name: a whole packet
        bytes: 01 2C01 02 C0FFEE
        value: {sequence: 300, channel: 2, payload: c0ffee}
      - name: the last of three parts, on connection 1
        bytes: A1 0900 00 0400 0200 0300 AB
        value: {connection: 1, fragmented: true, sequence: 9, channel: 0, fragmentId: 4, part: 2, total: 3, payload: ab}

  Ack:
    doc: Says which datagrams of a reliable channel have arrived.
    from: both
    opcode: 2
    when: version == 1
    fields:
      - windowStart: {type: u16, doc: The lowest sequence number of the receiver's window of 64. On a sequenced channel it is the latest that has arrived.}
      - channel: u8
      - received:
          type: bytes
          until: end
          doc: |
            Nine bytes in which bit `sequence % 64` is set for each, counted from the lowest bit of the
            first byte. A sequenced channel has none.
    examples:
      - name: sequence numbers 0, 1 and 9
        bytes: 02 0000 02 030200000000000000
        value: {windowStart: 0, channel: 2, received: "030200000000000000"}
      - name: number 5 of a sequenced channel
        bytes: 02 0500 03
        value: {windowStart: 5, channel: 3, received: ""}

  Ping:
    doc: Asks for a Pong, and keeps the connection alive.
    from: both
    opcode: 3
    when: version == 1
    fields:
      - sequence: u16
    examples:
      - name: the seventh
        bytes: 03 0700
        value: {sequence: 7}

  Pong:
    doc: Answers a Ping.
    from: both
    opcode: 4
    when: version == 1
    fields:
      - sequence: {type: u16, doc: The Ping's.}
      - time: {type: i64, doc: The sender's clock.}
    examples:
      - name: at the start of 1970
        bytes: 04 0700 0080B5F7F57F9F08
        value: {sequence: 7, time: 621355968000000000}

  Connect:
    doc: Asks for a connection, and is sent again until Accept or Disconnect answers it.
    from: client
    opcode: 5
    when: version == 1
    fields:
      - protocol: {type: i32, doc: 13 in both versions.}
      - connectTime: {type: i64, doc: Names this connection in Accept and Disconnect.}
      - peer: {type: i32, doc: The client's own number for the connection.}
      - address: {type: bytes, count: u8, doc: "The server's socket address as .NET stores it: 16 bytes for IPv4, and 28 for IPv6."}
      - if: customData
        then:
          - data: {type: bytes, until: end}
        else:
          - key: {type: utf8, count: {type: u16, offset: 1}, sentinel: {emptyKey: 0}, doc: The word that the server lets clients in by.}
    examples:
      - name: to port 9050 on loopback
        bytes: 05 0D000000 0080B5F7F57F9F08 00000000 10 0200235A7F0000010000000000000000 0500 6F70656E
        value: {protocol: 13, connectTime: 621355968000000000, peer: 0, address: "0200235a7f0000010000000000000000", key: open}
      - name: with an empty key
        bytes: 05 0D000000 0080B5F7F57F9F08 00000000 10 0200235A7F0000010000000000000000 0000
        value: {protocol: 13, connectTime: 621355968000000000, peer: 0, address: "0200235a7f0000010000000000000000", emptyKey: true}
      - name: with the game's own bytes
        context: {customData: true}
        bytes: 05 0D000000 0080B5F7F57F9F08 00000000 10 0200235A7F0000010000000000000000 C0FFEE
        value: {protocol: 13, connectTime: 621355968000000000, peer: 0, address: "0200235a7f0000010000000000000000", data: c0ffee}

  Accept:
    doc: Opens the connection.
    from: server
    opcode: 6
    when: version == 1
    fields:
      - connectTime: {type: i64, doc: The Connect's.}
      - number: {type: u8, doc: What `connection` holds in the datagrams that follow.}
      - reused: {type: bool, doc: The server has kept an earlier connection's state.}
      - peer: {type: i32, doc: The server's number for the connection.}
    examples:
      - name: the third peer
        bytes: 06 0080B5F7F57F9F08 00 00 02000000
        value: {connectTime: 621355968000000000, number: 0, reused: false, peer: 2}

  Disconnect:
    doc: Ends a connection, or refuses a Connect. It is sent again until Disconnected answers it.
    from: both
    opcode: 7
    when: version == 1
    fields:
      - connectTime: {type: i64, doc: The Connect's.}
      - data: {type: bytes, until: end, doc: "Whatever the game adds, such as a reason."}
    examples:
      - name: with no reason
        bytes: 07 0080B5F7F57F9F08
        value: {connectTime: 621355968000000000, data: ""}

  Merged:
    doc: Holds several small datagrams.
    from: both
    opcode: 12
    when: version == 1
    fields:
      - parts: {list: {type: bytes, count: u16}, until: end, doc: Each is a whole datagram of another kind.}
    examples:
      - name: a Ping and an Unreliable
        bytes: 0C 0300 030700 0200 00FF
        value: {parts: ["030700", "00ff"]}

  Disconnected:
    doc: Answers a Disconnect.
    from: both
    opcode: 13
    when: version == 1
    examples:
      - {name: the only form, bytes: 0D, value: {}}

  PeerNotFound:
    doc: Answers a datagram from an address that has no connection.
    from: both
    opcode: 14
    when: version == 1
    fields:
      - data: {type: bytes, until: end, doc: "Empty at first. The other peer may then name its connection, as in Accept, and a 1 says that this is unknown too."}
    examples:
      - {name: empty, bytes: 0E, value: {data: ""}}

  ReliableMerged:
    doc: Carries one or more whole packets under one sequence number of a reliable channel.
    from: both
    opcode: 2
    when: version == 2
    fields:
      - sequence: {type: u16, doc: Counted with the channel's Channeled datagrams.}
      - channel: u8
      - messages: {list: {type: bytes, count: u16}, until: end}
    examples:
      - name: two packets
        bytes: 02 2C01 02 0300 C0FFEE 0100 07
        value: {sequence: 300, channel: 2, messages: [c0ffee, "07"]}

  AckV2:
    doc: Version 2's Ack.
    from: both
    opcode: 3
    when: version == 2
    fields: [windowStart: u16, channel: u8, received: {type: bytes, until: end}]
    examples:
      - {name: sequence number 0, bytes: 03 0000 02 010000000000000000, value: {windowStart: 0, channel: 2, received: "010000000000000000"}}

  PingV2:
    doc: Version 2's Ping.
    from: both
    opcode: 4
    when: version == 2
    fields: [sequence: u16]
    examples:
      - {name: the seventh, bytes: 04 0700, value: {sequence: 7}}

  PongV2:
    doc: Version 2's Pong.
    from: both
    opcode: 5
    when: version == 2
    fields: [sequence: u16, time: i64]
    examples:
      - {name: at the start of 1970, bytes: 05 0700 0080B5F7F57F9F08, value: {sequence: 7, time: 621355968000000000}}

  ConnectV2:
    doc: Version 2's Connect.
    from: client
    opcode: 6
    when: version == 2
    fields:
      - protocol: i32
      - connectTime: i64
      - peer: i32
      - address: {type: bytes, count: u8}
      - if: customData
        then:
          - data: {type: bytes, until: end}
        else:
          - key: {type: utf8, count: {type: u16, offset: 1}, sentinel: {emptyKey: 0}}
    examples:
      - name: to port 9050 on loopback
        bytes: 06 0D000000 0080B5F7F57F9F08 00000000 10 0200235A7F0000010000000000000000 0500 6F70656E
        value: {protocol: 13, connectTime: 621355968000000000, peer: 0, address: "0200235a7f0000010000000000000000", key: open}

  AcceptV2:
    doc: Version 2's Accept.
    from: server
    opcode: 7
    when: version == 2
    fields: [connectTime: i64, number: u8, reused: bool, peer: i32]
    examples:
      - {name: the third peer, bytes: 07 0080B5F7F57F9F08 00 00 02000000, value: {connectTime: 621355968000000000, number: 0, reused: false, peer: 2}}

  DisconnectV2:
    doc: Version 2's Disconnect.
    from: both
    opcode: 8
    when: version == 2
    fields: [connectTime: i64, data: {type: bytes, until: end}]
    examples:
      - {name: with no reason, bytes: 08 0080B5F7F57F9F08, value: {connectTime: 621355968000000000, data: ""}}

  MergedV2:
    doc: Version 2's Merged.
    from: both
    opcode: 13
    when: version == 2
    fields: [parts: {list: {type: bytes, count: u16}, until: end}]
    examples:
      - {name: a PingV2 and an Unreliable, bytes: 0D 0300 040700 0200 00FF, value: {parts: ["040700", "00ff"]}}

  DisconnectedV2:
    doc: Version 2's Disconnected.
    from: both
    opcode: 14
    when: version == 2
    examples:
      - {name: the only form, bytes: 0E, value: {}}

  PeerNotFoundV2:
    doc: Version 2's PeerNotFound. It is also how a server of version 2 answers version 1's Connect.
    from: both
    opcode: 15
    when: version == 2
    fields: [data: {type: bytes, until: end}]
    examples:
      - {name: empty, bytes: 0F, value: {data: ""}}

  Other:
    doc: |
      Any other kind. In version 1, 8 and 11 are messages without a connection, 9 probes for the largest
      size of a datagram and 10 answers it, 15 refuses a Connect for its protocol, and 16 is for
      NAT punching. In version 2 each is one higher.
    from: both
    opcode: else
    fields:
      - data: {type: bytes, until: end}
    examples:
      - {name: kind 9, bytes: "09 0102", value: {kind: 9, data: "0102"}}
