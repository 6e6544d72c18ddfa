import { Connection } from "./connection.ts";
import { watchKeys } from "./keys.ts";
import { Panel } from "./panel.ts";
import { Replica } from "./replica.ts";
import { draw } from "./view.ts";

/** Exported for the browser's console: `(await import("./main.js")).replica.world`. */
export const replica = new Replica();

const canvas = document.querySelector("canvas")!;
const panel = new Panel();
let ownId: number | undefined;

const connection = new Connection({
  onPacket(packet, size) {
    switch (packet.$packet) {
      case "Welcome":
        ownId = packet.playerId;
        panel.showJoined(ownId);
        break;
      case "Snapshot":
      case "Delta": {
        const world = replica.receive(packet);
        connection.send({ $packet: "Ack", token: 0n, tick: world.tick });
        panel.showTraffic(packet, size, replica.wholeSize);
        break;
      }
      case "Challenge":
        break; // only for UDP
    }
  },
  onLost: (reason) => panel.showLost(reason),
});

watchKeys((x, z) => connection.send({ $packet: "Steer", x, z }));

requestAnimationFrame(function frame() {
  draw(canvas, replica, ownId);
  requestAnimationFrame(frame);
});
