// What the driver does with a generated module. It checks here whatever needs no interpreter.

import { deepStrictEqual, equal, ok, throws } from "node:assert/strict";
import { dirtyView, fromJson, hexOf, isDirt, type Json, scribble, toJson, viewOf } from "./values.ts";

export type Module = Record<string, unknown>;

export interface Request {
  module: string;
  verb: keyof typeof verbs;
  /** The function to call. */
  name: string;
  sender?: string;
  bytes: string;
  values?: Json[];
  context?: Json;
  /** How many bytes a reader is fed at a time. */
  piece: number;
}

interface Fault {
  kind: string;
  packet: string;
  path: string;
  offset: number;
  detail: string;
}

interface Outcome {
  value?: Json;
  error?: Fault;
}

interface Reader {
  feed(bytes: ArrayBufferView | ArrayBuffer): void;
  tryRead(): unknown;
  follow(packet: unknown): void;
  skipped: boolean;
  buffered: number;
  context?: unknown;
}

function call(module: Module, name: string, ...args: unknown[]): unknown {
  const exported = module[name];
  ok(typeof exported === "function", `the module does not export ${name}`);
  return exported(...args);
}

/** Any error but a PacketError goes on up. */
function attempt(module: Module, run: () => unknown): Outcome {
  try {
    return { value: toJson(run()) };
  } catch (error) {
    if (!(error instanceof (module["PacketError"] as new () => Fault))) throw error;
    const { kind, packet, path, offset, detail } = error;
    return { error: { kind, packet, path, offset, detail } };
  }
}

function contextOf(request: Request): unknown[] {
  return request.context === undefined ? [] : [Object.freeze(fromJson(request.context))];
}

const inputKinds: ((view: Uint8Array) => ArrayBufferView | ArrayBuffer)[] = [
  (view) => view,
  (view) => Buffer.from(view.buffer, view.byteOffset, view.length),
  (view) => new DataView(view.buffer, view.byteOffset, view.length),
  (view) => new Int8Array(view.buffer, view.byteOffset, view.length),
  (view) => view.slice().buffer,
];

/** Lends out some bytes and then spoils them, which shows up whoever keeps or changes its input. */
function withInput<T>(hex: string, use: (input: ArrayBufferView | ArrayBuffer) => T): T {
  const view = viewOf(hex);
  const input = inputKinds[view.reduce((sum, byte) => sum + byte, 0) % inputKinds.length]!(view);
  const result = use(input);
  const lent = input instanceof ArrayBuffer ? new Uint8Array(input) : view;
  equal(hexOf(lent), hex, "the input has changed");
  lent.forEach((byte, i) => (lent[i] = ~byte));
  return result;
}

/** Gives the request's values to a function that must not change them, and must share nothing with them. */
function withValues<T>(request: Request, use: (...values: unknown[]) => T): T {
  const values = request.values?.map(fromJson) ?? [];
  const before = toJson(values);
  const result = use(...values);
  deepStrictEqual(toJson(values), before, "an argument has changed");
  scribble(values);
  return result;
}

function decode(module: Module, request: Request): Outcome {
  const sender = request.sender ? [request.sender] : [];
  return attempt(module, () => withInput(request.bytes, (input) => call(module, request.name, ...sender, input, ...contextOf(request))));
}

let lastEncoded: { bytes: Uint8Array; json: Json } | undefined;

function encode(module: Module, request: Request): Outcome {
  const context = contextOf(request);
  return withValues(request, (packet) => {
    const outcome = attempt(module, () => call(module, request.name, packet, ...context));
    const ofAny = attempt(module, () => {
      const bytes = call(module, "encode", packet, ...context) as Uint8Array;
      if (lastEncoded) equal(toJson(lastEncoded.bytes), lastEncoded.json, "the bytes of an earlier packet have changed");
      lastEncoded = { bytes, json: toJson(bytes) };
      return bytes;
    });
    deepStrictEqual(ofAny, outcome);
    checkEncodeInto(module, (buffer, offset) => call(module, "encodeInto", packet, buffer, offset, ...context), outcome);
    return outcome;
  });
}

function checkEncodeInto(module: Module, encodeInto: (buffer: Uint8Array, offset: number) => unknown, want: Outcome): void {
  const offset = 5;
  const hex = typeof want.value === "string" ? want.value.slice(1) : "";
  const end = offset + hex.length / 2;
  const buffer = dirtyView(want.error ? 64 : end + (end % 2) * 7);
  const whole = new Uint8Array(buffer.buffer);
  if (want.error) {
    deepStrictEqual(attempt(module, () => encodeInto(buffer, offset)), want);
  } else {
    throws(() => encodeInto(buffer.subarray(0, end - 1), offset), RangeError);
  }
  ok(isDirt(whole), "encodeInto failed, but has written");
  if (want.error) return;
  equal(encodeInto(buffer, offset), end);
  equal(hexOf(buffer.subarray(offset, end)), hex);
  ok(isDirt(whole.subarray(0, buffer.byteOffset + offset)) && isDirt(whole.subarray(buffer.byteOffset + end)), "encodeInto wrote outside the packet");
}

/** Calls a function of the request's values and context. */
function compute(module: Module, request: Request): Outcome {
  return attempt(module, () => withValues(request, (...values) => call(module, request.name, ...values, ...contextOf(request))));
}

function newReader(module: Module, ...args: unknown[]): Reader {
  return new (module["PacketReader"] as new (...args: unknown[]) => Reader)(...args);
}

/** Returns the context after a packet. A reader that is told of the packet must come to the same, or else keep its own. */
function follow(module: Module, request: Request): Outcome {
  const outcome = compute(module, request);
  if (!("PacketReader" in module)) return outcome;
  const reader = newReader(module, "server");
  [reader.context] = contextOf(request);
  const before = toJson(reader.context);
  const { error } = attempt(module, () => withValues(request, (packet) => reader.follow(packet)));
  deepStrictEqual([error, toJson(reader.context)], [outcome.error, outcome.value ?? before]);
  return outcome;
}

/** Returns the target as it is afterwards, even with an error. */
function apply(module: Module, request: Request): Outcome {
  const target = fromJson(request.values![1]!);
  const outcome = withValues(request, (changes) => attempt(module, () => call(module, request.name, changes, target)));
  return { ...outcome, value: toJson(target) };
}

interface Read extends Outcome {
  skipped: boolean;
  fed: number;
  buffered: number;
  context: Json;
}

/** Returns the first few packets and errors of a stream. */
function read(module: Module, request: Request): { reads: Read[] } {
  const most = 3;
  const reader = newReader(module, request.sender, ...contextOf(request));
  const reads: Read[] = [];
  const stream = viewOf(request.bytes);
  for (let fed = 0; reads.length < most; ) {
    const outcome = attempt(module, () => reader.tryRead());
    if (outcome.value !== "u") {
      reads.push({ ...outcome, skipped: reader.skipped, fed, buffered: reader.buffered, context: toJson(reader.context) });
      if (outcome.error && !reader.skipped) break;
      continue;
    }
    if (fed === stream.length) break;
    const piece = stream.subarray(fed, fed + request.piece);
    reader.feed(inputKinds[stream.length % inputKinds.length]!(piece));
    piece.fill(0xff);
    fed += piece.length;
  }
  return { reads };
}

function selfTest(module: Module): Outcome {
  const lines: string[] = [];
  const failures = call(module, "selfTest", (line: string) => lines.push(line));
  return { value: { failures: failures as number, lines } };
}

export const verbs = { decode, encode, compute, follow, apply, read, selfTest };
