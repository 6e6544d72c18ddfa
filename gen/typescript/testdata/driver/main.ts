// Answers each line of JSON from driver_test.go with one of its own.

import { createInterface } from "node:readline";
import { type Module, type Request, verbs } from "./verbs.ts";

const modules = new Map<string, Module>();
for (const name of process.argv.slice(2)) modules.set(name, await import(`../${name}.js`));

/** Most requests make an error, and its stack would take most of the time. So only a crash is run again for one. */
function answer(request: Request, stackDepth = 0): object {
  Error.stackTraceLimit = stackDepth;
  try {
    return verbs[request.verb](modules.get(request.module)!, request);
  } catch (error) {
    const crash = { crash: error instanceof Error ? error.stack : `it threw ${JSON.stringify(error)}` };
    return stackDepth > 0 ? crash : { ...crash, ...answer(request, 10) };
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(`${JSON.stringify(answer(JSON.parse(line)))}\n`);
});
