// Checks that the contestants do the same work.

import assert from "node:assert/strict";
import type { Codec, Codecs } from "./codecs.ts";

/** Returns what a value has under the keys of a model. The peers add keys of their own, and lack our tag. */
function partOf(value: unknown, model: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(model)) return value.map((item, i) => partOf(item, model[i]));
  if (typeof model !== "object" || model === null) return value;
  const fields = Object.entries(model).filter(([key]) => key !== "$packet");
  return Object.fromEntries(fields.map(([key, field]) => [key, partOf((value as Record<string, unknown>)[key], field)]));
}

function checkRoundTrips(name: string, codec: Codec, packets: object[]): void {
  const buffer = new Uint8Array(4096);
  // All are encoded first, to show that one result does not overwrite another.
  const encoded = packets.map((packet) => codec.encode(codec.adopt(packet)));
  for (const [i, packet] of packets.entries()) {
    const bytes = encoded[i] as Uint8Array;
    assert.deepEqual(partOf(codec.decode(bytes), packet), partOf(packet, packet), `${name} changes a value`);
  }
  for (const packet of packets) {
    const expected = Uint8Array.from(codec.encode(codec.adopt(packet)));
    const written = codec.encodeInto?.(codec.adopt(packet), buffer, 0);
    if (written === undefined) continue;
    const bytes = typeof written === "number" ? buffer.subarray(0, written) : written.subarray(written.start, written.end);
    assert.deepEqual(Uint8Array.from(bytes), expected, `${name} writes other bytes into a buffer`);
  }
}

function outcome(work: () => unknown): unknown {
  try {
    return work();
  } catch {
    return "refused";
  }
}

const wrongValues = [undefined, null, "7", "\ud800", "é".repeat(251), 0.5, -1, 3, 101, 360, 2 ** 16, 2 ** 32, 1e39, NaN, 7n, {}];

/** Returns copies of a value that each have one wrong field. In a list, only the first item is spoiled. */
function spoiled(value: unknown): unknown[] {
  if (Array.isArray(value)) return [[...value, ...value], ...spoiled(value[0]).map((item) => value.with(0, item))];
  if (typeof value !== "object" || value === null) return wrongValues;
  const fields = Object.entries(value).filter(([key]) => key !== "$packet");
  return fields.flatMap(([key, field]) => spoiled(field).map((wrong) => ({ ...value, [key]: wrong })));
}

function damaged(bytes: Uint8Array): Uint8Array[] {
  const places = Array.from(bytes.subarray(0, 64).keys());
  return [Uint8Array.of(...bytes, 0), ...places.flatMap((at) => [bytes.slice(0, at), bytes.with(at, 0xff), bytes.with(at, 3)])];
}

function checkSameRefusals({ pktgen, hand }: Codecs, packet: object): void {
  for (const value of [packet, ...spoiled(packet)]) {
    assert.deepEqual(outcome(() => hand.encode(value)), outcome(() => pktgen.encode(value)));
  }
  for (const bytes of damaged(pktgen.encode(packet))) {
    assert.deepEqual(outcome(() => hand.decode(bytes)), outcome(() => pktgen.decode(bytes)));
  }
}

export function checkAgreement(codecs: Codecs, packets: object[]): void {
  for (const [name, codec] of Object.entries(codecs)) checkRoundTrips(name, codec as Codec, packets);
  for (const packet of packets) assert.deepEqual(codecs.hand.encode(packet), codecs.pktgen.encode(packet));
}

/** Shows that the hand-written code has the same checks. Bad values slow optimized code down, so time nothing after it. */
export function checkRefusals(codecs: Codecs, packets: object[]): void {
  for (const packet of packets.slice(0, 8)) checkSameRefusals(codecs, packet);
}
