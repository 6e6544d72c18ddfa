// Each contestant's codecs, behind one interface.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { FLOAT32_OPTIONS, Packr, REUSE_BUFFER_MODE } from "msgpackr";
import * as arena from "../build/arena.ts";
import * as bebop from "../build/bebop.ts";
import * as game from "../build/game.ts";
import { ChatSchema, SnapshotSchema } from "../build/game_pb.ts";
import { decodeChat, decodeSnapshot, writeChat, writeSnapshot } from "./hand.ts";
import { decodeBitSnapshot, writeBitSnapshot } from "./hand_bits.ts";
import { copyInto, scratch } from "./hand_common.ts";

export interface Codec<Message = unknown> {
  /** Turns our packet into the value that the contestant's user would hold. It is not timed. */
  adopt(packet: object): Message;
  /** Returns bytes that stay as they are. */
  encode(message: Message): Uint8Array;
  /** Returns where the bytes end in the buffer. A peer returns a buffer of its own, which the next call may overwrite. */
  encodeInto?(message: Message, buffer: Uint8Array, offset: number): number | (Uint8Array & { start?: number; end?: number });
  decode(bytes: Uint8Array): unknown;
}

export interface Codecs {
  pktgen: Codec;
  hand: Codec;
  protobuf?: Codec;
  msgpackr?: Codec;
  bebop?: Codec;
}

function same<T>(packet: object): T {
  return packet as T;
}

function untagged<T>(packet: object): T {
  return Object.fromEntries(Object.entries(packet).filter(([key]) => key !== "$packet")) as T;
}

function protobuf<Schema extends DescMessage>(schema: Schema): Codec<MessageShape<Schema>> {
  return {
    adopt: (packet) => create(schema, untagged<MessageInitShape<Schema>>(packet)),
    encode: (message) => toBinary(schema, message),
    decode: (bytes) => fromBinary(schema, bytes),
  };
}

// The structures are shared, so no message describes its own fields.
const packr = new Packr({ structures: [], useFloat32: FLOAT32_OPTIONS.ALWAYS });

const msgpackr: Codec = {
  adopt: untagged,
  encode: (message) => packr.pack(message),
  encodeInto: (message) => packr.pack(message, REUSE_BUFFER_MODE),
  decode: (bytes) => packr.unpack(bytes),
};

export const chat: Codecs = {
  pktgen: { adopt: same, encode: game.encodeChat, encodeInto: game.encodeInto, decode: game.decodeChat },
  hand: {
    adopt: same,
    encode: (message: game.Chat) => scratch.slice(0, writeChat(message)),
    encodeInto: (message: game.Chat, buffer, offset) => copyInto(writeChat(message), buffer, offset),
    decode: decodeChat,
  },
  protobuf: protobuf(ChatSchema),
  msgpackr,
  bebop: {
    adopt: untagged,
    // Up to 256 bytes it returns a view of the one buffer that it writes every message in.
    encode: (message: bebop.Chat) => bebop.Chat.encode(message).slice(),
    encodeInto: bebop.Chat.encode,
    decode: bebop.Chat.decode,
  },
};

export const snapshot: Codecs = {
  pktgen: { adopt: same, encode: game.encodeSnapshot, encodeInto: game.encodeInto, decode: game.decodeSnapshot },
  hand: {
    adopt: same,
    encode: (message: game.Snapshot) => scratch.slice(0, writeSnapshot(message)),
    encodeInto: (message: game.Snapshot, buffer, offset) => copyInto(writeSnapshot(message), buffer, offset),
    decode: decodeSnapshot,
  },
  protobuf: protobuf(SnapshotSchema),
  msgpackr,
  bebop: { adopt: untagged, encode: bebop.Snapshot.encode, decode: bebop.Snapshot.decode },
};

export const bitSnapshot: Codecs = {
  pktgen: { adopt: same, encode: arena.encodeSnapshot, decode: arena.decodeSnapshot },
  hand: {
    adopt: same,
    encode: (message: arena.Snapshot) => scratch.slice(0, writeBitSnapshot(message)),
    decode: decodeBitSnapshot,
  },
};
