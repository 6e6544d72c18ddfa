import type { PacketCursor } from "./cursor.ts";

/** Returns what a checksum covers: some bytes, and then a salt that is not sent. */
export function covered(cursor: PacketCursor, start: number, end: number, salt?: number[]): Uint8Array {
  if (!salt) return cursor.bytes.subarray(start, end);
  const bytes = new Uint8Array(end - start + salt.length);
  bytes.set(cursor.bytes.subarray(start, end));
  bytes.set(salt, end - start);
  return bytes;
}

export function byteSum(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => sum + byte, 0);
}

export function byteXor(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => sum ^ byte, 0);
}

/**
 * Returns the table of a CRC whose register has `size` bits. The polynomial is reflected and in the
 * register's low bits, or else in its high bits.
 */
export function crcTable(size: bigint, poly: bigint, reflected: boolean): bigint[] {
  return Array.from({ length: 256 }, (_, byte) => {
    let register = BigInt(byte) << (reflected ? 0n : size - 8n);
    for (let i = 0; i < 8; i++) {
      const leaving = (reflected ? register : register >> (size - 1n)) & 1n;
      register = (reflected ? register >> 1n : BigInt.asUintN(Number(size), register << 1n)) ^ (leaving * poly);
    }
    return register;
  });
}

/** Returns the function that gives the last register of a CRC of up to 32 bits. */
export function smallCrc(poly: bigint, first: number, reflected: boolean): (bytes: Uint8Array) => number {
  const table = Uint32Array.from(crcTable(32n, poly, reflected), Number);
  return (bytes) => {
    let register = first;
    for (const byte of bytes) {
      register = reflected ? table[(register ^ byte) & 0xff]! ^ (register >>> 8) : table[(register >>> 24) ^ byte]! ^ (register << 8);
    }
    return register >>> 0;
  };
}

/** Returns the function that gives the last register of a CRC of up to 64 bits. */
export function largeCrc(poly: bigint, first: bigint, reflected: boolean): (bytes: Uint8Array) => bigint {
  const table = crcTable(64n, poly, reflected);
  return (bytes) =>
    bytes.reduce(
      (register, byte) =>
        reflected
          ? table[Number(register & 0xffn) ^ byte]! ^ (register >> 8n)
          : table[Number(register >> 56n) ^ byte]! ^ BigInt.asUintN(64, register << 8n),
      first,
    );
}
