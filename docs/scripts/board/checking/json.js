// Reads JSON as patchwork_ref/formats/jsonstream.py and claims.py do.
import { EDITIONS } from "../../data.js";

/** @typedef {Record<string, any>} Json */
/**
 * What a key must be, in words and as a test. A value that fails `isOurs` is under someone's own key of that name.
 * @typedef {{what: string, isRight: (value: any) => boolean, isOurs?: (value: any) => boolean}} Field
 * @typedef {Record<string, Field>} Fields
 */

const MAX_LENGTH = 10_000_000;
const MAX_NESTING = 32;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
export const LIKE_A_KEY = /^(?:[0-9a-f]{12}\/|\w{0,40}\/(?:turn|over)\.)[ -~]*/i;
// Null is a claim for these. For any other key it is as if the key were left out.
const NULLABLE = ["turn", "tile", "scores", "winner"];

/** @param {unknown} value @returns {value is Json} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
export const isText = (value) => typeof value === "string";
/** @param {any} value */
export const isNumber = (value) => Number.isInteger(value) && Math.abs(value) <= 1e15;
/** @param {(item: any) => boolean} isItem @param {number} [length] @returns {(value: unknown) => boolean} */
export const listOf = (isItem, length) => (value) =>
  Array.isArray(value) && value.every(isItem) && value.length === (length ?? value.length);
/** @param {unknown} one @param {unknown} other */
export const isEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @type {Field} */
export const TEXT = { what: "text", isRight: isText };
/** @type {Field} */
export const INTEGER = { what: "an integer", isRight: isNumber };
/** @type {Field} */
export const INTEGERS = {
  what: "a list of integers",
  isRight: (value) => listOf(isNumber)(value) && value.length <= 1000,
};

/** Runs `work`, and names the place in any error. @template T @param {string} place @param {() => T} work */
export function within(place, work) {
  try {
    return work();
  } catch (error) {
    /** @type {Error} */ (error).message = `${place}: ${/** @type {Error} */ (error).message}`;
    throw error;
  }
}

/** @param {string} name @returns {import("../../../../examples/javascript/patchwork.mjs").Ruleset} */
export function editionNamed(name) {
  const rules = EDITIONS.find((edition) => edition.name === name.trim().toLowerCase());
  if (!rules) throw new Error(`there is no edition "${name.slice(0, 80)}"`);
  return rules;
}

/** @param {string} key */
const twice = (key) => new Error(`"${key}" is there twice, with different values`);

/** @param {string} text @param {string[]} uniqueKeys */
function parse(text, uniqueKeys) {
  // Python's writer gives these where JSON has no number. No claim can be one, so any fraction will do.
  const json = text.replace(new RegExp(`(${STRING})|NaN|-?Infinity`, "g"), (_, string) => string ?? "0.5");
  try {
    JSON.parse(json);
  } catch (error) {
    throw new Error(`it is not JSON: ${/** @type {Error} */ (error).message}`);
  }
  // JSON.parse keeps only the last of two equal keys, so each is read with a number after it.
  const numbered = json.replace(new RegExp(`(${STRING})(\\s*:)?`, "g"), (all, string, colon, at) =>
    colon ? `${string.slice(0, -1)} ${at}":` : all,
  );
  return JSON.parse(numbered, (_, value) => {
    if (!isObject(value)) return value;
    const pairs = Object.entries(value).map(([key, item]) => [key.replace(/ \d+$/, ""), item]);
    const object = Object.fromEntries(pairs);
    for (const [key, item] of pairs) {
      if (uniqueKeys.includes(key) && item !== object[key] && !isEqual(item, object[key])) throw twice(key);
    }
    return object;
  });
}

/** The first value of the text, or all the text if that has no end. @param {string} text */
function firstValue(text) {
  const limit = text.startsWith("[") ? MAX_NESTING + 1 : MAX_NESTING;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(new RegExp(`${STRING}|[[\\]{}]`, "g"))) {
    if ("[{".includes(token)) depth++;
    if ("]}".includes(token)) depth--;
    if (depth > limit) throw new Error(`it nests deeper than the limit of ${MAX_NESTING} levels`);
    if (depth <= 0) return text.slice(0, index + token.length);
  }
  return text;
}

/** Values and arrays of values, one after another. A key needs no quotes. @param {string} text @param {string[]} uniqueKeys */
export function valuesOf(text, uniqueKeys) {
  if (text.length > MAX_LENGTH) throw new Error("it is over the limit of 10,000,000 characters");
  /** @type {unknown[][]} */
  const values = [];
  let rest = text;
  while ((rest = rest.replace(/^[\s\x1a]+/, ""))) {
    const key = LIKE_A_KEY.exec(rest)?.[0];
    const first = key ?? firstValue(rest);
    values.push(key ? [key] : [parse(first.replace(/(?<=["}]\s*),\s*\]$/, "]"), uniqueKeys)].flat());
    rest = rest.slice(first.length);
  }
  return values.flat();
}

/** The keys in lower case, without those that say nothing. @param {Json} object @returns {[string, any][]} */
export const entriesOf = (object) =>
  Object.entries(object).flatMap(([given, value]) => {
    const key = given.trim().toLowerCase();
    const isPersonsName = key === "winner" && given !== key && isText(value) && !/^\s*\d+\s*$/.test(value);
    return (value === null && !NULLABLE.includes(key)) || isPersonsName ? [] : [[key, value]];
  });

/** The known keys of an object, each of the right type. @param {Json} object @param {Fields} fields */
export function known(object, fields) {
  /** @type {Json} */
  const found = {};
  for (const [key, value] of entriesOf(object).filter(([key]) => Object.hasOwn(fields, key))) {
    if (key in found && !isEqual(found[key], value)) throw twice(key);
    found[key] = value;
  }
  for (const [key, value] of Object.entries(found)) {
    const { what, isRight, isOurs } = fields[key];
    if (isOurs && !isOurs(value)) delete found[key];
    else if (value !== null && !isRight(value)) throw new Error(`"${key}" must be ${what}`);
  }
  return found;
}

/** @param {Json} object @param {string[]} keys */
export function need(object, ...keys) {
  const missing = keys.find((key) => !(key in object));
  if (missing) throw new Error(`it needs "${missing}"`);
  return object;
}
