// Reads deflate, as RFC 1951 has it. fflate's own reader takes some damaged streams,
// does not say where one ends, and cannot be held to a size.
import type { PacketCursor } from "./cursor.ts";
import { badValue, type PacketError } from "./errors.ts";

export function damagedStream(): PacketError {
  return badValue("the zlib stream is damaged");
}

/** Takes up to 16 bits, the lowest first. In deflate, `at` and `end` count bits. */
export function deflateBits(r: PacketCursor, width: number): number {
  const at = r.at;
  if ((r.at += width) > r.end) throw damagedStream();
  return (r.view.getInt32(at >>> 3, true) >> (at & 7)) & ((1 << width) - 1);
}

/** Returns how many codes there are of each length below 16, and after those numbers the symbols in the order of their codes. */
export function huffmanCode(lengths: number[]): number[] {
  const byLength = Array.from({ length: 16 }, (): number[] => []);
  let used = 0;
  lengths.forEach((length, symbol) => {
    if (length === 0) return;
    byLength[length]!.push(symbol);
    used += 2 ** -length;
  });
  // A code is complete, or has no symbol, or just one of one bit.
  if (used !== 1 && used !== Math.min(byLength[1]!.length, 1) / 2) throw damagedStream();
  return byLength.map((symbols) => symbols.length).concat(...byLength);
}

export function huffmanSymbol(r: PacketCursor, code: number[]): number {
  let bits = r.view.getInt32(r.at >>> 3, true) >> (r.at & 7);
  for (let length = 1, rank = 0, first = 16; length < 16; length++, bits >>= 1) {
    const count = code[length]!;
    rank = 2 * rank + (bits & 1);
    if (rank < count && (r.at += length) <= r.end) return code[first + rank]!;
    if (rank < count) break;
    rank -= count;
    first += count;
  }
  throw damagedStream();
}

export let fixedCodes: [literals: number[], distances: number[]] | undefined;

/** Returns the codes of a block that is compressed. */
export function blockCodes(r: PacketCursor, isFixed: boolean): [literals: number[], distances: number[]] {
  if (isFixed) {
    return (fixedCodes ??= [
      huffmanCode(Array.from({ length: 288 }, (_, symbol) => (symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7))),
      huffmanCode(Array.from({ length: 32 }, () => 5)),
    ]);
  }
  const literals = 257 + deflateBits(r, 5);
  const distances = 1 + deflateBits(r, 5);
  const order = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
  const ofLengths = order.map(() => 0);
  for (const symbol of order.slice(0, 4 + deflateBits(r, 4))) ofLengths[symbol] = deflateBits(r, 3);
  const code = huffmanCode(ofLengths);
  const lengths: number[] = [];
  while (lengths.length < literals + distances) {
    const symbol = huffmanSymbol(r, code);
    const length = symbol < 16 ? symbol : symbol === 16 ? lengths.at(-1) : 0;
    if (length === undefined) throw damagedStream();
    let times = symbol < 16 ? 1 : symbol < 18 ? 3 + deflateBits(r, symbol - 14) : 11 + deflateBits(r, 7);
    while (times-- > 0) lengths.push(length);
  }
  if (literals > 286 || distances > 30 || lengths.length > literals + distances) throw damagedStream();
  return [huffmanCode(lengths.slice(0, literals)), huffmanCode(lengths.slice(literals))];
}

/** Reads a length or a distance, counted from the least. After the first two groups of symbols, each has one more bit. */
export function deflateNumber(r: PacketCursor, symbol: number, group: number): number {
  const extra = Math.floor(symbol / group) - 1;
  return extra <= 0 ? symbol : ((group + (symbol % group)) << extra) + deflateBits(r, extra);
}

/** Passes `size` bytes of what is inflated, and returns where they start. */
export function inflatedRoom(plain: PacketCursor, size: number): number {
  if ((plain.at += size) > plain.end) throw badValue("the zlib stream inflates to more than the stated size");
  return plain.at - size;
}

export function copyStoredBlock(r: PacketCursor, plain: PacketCursor): void {
  r.at += -r.at & 7;
  const size = deflateBits(r, 16);
  if (size + deflateBits(r, 16) !== 0xffff || r.at + 8 * size > r.end) throw damagedStream();
  plain.bytes.set(r.bytes.subarray(r.at / 8, r.at / 8 + size), inflatedRoom(plain, size));
  r.at += 8 * size;
}

export function inflateBlock(r: PacketCursor, plain: PacketCursor, [literals, distances]: [number[], number[]]): void {
  const bytes = plain.bytes;
  for (let symbol; (symbol = huffmanSymbol(r, literals)) !== 256; ) {
    if (symbol < 256) {
      bytes[inflatedRoom(plain, 1)] = symbol;
      continue;
    }
    const size = symbol === 285 ? 258 : 3 + deflateNumber(r, symbol - 257, 4);
    const far = huffmanSymbol(r, distances);
    const distance = 1 + deflateNumber(r, far, 2);
    if (symbol > 285 || far > 29 || distance > plain.at) throw damagedStream();
    for (let at = inflatedRoom(plain, size); at < plain.at; at++) bytes[at] = bytes[at - distance]!;
  }
}

/** Inflates the bytes from `start` to `end`, which must be just one stream. */
export function inflateAll(source: PacketCursor, start: number, end: number, plain: PacketCursor): void {
  const r = { ...source, at: 8 * start, end: 8 * end };
  for (let isLast = 0; !isLast; ) {
    isLast = deflateBits(r, 1);
    const kind = deflateBits(r, 2);
    if (kind === 3) throw damagedStream();
    if (kind === 0) copyStoredBlock(r, plain);
    else inflateBlock(r, plain, blockCodes(r, kind === 1));
  }
  if (r.end - r.at >= 8) throw badValue("bytes follow the zlib stream");
}
