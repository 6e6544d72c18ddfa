// Times sides in turn, by the processor time of this process.

import type { Codec } from "./codecs.ts";
import type * as Loops from "./loops.ts";

export type Verb = "encode" | "encodeInto" | "decode";

/** Does the work on one chunk of values, and returns the microseconds that it took. */
export type Side = () => number;

const chunkSize = 512;

// A batch is long enough to pay for the collection of its young garbage.
const batchMicros = 20_000;

function timed(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

function chunkOf<T>(items: T[]): T[] {
  return Array.from({ length: chunkSize }, (_, i) => items[i % items.length] as T);
}

// A socket gives a Buffer that starts after its frame's header.
const header = 2;

function framed(bytes: Uint8Array): ArrayBuffer {
  const frame = new Uint8Array(header + bytes.length);
  frame.set(bytes, header);
  return frame.buffer;
}

let copies = 0;

/** Returns nothing for a codec that lacks the verb. */
export async function sideOf(codec: Codec, verb: Verb, packets: object[]): Promise<Side | undefined> {
  const loops = (await import(new URL(`loops.js?${copies++}`, import.meta.url).href)) as typeof Loops;
  const messages = packets.map((packet) => codec.adopt(packet));
  const chunk = chunkOf(messages);
  const { encode, encodeInto, decode } = codec;
  switch (verb) {
    case "encode":
      return () => timed(() => loops.encode(encode, chunk));
    case "encodeInto":
      return encodeInto && (() => timed(() => loops.encodeInto(encodeInto, chunk)));
    case "decode": {
      const frames = chunkOf(messages.map((message) => framed(encode(message))));
      return () => {
        // Each view is new, since msgpackr keeps a DataView on one that it has seen.
        const views = frames.map((frame) => Buffer.from(frame, header));
        return timed(() => loops.decode(decode, views));
      };
    }
  }
}

/** Returns the nanoseconds for one value. */
function batch(side: Side): number {
  let micros = 0;
  let values = 0;
  for (; micros < batchMicros; values += chunkSize) micros += side();
  return (micros * 1000) / values;
}

export function warmUp(side: Side): void {
  for (let round = 0; round < 4; round++) batch(side);
}

/** Returns each side's lower quartile, in nanoseconds for one value. A full collection, of all sides' garbage, may slow half the batches. */
export function alternate(sides: Side[], milliseconds: number): number[] {
  const rounds = Math.max(3, (milliseconds * 1000) / (2 * batchMicros));
  const times = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    // A full collection comes after so many bytes, so in a fixed order it would keep falling on one side.
    const order = sides.map((side, i) => ({ side, i, rank: Math.random() })).toSorted((a, b) => a.rank - b.rank);
    for (const { side, i } of order) times[i]?.push(batch(side));
  }
  return times.map((batches) => batches.toSorted((a, b) => a - b)[batches.length >> 2] as number);
}
