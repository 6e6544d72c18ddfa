import { zlibSync } from "fflate";
import { newCursor, putBytes, type PacketCursor } from "./cursor.ts";
import { badValue, inBlock, inField } from "./errors.ts";
import { damagedStream, inflateAll } from "./inflate.ts";

/** Compresses the last `size` bytes in place. */
export function deflateLast(w: PacketCursor, size: number): void {
  const stream = zlibSync(w.bytes.subarray(w.at - size, w.at));
  w.at -= size;
  putBytes(w, stream);
}

/** Returns a cursor for the bytes of a block that are not compressed, to be filled with `size` of them. */
export function blockCursor(r: PacketCursor, size: number): PacketCursor {
  const { bytes, view, at, end } = newCursor(size);
  return { ...r, bytes, view, at, end };
}

/** Inflates the rest of the input to exactly `size` bytes. */
export function inflateRest(r: PacketCursor, size: number, path: string, offset: number): PacketCursor {
  // No byte of a stream stands for more than 1032.
  const plain = blockCursor(r, Math.min(size, 1032 * (r.end - r.at)));
  try {
    // The header says deflate, a window of up to 32 KiB and no preset dictionary, and has a check of its own.
    const header = r.view.getUint16(r.at);
    if ((header & 0x8f20) !== 0x0800 || header % 31 !== 0) throw damagedStream();
    inflateAll(r, r.at + 2, r.end - 4, plain);
    if (plain.at !== size) throw badValue(`the zlib stream does not inflate to the stated ${size} bytes`);
    if (adler32(plain.bytes.subarray(0, size)) !== r.view.getUint32(r.end - 4)) throw damagedStream();
  } catch (error) {
    throw inBlock(inField(error, path), offset);
  }
  plain.at = 0;
  return plain;
}

export function adler32(bytes: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 0x10000 + low;
}
