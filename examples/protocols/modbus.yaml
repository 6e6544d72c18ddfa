# yaml-language-server: $schema=../../schema/pktgen.schema.json
pktgen: 1
protocol: modbus
doc: Modbus RTU's functions for coils and registers. The client is the side that asks.

types:
  Registers: {list: u16, until: end}
  Coils: {type: bytes, count: u8, doc: "A bit for each, with the first in the lowest bit of the first byte."}

enums:
  Coil: {type: u16, values: {"off": 0, "on": 0xFF00}}
  Fault: {type: u8, values: {badFunction: 1, badAddress: 2, badValue: 3, deviceFailure: 4, acknowledged: 5, busy: 6}}

frames:
  main:
    fields: [unit: u8, function: {type: u8, role: opcode}]
    trailer: [crc: {type: u16, endian: little, checksum: crc16-modbus}]
  exception:
    fields:
      - unit: u8
      - {split: u8, into: [failed: {mask: 0x80, const: 1}, function: {mask: 0x7F}]}
    trailer: [crc: {type: u16, endian: little, checksum: crc16-modbus}]

packets:
  ReadCoils: {from: client, frame: main, opcode: 1, fields: [address: u16, quantity: u16]}
  CoilStates: {from: server, frame: main, opcode: 1, fields: [coils: Coils]}
  ReadInputs: {from: client, frame: main, opcode: 2, fields: [address: u16, quantity: u16]}
  InputStates: {from: server, frame: main, opcode: 2, fields: [inputs: Coils]}

  ReadHolding:
    from: client
    frame: main
    opcode: 3
    fields: [address: u16, quantity: {type: u16, max: 125}]
    examples:
      - {name: the first two, bytes: 01 03 0000 0002 C40B, value: {unit: 1, address: 0, quantity: 2}}
  HoldingValues: {from: server, frame: main, opcode: 3, fields: [{size: u8, fields: [registers: Registers]}]}
  ReadInputRegisters: {from: client, frame: main, opcode: 4, fields: [address: u16, quantity: {type: u16, max: 125}]}
  InputValues: {from: server, frame: main, opcode: 4, fields: [{size: u8, fields: [registers: Registers]}]}

  WriteCoil: {from: both, frame: main, opcode: 5, fields: [address: u16, state: Coil]}
  WriteRegister: {from: both, frame: main, opcode: 6, fields: [address: u16, value: u16]}
  WriteCoils: {from: client, frame: main, opcode: 15, fields: [address: u16, quantity: u16, coils: Coils]}
  CoilsWritten: {from: server, frame: main, opcode: 15, fields: [address: u16, quantity: u16]}
  WriteRegisters:
    from: client
    frame: main
    opcode: 16
    fields:
      - address: u16
      - quantity: {type: u16, max: 123}
      - {size: u8, fields: [registers: {list: u16, count: quantity}]}
  RegistersWritten: {from: server, frame: main, opcode: 16, fields: [address: u16, quantity: u16]}

  Exception:
    from: server
    frame: exception
    fields: [fault: Fault]
    examples:
      - {name: no such register, bytes: 01 83 02 C0F1, value: {unit: 1, function: 3, fault: badAddress}}
