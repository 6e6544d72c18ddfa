type Sender = "server" | "client";

interface Subject<Packet, Context> {
  name: string;
  encode: (packet: Packet, context?: Context) => Uint8Array;
  decode: (bytes: Uint8Array, context: Context | undefined, sender: Sender) => Packet;
}

interface Input<Context> {
  bytes: string;
  context?: Context;
  sender?: Sender;
}

interface Case<Packet, Context> extends Input<Context> {
  name: string;
  value: Packet;
  /** The shorter lengths at which the bytes are a whole packet too. */
  wholeAt?: number[];
  /** The value has a zlib block or a NaN, so other bytes are right too if they decode to it. */
  bytesMayDiffer?: boolean;
}

/** Bytes with a number or a count outside its limits, in the field at `path`. */
interface Refusal<Context> extends Input<Context> {
  path: string;
}

interface Changer<Value, Changes> {
  name: string;
  diff: (from: Value, to: Value) => Changes;
  apply: (changes: Changes, target: Value) => void;
}

interface Transition<Value, Changes> {
  name: string;
  from: Value;
  to: Value;
  changes: Changes;
  /** The path at which the changes are refused. Otherwise `diff` gives them. */
  refusedAt?: string;
}

type ErrorClass = new (...args: never[]) => Error & { kind: string; path: string };

/** What is wrong, if anything. */
type Fault = string | undefined;

export class Suite {
  #cases = 0;
  #failures = 0;
  readonly #log: (line: string) => void;
  readonly #errorClass: ErrorClass;

  constructor(log: (line: string) => void, errorClass: ErrorClass) {
    this.#log = log;
    this.#errorClass = errorClass;
  }

  check<Packet, Context>(subject: Subject<Packet, Context>, c: NoInfer<Case<Packet, Context>>): void {
    this.#count(subject.name, c.name, () => {
      const bytes = fromHex(c.bytes);
      const decode = (input: Uint8Array): Packet => subject.decode(input, c.context, c.sender ?? "server");
      const encoded = subject.encode(c.value, c.context);
      if (c.bytesMayDiffer ? !same(decode(encoded), c.value) : toHex(encoded) !== c.bytes) return `encoding gave ${toHex(encoded)}`;
      if (!same(decode(bytes), c.value)) return "decoding gave another value";
      for (let length = 0; length < bytes.length; length = nextCut(length, bytes.length)) {
        const isWhole = c.wholeAt?.includes(length) ?? false;
        const isAccepted = this.#errorOf(() => decode(bytes.subarray(0, length))) === undefined;
        if (isAccepted !== isWhole) return `the first ${length} bytes were ${isWhole ? "refused" : "accepted"}`;
      }
      return undefined;
    });
  }

  checkRefusal<Packet, Context>(subject: Subject<Packet, Context>, r: NoInfer<Refusal<Context>>): void {
    this.#count(subject.name, r.path, () => this.#refuses(r.path, () => subject.decode(fromHex(r.bytes), r.context, r.sender ?? "server")));
  }

  checkChanges<Value, Changes>(changer: Changer<Value, Changes>, t: NoInfer<Transition<Value, Changes>>): void {
    this.#count(changer.name, t.name, () => {
      const apply = (): void => changer.apply(t.changes, t.from);
      if (t.refusedAt !== undefined) return this.#refuses(t.refusedAt, apply) ?? (same(t.from, t.to) ? undefined : "refused changes were applied");
      if (!same(changer.diff(t.from, t.to), t.changes, true)) return "diff gave other changes";
      apply();
      return same(t.from, t.to, true) ? undefined : "applying the changes gave another value";
    });
  }

  /** Logs the totals, and returns the number of failures. */
  finish(protocol: string): number {
    this.#log(`${protocol}: ${this.#cases} cases, ${this.#failures} failed`);
    return this.#failures;
  }

  #count(subject: string, name: string, findFault: () => Fault): void {
    let fault: Fault;
    try {
      fault = findFault();
    } catch (error) {
      fault = String(error);
    }
    this.#cases++;
    if (fault === undefined) return;
    this.#failures++;
    this.#log(`${subject}, ${name}: ${fault}`);
  }

  #refuses(path: string, run: () => void): Fault {
    const error = this.#errorOf(run);
    if (error === undefined) return "a value outside its limits was accepted";
    return error.kind === "bad value" && error.path === path ? undefined : error.message;
  }

  #errorOf(run: () => void): InstanceType<ErrorClass> | undefined {
    try {
      run();
      return undefined;
    } catch (error) {
      if (error instanceof this.#errorClass) return error;
      throw error;
    }
  }
}

function fromHex(hex: string): Uint8Array {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0").toUpperCase()).join("");
}

/** Each cut costs a decoding, so a long case is cut at every byte only near its ends. */
function nextCut(length: number, size: number): number {
  const edge = 256;
  return length < edge || length >= size - edge ? length + 1 : Math.min(length + 1 + Math.floor(size / edge), size - edge);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** A key that is missing counts as undefined. With `orZero` so does a zero, as it may in a branch that is not taken. */
function same(a: unknown, b: unknown, orZero = false): boolean {
  if (orZero && (a === undefined || b === undefined)) return isZero(a) && isZero(b);
  if (!isObject(a) || !isObject(b)) return Object.is(a, b);
  if (a instanceof Uint8Array) return b instanceof Uint8Array && toHex(a) === toHex(b);
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => same(item, b[i], orZero));
  const [inA, inB] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...inA.keys(), ...inB.keys()])].every((key) => same(inA.get(key), inB.get(key), orZero));
}

function isZero(value: unknown): boolean {
  if (!isObject(value)) return !value || value === "00000000-0000-0000-0000-000000000000";
  return Object.entries(value).every(([key, part]) => key === "$type" || isZero(part));
}
