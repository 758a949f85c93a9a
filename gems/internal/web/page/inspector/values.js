// Converts property values between JSON, JavaScript and what the user reads.

/** @import { Vec3, Vec4 } from "../protocol.js" */

/** JSON with access to the source text, which TypeScript's library does not describe yet. */
const json = /** @type {any} */ (JSON);

const radians = Math.PI / 180;

/**
 * An integer that a number would round, such as a 64-bit hash, becomes a bigint.
 * @param {string} text
 */
export function parse(text) {
  return json.parse(text, (/** @type {string} */ _key, /** @type {unknown} */ value, /** @type {{source?: string}} */ context) =>
    (typeof value === "number" && context?.source ? numberOf(context.source) : value));
}

/** @param {unknown} value */
export function stringify(value) {
  return JSON.stringify(value, (_key, part) => (typeof part === "bigint" ? json.rawJSON(String(part)) : part));
}

/** @param {string} text */
export function numberOf(text) {
  const number = Number(text);
  if (text.trim() === "" || !Number.isFinite(number)) return undefined;
  return !Number.isSafeInteger(number) && /^\s*([-+]?\d+|0x[\da-f]+)\s*$/i.test(text) ? BigInt(text) : number;
}

/**
 * Returns the number with the fewest digits that a float32 holds as the same value.
 * @param {number} value
 */
export function shortestSingle(value) {
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === Math.fround(value)) return short;
  }
  return value;
}

/**
 * Adds steps of 1 to a whole number, or of 0.1 to any other, and leaves its other digits as they are.
 * @type {(value: number | bigint, steps: number, whole: boolean) => number | bigint}
 */
export function nudged(value, steps, whole) {
  if (whole) return /** @type {number | bigint} */ (numberOf(String(BigInt(value) + BigInt(steps))));
  const [mantissa, exponent] = Number(value).toExponential().split("e");
  const decimals = (mantissa.split(".")[1]?.length ?? 0) - Number(exponent);
  return Number((Number(value) + steps / 10).toFixed(Math.max(1, Math.min(100, decimals))));
}

/**
 * Takes degrees about each axis, applied Z first, as a transform does.
 * @type {(angles: number[]) => Vec4}
 */
export function quaternionOf(angles) {
  const [sx, sy, sz] = angles.map((angle) => Math.sin((angle * radians) / 2));
  const [cx, cy, cz] = angles.map((angle) => Math.cos((angle * radians) / 2));
  return [sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz, cx * cy * sz + sx * sy * cz, cx * cy * cz - sx * sy * sz];
}

/**
 * Two sets of angles give each rotation. This returns the one that turns less, as the one that a person would have typed.
 * @type {(quaternion: Vec4) => Vec3}
 */
export function anglesOf([x, y, z, w]) {
  const [sumWeight, differenceWeight] = [Math.hypot(x + z, w + y), Math.hypot(x - z, w - y)];
  if (sumWeight + differenceWeight === 0) return [0, 0, 0];
  let [sum, difference] = [Math.atan2(x + z, w + y), Math.atan2(x - z, w - y)];
  // Where Y is a quarter turn, X and Z turn about one axis, so X takes it all.
  if (differenceWeight < 1e-9) difference = sum;
  else if (sumWeight < 1e-9) sum = difference;
  const [a, b, c] = [sum + difference, 2 * Math.atan2(sumWeight - differenceWeight, sumWeight + differenceWeight), sum - difference].map((angle) => angle / radians);
  const [first, second] = [[a, b, c], [a + 180, 180 - b, c + 180]].map((angles) => angles.map((angle) => angle + 360 * Math.floor((180 - angle) / 360)));
  const turning = (/** @type {number[]} */ angles) => angles.reduce((total, angle) => total + Math.abs(angle), 0);
  return /** @type {Vec3} */ (turning(second) < turning(first) - 1e-6 ? second : first);
}
