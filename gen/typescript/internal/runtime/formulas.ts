// The steps of formulas that no operator does. None of them throws.

/** Rounds down, and is 0 for a divisor of 0. */
export function floorQuotient(a: bigint, b: bigint): bigint {
  return b === 0n ? 0n : (a - floorRemainder(a, b)) / b;
}

/** Has the divisor's sign, and is 0 for a divisor of 0. */
export function floorRemainder(a: bigint, b: bigint): bigint {
  return b === 0n ? 0n : ((a % b) + b) % b;
}

export function countOnes(value: number | bigint): number {
  return value.toString(2).replaceAll("0", "").length;
}

/** Counts the set bits of integers of `width` bits. An item that is no integer is refused where it is written. */
export function countAllOnes(items: Uint8Array | (number | bigint)[], width: number): number {
  let ones = 0;
  for (const item of items) {
    if (typeof item === "bigint" || Number.isInteger(item)) ones += countOnes(BigInt.asUintN(width, BigInt(item)));
  }
  return ones;
}
