// The arena's snapshot, by hand with a bit writer and a bit reader.

import type { Player, Snapshot, Team } from "../build/arena.ts";
import { refuse, scratch, scratchView, whole } from "./hand_common.ts";

const opcode = 1;
const maxPlayers = 64;
const stepsPerMetre = 512;
const stepsMask = 0x3ffff;

// A field has at most 25 bits, so one 32-bit word holds it wherever it starts.
class BitWriter {
  at = 24;
  #unfinished = 0;

  put(value: number, width: number): void {
    const used = this.at & 7;
    const word = this.#unfinished | (value << used);
    scratchView.setInt32(this.at >> 3, word, true);
    this.#unfinished = word >>> ((used + width) & 24);
    this.at += width;
  }
}

class BitReader {
  #at = 24;

  /** Returns the field in the top bits, so that the caller's shift gives it a sign or none. */
  take(width: number): number {
    const word = scratchView.getInt32(this.#at >> 3, true) << (32 - width - (this.#at & 7));
    this.#at += width;
    return word;
  }
}

function steps(metres: number): number {
  if (typeof metres !== "number") refuse();
  const rounded = Math.floor(Math.fround(metres) * stepsPerMetre + 0.5);
  return rounded >= -0x20000 && rounded < 0x20000 ? rounded & stepsMask : refuse();
}

function degrees(yaw: number): number {
  if (typeof yaw !== "number") refuse();
  const single = Math.fround(yaw);
  return single >= 0 && single <= 359 ? Math.floor(single + 0.5) : refuse();
}

/** Writes to scratch, and returns the size. */
export function writeBitSnapshot(snapshot: Snapshot): number {
  const { players } = snapshot;
  if (!Array.isArray(players) || players.length > maxPlayers) refuse();
  scratchView.setUint8(0, opcode);
  scratchView.setUint16(1, whole(snapshot.tick, 0xffff));
  const bits = new BitWriter();
  bits.put(players.length, 7);
  for (const player of players) {
    bits.put(steps(player.at.x), 18);
    bits.put(steps(player.at.y), 18);
    bits.put(steps(player.at.z), 18);
    bits.put(degrees(player.yaw) | (whole(player.health, 100) << 9) | (whole(player.team, 2) << 16), 18);
  }
  return (bits.at + 7) >> 3;
}

export function decodeBitSnapshot(bytes: Uint8Array): Snapshot {
  const count = (bytes[3] ?? refuse()) & 0x7f;
  if (bytes[0] !== opcode || count > maxPlayers || bytes.length !== 4 + 9 * count) refuse();
  // The copy has room after it, so the last field is read as a whole word too.
  scratch.set(bytes);
  const bits = new BitReader();
  bits.take(7);
  const players = new Array<Player>(count);
  for (let i = 0; i < count; i++) {
    const x = (bits.take(18) >> 14) / stepsPerMetre;
    const y = (bits.take(18) >> 14) / stepsPerMetre;
    const z = (bits.take(18) >> 14) / stepsPerMetre;
    const rest = bits.take(18) >>> 14;
    const yaw = rest & 0x1ff;
    const health = (rest >> 9) & 0x7f;
    const team = rest >> 16;
    if (yaw > 359 || health > 100 || team > 2) refuse();
    players[i] = { at: { x, y, z }, yaw, health, team: team as Team };
  }
  return { $packet: "Snapshot", tick: scratchView.getUint16(1), players };
}
