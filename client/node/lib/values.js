// Between JavaScript's values and libagro's. Each check names the argument that it turns down.
'use strict';
const { inspect } = require('util');

const KEY_MAX = 2n ** 64n - 1n;

/**
 * A part of the world: some instances, a rectangle, or that rectangle of those instances.
 * @typedef {object} Area
 * @property {(bigint | number)[]} [instances]
 * @property {[minX: number, minY: number, maxX: number, maxY: number]} [rectangle]
 */

/** @type {(name: string, value: unknown, least?: bigint) => bigint} */
const key = (name, value, least = 0n) => {
  if (typeof value !== 'bigint' && typeof value !== 'number') {
    throw new TypeError(`${name} must be a bigint or a number, not ${inspect(value)}`);
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw new RangeError(`${name} must be a whole number below 2^53, or a bigint, not ${value}`);
  }
  if (value < least || value > KEY_MAX) {
    throw new RangeError(`${name} must be from ${least} to ${KEY_MAX}, not ${value}`);
  }
  return BigInt(value);
};

/** @type {(name: string, value: unknown) => bigint} */
const keyOrAll = (name, value) => (value === 'all' ? 0n : key(name, value, 1n));

/**
 * In steps of 1/scale, to the nearest. `least` and `most` are in those steps.
 * @type {(name: string, value: unknown, scale: number, least: number, most: number) => number}
 */
const number = (name, value, scale, least, most) => {
  if (typeof value !== 'number') throw new TypeError(`${name} must be a number, not ${inspect(value)}`);
  const steps = value * scale;
  if (!(steps >= least && steps <= most)) {
    throw new RangeError(`${name} must be from ${least / scale} to ${most / scale}, not ${value}`);
  }
  if (scale === 1 && !Number.isInteger(value)) throw new RangeError(`${name} must be a whole number, not ${value}`);
  return Math.round(steps);
};

/**
 * Infinity is no limit, which is -1.
 * @type {(name: string, seconds: unknown) => number}
 */
const milliseconds = (name, seconds) => (seconds === Infinity ? -1 : number(name, seconds, 1000, 0, 2e9));

/** @type {(name: string, value: any, words: string[]) => number} */
const choice = (name, value, words) => {
  if (!words.includes(value)) throw new RangeError(`${name} must be one of ${words.join(', ')}, not ${inspect(value)}`);
  return words.indexOf(value);
};

/**
 * A misspelt option would otherwise do nothing, and say nothing.
 * @type {(given: unknown, names: string[]) => void}
 */
const options = (given, names) => {
  if (typeof given !== 'object' || !given) throw new TypeError(`options must be an object, not ${inspect(given)}`);
  for (const name in given) {
    if (!names.includes(name)) throw new TypeError(`there is no option ${name}; the options are ${names.join(', ')}`);
  }
};

/**
 * A scope is a plain word, or an object with one of `names`.
 * @type {(given: any, names: string[]) => Record<string, unknown>}
 */
const scopeOptions = (given, names) => {
  if (typeof given === 'string' && !names.includes(given)) return {};
  const [name, ...more] = Object.keys(given || {});
  if (!names.includes(name) || more.length || given[name] === undefined) {
    throw new TypeError(`the scope must be a word, or have just one of ${names.join(', ')}, not ${inspect(given)}`);
  }
  return given;
};

/** @type {(given: string | object, words: string[]) => number} */
const scope = (given, words) => choice('the scope', typeof given === 'string' ? given : Object.keys(given)[0], words);

/** @type {(name: string, value: unknown) => number} */
const flag = (name, value) => {
  if (typeof value !== 'boolean') throw new TypeError(`${name} must be true or false, not ${inspect(value)}`);
  return Number(value);
};

/** @type {(name: string, value: unknown) => string} */
const text = (name, value) => {
  if (typeof value !== 'string') throw new TypeError(`${name} must be a string, not ${inspect(value)}`);
  if (value.includes('\0')) throw new RangeError(`${name} must not hold a NUL`);
  return value;
};

/** @type {<Word extends string>(words: Word[], index: number | bigint) => Word} */
const word = (words, index) => words[Number(index)] || /** @type {any} */ ('unknown');

/** @type {(hundredths: number | bigint) => number} */
const distance = (hundredths) => (hundredths === KEY_MAX ? Infinity : Number(hundredths) / 100);

/** @type {(raw: number | bigint) => bigint} */
const signed = (raw) => BigInt.asIntN(64, BigInt(raw));

/** @type {(raw: number | bigint) => bigint} */
const unsigned = (raw) => BigInt.asUintN(64, BigInt(raw));

module.exports = {
  key, keyOrAll, number, milliseconds, choice, options, scopeOptions, scope, flag, text,
  word, distance, signed, unsigned,
};
