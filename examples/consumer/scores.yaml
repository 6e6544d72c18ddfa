pktgen: 1
protocol: scores
doc: A client reports a score, and the server answers with the best ones.

frames:
  main:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}

structs:
  Score:
    doc: What one player reached.
    fields:
      - player: {type: utf8, count: u8}
      - points: u32

packets:
  Report:
    doc: Reports the result of a game.
    from: client
    opcode: 1
    fields:
      - score: Score
    examples:
      - name: a short name
        bytes: 01 000B 03 416E6E 00000078
        value: {score: {player: Ann, points: 120}}

  Leaderboard:
    doc: Lists the best scores, highest first.
    from: server
    opcode: 2
    fields:
      - best: {list: Score, count: u8}
