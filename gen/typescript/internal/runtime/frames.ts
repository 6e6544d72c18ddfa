import type { PacketCursor } from "./cursor.ts";
import type { Sender } from "./entry.ts";
import { PacketError, badValue, toHex, truncated } from "./errors.ts";
import { headerFromClient, headerFromServer } from "./schema.ts";

export function cutHeader(path: string, offset: number): PacketError {
  return truncated("the input ends inside the header", path, offset);
}

export function unknownOpcode(r: PacketCursor, offset: number, size: number, path: string): PacketError {
  return new PacketError("unknown opcode", `no packet has ${Array.from(r.bytes.subarray(offset, offset + size), toHex)}`, path, offset);
}

/** The error for a length by which a packet ends at `end`: before `least`, where its frame does, or not with the input. */
export function misstated(r: PacketCursor, end: number, least: number, path: string, offset: number): PacketError {
  if (end < least) return badValue("it leaves no room for the frame", path, offset);
  if (end > 0x7fffffff) return badValue("no packet can be that long", path, offset);
  const detail = `it ends the packet at byte ${end} of ${r.end}`;
  return end > r.end ? truncated(detail, path, offset) : new PacketError("trailing bytes", detail, path, end);
}

/** The error for a converted number whose size is given as 0, since it is cut off, or as -1. */
export function badHeaderNumber(size: number, path: string, offset: number): PacketError {
  return size === 0 ? cutHeader(path, offset) : badValue("its digits stand for no number", path, offset);
}

/** What a reader takes some bytes for: a packet in one of its frames, by the opcode at an offset. */
export type PacketHeader = [packet: string, frame: number, opcode: string, offset: number];

export function checkSender(sender: Sender): Sender {
  if (sender !== "server" && sender !== "client") throw new TypeError("the sender must be \"server\" or \"client\"");
  return sender;
}

/** Returns the frame in which a reader of any of some senders finds a packet, and otherwise the first one's error. */
export function frameOf(r: PacketCursor, senders: Sender[], packet: string): number | PacketError {
  let first: PacketError | undefined;
  for (const sender of senders) {
    try {
      const [found, frame, opcode, offset] = sender === "server" ? headerFromServer(r) : headerFromClient(r);
      if (found === packet) return frame;
      first ??= new PacketError("unknown opcode", `these bytes are read as ${found}`, opcode, offset);
    } catch (error) {
      if (!(error instanceof PacketError)) throw error;
      first ??= error;
    }
  }
  return first!;
}

export function identify(r: PacketCursor, senders: Sender[], packet: string): number {
  const frame = frameOf(r, senders, packet);
  if (frame instanceof PacketError) throw frame;
  return frame;
}

/** Refuses the packet that has been written if a longer header matches it. */
export function recognize(w: PacketCursor, senders: Sender[], packet: string, frame: number, path: string): void {
  const { at, end } = w;
  w.at = 0;
  w.end = at;
  const isFound = senders.some((sender) => frameOf(w, [sender], packet) === frame);
  w.at = at;
  w.end = end;
  if (!isFound) throw badValue("these bytes would be read as another packet", path);
}
