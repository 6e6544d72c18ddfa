import { reserve, findTerminator, holdsAt, type PacketCursor } from "./cursor.ts";
import { badValue } from "./errors.ts";

export const utf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const utf8Mender = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export const utf8Encoder = /* @__PURE__ */ new TextEncoder();

export function nextBytes(r: PacketCursor, size: number): Uint8Array {
  return r.bytes.subarray(r.at, r.at + size);
}

export function utf8Text(r: PacketCursor, size: number, path: string, offset: number): string {
  try {
    return utf8Decoder.decode(nextBytes(r, size));
  } catch {
    throw badValue("it is not valid UTF-8", path, offset);
  }
}

export function mendedUtf8(r: PacketCursor, size: number): string {
  return utf8Mender.decode(nextBytes(r, size));
}

/** Writes as much of a text as is ASCII, and reports whether that was all. If not, the cursor stays. */
export function triedAscii(w: PacketCursor, text: string): boolean {
  const at = reserve(w, text.length);
  const bytes = w.bytes;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) {
      w.at = at;
      return false;
    }
    bytes[at + i] = code;
  }
  return true;
}

export function putUtf8(w: PacketCursor, text: string, path: string): void {
  if (triedAscii(w, text)) return;
  refuseLoneSurrogate(text, path);
  const at = reserve(w, 3 * text.length);
  w.at = at + utf8Encoder.encodeInto(text, w.bytes.subarray(at)).written;
}

export function utf8Size(text: string): number {
  let size = text.length;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) size += code > 0x7ff && (code < 0xd800 || code > 0xdfff) ? 2 : 1;
  }
  return size;
}

export function refuseLoneSurrogate(text: string, path: string, offset?: number): void {
  if (/\p{Cs}/u.test(text)) throw badValue("it has half of a UTF-16 surrogate pair", path, offset);
}

export function withoutNul(text: string, path: string, offset?: number): string {
  if (text.includes("\0")) throw badValue("it holds a NUL", path, offset);
  return text;
}

/** Returns the bytes, of the next `size`, that come before a NUL of `unit` bytes. */
export function beforeNul(r: PacketCursor, size: number, unit: number): number {
  const found = findTerminator(r, r.at, r.at + size, unit === 1 ? [0] : [0, 0], unit);
  return found < 0 ? size : found;
}

/** Returns `size`, less a NUL of `unit` bytes that ends so many. */
export function beforeFinalNul(r: PacketCursor, size: number, unit: number): number {
  return size >= unit && size % unit === 0 && holdsAt(r, r.at + size - unit, unit === 1 ? [0] : [0, 0]) ? size - unit : size;
}

/** Refuses text from `start` on that is longer than `room`, and fills it up to `size` with zeros. */
export function padText(w: PacketCursor, start: number, room: number, size: number, path: string): void {
  const used = w.at - start;
  if (used > room) throw badValue(`it takes ${used} bytes, and there is room for ${room}`, path);
  reserve(w, size - used);
  w.bytes.fill(0, start + used, w.at);
}
