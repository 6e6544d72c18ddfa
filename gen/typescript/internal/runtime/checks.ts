// JavaScript lets anything through, so an encoder takes each value through one of these.
import { badValue, type PacketError } from "./errors.ts";

export function wrongType(value: unknown, wanted: string, path: string): PacketError {
  return badValue(`it must be ${wanted}, not ${value === null ? "null" : typeof value}`, path);
}

export function outOfRange(value: number | bigint | string, wanted: string, path: string, offset?: number): PacketError {
  return badValue(`it must be ${wanted}, not ${value}`, path, offset);
}

export function wrongLength(length: number | bigint, wanted: string, path: string, offset?: number): PacketError {
  return badValue(`its length must be ${wanted}, not ${length}`, path, offset);
}

export function notSent(cause: string, path: string): PacketError {
  return badValue(`it has a value, but with this ${cause} it is not sent`, path);
}

export function checkInteger(value: unknown, least: number, most: number, path: string, secret?: boolean): number {
  if (typeof value === "number" && value >= least && value <= most && Number.isInteger(value)) return value;
  throw wrongInteger(value, least, most, path, secret);
}

export function checkBigInt(value: unknown, least: bigint, most: bigint, path: string, secret?: boolean): bigint {
  if (typeof value === "bigint" && value >= least && value <= most) return value;
  throw wrongInteger(value, least, most, path, secret);
}

export function wrongInteger(value: unknown, least: number | bigint, most: number | bigint, path: string, secret?: boolean): PacketError {
  const wanted = `a whole ${typeof least} from ${least} to ${most}`;
  return typeof value === typeof least ? outOfRange(secret ? "this secret" : String(value), wanted, path) : wrongType(value, wanted, path);
}

export function checkFloat(value: unknown, path: string): number {
  if (typeof value === "number") return value;
  throw wrongType(value, "a number", path);
}

export function overflowsFloat32(path: string): PacketError {
  return badValue("it is too large for an f32", path);
}

export function checkBoolean(value: unknown, path: string): boolean {
  if (typeof value === "boolean") return value;
  throw wrongType(value, "a boolean", path);
}

export function checkString(value: unknown, path: string): string {
  if (typeof value === "string") return value;
  throw wrongType(value, "a string", path);
}

export function checkGuid(value: unknown, path: string): string {
  const text = checkString(value, path);
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) return text;
  throw badValue("it must be a GUID: 32 hex digits, in five groups with dashes between them", path);
}

/** It goes by the tag, since an array from another frame or context is no instance of our Uint8Array. */
export function checkBytes(value: Uint8Array | undefined, path: string): Uint8Array {
  if (value?.[Symbol.toStringTag] === "Uint8Array") return value;
  throw wrongType(value, "a Uint8Array", path);
}

export function checkArray<T>(value: T[] | undefined, path: string): T[] {
  if (Array.isArray(value)) return value;
  throw wrongType(value, "an array", path);
}

export function checkObject<T extends object>(value: T | undefined, path: string): T {
  if (typeof value === "object" && value !== null) return value;
  throw wrongType(value, "an object", path);
}

/** Reads a member with a name such as `constructor`, for which every object inherits a function. */
export function ownMember<T extends object, K extends keyof T>(value: T, name: K): T[K] | undefined {
  return typeof value[name] === "function" ? undefined : value[name];
}
