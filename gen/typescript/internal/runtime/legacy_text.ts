// Text in ASCII, code pages and UTF-16. A code page is a string with the characters of the bytes from 0x80 on.
import { reserve, type PacketCursor } from "./cursor.ts";
import { badValue } from "./errors.ts";
import { mendedUtf8, refuseLoneSurrogate, shortAscii } from "./text.ts";

/** Makes text of code units, a few thousand at a time, since each is an argument. */
export function textOfUnits(count: number, unitAt: (index: number) => number): string {
  let text = "";
  for (let start = 0; start < count; start += 4096) {
    const units = new Array<number>(Math.min(count - start, 4096));
    for (let i = 0; i < units.length; i++) units[i] = unitAt(start + i);
    text += String.fromCharCode(...units);
  }
  return text;
}

/** A byte that the page lacks, as ASCII's empty one lacks all, becomes U+FFFD. */
export function pageText(r: PacketCursor, size: number, page: string): string {
  const { view, at } = r;
  return shortAscii(r, size) ?? textOfUnits(size, (i) => {
    const code = view.getUint8(at + i);
    return code < 0x80 ? code : page.charCodeAt(code - 0x80) || 0xfffd;
  });
}

export function asciiText(r: PacketCursor, size: number, path: string, offset: number): string {
  const short = shortAscii(r, size);
  if (short !== undefined) return short;
  const text = mendedUtf8(r, size);
  if (/\P{ASCII}/u.test(text)) throw badValue("it is not ASCII", path, offset);
  return text;
}

export function putPageText(w: PacketCursor, text: string, page: string, charset: string, path: string): void {
  const at = reserve(w, text.length);
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const index = code < 0x80 ? 0 : page.indexOf(text.charAt(i));
    if (index < 0) throw badValue(`the character at index ${i} cannot be written in ${charset}`, path);
    w.bytes[at + i] = code < 0x80 ? code : 0x80 + index;
  }
}

export function utf16Units(r: PacketCursor, size: number, little: boolean): string {
  const { view, at } = r;
  return textOfUnits(size >> 1, (i) => view.getUint16(at + 2 * i, little));
}

export function utf16Text(r: PacketCursor, size: number, little: boolean, path: string, offset: number): string {
  if (size % 2 !== 0) throw badValue("UTF-16 text has an odd number of bytes", path, offset);
  const text = utf16Units(r, size, little);
  refuseLoneSurrogate(text, path, offset);
  return text;
}

export function mendedUtf16(r: PacketCursor, size: number, little: boolean): string {
  return utf16Units(r, size, little).replace(/\p{Cs}/gu, "\ufffd") + (size % 2 === 0 ? "" : "\ufffd");
}

export function putUtf16(w: PacketCursor, text: string, little: boolean, path: string): void {
  refuseLoneSurrogate(text, path);
  const at = reserve(w, 2 * text.length);
  for (let i = 0; i < text.length; i++) w.view.setUint16(at + 2 * i, text.charCodeAt(i), little);
}
