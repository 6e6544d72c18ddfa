import { Unzlib, inflateSync, zlibSync } from "fflate";
import { newCursor, putBytes, type PacketCursor } from "./cursor.ts";
import { badValue } from "./errors.ts";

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

/** Inflates the rest of the input to exactly `size` bytes. fflate checks neither their sum nor where the stream ends. */
export function inflateRest(r: PacketCursor, size: number, path: string, offset: number): PacketCursor {
  const stream = r.bytes.subarray(r.at, r.end);
  // No byte of a stream stands for more than 1032.
  const plain = blockCursor(r, Math.min(size, 1032 * stream.length));
  if (!inflates(stream, plain) || plain.at !== size) throw badValue(`it is no zlib stream of the stated ${size} bytes`, path, offset);
  if (adler32(plain.bytes.subarray(0, size)) !== r.view.getUint32(r.end - 4) || endsEarly(stream, size)) {
    throw badValue("the zlib stream is damaged, or bytes follow it", path, offset);
  }
  plain.at = 0;
  return plain;
}

/** Gives fflate a little at a time, so as to stop soon if a stream yields too much, or nothing for longer than any block can. */
export function inflates(stream: Uint8Array, plain: PacketCursor): boolean {
  let at = 0;
  let lastYield = 0;
  const inflater = new Unzlib((bytes) => {
    plain.bytes.set(bytes, plain.at); // which throws if they do not fit
    plain.at += bytes.length;
    if (bytes.length > 0) lastYield = at;
  });
  try {
    for (; at < stream.length && at - lastYield < 1 << 17; at += 1024) inflater.push(stream.subarray(at, at + 1024), at + 1024 >= stream.length);
    return at >= stream.length && stream.length > 7;
  } catch {
    return false;
  }
}

/** Reports whether the data between a stream's header and its sum is whole without its last byte. */
export function endsEarly(stream: Uint8Array, size: number): boolean {
  try {
    inflateSync(stream.subarray(2, -5), { out: new Uint8Array(size + 1) }); // with no room to spare, it would stop reading
    return true;
  } catch {
    return false;
  }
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
