import { checkObject, wrongType } from "./checks.ts";
import { PacketError, badValue } from "./errors.ts";
import { checkVariables, defaultContext, type Context } from "./schema.ts";

/** Returns a context with all its variables, and refuses one that the schema does not serve. */
export function served(context: Context | undefined, offset: number): Required<Context> {
  if (context === undefined) return defaultContext;
  try {
    checkObject(context, "");
    for (const name in context) {
      if (!Object.hasOwn(defaultContext, name)) throw badValue("the schema has no such variable", name);
    }
    return checkVariables(context);
  } catch (error) {
    throw error instanceof PacketError ? badValue(`context${error.path && "."}${error.path}: ${error.detail}`, "", offset) : error;
  }
}

/** The version that was last asked about. A program seldom has more than a few. */
export let lastVersion: [text: string, rank: bigint] = ["0", 0n];

/** Returns a number that orders as a version does, or -1 for text that is none. A letter after the third number is the fourth. */
export function versionRank(version: string): bigint {
  if (version !== lastVersion[0]) {
    const numbers = version.replace(/^(\d+\.\d+\.\d+)([a-z])$/, (_, start: string, letter: string) => `${start}.${letter.charCodeAt(0) - 96}`);
    const parts = numbers.split(".");
    if (parts.length > 4 || parts.some((part) => !/^\d+$/.test(part) || Number(part) > 0xffff)) return -1n;
    lastVersion = [version, [0, 1, 2, 3].reduce((rank, i) => (rank << 16n) | BigInt(parts[i] ?? 0), 0n)];
  }
  return lastVersion[1];
}

export function versionText(rank: bigint): string {
  return [48n, 32n, 16n, 0n].map((shift) => (rank >> shift) & 0xffffn).join(".");
}

export function checkVersion(value: unknown, least: bigint, most: bigint, path: string): string {
  if (typeof value !== "string") throw wrongType(value, "a version such as \"7.0.61.0\"", path);
  const rank = versionRank(value);
  if (rank < least || rank > most) {
    throw badValue(`it must be a version from ${versionText(least)} to ${versionText(most)}, not ${value}`, path);
  }
  return value;
}
