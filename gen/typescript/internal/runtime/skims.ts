// What finds the size of a packet in a stream. A packet with no length is
// skimmed by a generator, which waits wherever bytes are missing, so that none is looked at twice.
import { findTerminator, holdsAt, type PacketCursor } from "./cursor.ts";
import { PacketError, badValue } from "./errors.ts";
import { varintEnd } from "./numbers.ts";

export function statedSize(size: number, least: number, path: string, offset: number): number {
  if (size < least || size > 0x7fffffff) throw badValue(`no packet can have ${size} bytes`, path, offset);
  return size;
}

export function leftOut(offset: number): never {
  throw new PacketError("unknown opcode", "this packet was left out of the generated code", "", offset);
}

/** Tells a reader that it can pass over the packet that an error refuses. */
export function passable(error: PacketError, size: number): PacketError {
  return Object.assign(error, { size });
}

export function pastMaxSize(packet: string, maxSize: number, offset: number): PacketError {
  return new PacketError("bad value", `it is larger than its maxSize, ${maxSize}`, "", offset, packet);
}

export function withinMaxSize(r: PacketCursor, size: number, packet: string, maxSize: number): number {
  if (size > maxSize) throw passable(pastMaxSize(packet, maxSize, r.at), size);
  return size;
}

/** Runs a skim, and returns the bytes that it has passed. */
export function* skimmed(r: PacketCursor, skim: Generator<void, unknown>, packet: string, maxSize = Infinity): Generator<void, number> {
  const start = r.at;
  for (; ; yield) {
    const end = r.end;
    try {
      if (skim.next().done) return r.at - start;
    } catch (error) {
      r.end = end;
      if (!(error instanceof PacketError)) throw error;
      // A skim waits for what is missing, so only a block can be truncated, and more bytes would not make that longer.
      throw new PacketError(error.kind === "truncated" ? "bad value" : error.kind, error.detail, error.path, error.offset, packet);
    }
    if (end - start >= maxSize) throw pastMaxSize(packet, maxSize, start);
  }
}

export function* untilVarint(r: PacketCursor, most: number): Generator<void, void> {
  while (r.end - r.at < most && varintEnd(r, r.at) > r.end) yield;
}

/** Returns the bytes before a terminator, which is sought every `step` bytes. */
export function* untilTerminator(r: PacketCursor, terminator: number[], step: number): Generator<void, number> {
  for (let from = r.at; ; yield) {
    const found = findTerminator(r, from, r.end, terminator, step);
    if (found >= 0) return from - r.at + found;
    while (from + terminator.length <= r.end) from += step;
  }
}

/** Returns whether a list has another item before its terminator. */
export function* untilItem(r: PacketCursor, terminator: number[]): Generator<void, boolean> {
  while (r.end - r.at < terminator.length) yield;
  return !holdsAt(r, r.at, terminator);
}
