// What only JavaScript lets a program do. The interpreter cannot hold these values, so they are written out.
/* oxlint-disable no-underscore-dangle -- a name that the module needs for itself gets one */
import { deepEqual, doesNotMatch, equal, match, notEqual, ok, throws } from "node:assert/strict";
import { Session } from "node:inspector/promises";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { deflateSync } from "node:zlib";
import * as awkward from "./awkward.ts";
import * as heavy from "./heavy.ts";
import * as loose from "./loose.ts";

const every: loose.Every = {
  $packet: "Every", small: 1, wide: 2 ** 47, huge: -5n, team: loose.Team.blue, single: 0.5, double: 0.1, flag: true,
  text: "\ufeffhé😀", data: Uint8Array.of(1, 2), points: [{ x: 1, y: -2 }], numbers: [7], maybe: null,
  effect: { $type: "Heal", amount: 3 }, who: "00112233-4455-6677-8899-aabbccddeeff", high: 1, low: 2, narrow: 7, stepped: 1.5,
};

const refused = (path: string) => ({ name: "PacketError", kind: "bad value", path, offset: -1 });
const encodeWith = (changed: object) => () => loose.encode({ ...every, ...changed });

test("a whole number takes nothing else", () => {
  for (const wrong of [1.5, NaN, Infinity, undefined, null, "1", 1n, true, [1], {}, Symbol("one"), 2 ** 53]) {
    for (const name of ["small", "wide", "team", "high", "narrow"]) throws(encodeWith({ [name]: wrong }), refused(name));
    throws(encodeWith({ numbers: [1, wrong] }), refused("numbers[1]"));
    throws(encodeWith({ points: [{ x: 0, y: wrong }] }), refused("points[0].y"));
    throws(encodeWith({ effect: { $type: "Heal", amount: wrong } }), refused("effect.Heal.amount"));
    if (wrong !== null) throws(encodeWith({ maybe: wrong }), refused("maybe"));
    if (wrong !== 1n) throws(encodeWith({ huge: wrong }), refused("huge"));
  }
  throws(encodeWith({ huge: 2n ** 63n }), refused("huge"));
  throws(encodeWith({ small: 1.5 }), { message: "Every.small: bad value: it must be a whole number from 0 to 255, not 1.5" });
});

test("so do the other types", () => {
  const wrongs = {
    single: ["1", 1n, 1e39], double: ["1", 1n], stepped: ["1", NaN], flag: [1, "true"], text: [1, ["a"], "\ud800"],
    data: [[1], "ab", new Uint16Array(1), new ArrayBuffer(1)], points: ["ab", { length: 0 }], numbers: [5],
    effect: [{ $type: "Point" }, { $type: "toString" }, "Heal"], who: ["0011", `${every.who}\n`],
  };
  for (const [name, values] of Object.entries(wrongs)) {
    for (const wrong of [...values, undefined, null]) throws(encodeWith({ [name]: wrong }), refused(name), `${name}: ${inspect(wrong)}`);
  }
  for (const wrong of [null, undefined, 1]) throws(encodeWith({ points: [wrong] }), refused("points[0]"));
  for (const wrong of [null, undefined, {}, { $packet: "constructor" }]) throws(() => loose.encode(wrong as never), refused("$packet"));
  throws(() => loose.encodeEvery(null as never), refused(""));
});

test("a member is needed where its branch is taken, and refused where it is not", () => {
  throws(() => loose.encode({ $packet: "Branch", known: true }), refused("score"));
  throws(() => loose.encode({ $packet: "Branch", known: false, score: 1 }), refused("score"));
  throws(() => loose.encode({ $packet: "Branch", known: false }, { client: "2.0.5.1" }), refused("extra"));
  const bytes = loose.encode({ $packet: "Branch", known: false, score: 0, extra: 9, last: 0 });
  deepEqual(loose.decodeBranch(bytes), { $packet: "Branch", known: false, score: undefined, extra: undefined, last: 0 });
});

test("a context that is misspelt or not served picks no layout", () => {
  const packet: loose.Branch = { $packet: "Branch", known: false, extra: 1 };
  equal(loose.encode(packet, { client: "2.0.5a" }).length, loose.encode(packet, { client: "2.0.5" }).length + 1);
  for (const context of [{ clinet: "3" }, { client: 3 }, { client: "3.x" }, { client: "0.9" }, { client: "" }, { level: 4 }, { level: "1" }, 0, null]) {
    throws(() => loose.encode(packet, context as never), refused(""), inspect(context));
    throws(() => new loose.PacketReader("server", context as never), { kind: "bad value" });
  }
  throws(() => new loose.PacketReader("Server" as never), TypeError);
});

test("an error says in which state its bytes are a packet", () => {
  const bytes = loose.encode({ $packet: "Farewell" }, { leaving: true });
  const named = { kind: "unknown opcode", path: "id", message: /; with leaving = true these bytes are Farewell$/ };
  throws(() => loose.decodeServer(bytes), named);
  const reader = new loose.PacketReader("server");
  reader.feed(bytes);
  throws(() => reader.tryRead(), named);
  throws(() => loose.decodeServer(bytes.fill(99, 0, 1)), { message: /no packet has 0x63$/ });
});

test("input may be any view or buffer, and is not kept", () => {
  const bytes = loose.encode(every);
  const padded = new Uint8Array([9, 9, 9, ...bytes, 9]);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  const foreign = runInNewContext("Uint8Array").from(bytes);
  const inputs = [padded.subarray(3, -1), new DataView(padded.buffer, 3, bytes.length), Buffer.from(bytes), bytes.buffer, shared, foreign];
  const decoded = inputs.map((input) => loose.decodeClient(input));
  padded.fill(0);
  bytes.fill(0);
  loose.encode({ ...every, data: new Uint8Array(500) });
  for (const packet of decoded) deepEqual(packet, every);
  deepEqual(loose.decodeEvery(loose.encode({ ...every, data: foreign })).data, Uint8Array.from(foreign));
  for (const wrong of ["5", 5, [1, 0], undefined]) throws(() => loose.decodeClient(wrong as never), TypeError);
  throws(() => loose.decodeClient(new Blob([]) as never), /binaryType/);
});

test("encodeInto writes all of a packet or none", () => {
  const bytes = loose.encode(every);
  const buffer = new Uint8Array(bytes.length + 2).fill(7);
  throws(() => loose.encodeInto({ ...every, narrow: 8 }, buffer, 0), refused("narrow"));
  for (const offset of [3, -1, 0.5, NaN, undefined]) throws(() => loose.encodeInto(every, buffer, offset as never), RangeError);
  ok(buffer.every((byte) => byte === 7));
  equal(loose.encodeInto(every, buffer, 1), bytes.length + 1);
  deepEqual(buffer, Uint8Array.of(7, ...bytes, 7));
});

test("a getter may encode and decode", () => {
  const inner = loose.encode(every);
  const packet = { ...every, get narrow() { return loose.decodeEvery(loose.encode(every)).narrow; } };
  deepEqual(loose.encode(packet), inner);
});

test("a packet may outgrow the buffer at any byte", () => {
  for (const size of [...Array.from({ length: 120 }, (_, i) => 920 + i), 70_000, 300_000]) {
    throws(encodeWith({ small: -1 })); // after which a small buffer is used again
    const packet = { ...every, text: "я".repeat(size % 7), data: new Uint8Array(size).fill(size) };
    deepEqual(loose.decodeEvery(loose.encode(packet)), packet);
  }
});

const isQuiet = (error: unknown) => error instanceof loose.PacketError && !/54321|hunter/.test(inspect(error));

test("secrets are sent, and show in no error or log", () => {
  const login: loose.Login = { $packet: "Login", password: "hunter2", pin: 4321, account: { name: "ann", number: 8 } };
  const bytes = loose.encode(login);
  const decoded = loose.decodeLogin(bytes);
  deepEqual(decoded, login);
  equal(JSON.stringify(decoded), JSON.stringify(login));
  doesNotMatch(inspect([{ decoded }], { depth: 9 }), /hunter2|4321|ann/);
  match(inspect(decoded), /\(hidden\)/);
  for (const changed of [{ pin: 54321 }, { pin: 54321.5 }, { password: "hunterё" }, { account: { name: "", number: 54321 } }]) {
    throws(() => loose.encode({ ...login, ...changed }), isQuiet);
  }
  new DataView(bytes.buffer).setUint16(bytes.length - 2, 54321);
  throws(() => loose.decodeLogin(bytes), isQuiet);
});

/** Returns what V8 gives a browser's console for a value, folded and unfolded. */
async function inBrowserConsole(logged: object): Promise<string> {
  Object.assign(globalThis, { logged });
  const session = new Session();
  session.connect();
  const { result } = await session.post("Runtime.evaluate", { expression: "logged", generatePreview: true });
  const members = await session.post("Runtime.getProperties", { objectId: result.objectId!, ownProperties: true, generatePreview: true });
  session.disconnect();
  return JSON.stringify([result, members], (key, value) => (key === "objectId" ? undefined : value));
}

test("a browser's console shows no decoded secret, which is still a plain member", async () => {
  const login: loose.Login = { $packet: "Login", password: "hunter2", pin: 4321, account: { name: "annabel", number: 8 } };
  match(await inBrowserConsole(login), /hunter2.*4321.*annabel/);
  const reader = new loose.PacketReader("client");
  reader.feed(loose.encode(login));
  for (const decoded of [loose.decodeLogin(loose.encode(login)), reader.tryRead() as loose.Login]) {
    doesNotMatch(await inBrowserConsole(decoded), /hunter2|4321|annabel/);
    deepEqual([{ ...decoded }, structuredClone(decoded)], [login, login]);
    decoded.password = "hunter3";
    deepEqual(loose.encode(decoded), loose.encode({ ...login, password: "hunter3" }));
    doesNotMatch(await inBrowserConsole(decoded), /hunter3/);
  }
});

test("names that JavaScript uses are harmless", () => {
  const common = {
    $packet: "Error", new: awkward.Math_.constructor, typeof: awkward.Number_.null, this: { hasOwnProperty: 1 }, arguments: [{ length: 2, undefined: 3 }],
    eval: { at: 4, value: 5, take: 6, readArray: 7 }, prototype: { класс: 8 },
  };
  const full = { ...common, class: 1, constructor: 9, toString: "x", toLocaleString: 0 } as awkward.Error;
  deepEqual(awkward.decodeServer(awkward.encode(full, {} as never)), full);
  const bare = awkward.decodeError(awkward.encode({ ...common, class: 0 } as never));
  deepEqual(bare, { ...common, class: 0, constructor: undefined, toString: undefined, toLocaleString: undefined });
  throws(() => awkward.encode({ ...common, class: 1 } as never), refused("constructor"));
  deepEqual(awkward.decodeServer_(awkward.encodeServer({ $packet: "Server", r: 1, w: 2 })), { $packet: "Server", r: 1, w: 2 });
  equal(awkward.decodeInto(awkward.encodeInto_({ $packet: "Into", error: 1 })).error, 1);
});

function sized(opcode: number, ...parts: Uint8Array[]): Uint8Array {
  const bytes = Buffer.concat([new Uint8Array(5), ...parts]);
  bytes.writeUInt32BE(bytes.length, 1);
  return bytes.fill(opcode, 0, 1);
}

const word = (n: number) => Uint8Array.of(n >> 24, n >> 16, n >> 8, n);

function memoryInUse(): number {
  gc?.();
  gc?.(); // which waits until the first has freed its buffers
  return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
}

function fits(bytes: Uint8Array): boolean {
  try {
    return heavy.decodeServer(bytes) !== undefined;
  } catch (error) {
    match(String(error), /bad value: .* maxMemory of 4194304/);
    return false;
  }
}

for (const [name, packetOf] of Object.entries({
  counted: (n: number) => sized(1, word(n), new Uint8Array(n)),
  growing: (n: number) => sized(2, new Uint8Array(2 * n)),
  "one-secret": (n: number) => sized(7, word(n), new Uint8Array(n)),
  "three-secret": (n: number) => sized(8, word(n), new Uint8Array(3 * n)),
})) {
  test(`the budget is about what a ${name} list really takes`, () => {
    const budget = 4 << 20;
    let largest = 0;
    for (let step = 1 << 19; step > 100; step >>= 1) largest += fits(packetOf(largest + step)) ? step : 0;
    const [bytes, before] = [packetOf(largest), memoryInUse()];
    const packet = heavy.decodeServer(bytes);
    const taken = memoryInUse() - before;
    ok(packet && taken > budget / 4 && taken < budget * 1.25, `${taken} bytes for ${largest} items`);
  });
}

test("a zlib block is just what it says", () => {
  const data = Uint8Array.from({ length: 5000 }, (_, i) => i % 7);
  const bad = { kind: "bad value", offset: 5 };
  for (const level of [0, 1, 9]) {
    const stream = deflateSync(data, { level });
    deepEqual(heavy.decodePacked(sized(3, word(data.length), stream)).data, data);
    for (const size of [0, data.length - 1, data.length + 1]) throws(() => heavy.decodePacked(sized(3, word(size), stream)), bad);
    const [body, sum] = [stream.subarray(0, -4), stream.subarray(-4)];
    const damaged = [[body], [body, word(1)], [stream, sum], [body, Uint8Array.of(0), sum], [body.subarray(0, -1), sum], [], [sum], [body, new Uint8Array(8 << 20), sum]];
    for (const parts of damaged) throws(() => heavy.decodePacked(sized(3, word(data.length), ...parts)), bad);
  }
  deepEqual(heavy.decodePacked(sized(3, word(0), deflateSync(""))).data, new Uint8Array());
  const bomb = deflateSync(new Uint8Array(64 << 20));
  const before = memoryInUse();
  throws(() => heavy.decodePacked(sized(3, word(100), bomb)), bad);
  ok(process.memoryUsage().arrayBuffers + process.memoryUsage().heapUsed - before < 16 << 20);
});

test("a zlib stream may yield nothing for less than 128 KiB", () => {
  const data = Uint8Array.from({ length: 300_000 }, (_, i) => i % 251);
  const stream = deflateSync(data, { level: 0 }); // in the longest blocks there are
  const emptyBlock = Uint8Array.of(0, 0, 0, 0xff, 0xff);
  const idlingFor = (kib: number) => {
    const idle = Buffer.alloc(Math.floor((kib * 1024) / emptyBlock.length) * emptyBlock.length, emptyBlock);
    return sized(3, word(data.length), stream.subarray(0, 2), idle, stream.subarray(2));
  };
  for (const kib of [0, 60]) deepEqual(heavy.decodePacked(idlingFor(kib)).data, data);
  throws(() => heavy.decodePacked(idlingFor(130)), { kind: "bad value", offset: 5 });
});

function trickle(bytes: Uint8Array): heavy.ServerPacket | undefined {
  const reader = new heavy.PacketReader("server");
  let packet;
  for (const byte of bytes) {
    equal(packet, undefined);
    reader.feed(Uint8Array.of(byte));
    packet = reader.tryRead();
  }
  return packet;
}

test("a tree may be as deep as its schema says", () => {
  const tree = (depth: number): heavy.Tree => ({ children: depth > 1 ? [tree(depth - 1)] : [] });
  const bytes = heavy.encode({ $packet: "Forest", root: tree(1000) });
  deepEqual(heavy.encode(trickle(bytes)!), bytes);
  throws(() => heavy.decodeForest(Uint8Array.of(4, 1, ...bytes.subarray(1))), { detail: /maxDepth of 1000/ });
  const loop: heavy.Tree = { children: [] };
  loop.children.push(loop);
  throws(() => heavy.encode({ $packet: "Forest", root: loop }), { detail: /maxDepth of 1000/ });
});

test("a reader looks at each byte a few times, however they come", (t) => {
  const rows = Array.from({ length: 2000 }, () => ({ name: "row", cells: [1, 2] }));
  const packets: heavy.ServerPacket[] = [{ $packet: "Table", title: "t".repeat(5000), rows }, { $packet: "Measured", rows, marks: rows.map(() => 1) }];
  for (const packet of packets) {
    const bytes = heavy.encode(packet);
    const { mock } = t.mock.method(DataView.prototype, "getUint8");
    deepEqual(trickle(bytes), packet);
    mock.restore();
    notEqual(mock.callCount(), 0);
    ok(mock.callCount() < 3 * bytes.length, `${mock.callCount()} looks at ${bytes.length} bytes`);
  }
});

test("a reader passes over a packet that is too large, and keeps none of it", () => {
  const reader = new heavy.PacketReader("server");
  const small = sized(1, word(0));
  reader.feed(Uint8Array.of(1, ...word(5 + (64 << 20))));
  throws(() => reader.tryRead(), { kind: "bad value", detail: /maxPacketSize/, offset: 0 });
  ok(reader.skipped);
  const [piece, before] = [new Uint8Array(1 << 16), memoryInUse()];
  for (let i = 0; i < 1024; i++) reader.feed(piece);
  ok(memoryInUse() - before < 4 << 20);
  reader.feed(small);
  deepEqual(reader.tryRead(), { $packet: "Blobs", blobs: [] });
  equal(reader.buffered, 0);
});
