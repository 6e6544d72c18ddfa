import { served } from "./context.ts";
import { bytesAt, growTo, newCursor } from "./cursor.ts";
import { asBytes, type PacketBytes, type Sender } from "./entry.ts";
import { PacketError, badValue } from "./errors.ts";
import { checkSender } from "./frames.ts";
import { decodeClient, decodeServer, follow, maxMemory, sizeFromClient, sizeFromServer } from "./schema.ts";
import type { ClientPacket, Context, ServerPacket } from "./schema.ts";
import { passable } from "./skims.ts";

/** Cuts the packets that one side sends from a stream, however its bytes arrive. */
export class PacketReader<From extends Sender = Sender> {
  /** A larger packet is a bad value. If its header gives its size, it is passed over without being kept. */
  maxPacketSize = 4 << 20;
  /** After an error, whether it cost just one packet, so that the next read goes on. Otherwise the stream is lost. */
  skipped = false;

  readonly #fromServer: boolean;
  readonly #input = newCursor(0);
  /** Where the next packet starts. That is past the input's end while one is passed over. */
  #start = 0;
  // if: skims
  /** The search for the end of a packet that has no length, as far as it has got. */
  #skim: Generator<void, number> | undefined;
  // end

  constructor(sender: From, context?: Context) {
    this.#fromServer = checkSender(sender) === "server";
    this.context = context; // if: context
  }

  // if: context
  /** The context in which the next packet is read. To change it, assign another. */
  get context(): Readonly<Required<Context>> {
    return this.#input.context;
  }

  set context(context: Context | undefined) {
    this.#input.context = Object.freeze(served(context, 0));
    this.#skim = undefined; // if: skims
  }
  // end

  // if: sets
  /** Gives the context what a packet sets. The reader does that for those that it reads; call it for each that you send. */
  follow(packet: ServerPacket | ClientPacket): void {
    const next = follow(packet, this.context);
    if (Object.entries(next).some(([name, value]) => value !== this.context[name as keyof Context])) this.context = next;
  }
  // end

  /** The number of bytes that have come and are not yet part of a packet that was read. */
  get buffered(): number {
    return Math.max(0, this.#input.end - this.#start);
  }

  /** Copies in more of the stream's bytes. */
  feed(more: PacketBytes): void {
    const bytes = asBytes(more);
    const input = this.#input;
    const kept = this.buffered;
    const passed = input.end - kept;
    // What is kept moves only once as much has been read, so that moving takes no longer than reading.
    if (passed > kept) {
      input.bytes.copyWithin(0, passed, input.end);
      input.end = kept;
      this.#start -= passed;
      this.#skim = undefined; // if: skims
    }
    const end = input.end;
    if (end + bytes.length + 4 > input.bytes.length) growTo(input, end + bytes.length);
    input.bytes.set(bytes, end);
    input.end = end + bytes.length;
  }

  /** Returns the next packet, or undefined until all of it has come. It throws a PacketError for a bad one. */
  tryRead(): { server: ServerPacket; client: ClientPacket }[From] | undefined;
  tryRead(): ServerPacket | ClientPacket | undefined {
    const input = this.#input;
    const start = this.#start;
    const buffered = this.buffered;
    let size: number;
    this.skipped = false;
    try {
      size = buffered && this.#measure();
      if ((size || buffered + 1) > this.maxPacketSize) {
        throw passable(badValue(`it is larger than maxPacketSize, ${this.maxPacketSize}`, "", start), size);
      }
    } catch (error) {
      if (!(error instanceof PacketError)) throw error;
      if (error.kind === "truncated") return undefined;
      this.#start += "size" in error ? Number(error.size) : 0;
      this.skipped = this.#start > start;
      throw new PacketError(error.kind, error.detail, error.path, error.offset - start, error.packet);
    }
    if (size === 0 || size > buffered) return undefined;
    this.#start += size;
    this.skipped = true; // if decoding throws
    const context = input.context; // if: context
    const packet = (this.#fromServer ? decodeServer : decodeClient)(bytesAt(input, start, size), context);
    this.follow(packet); // if: sets
    this.skipped = false;
    return packet;
  }

  /** Returns the size of the next packet, or 0 if a skim waits for more bytes. */
  #measure(): number {
    const input = this.#input;
    if (this.#skim) return this.#skimOn(this.#skim); // if: skims
    input.at = this.#start;
    input.memory = maxMemory; // if: budget
    const size = (this.#fromServer ? sizeFromServer : sizeFromClient)(input);
    if (typeof size !== "number") return this.#skimOn(size); // if: skims
    return size;
  }
  // if: skims

  #skimOn(skim: Generator<void, number>): number {
    this.#skim = undefined;
    const step = skim.next();
    if (step.done) return step.value;
    this.#skim = skim;
    return 0;
  }
  // end
}
