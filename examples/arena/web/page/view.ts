import { type Player, Team } from "./packets/arena.ts";
import type { Replica } from "./replica.ts";

// Lengths are in metres.
const edge = 100; // from the middle to a wall, as in the game
const visible = 2 * (edge + 6);
const radius = 2;

const colors: Record<Team, string> = { [Team.none]: "#9aa7bd", [Team.red]: "#ff6b6b", [Team.blue]: "#54a9ff" };

/** Draws the arena from above, with x to the right and z up. */
export function draw(canvas: HTMLCanvasElement, replica: Replica, ownId: number | undefined): void {
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels || canvas.height !== pixels) {
    canvas.width = canvas.height = pixels;
  }
  const pen = canvas.getContext("2d")!;
  pen.setTransform(pixels / visible, 0, 0, -pixels / visible, pixels / 2, pixels / 2);
  pen.clearRect(-visible / 2, -visible / 2, visible, visible);
  drawGrid(pen);
  drawTrails(pen, replica);
  for (const player of replica.world?.players ?? []) {
    drawPlayer(pen, player, player.id === ownId);
  }
}

function drawGrid(pen: CanvasRenderingContext2D): void {
  pen.fillStyle = "#222c3e";
  for (let at = -edge; at <= edge; at += 20) {
    pen.fillRect(at - 0.2, -edge, 0.4, 2 * edge);
    pen.fillRect(-edge, at - 0.2, 2 * edge, 0.4);
  }
}

function drawTrails(pen: CanvasRenderingContext2D, { history }: Replica): void {
  history.forEach((world, i) => {
    pen.globalAlpha = (0.4 * i) / history.length;
    for (const { at, team } of world.players) {
      pen.fillStyle = colors[team];
      pen.fillRect(at.x - 0.5, at.z - 0.5, 1, 1);
    }
  });
  pen.globalAlpha = 1;
}

function drawPlayer(pen: CanvasRenderingContext2D, player: Player, own: boolean): void {
  pen.save();
  pen.translate(player.at.x, player.at.z);
  pen.fillStyle = colors[player.team];
  if (player.health < 100) {
    pen.fillRect(-radius, -1.8 * radius, (2 * radius * player.health) / 100, 0.6);
  }
  // A drop, whose tip points where the player faces.
  pen.rotate((-player.yaw * Math.PI) / 180);
  pen.beginPath();
  pen.arc(0, 0, radius, 0.8 * Math.PI, 2.2 * Math.PI);
  pen.lineTo(0, 1.7 * radius);
  pen.fill();
  if (own) {
    pen.beginPath();
    pen.arc(0, 0, 2.5 * radius, 0, 2 * Math.PI);
    pen.strokeStyle = "#ffffff";
    pen.lineWidth = 0.9;
    pen.stroke();
  }
  pen.restore();
}
