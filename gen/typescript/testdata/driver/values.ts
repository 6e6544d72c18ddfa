// Carries values through JSON. A string's first letter says what it stands for; values_test.go is the other side.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const dirt = 0xa5;

export function hexOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("hex");
}

/** Returns a view at an odd offset. It is full of dirt, and so is the room around it. */
export function dirtyView(length: number): Uint8Array {
  return new Uint8Array(length + 19).fill(dirt).subarray(3, 3 + length);
}

export function isDirt(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === dirt);
}

export function viewOf(hex: string): Uint8Array {
  const view = dirtyView(hex.length / 2);
  view.set(Buffer.from(hex, "hex"));
  return view;
}

function mapValues<T, U>(object: Record<string, T>, map: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
}

export function fromJson(json: Json): unknown {
  if (Array.isArray(json)) return json.map(fromJson);
  if (typeof json === "object") return json && mapValues(json, fromJson);
  if (typeof json !== "string") return json;
  const text = json.slice(1);
  switch (json[0]) {
    case "s":
      return text;
    case "x":
      return viewOf(text);
    case "n":
      return BigInt(text);
    case "f":
      return Number(text);
    default:
      return undefined;
  }
}

export function toJson(value: unknown): Json {
  if (value === undefined) return "u";
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "bigint") return `n${value}`;
  if (typeof value === "number") return Object.is(value, -0) ? "f-0" : Number.isFinite(value) ? value : `f${value}`;
  // Go would read a lone surrogate as the U+FFFD that should have been there.
  if (typeof value === "string" && !/\p{Surrogate}/u.test(value)) return `s${value}`;
  switch (Object.getPrototypeOf(value)) {
    case Uint8Array.prototype:
      return `x${hexOf(value as Uint8Array)}`;
    case Array.prototype:
      return Array.from(value as unknown[], toJson);
    case Object.prototype:
      return mapValues(value as Record<string, unknown>, toJson);
    default:
      throw new Error(`no value of a schema is like ${JSON.stringify(value)}`);
  }
}

/** Changes all that a value holds, so that memory which it shares with another shows. */
export function scribble(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const parts = value as Record<string, unknown>;
  for (const [key, part] of Object.entries(parts)) {
    scribble(part);
    parts[key] = typeof part === "number" ? ~part : "scribbled";
  }
}
