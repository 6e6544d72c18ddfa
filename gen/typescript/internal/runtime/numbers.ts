import { reserve, widen, type PacketCursor } from "./cursor.ts";
import { badValue, truncated } from "./errors.ts";

/** Reads an unsigned word of 3, 5 or 6 bytes. */
export function getOddWord(view: DataView, at: number, size: number, little: boolean): number {
  let word = 0;
  for (let i = 0; i < size; i++) word = word * 256 + view.getUint8(little ? at + size - 1 - i : at + i);
  return word;
}

export function setOddWord(view: DataView, at: number, size: number, word: number, little: boolean): void {
  for (let i = 0; i < size; i++, word = Math.floor(word / 256)) view.setUint8(little ? at + i : at + size - 1 - i, word);
}

export function getUint56(view: DataView, at: number, little: boolean): bigint {
  const word = view.getBigUint64(at, little);
  return little ? BigInt.asUintN(56, word) : word >> 8n;
}

export function setUint56(view: DataView, at: number, word: bigint, little: boolean): void {
  view.setUint8(little ? at + 6 : at, Number(BigInt.asUintN(8, word >> 48n)));
  setOddWord(view, little ? at : at + 1, 6, Number(BigInt.asUintN(48, word)), little);
}

export const floatView: DataView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function float32Of(bits: number): number {
  floatView.setUint32(0, bits);
  return floatView.getFloat32(0);
}

export function float64Of(bits: bigint): number {
  floatView.setBigUint64(0, bits);
  return floatView.getFloat64(0);
}

export function bitsOfFloat32(value: number): number {
  floatView.setFloat32(0, value);
  return floatView.getUint32(0);
}

export function bitsOfFloat64(value: number): bigint {
  floatView.setFloat64(0, value);
  return floatView.getBigUint64(0);
}

/** Reads LEB128 of up to `bits` bits. Past 53 of them the result is rounded. */
export function varintAt(r: PacketCursor, at: number, bits: number, path: string): number {
  let value = 0;
  for (let i = at, left = bits, scale = 1; i < r.end; i++, left -= 7, scale *= 128) {
    const byte = r.view.getUint8(i);
    if (left <= 7 && byte >> left !== 0) throw badValue("the varint has more bytes or bits than its type", path, at);
    value += (byte & 0x7f) * scale;
    if (byte < 0x80) return value;
  }
  throw truncated("the input ends inside a varint", path, at);
}

export function bigVarintAt(r: PacketCursor, at: number, bits: number, path: string): bigint {
  const rounded = varintAt(r, at, bits, path);
  if (Number.isSafeInteger(rounded)) return BigInt(rounded);
  return r.bytes.subarray(at, varintEnd(r, at)).reduceRight((value, byte) => (value << 7n) | BigInt(byte & 0x7f), 0n);
}

/** Returns the position after a varint, which is past the end if that is cut off. */
export function varintEnd(cursor: PacketCursor, at: number): number {
  while (at < cursor.end && cursor.view.getUint8(at) >= 0x80) at++;
  return at + 1;
}

export function varintSize(value: number | bigint): number {
  let size = 1;
  for (let limit = 128; value >= limit; limit *= 128) size++;
  return size;
}

/** Writes a varint for which there is room. */
export function setVarint(w: PacketCursor, at: number, value: number | bigint): void {
  for (; typeof value === "bigint" && value > Number.MAX_SAFE_INTEGER; value >>= 7n) w.view.setUint8(at++, Number(value & 0x7fn) | 0x80);
  let rest = Number(value);
  for (; rest >= 0x80; rest = Math.floor(rest / 128)) w.view.setUint8(at++, rest | 0x80);
  w.view.setUint8(at, rest);
}

export function putVarint(w: PacketCursor, value: number | bigint): void {
  setVarint(w, reserve(w, varintSize(value)), value);
}

/** Writes a varint over the one byte that was left for it, and moves what follows if it needs more. */
export function patchVarint(w: PacketCursor, at: number, value: number | bigint): void {
  widen(w, at + 1, varintSize(value) - 1);
  setVarint(w, at, value);
}

/** Returns a length plus the bytes of the varint that holds that sum and an offset. */
export function selfCounted(length: number, offset: number): number {
  let size = 1;
  while (varintSize(length + size + offset) > size) size++;
  return length + size;
}

export function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

export function unzigzag(word: number): number {
  return word % 2 === 0 ? word / 2 : -(word + 1) / 2;
}

export function bigZigzag(value: bigint): bigint {
  return (value << 1n) ^ (value >> 63n);
}

export function bigUnzigzag(word: bigint): bigint {
  return (word >> 1n) ^ -(word & 1n);
}

export const zeroGuid = "00000000-0000-0000-0000-000000000000";

export function guidOf(high: bigint, low: bigint): string {
  return ((high << 64n) | low).toString(16).padStart(32, "0").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Returns the first half of a GUID's digits, or the second, as a number. */
export function guidHalf(guid: string, half: 0 | 1): bigint {
  return BigInt(`0x${guid.replaceAll("-", "").slice(16 * half, 16 * half + 16)}`);
}
