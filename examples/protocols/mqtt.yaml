# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: mqtt
doc: All 14 packets of MQTT 3.1.1.

types:
  Text: {type: utf8, count: u16}
  Length: {type: u32, stored: varint, max: 268435455}
  QoS: {type: u8, max: 2, doc: "0 is at most once, 1 at least once, and 2 exactly once."}

enums:
  ConnectResult:
    type: u8
    values: {accepted: 0, badVersion: 1, badClientId: 2, unavailable: 3, badCredentials: 4, notAuthorized: 5}
  Grant: {type: u8, values: {qos0: 0, qos1: 1, qos2: 2, failure: 0x80}}

frames:
  plain:
    - split: u8
      into: [kind: {mask: 0xF0, role: opcode}, _: {mask: 0x0F, const: 0}]
    - length: {type: Length, role: length, of: rest}
  acknowledged:
    - split: u8
      into: [kind: {mask: 0xF0, role: opcode}, _: {mask: 0x0F, const: 2}]
    - length: {type: Length, role: length, of: rest}
  publish:
    - split: u8
      into:
        - kind: {mask: 0xF0, role: opcode}
        - dup: {type: bool, mask: 0x08}
        - qos: {type: QoS, mask: 0x06}
        - retain: {type: bool, mask: 0x01}
    - length: {type: Length, role: length, of: rest}

packets:
  Connect:
    from: client
    frame: plain
    opcode: 1
    fields:
      - _: {type: ascii, count: u16, const: MQTT}
      - level: {type: u8, doc: 4 for this version.}
      - split: u8
        into:
          - hasUser: {type: bool, mask: 0x80}
          - hasPassword: {type: bool, mask: 0x40}
          - willRetain: {type: bool, mask: 0x20}
          - willQos: {type: QoS, mask: 0x18}
          - hasWill: {type: bool, mask: 0x04}
          - clean: {type: bool, mask: 0x02}
          - _: {mask: 0x01, const: 0}
      - keepAlive: {type: u16, doc: In seconds.}
      - clientId: Text
      - {if: hasWill, then: [willTopic: Text, willMessage: {type: bytes, count: u16}]}
      - {if: hasUser, then: [user: Text]}
      - {if: hasPassword, then: [password: {type: bytes, count: u16}]}
    examples:
      - name: a clean session
        bytes: 10 0F 0004 4D515454 04 02 001E 0003 626F74
        value: {level: 4, clean: true, keepAlive: 30, clientId: bot}
  ConnAck:
    from: server
    frame: plain
    opcode: 2
    fields:
      - {split: u8, into: [_: {mask: 0xFE, const: 0}, sessionPresent: {type: bool, mask: 0x01}]}
      - result: ConnectResult

  Publish:
    from: both
    frame: publish
    opcode: 3
    fields:
      - topic: Text
      - {if: qos > 0, then: [packetId: u16]}
      - payload: {type: bytes, until: end}
    examples:
      - name: retained, at least once
        bytes: 33 08 0002 6870 0009 3432
        value: {qos: 1, retain: true, topic: hp, packetId: 9, payload: "3432"}
  PubAck: {from: both, frame: plain, opcode: 4, fields: [packetId: u16]}
  PubRec: {from: both, frame: plain, opcode: 5, fields: [packetId: u16]}
  PubRel: {from: both, frame: acknowledged, opcode: 6, fields: [packetId: u16]}
  PubComp: {from: both, frame: plain, opcode: 7, fields: [packetId: u16]}

  Subscribe:
    from: client
    frame: acknowledged
    opcode: 8
    fields:
      - packetId: u16
      - filters: {list: Filter, until: end, fields: [topic: Text, qos: QoS]}
    examples:
      - name: every topic
        bytes: 82 06 0001 0001 23 00
        value: {packetId: 1, filters: [{topic: "#", qos: 0}]}
  SubAck: {from: server, frame: plain, opcode: 9, fields: [packetId: u16, grants: {list: Grant, until: end}]}
  Unsubscribe: {from: client, frame: acknowledged, opcode: 10, fields: [packetId: u16, topics: {list: Text, until: end}]}
  UnsubAck: {from: server, frame: plain, opcode: 11, fields: [packetId: u16]}

  PingReq: {from: client, frame: plain, opcode: 12}
  PingResp: {from: server, frame: plain, opcode: 13}
  Disconnect: {from: client, frame: plain, opcode: 14}
