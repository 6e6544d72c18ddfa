// The timed loops. Each side imports a copy of this module, so that each call here has one target.

// These hold the results, so that the compiler cannot drop the work.
export let latest: unknown;
export let initials = 0;

const buffer = new Uint8Array(4096);

export function encode(work: (message: unknown) => unknown, messages: unknown[]): void {
  for (const message of messages) latest = work(message);
}

export function encodeInto(work: (message: unknown, buffer: Uint8Array, offset: number) => unknown, messages: unknown[]): void {
  for (const message of messages) latest = work(message, buffer, 0);
}

export function decode(work: (bytes: Uint8Array) => unknown, views: Uint8Array[]): void {
  for (const view of views) {
    const message = work(view) as { name?: string; text?: string };
    // A string that was joined from pieces is only put together when it is first read.
    if (message.name !== undefined && message.text !== undefined) {
      initials = message.name.charCodeAt(0) + message.text.charCodeAt(0);
    }
    latest = message;
  }
}
