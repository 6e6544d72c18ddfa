// What the hand-written codecs share. They refuse what generated code refuses, but do not say where.

export function refuse(): never {
  throw new Error("refused");
}

export function whole(value: number, max: number): number {
  return Number.isInteger(value) && value >= 0 && value <= max ? value : refuse();
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

// Packets are written here and then copied, so a refused one leaves the caller's buffer as it was.
export const scratch = new Uint8Array(2048);
export const scratchView = viewOf(scratch);

export function copyInto(size: number, buffer: Uint8Array, offset: number): number {
  buffer.set(scratch.subarray(0, size), offset);
  return offset + size;
}
