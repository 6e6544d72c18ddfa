// These name places on the keyboard, so they are the same in every layout.
const up = ["ArrowUp", "KeyW"];
const left = ["ArrowLeft", "KeyA"];
const down = ["ArrowDown", "KeyS"];
const right = ["ArrowRight", "KeyD"];
const steering = new Set([...up, ...left, ...down, ...right]);

/** Reports the direction whenever a key goes down or up. Each axis is -1, 0 or 1. */
export function watchKeys(onSteer: (x: number, z: number) => void): void {
  const held = new Set<string>();
  const pull = (codes: string[]) => Number(codes.some((code) => held.has(code)));
  const report = () => onSteer(pull(right) - pull(left), pull(up) - pull(down));

  addEventListener("keydown", (event) => {
    if (!steering.has(event.code) || event.ctrlKey || event.altKey || event.metaKey) {
      return;
    }
    event.preventDefault(); // an arrow would scroll
    if (!held.has(event.code)) {
      held.add(event.code);
      report();
    }
  });
  addEventListener("keyup", (event) => {
    if (held.delete(event.code)) {
      report();
    }
  });
  // A key that goes up in another window sends no event here.
  addEventListener("blur", () => {
    held.clear();
    report();
  });
}
