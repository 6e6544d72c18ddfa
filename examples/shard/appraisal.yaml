pktgen: 1
protocol: appraisal
doc: A shard's own addition to the game. A player asks what lies in a container.
import: [uo]

enums:
  Verdict:
    type: u8
    values: {appraised: 0, notAContainer: 1, outOfReach: 2}

packets:
  Request:
    doc: Asks for an Answer about a container.
    from: client
    frame: uo.extended
    opcode: 0x7001
    fields:
      - container: u32
    examples:
      - {name: a chest, bytes: BF 0009 7001 40000001, value: {container: 0x40000001}}

  Answer:
    doc: Sums up a container and the containers inside it.
    from: server
    frame: uo.extended
    opcode: 0x7001
    fields:
      - container: u32
      - verdict: Verdict
      - if: verdict == appraised
        then:
          - items: u32
          - gold: u32
