export type PacketErrorKind = "truncated" | "unknown opcode" | "bad value" | "trailing bytes";

/** Says why a packet could not be encoded or decoded, and where. Every error of an encoder is a bad value. */
export class PacketError extends Error {
  override name = "PacketError";
  declare readonly kind: PacketErrorKind;
  /** The packet's name, or empty if that is not known. */
  declare readonly packet: string;
  /** The field, as in `stages[2].percent`, or empty for the packet as a whole. */
  declare readonly path: string;
  /** Where the field starts in the packet, or -1 when encoding. */
  declare readonly offset: number;
  /** For people: its wording may change. */
  declare readonly detail: string;

  constructor(kind: PacketErrorKind, detail: string, path = "", offset = -1, packet = "") {
    super(`${joinPath(packet, path) || "packet"}${offset < 0 ? "" : ` at byte ${offset}`}: ${kind}: ${detail}`);
    Object.assign(this, { kind, packet, path, offset, detail });
  }
}

export function joinPath(outer: string, inner: string): string {
  return outer && inner && inner[0] !== "[" ? `${outer}.${inner}` : outer + inner;
}

export function badValue(detail: string, path?: string, offset?: number): PacketError {
  return new PacketError("bad value", detail, path, offset);
}

export function truncated(detail: string, path: string, offset: number): PacketError {
  return new PacketError("truncated", detail, path, offset);
}

/** Says that an error is inside a field. Its message is put right by inPacket, once the whole path is known. */
export function inField(error: unknown, field: string): unknown {
  return error instanceof PacketError ? Object.assign(error, { path: joinPath(field, error.path) }) : error;
}

export function inPacket(error: unknown, packet: string): unknown {
  return error instanceof PacketError ? new PacketError(error.kind, error.detail, error.path, error.offset, packet) : error;
}

/** Gives an error in inflated bytes the offset of their block. */
export function inBlock(error: unknown, offset: number): unknown {
  return error instanceof PacketError ? Object.assign(error, { offset }) : error;
}

/** Replaces words that may quote a secret. */
export function inSecret(error: unknown, detail: string): unknown {
  return error instanceof PacketError && error.kind === "bad value" ? Object.assign(error, { detail }) : error;
}

/** Keeps some members out of what console.log prints: a browser's calls no getter, and Node's takes a stand-in. */
export function withSecrets<T extends object>(value: T, ...secrets: (keyof T)[]): T {
  for (const secret of secrets) {
    let held = value[secret];
    Object.defineProperty(value, secret, {
      get: () => held,
      set: (changed: T[keyof T]) => {
        held = changed;
      },
    });
  }
  return Object.defineProperty(value, Symbol.for("nodejs.util.inspect.custom"), {
    value: (): T => secrets.reduce((shown, secret) => ({ ...shown, [secret]: "(hidden)" }), value),
  });
}

export function toHex(value: number | bigint): string {
  return `0x${value.toString(16)}`;
}
