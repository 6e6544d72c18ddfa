// Times the races that the arguments name, after the milliseconds to spend on a row, and prints the result as JSON.

import { isNativeAccelerationEnabled } from "msgpackr";
import { checkAgreement, checkRefusals } from "./agree.ts";
import { bitSnapshot, chat, snapshot } from "./codecs.ts";
import type { Codec, Codecs } from "./codecs.ts";
import { alternate, sideOf, warmUp } from "./timing.ts";
import type { Side, Verb } from "./timing.ts";
import { asciiChats, bitSnapshots, otherChats, snapshots } from "./values.ts";

const subjects: [name: string, codecs: Codecs, packets: object[]][] = [
  ["chat", chat, asciiChats],
  ["non-ASCII chat", chat, otherChats],
  ["64 players", snapshot, snapshots],
  ["64 players in bits", bitSnapshot, bitSnapshots],
];
const verbs: Verb[] = ["encode", "encodeInto", "decode"];
const [milliseconds, ...wanted] = process.argv.slice(2);

const races = new Map<string, Map<string, Side>>();
for (const [subject, codecs, packets] of subjects) {
  checkAgreement(codecs, packets);
  for (const verb of verbs.filter((name) => wanted.includes(`${name}, ${subject}`))) {
    const sides = new Map<string, Side>();
    for (const [name, codec] of Object.entries(codecs)) {
      const side = await sideOf(codec as Codec, verb, packets);
      if (side) sides.set(name, side);
    }
    races.set(`${verb}, ${subject}`, sides);
  }
}

// As in a game, the compiler has met every packet before any is timed.
for (const sides of races.values()) sides.forEach(warmUp);

const nanos: Record<string, object> = {};
for (const [race, sides] of races) {
  const times = alternate([...sides.values()], Number(milliseconds));
  nanos[race] = Object.fromEntries([...sides.keys()].map((name, i) => [name, times[i]]));
}
for (const [, codecs, packets] of subjects) checkRefusals(codecs, packets);
console.log(JSON.stringify({ nanos, node: process.version, addon: isNativeAccelerationEnabled }));
