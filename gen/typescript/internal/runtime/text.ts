import { bytesAt, findByte, findTerminator, holdsAt, reserve, type PacketCursor } from "./cursor.ts";
import { badValue, type PacketError } from "./errors.ts";

export const utf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const utf8Mender = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export const utf8Encoder = /* @__PURE__ */ new TextEncoder();

/** Returns text that is all ASCII, if it is so short that a loop takes less time than the call of a TextDecoder. */
export function shortAscii({ bytes, at }: PacketCursor, size: number): string | undefined {
  if (size > 40) return undefined;
  const codes = new Array<number>(size);
  for (let i = 0; i < size; i++) {
    if ((codes[i] = bytes[at + i]!) > 0x7f) return undefined;
  }
  return String.fromCharCode(...codes);
}

export function utf8Text(r: PacketCursor, size: number, path: string, offset: number): string {
  try {
    return shortAscii(r, size) ?? utf8Decoder.decode(bytesAt(r, r.at, size));
  } catch {
    throw badValue("it is not valid UTF-8", path, offset);
  }
}

export function mendedUtf8(r: PacketCursor, size: number): string {
  return shortAscii(r, size) ?? utf8Mender.decode(bytesAt(r, r.at, size));
}

/** A TextEncoder is faster only for long ASCII, since it would hide half a surrogate pair in any other text. */
export function putUtf8(w: PacketCursor, text: string, path: string): void {
  let at = reserve(w, text.length);
  if (text.length > 96 && utf8Encoder.encodeInto(text, bytesAt(w, at, text.length)).read === text.length) return;
  reserve(w, 2 * text.length);
  const bytes = w.bytes;
  for (let i = 0; i < text.length; i++) {
    let code = text.charCodeAt(i);
    if (code < 0x80) {
      bytes[at++] = code;
    } else if (code < 0x800) {
      bytes[at++] = 0xc0 | (code >> 6);
      bytes[at++] = 0x80 | (code & 0x3f);
    } else if (code < 0xd800 || code > 0xdfff) {
      bytes[at++] = 0xe0 | (code >> 12);
      bytes[at++] = 0x80 | ((code >> 6) & 0x3f);
      bytes[at++] = 0x80 | (code & 0x3f);
    } else {
      code = text.codePointAt(i++)!;
      if (code <= 0xffff) throw loneSurrogate(path);
      bytes[at++] = 0xf0 | (code >> 18);
      bytes[at++] = 0x80 | ((code >> 12) & 0x3f);
      bytes[at++] = 0x80 | ((code >> 6) & 0x3f);
      bytes[at++] = 0x80 | (code & 0x3f);
    }
  }
  w.at = at;
}

export function utf8Size(text: string): number {
  let size = text.length;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) size += code > 0x7ff && (code < 0xd800 || code > 0xdfff) ? 2 : 1;
  }
  return size;
}

export function loneSurrogate(path: string, offset?: number): PacketError {
  return badValue("it has half of a UTF-16 surrogate pair", path, offset);
}

export function refuseLoneSurrogate(text: string, path: string, offset?: number): void {
  if (/\p{Cs}/u.test(text)) throw loneSurrogate(path, offset);
}

export function withoutNul(text: string, path: string, offset?: number): string {
  if (text.includes("\0")) throw badValue("it holds a NUL", path, offset);
  return text;
}

/** Returns the bytes, of the next `size`, that come before a NUL of `unit` bytes. */
export function beforeNul(r: PacketCursor, size: number, unit: number): number {
  const found = unit === 1 ? findByte(r, size, 0) : findTerminator(r, r.at, r.at + size, [0, 0], unit);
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
