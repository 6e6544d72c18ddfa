// The values that every contestant encodes and decodes. They are the same in each run.

import type { Snapshot as BitSnapshot } from "../build/arena.ts";
import type { Chat, Snapshot } from "../build/game.ts";

const valueCount = 64;
const playerCount = 64;

let state = 1;

function below(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

function oneOf<T>(items: readonly T[]): T {
  return items[below(items.length)] as T;
}

function some<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function chats(names: string[], lines: string[]): Chat[] {
  return some(valueCount, (index) => ({
    $packet: "Chat",
    playerId: below(5000),
    sentAt: 3_600_000 + 1500 * index,
    channel: oneOf([0, 1, 2] as const),
    name: oneOf(names),
    text: lines[index % lines.length] as string,
  }));
}

export const asciiChats = chats(
  ["Ann", "nightowl", "Bartholomew", "xX_sniper_Xx", "kestrel42", "Old Tom"],
  [
    "gg, well played",
    "need a medic at the bridge",
    "two of them behind the water tower",
    "anyone up for another round after this one?",
    "hold the north gate until I get back with the flag",
    "selling an iron sword and forty arrows, whisper me for the price",
    "sorry, my connection dropped for a minute. did we lose the east side?",
    "if we all push the middle at once they cannot cover both doors, so wait for my signal and then run",
  ],
);

export const otherChats = chats(
  ["Zoë", "Алёша", "さくら", "João", "nightowl", "Müller"],
  [
    "gg, well played 🎉",
    "нужен медик у моста",
    "給水塔の後ろに敵が二人います",
    "alguém quer jogar mais uma depois desta? só até às dez",
    "держите северные ворота, пока я не вернусь с флагом",
    "出售铁剑和四十支箭，价格请私聊",
    "désolé, ma connexion a coupé une minute. on a perdu le côté est ?",
    "wenn wir alle gleichzeitig durch die Mitte stürmen, können sie nicht beide Türen halten 💪",
  ],
);

// Each is a whole number of the arena's steps, so no contestant rounds it.
function metres(): number {
  return (below(256_000) - 128_000) / 512;
}

export const snapshots = some<Snapshot>(valueCount, (tick) => ({
  $packet: "Snapshot",
  tick: 100_000 + tick,
  players: some(playerCount, (index) => ({
    id: 1000 + index,
    x: metres(),
    y: metres(),
    z: metres(),
    yaw: below(360 * 64) / 64,
    health: below(101),
    team: oneOf([0, 1, 2] as const),
  })),
}));

export const bitSnapshots = some<BitSnapshot>(valueCount, (tick) => ({
  $packet: "Snapshot",
  tick,
  players: some(playerCount, () => ({
    at: { x: metres(), y: metres(), z: metres() },
    yaw: below(360),
    health: below(101),
    team: oneOf([0, 1, 2] as const),
  })),
}));
