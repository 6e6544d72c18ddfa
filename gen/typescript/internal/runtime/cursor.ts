import { PacketError, badValue, toHex, truncated, type PacketErrorKind } from "./errors.ts";
import { defaultContext, maxMemory, type Context } from "./schema.ts";

/** A place in the bytes that are read or written. */
export interface PacketCursor {
  bytes: Uint8Array<ArrayBuffer>;
  view: DataView;
  at: number;
  /** Of the input, or of the room for output. A few more bytes follow, so that a whole word is always there. */
  end: number;
  // if: bits
  /** In a bits block: the bits that have been read since `at`, or those that wait in `word` to be written. */
  bit: number;
  word: number;
  // end
  // if: budget
  /** The bytes that decoding may still allocate. */
  memory: number;
  // end
  context: Required<Context>; // if: context
}

export function newCursor(size: number): PacketCursor {
  const bytes = new Uint8Array(size + 4);
  return {
    bytes,
    view: new DataView(bytes.buffer),
    at: 0,
    end: size,
    bit: 0, // if: bits
    word: 0, // if: bits
    memory: maxMemory, // if: budget
    context: defaultContext, // if: context
  };
}

/** Makes room for `size` bytes in all, and keeps those that are there. The limit lets a bit's position fit 32 bits. */
export function growTo(cursor: PacketCursor, size: number): void {
  if (size > 1 << 28) throw badValue("it takes more than 256 MiB");
  const { bytes, view, end } = newCursor(Math.max(size, Math.min(2 * cursor.bytes.length, 1 << 28)));
  bytes.set(cursor.bytes);
  Object.assign(cursor, { bytes, view, end });
}

/** Passes `size` bytes of output, and returns where they start. */
export function reserve(w: PacketCursor, size: number): number {
  const at = w.at;
  if ((w.at += size) > w.end) growTo(w, w.at);
  return at;
}

/** Passes `size` bytes of input, and returns where they start. The layout lists name:size for each field in them. */
export function take(r: PacketCursor, size: number, layout: string): number {
  const at = r.at;
  if ((r.at += size) > r.end) throw cutOff(r, 8 * at, layout, 8);
  return at;
}

/** Names the field in which the input ends. The layout starts at a bit, and its sizes are of `unit` bits. */
export function cutOff(r: PacketCursor, bit: number, layout: string, unit: number): PacketError {
  let name = "";
  for (const field of layout.split(" ")) {
    const [path = "", size] = field.split(":");
    const next = bit + unit * Number(size);
    name = path;
    if (next > 8 * r.end) break;
    bit = next;
  }
  return truncated("the input ends inside it", name, bit >> 3);
}

export function tooMany(count: number | bigint, path: string, offset: number): PacketError {
  return truncated(`a count of ${count} is too many for the input`, path, offset);
}

export function mismatch(kind: PacketErrorKind, found: number | bigint, want: number | bigint, path: string, offset: number): PacketError {
  return new PacketError(kind, `expected ${toHex(want)}, found ${toHex(found)}`, path, offset);
}

export function expectWord(found: number, want: number, path: string, offset: number, kind: PacketErrorKind): void {
  if (found !== want) throw mismatch(kind, found, want, path, offset);
}

export function refuseRest(r: PacketCursor, path: string): void {
  if (r.at < r.end) throw new PacketError("trailing bytes", `${r.end - r.at} after the last field`, path, r.at);
}

/** It takes half the time of subarray. */
export function bytesAt(cursor: PacketCursor, at: number, size: number): Uint8Array {
  return new Uint8Array(cursor.view.buffer, at, size);
}

export function holdsAt(cursor: PacketCursor, at: number, bytes: number[]): boolean {
  for (let i = 0; i < bytes.length; i++) {
    if (cursor.bytes[at + i] !== bytes[i]) return false;
  }
  return true;
}

/** Returns the bytes from `start` up to a terminator, which is sought every `step` bytes, or -1 if there is none before `end`. */
export function findTerminator(cursor: PacketCursor, start: number, end: number, terminator: number[], step: number): number {
  for (let at = start; at + terminator.length <= end; at += step) {
    if (holdsAt(cursor, at, terminator)) return at - start;
  }
  return -1;
}

/** Returns the bytes, of the next `size`, that come before a terminator of one byte, or -1 if there is none. */
export function findByte({ bytes, at }: PacketCursor, size: number, terminator: number): number {
  for (let i = 0; i < size; i++) {
    if (bytes[at + i] === terminator) return i;
  }
  return -1;
}

/** Returns the bytes before a terminator or, if there is none, all that are left. */
export function terminatorOrEnd(r: PacketCursor, terminator: number[], step: number): number {
  const found = findTerminator(r, r.at, r.end, terminator, step);
  return found < 0 ? r.end - r.at : found;
}

export function unterminated(path: string, offset: number): PacketError {
  return truncated("the terminator is missing", path, offset);
}

/** Writes a terminator, and refuses the bytes from `start` on if a reader would find it among them. */
export function terminate(w: PacketCursor, start: number, terminator: number[], step: number, path: string): void {
  const size = w.at - start;
  putBytes(w, terminator);
  if (findTerminator(w, start, w.at, terminator, step) !== size) throw badValue("it holds its own terminator", path);
}

export function putBytes(w: PacketCursor, bytes: Uint8Array | number[]): void {
  const at = reserve(w, bytes.length);
  w.bytes.set(bytes, at);
}

/** Moves all that has been written from `at` on, to make room for `size` more bytes there. */
export function widen(w: PacketCursor, at: number, size: number): void {
  const end = reserve(w, size);
  if (size > 0) w.bytes.copyWithin(at + size, at, end);
}

/** Charges what is about to be allocated to the packet's budget. */
export function spend(r: PacketCursor, size: number, path: string, offset: number): void {
  if ((r.memory -= size) < 0) {
    throw badValue(`the packet needs more memory than the schema's maxMemory of ${maxMemory} bytes`, path, offset);
  }
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
