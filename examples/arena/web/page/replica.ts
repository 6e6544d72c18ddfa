import { applyPlayerChanges, type Delta, emptyPlayer, encodeSnapshot, type Snapshot } from "./packets/arena.ts";

const kept = 32; // as on the server

/** The page's copy of the server's world. Packets must come in order, as they do over WebSocket. */
export class Replica {
  /** The last worlds, oldest first. A Delta builds on one of them. */
  readonly history: Snapshot[] = [];
  /** The bytes that the newest world takes as a Snapshot. */
  wholeSize = 0;

  get world(): Snapshot | undefined {
    return this.history.at(-1);
  }

  /** Returns the new world. If a Delta does not give the server's world, it throws and keeps the old one. */
  receive(packet: Snapshot | Delta): Snapshot {
    const world = packet.$packet === "Snapshot" ? packet : this.#apply(packet);
    const whole = encodeSnapshot(world);
    if (packet.$packet === "Delta" && fnv1a(whole) !== packet.checksum) {
      throw new Error(`the world of tick ${packet.tick} does not match the server's checksum`);
    }
    this.wholeSize = whole.length;
    if (this.history.push(world) > kept) {
      this.history.shift();
    }
    return world;
  }

  #apply(delta: Delta): Snapshot {
    const baseline = this.history.find((world) => world.tick === delta.baseline);
    if (baseline === undefined) {
      throw new Error(`tick ${delta.tick} builds on tick ${delta.baseline}, which the page does not hold`);
    }
    const before = structuredClone(baseline.players); // the next Delta may have the same baseline
    const players = delta.players.map((changes, i) => {
      const player = before[i] ?? emptyPlayer();
      applyPlayerChanges(changes, player);
      return player;
    });
    return { $packet: "Snapshot", tick: delta.tick, players };
  }
}

function fnv1a(bytes: Uint8Array): number {
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261) >>> 0;
}
