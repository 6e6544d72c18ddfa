import { served } from "./context.ts";
import { bytesAt, growTo, newCursor, type PacketCursor } from "./cursor.ts";
import { maxMemory, type Context } from "./schema.ts";

/** The bytes of a packet, as a view at any offset or as a whole buffer. */
export type PacketBytes = ArrayBufferView | ArrayBuffer;

export type Sender = "server" | "client";

/** The cursor of the last call. To copy a packet into it takes less time than to make a DataView. */
export let idleCursor: PacketCursor | undefined;

export function borrowCursor(): PacketCursor {
  const cursor = idleCursor ?? newCursor(1024);
  idleCursor = undefined; // a getter of the packet may call us again
  cursor.at = 0;
  cursor.end = cursor.bytes.length - 4;
  return cursor;
}

export function returnCursor(cursor: PacketCursor): void {
  if (cursor.bytes.length <= 1 << 17) idleCursor = cursor;
}

export function asBytes(input: PacketBytes): Uint8Array {
  if (input instanceof Uint8Array) return input;
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (input instanceof Blob) throw new TypeError("a Blob is no bytes: set the socket's binaryType to arraybuffer");
  const view = ArrayBuffer.isView(input) ? input : new DataView(input); // which refuses anything but a buffer
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function fromBytes<T>(read: (r: PacketCursor) => T, input: PacketBytes, context?: Context): T {
  const bytes = asBytes(input);
  const r = borrowCursor();
  if (bytes.length > r.end) growTo(r, bytes.length);
  r.bytes.set(bytes);
  r.end = bytes.length;
  r.memory = maxMemory; // if: budget
  r.context = served(context, 0); // if: context
  const packet = read(r);
  returnCursor(r);
  return packet;
}

/** Returns a cursor after a packet, whose bytes are good until the next call. */
export function written<T>(write: (w: PacketCursor, packet: T) => void, packet: T, context?: Context): PacketCursor {
  const w = borrowCursor();
  w.bit = w.word = 0; // if: bits
  w.context = served(context, -1); // if: context
  write(w, packet);
  returnCursor(w);
  return w;
}

export function copyOut(w: PacketCursor): Uint8Array<ArrayBuffer> {
  return w.bytes.slice(0, w.at);
}

export function copyInto(w: PacketCursor, buffer: Uint8Array, offset: number): number {
  const end = offset + w.at;
  if (!Number.isInteger(offset) || offset < 0 || !(end <= buffer.length)) {
    throw new RangeError(`${w.at} bytes do not fit at offset ${offset} of ${buffer.length}`);
  }
  if (w.at > 32) buffer.set(bytesAt(w, 0, w.at), offset);
  else for (let i = 0; i < w.at; i++) buffer[offset + i] = w.bytes[i]!; // in less time than a view takes to make
  return end;
}
