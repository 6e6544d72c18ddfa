import type { Delta, Snapshot } from "./packets/arena.ts";

const ticksInMean = 30;

/** The text beside the canvas. */
export class Panel {
  readonly #received = { Snapshot: 0, Delta: 0 };
  #sizes: number[] = [];

  showJoined(playerId: number): void {
    show("status", `You are player ${playerId}.`);
  }

  showLost(reason: string): void {
    document.body.classList.add("lost");
    show("status", `${reason} Reload to join again.`);
  }

  showTraffic(packet: Snapshot | Delta, size: number, wholeSize: number): void {
    this.#received[packet.$packet]++;
    this.#sizes = [...this.#sizes, size].slice(-ticksInMean);
    show("sent", Math.round(this.#sizes.reduce((sum, each) => sum + each) / this.#sizes.length));
    show("whole", wholeSize);
    show("players", packet.players.length);
    show("snapshots", this.#received.Snapshot);
    show("deltas", this.#received.Delta);
  }
}

function show(id: string, value: string | number): void {
  document.getElementById(id)!.textContent = String(value);
}
