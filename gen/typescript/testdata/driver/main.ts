// Answers each line of JSON from driver_test.go with one of its own.

import { createInterface } from "node:readline";
import { type Module, type Request, verbs } from "./verbs.ts";

const modules = new Map<string, Module>();

async function answer(request: Request): Promise<object> {
  try {
    const module: Module = modules.get(request.module) ?? (await import(`../${request.module}.js`));
    modules.set(request.module, module);
    return verbs[request.verb](module, request);
  } catch (error) {
    return { crash: error instanceof Error ? error.stack : `it threw ${JSON.stringify(error)}` };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line)))}\n`);
}
