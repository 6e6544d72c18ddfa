// Text and copies go another way when they are short, and a list of fixed items has its room made at once.
import { deepEqual, equal, throws } from "node:assert/strict";
import { test } from "node:test";
import * as quick from "./quick.ts";

const header = 5;
const lengths = [...Array(130).keys(), 1019, 1020, 5000];

test("every character is written as Node writes it", () => {
  for (let first = 0; first < 0x110000; first += 0x800) {
    if (first === 0xd800) continue;
    const text = String.fromCodePoint(...Array.from({ length: 0x800 }, (_, i) => first + i));
    const bytes = quick.encode({ $packet: "Utf8", text });
    equal(Buffer.compare(bytes.subarray(header), Buffer.from(text)), 0);
    equal(quick.decodeUtf8(bytes).text, text);
  }
});

test("text of any length may end in any kind of character", () => {
  for (const length of lengths) {
    const start = "a".repeat(length);
    for (const text of ["", "\x7f", "\x80", "€", "😀"].map((last) => start + last)) {
      const buffer = new Uint8Array(6000).fill(0xee);
      const end = quick.encodeInto({ $packet: "Utf8", text }, buffer, 3);
      equal(Buffer.compare(buffer.subarray(3 + header, end), Buffer.from(text)), 0);
      deepEqual([buffer[2], buffer[end]], [0xee, 0xee]);
      equal(quick.decodeUtf8(buffer.subarray(3, end)).text, text);
    }
    for (const half of ["\ud800", "\udfff", "\udc00\ud800", "\ud83da"]) {
      throws(() => quick.encode({ $packet: "Utf8", text: start + half }), { kind: "bad value", path: "text" });
    }
    for (const text of [start, `${start}€`]) equal(quick.decodePage(quick.encode({ $packet: "Page", text })).text, text);
  }
});

test("ASCII of any length is checked to its end", () => {
  for (const length of lengths) {
    const text = `${"a".repeat(length)}zz`;
    const bytes = quick.encode({ $packet: "Ascii", text });
    equal(quick.decodeAscii(bytes).text, text);
    for (const last of [[0xc3, 0xa9], [0x61, 0xff]]) {
      bytes.set(last, header + length);
      throws(() => quick.decodeAscii(bytes), { kind: "bad value", path: "text" });
    }
  }
});

const unit = (id: number): quick.Unit => ({ id, at: { x: id / 4, y: -Infinity }, pin: 7 });

test("a list of fixed items may outgrow the buffer", () => {
  for (const length of [0, 1, 84, 85, 20_000]) {
    const packet: quick.Units = { $packet: "Units", units: Array.from({ length }, (_, id) => unit(id)), gaps: [{}] };
    deepEqual(quick.decodeUnits(quick.encode(packet)), packet);
  }
});

const encodeWith = (changed: object) => () => quick.encode({ $packet: "Units", units: [], gaps: [], ...changed });

test("each of its items is checked", () => {
  throws(encodeWith({ units: [unit(0), null] }), { path: "units[1]" });
  throws(encodeWith({ units: [unit(0), { ...unit(1), at: undefined }] }), { path: "units[1].at" });
  throws(encodeWith({ units: [{ ...unit(0), at: { x: 0, y: 1e39 } }] }), { path: "units[0].at.y", detail: "it is too large for an f32" });
  throws(encodeWith({ units: [{ ...unit(0), pin: 12345 }] }), { path: "units[0].pin", message: /^(?!.*12345)/ });
  throws(encodeWith({ gaps: [undefined] }), { path: "gaps[0]" });
});
