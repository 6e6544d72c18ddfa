import { type ClientPacket, decodeServer, encode, type ServerPacket } from "./packets/arena.ts";

const silenceMilliseconds = 10_000;

export interface Listener {
  /** If this throws, the connection ends. */
  onPacket(packet: ServerPacket, size: number): void;
  /** Is called once. */
  onLost(reason: string): void;
}

/** A WebSocket to the server that served the page. A message is one packet. */
export class Connection {
  readonly #socket = new WebSocket(new URL("play", location.href.replace(/^http/, "ws")));
  readonly #listener: Listener;
  #silence: ReturnType<typeof setTimeout> | undefined;
  #lost = false;

  constructor(listener: Listener) {
    this.#listener = listener;
    this.#socket.binaryType = "arraybuffer";
    this.#socket.addEventListener("message", (event: MessageEvent<ArrayBuffer>) => this.#receive(event.data));
    this.#socket.addEventListener("close", (event) => this.#end(event.reason || "The connection is lost."));
    // A browser may keep a page for its Back button, socket and all.
    addEventListener("pagehide", () => this.#end("You left."));
  }

  send(packet: ClientPacket): void {
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(encode(packet));
    }
  }

  #receive(message: ArrayBuffer): void {
    // A network that fails closes no socket.
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#end("The server has gone silent."), silenceMilliseconds);
    try {
      this.#listener.onPacket(decodeServer(message), message.byteLength);
    } catch (error) {
      this.#end(`${error}.`);
    }
  }

  #end(reason: string): void {
    if (!this.#lost) {
      this.#lost = true;
      this.#socket.close();
      this.#listener.onLost(reason);
    }
  }
}
