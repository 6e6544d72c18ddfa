# Habits from other languages and tools, in a MessagePack schema.
pktgen: 1
protocol: habits
encoding: msgpack
structs:
  Point: {fields: [x: u8]}
  Notations:
    fields:
      - a: int[]
      - b: List<string>
      - c: Dictionary<int,Point>
      - d: Map<String, Point[]>
      - e: Point?
      - f: Optional[float]
      - g: byte[]
      - h: u8[]
      - i: Uuid
      - j: text
      - k: map
      - l: string[]
      - m: string(16)
  Keys:
    fields:
      - a: {type: i32, index: 0}
      - b: {type: string, length: 16}
      - c: {map: string, values: i32}
      - name: speed
        type: f32
        default: 1
      - label:
        type: string
