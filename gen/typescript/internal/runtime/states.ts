import type { PacketCursor } from "./cursor.ts";
import { fromBytes, type PacketBytes } from "./entry.ts";
import { PacketError } from "./errors.ts";
import { namedStates, type Context } from "./schema.ts";

/** Is fromBytes, but its error says in which state the bytes are another packet. */
export function fromBytesInState<T extends { $packet: string }>(read: (r: PacketCursor) => T, input: PacketBytes, context?: Context): T {
  try {
    return fromBytes(read, input, context);
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    for (const [words, state] of namedStates) {
      const other = packetName(() => fromBytes(read, input, Object.assign({}, context, state)));
      if (other && other !== error.packet) {
        throw new PacketError(error.kind, `${error.detail}; with ${words} these bytes are ${other}`, error.path, error.offset, error.packet);
      }
    }
    throw error;
  }
}

export function packetName(decode: () => { $packet: string }): string | undefined {
  try {
    return decode().$packet;
  } catch {
    return undefined;
  }
}
