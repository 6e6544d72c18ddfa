// The packets of game.yaml, by hand on DataView.

import type { Channel, Chat, Player, Snapshot, Team } from "../build/game.ts";
import { refuse, scratch, scratchView, viewOf, whole } from "./hand_common.ts";

const chatOpcode = 1;
const snapshotOpcode = 2;
const maxName = 32;
const maxText = 500;
const maxPlayers = 64;
const playerSize = 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

// Up to this length a loop over ASCII beats the call of a native coder.
const shortText = 32;

/** Returns the number of bytes. */
function writeText(text: string, at: number, max: number): number {
  if (typeof text !== "string" || text.length > max) refuse();
  if (text.length <= shortText) {
    let bits = 0;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      scratch[at + i] = unit;
      bits |= unit;
    }
    if (bits < 0x80) return text.length;
  }
  const { written } = encoder.encodeInto(text, scratch.subarray(at));
  return written <= max && text.isWellFormed() ? written : refuse();
}

function readText(bytes: Uint8Array, at: number, size: number): string {
  if (size <= shortText) {
    const units = new Array<number>(size);
    let bits = 0;
    for (let i = 0; i < size; i++) bits |= units[i] = bytes[at + i] as number;
    if (bits < 0x80) return String.fromCharCode(...units);
  }
  return decoder.decode(new Uint8Array(bytes.buffer, bytes.byteOffset + at, size));
}

function float(value: number): number {
  if (typeof value !== "number") refuse();
  return Number.isFinite(Math.fround(value)) || !Number.isFinite(value) ? value : refuse();
}

function open(bytes: Uint8Array, opcode: number, minSize: number): DataView {
  const view = viewOf(bytes);
  if (bytes.length < minSize || view.getUint8(0) !== opcode || view.getUint16(1) !== bytes.length) refuse();
  return view;
}

/** Writes to scratch, and returns the size. */
export function writeChat(chat: Chat): number {
  const view = scratchView;
  view.setUint8(0, chatOpcode);
  view.setUint16(3, whole(chat.playerId, 0xffff));
  view.setUint32(5, whole(chat.sentAt, 0xffffffff));
  view.setUint8(9, whole(chat.channel, 2));
  const nameSize = writeText(chat.name, 11, maxName);
  view.setUint8(10, nameSize);
  const textSize = writeText(chat.text, 13 + nameSize, maxText);
  view.setUint16(11 + nameSize, textSize);
  const size = 13 + nameSize + textSize;
  view.setUint16(1, size);
  return size;
}

export function decodeChat(bytes: Uint8Array): Chat {
  const view = open(bytes, chatOpcode, 13);
  const channel = view.getUint8(9);
  const nameSize = view.getUint8(10);
  if (channel > 2 || nameSize > maxName || 13 + nameSize > bytes.length) refuse();
  const textSize = view.getUint16(11 + nameSize);
  if (textSize > maxText || 13 + nameSize + textSize !== bytes.length) refuse();
  return {
    $packet: "Chat",
    playerId: view.getUint16(3),
    sentAt: view.getUint32(5),
    channel: channel as Channel,
    name: readText(bytes, 11, nameSize),
    text: readText(bytes, 13 + nameSize, textSize),
  };
}

/** Writes to scratch, and returns the size. */
export function writeSnapshot(snapshot: Snapshot): number {
  const view = scratchView;
  const { players } = snapshot;
  if (!Array.isArray(players) || players.length > maxPlayers) refuse();
  view.setUint8(0, snapshotOpcode);
  view.setUint32(3, whole(snapshot.tick, 0xffffffff));
  view.setUint8(7, players.length);
  let at = 8;
  for (const player of players) {
    view.setUint16(at, whole(player.id, 0xffff));
    view.setFloat32(at + 2, float(player.x));
    view.setFloat32(at + 6, float(player.y));
    view.setFloat32(at + 10, float(player.z));
    view.setFloat32(at + 14, float(player.yaw));
    view.setUint8(at + 18, whole(player.health, 100));
    view.setUint8(at + 19, whole(player.team, 2));
    at += playerSize;
  }
  view.setUint16(1, at);
  return at;
}

export function decodeSnapshot(bytes: Uint8Array): Snapshot {
  const view = open(bytes, snapshotOpcode, 8);
  const count = view.getUint8(7);
  if (count > maxPlayers || bytes.length !== 8 + count * playerSize) refuse();
  const players = new Array<Player>(count);
  for (let i = 0, at = 8; i < count; i++, at += playerSize) {
    const health = view.getUint8(at + 18);
    const team = view.getUint8(at + 19);
    if (health > 100 || team > 2) refuse();
    players[i] = {
      id: view.getUint16(at),
      x: view.getFloat32(at + 2),
      y: view.getFloat32(at + 6),
      z: view.getFloat32(at + 10),
      yaw: view.getFloat32(at + 14),
      health,
      team: team as Team,
    };
  }
  return { $packet: "Snapshot", tick: view.getUint32(3), players };
}
