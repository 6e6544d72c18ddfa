pktgen: 1
protocol: ownpackets
doc: A shard's own packets, for the tests of AddDecoder.
import: [uo]
packets:
  SubCommand: {from: server, frame: uo.extended, opcode: 0x7001, fields: [number: u16]}
  OwnVariable: {from: server, frame: uo.variable, opcode: 0xFE, fields: [text: ascii]}
  OwnFixed: {from: server, frame: uo.fixed, opcode: 0xFF, fields: [number: u32]}
  LongerLight: {from: server, frame: uo.fixed, opcode: 0x4F, replaces: uo.GlobalLight, fields: [level: u8, hue: u16]}
