// What each generated module declares for itself, as far as the runtime uses it.
import type { PacketCursor } from "./cursor.ts";
import type { PacketBytes } from "./entry.ts";
import type { PacketHeader } from "./frames.ts";

export interface Context {
  variable?: number;
}
export type ServerPacket = { $packet: string };
export type ClientPacket = { $packet: string };

export declare const defaultContext: Required<Context>;
export declare const namedStates: [words: string, state: object][];
export declare const maxMemory: number;

export declare function checkVariables(context: Context): Required<Context>;
export declare function follow(packet: ServerPacket | ClientPacket, context?: Context): Required<Context>;
export declare function decodeServer(bytes: PacketBytes, context?: Context): ServerPacket;
export declare function decodeClient(bytes: PacketBytes, context?: Context): ClientPacket;
export declare function headerFromServer(r: PacketCursor): PacketHeader;
export declare function headerFromClient(r: PacketCursor): PacketHeader;
export declare function sizeFromServer(r: PacketCursor): number | Generator<void, number>;
export declare function sizeFromClient(r: PacketCursor): number | Generator<void, number>;
