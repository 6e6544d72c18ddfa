pktgen: 1
protocol: litenetlib
doc: |
  The UDP datagrams of LiteNetLib 1.3, a networking library for .NET and Unity games.

  A game's own packets are the payloads of Unreliable and Channeled. A peer pings every second,
  and ends a connection that has been silent for five. Times are .NET ticks: units of 100 ns
  since the start of the year 1, in UTC.
datagram: true
endian: little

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
      - channel: {type: u8, doc: "0 is reliable in any order, and 2 is reliable and ordered."}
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
    fields:
      - windowStart: {type: u16, doc: The lowest sequence number of the receiver's window of 64.}
      - channel: u8
      - received: {type: bytes, count: 9, doc: "Bit `sequence % 64` is set for each, counted from the lowest bit of the first byte."}
    examples:
      - name: sequence numbers 0, 1 and 9
        bytes: 02 0000 02 030200000000000000
        value: {windowStart: 0, channel: 2, received: "030200000000000000"}

  Ping:
    doc: Asks for a Pong, and keeps the connection alive.
    from: both
    opcode: 3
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
    fields:
      - sequence: {type: u16, doc: The Ping's.}
      - time: {type: i64, doc: The sender's clock.}
    examples:
      - name: at the start of 1970
        bytes: 04 0700 0080B5F7F57F9F08
        value: {sequence: 7, time: 621355968000000000}

  Connect:
    doc: |
      Asks for a connection, and is sent again until Accept or Disconnect answers it. This is the form
      with a key. The library also lets a game send bytes of its own in the key's place, and writes
      a length of 0 for an empty key; neither is described here.
    from: client
    opcode: 5
    fields:
      - protocol: {type: i32, doc: 13 in this version of the library.}
      - connectTime: {type: i64, doc: Names this connection in Accept and Disconnect.}
      - peer: {type: i32, doc: The client's own number for the connection.}
      - address: {type: bytes, count: u8, doc: "The server's socket address as .NET stores it: 16 bytes for IPv4, and 28 for IPv6."}
      - key: {type: utf8, count: {type: u16, offset: 1}, doc: The word that the server lets clients in by.}
    examples:
      - name: to port 9050 on loopback
        bytes: 05 0D000000 0080B5F7F57F9F08 00000000 10 0200235A7F0000010000000000000000 0500 6F70656E
        value: {protocol: 13, connectTime: 621355968000000000, peer: 0, address: "0200235a7f0000010000000000000000", key: open}

  Accept:
    doc: Opens the connection.
    from: server
    opcode: 6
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
    examples:
      - {name: the only form, bytes: 0D, value: {}}

  PeerNotFound:
    doc: Answers a datagram from an address that has no connection.
    from: both
    opcode: 14
    fields:
      - data: {type: bytes, until: end, doc: Usually empty.}
    examples:
      - {name: empty, bytes: 0E, value: {data: ""}}

  Other:
    doc: Any other kind, such as the probes for the largest size of a datagram.
    from: both
    opcode: else
    fields:
      - data: {type: bytes, until: end}
    examples:
      - {name: kind 9, bytes: "09 0102", value: {kind: 9, data: "0102"}}
