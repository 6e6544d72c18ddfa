// These take up to 24 bits at once, so that a word of 32 holds them wherever in a byte they start.
import { growTo, reserve, type PacketCursor } from "./cursor.ts";

/** Returns `width` bits from `bit` bits past the cursor on. The first is the lowest of its byte and of the result. */
export function lowBits(r: PacketCursor, bit: number, width: number): number {
  return (r.view.getInt32(r.at + (bit >>> 3), true) >> (bit & 7)) & ((1 << width) - 1);
}

/** Returns `width` bits from `bit` bits past the cursor on. The first is the highest of its byte and of the result. */
export function highBits(r: PacketCursor, bit: number, width: number): number {
  return (r.view.getInt32(r.at + (bit >>> 3)) << (bit & 7)) >>> (32 - width);
}

/** Adds bits above those that wait, and passes the bytes that are then full. */
export function putLowBits(w: PacketCursor, bits: number, width: number): void {
  const word = w.word | (bits << w.bit);
  const filled = w.bit + width;
  w.view.setInt32(w.at, word, true);
  w.word = word >> (filled & 24);
  w.bit = filled & 7;
  if ((w.at += filled >> 3) > w.end) growTo(w, w.at);
}

/** Adds bits below those that wait, and passes the bytes that are then full. */
export function putHighBits(w: PacketCursor, bits: number, width: number): void {
  const word = (w.word << width) | bits;
  const filled = w.bit + width;
  w.view.setInt32(w.at, word << (32 - filled));
  w.bit = filled & 7;
  w.word = word & ((1 << w.bit) - 1);
  if ((w.at += filled >> 3) > w.end) growTo(w, w.at);
}

/** Passes the last byte of some bits, which has been written with zeros to fill it. */
export function flushBits(w: PacketCursor): void {
  if (w.bit > 0) reserve(w, 1);
  w.bit = w.word = 0;
}
